//! Klotski as a contest problem: counts alone, or move lists.

use super::{Announced, Board, Metric, Reader, parse_boards};
use crate::contest::{Author, Contest, Entry, Flaw, Posed, Tally};
use crate::text::{ParseError, Scanner, counted};

/// The answer is the optimal count of each board.
pub const COUNTS: Klotski = Klotski { name: "klotski", with_moves: false };
/// The answer is a move list for each board.
pub const MOVE_LISTS: Klotski = Klotski { name: "klotski-moves", with_moves: true };

/// One of the two ways to pose Klotski.
pub struct Klotski {
    name: &'static str,
    with_moves: bool,
}

impl Contest for Klotski {
    fn name(&self) -> &'static str {
        self.name
    }

    fn metrics(&self) -> Vec<&'static str> {
        Metric::ALL.iter().map(|metric| metric.name()).collect()
    }

    fn is_scored(&self) -> bool {
        false
    }

    fn allows_unsolvable(&self) -> bool {
        true
    }

    fn pose(&self, input: &str, metric: usize) -> Result<Box<dyn Posed>, ParseError> {
        let boards = parse_boards(input)?;
        Ok(match self.with_moves {
            true => Box::new(MoveLists { boards, metric: Metric::ALL[metric] }),
            false => Box::new(Counts { boards: boards.len() }),
        })
    }
}

struct Counts {
    boards: usize,
}

impl Posed for Counts {
    fn replay(&self, answer: &mut Scanner<'_>, _: Author) -> Result<Vec<Entry>, Flaw> {
        let mut entries = Vec::new();
        for number in 1..=self.boards {
            answer.skip_space();
            entries.push(match Announced::parse(answer.word()) {
                Some(Announced::Count(count)) => Entry::Claimed(count),
                Some(Announced::Unsolvable) => Entry::Unsolvable,
                None => Err(answer.unexpected(&format!("the count for board {number}")))?,
            });
            answer.skip_while(|byte| !byte.is_ascii_whitespace());
        }
        answer.skip_space();
        if answer.peek().is_some() {
            Err(answer.unexpected(&format!("nothing after {}", counted(self.boards, "count"))))?;
        }
        Ok(entries)
    }
}

struct MoveLists {
    boards: Vec<Board>,
    metric: Metric,
}

impl Posed for MoveLists {
    fn replay(&self, answer: &mut Scanner<'_>, author: Author) -> Result<Vec<Entry>, Flaw> {
        let replays = Reader::new(author).all(&self.boards, answer)?;
        let entries = replays.into_iter().zip(1..).map(|(mut replay, number)| {
            if replay.announced == Some(Announced::Unsolvable) {
                return Ok(Entry::Unsolvable);
            }
            replay.announced.take_if(|_| author == Author::Setter);
            if let Some(flaw) = replay.flaw() {
                return Err(Flaw { message: format!("board {number}: {}", flaw.message), ..flaw });
            }
            let cost = replay.game.cost(self.metric);
            Ok(Entry::Replayed(Tally { cost, moves_and_pushes: None }))
        });
        entries.collect()
    }
}
