//! Sokoban as a contest problem, in either notation.

use gridjudge_base::text::{ParseError, Scanner};

use super::solution::{leading_claim, replay_as};
use super::{Collection, Level, Metric, Notation, Recording, Replay, replay};
use crate::variant::{Author, Entry, Flaw, Matrix, Posed, Variant};

/// The answer is `MOVES PUSHES`, then LURD.
pub const LURD: SokobanVariant = SokobanVariant { name: "sokoban", notation: Notation::Lurd };
/// The answer is a vector.
pub const CODY: SokobanVariant = SokobanVariant { name: "sokoban-cody", notation: Notation::Cody };

pub struct SokobanVariant {
    name: &'static str,
    notation: Notation,
}

impl Variant for SokobanVariant {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        match self.notation {
            Notation::Lurd => "XSB levels, answered in LURD",
            Notation::Cody => "Digit maps, answered by a vector",
        }
    }

    fn suits(&self, levels: &str) -> bool {
        let Ok(collection) = Collection::parse(levels) else { return false };
        let valid = Vec::from_iter(collection.levels.iter().flat_map(|stored| &stored.level));
        // Any rows of digits or of walls are read as a faulty level, but only XSB has these symbols.
        let is_sokoban = !valid.is_empty() || (levels.contains('#') && levels.contains(['@', '$']));
        is_sokoban
            && valid.into_iter().any(Level::is_digit_map) == (self.notation == Notation::Cody)
    }

    fn generator_flags(&self) -> &'static [&'static str] {
        if self.notation == Notation::Cody { &["--notation=cody"] } else { &[] }
    }

    fn matrix(&self) -> Option<Matrix> {
        let rows: Matrix = |input| Ok(Collection::parse(input)?.only_level()?.to_digit_map());
        (self.notation == Notation::Cody).then_some(rows)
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

/// The notation of a variant's answers, which also decides how its levels are written.
pub fn notation_of(variant: &dyn Variant) -> Notation {
    if variant.name() == CODY.name { Notation::Cody } else { Notation::Lurd }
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
        Ok(vec![replay.to_entry(self.metric)?])
    }

    fn restate(&self, answer: &str) -> Option<String> {
        let recording = Recording::read(&self.level, answer.as_bytes(), None).ok()?;
        Some(recording.solution().ok()?.answer(self.notation))
    }
}
