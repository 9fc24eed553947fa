//! Klotski as a contest problem: counts alone, or move lists.

use gridjudge_base::text::{ParseError, Scanner, counted};

use super::parse::has_header;
use super::{Board, Reader, parse_boards};
use crate::variant::{Announced, Author, Entry, Flaw, Posed, Variant};

/// The answer is the optimal count of each board.
pub const COUNTS: KlotskiVariant = KlotskiVariant { name: "klotski", with_moves: false };
/// The answer is a move list for each board.
pub const MOVE_LISTS: KlotskiVariant = KlotskiVariant { name: "klotski-moves", with_moves: true };

pub struct KlotskiVariant {
    name: &'static str,
    with_moves: bool,
}

impl Variant for KlotskiVariant {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        if self.with_moves {
            "Boards, answered by move lists"
        } else {
            "Boards, answered by the fewest moves"
        }
    }

    fn suits(&self, boards: &str) -> bool {
        !self.with_moves && has_header(boards)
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
            true => Box::new(MoveLists { boards, metric }),
            false => Box::new(Optima { boards: boards.len() }),
        })
    }
}

struct Optima {
    boards: usize,
}

impl Posed for Optima {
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
    metric: usize,
}

impl Posed for MoveLists {
    fn replay(&self, answer: &mut Scanner<'_>, author: Author) -> Result<Vec<Entry>, Flaw> {
        let replays = Reader::new(author).all(&self.boards, answer)?;
        let entries = replays.into_iter().zip(1..).map(|(mut replay, number)| {
            replay.announced.take_if(|announced| {
                author == Author::Setter && *announced != Announced::Unsolvable
            });
            replay.to_entry(self.metric).map_err(|flaw| Flaw {
                message: format!("board {number}: {}", flaw.message),
                ..flaw
            })
        });
        entries.collect()
    }
}
