//! Sokoban as a contest problem, in either notation.

use super::solution::{leading_claim, replay_as};
use super::{Collection, Level, Metric, Notation, Recording, Replay, replay};
use crate::contest::{Author, Contest, Entry, Flaw, Posed, Tally};
use crate::text::{ParseError, Scanner};

/// The answer is `MOVES PUSHES`, then LURD.
pub const LURD: Sokoban = Sokoban { name: "sokoban", notation: Notation::Lurd };
/// The answer is a vector.
pub const CODY: Sokoban = Sokoban { name: "sokoban-cody", notation: Notation::Cody };

/// One of the two ways to pose Sokoban.
pub struct Sokoban {
    name: &'static str,
    notation: Notation,
}

impl Contest for Sokoban {
    fn name(&self) -> &'static str {
        self.name
    }

    fn metrics(&self) -> Vec<&'static str> {
        Metric::ALL.iter().map(|metric| metric.name()).collect()
    }

    fn is_scored(&self) -> bool {
        true
    }

    fn allows_unsolvable(&self) -> bool {
        false
    }

    fn pose(&self, input: &str, metric: usize) -> Result<Box<dyn Posed>, ParseError> {
        let level = Collection::parse(input)?.only_level()?.clone();
        Ok(Box::new(Case { level, metric: Metric::ALL[metric], notation: self.notation }))
    }
}

struct Case {
    level: Level,
    metric: Metric,
    notation: Notation,
}

impl Posed for Case {
    fn replay(&self, answer: &mut Scanner<'_>, author: Author) -> Result<Vec<Entry>, Flaw> {
        answer.skip_space();
        let is_lurd = self.notation == Notation::Lurd;
        // In a vector, -1 is a step up.
        if is_lurd && answer.ahead().trim_ascii_end() == b"-1" {
            return Ok(vec![Entry::Unsolvable]);
        }
        if is_lurd && author == Author::Program && leading_claim(answer.ahead()).is_none() {
            Err(answer.unexpected("the two numbers MOVES PUSHES before the steps"))?;
        }
        let mut replay = match author {
            Author::Program => {
                replay_as(&self.level, answer, self.notation, author, Replay::new(&self.level))?
            }
            Author::Person | Author::Setter => replay(&self.level, answer)?,
        };
        replay.claim.take_if(|_| author == Author::Setter);
        if let Some(flaw) = replay.flaw() {
            return Err(flaw);
        }
        let game = replay.game;
        let moves_and_pushes = Some((game.moves(), game.pushes()));
        Ok(vec![Entry::Replayed(Tally { cost: game.cost(self.metric), moves_and_pushes })])
    }

    fn restate(&self, answer: &str) -> Option<String> {
        let recording = Recording::read(&self.level, answer.as_bytes(), None).ok()?;
        Some(recording.solution().ok()?.answer(self.notation))
    }
}
