//! Rush Hour as a contest problem.

use gridjudge_base::text::{ParseError, Scanner};

use super::parse::has_board;
use super::{Board, Replay, parse_boards, replay_lists, write_list};
use crate::rules::Replay as _;
use crate::variant::{Announced, Author, Entry, Flaw, Posed, Variant};

/// The answer is a shortest move list for each board.
pub struct MoveLists;

impl Variant for MoveLists {
    fn name(&self) -> &'static str {
        "rush-hour"
    }

    fn about(&self) -> &'static str {
        "Boards of cars, answered by move lists"
    }

    fn suits(&self, boards: &str) -> bool {
        has_board(boards)
    }

    fn is_scored(&self) -> bool {
        false
    }

    fn allows_unsolvable(&self) -> bool {
        true
    }

    fn pose(&self, input: &str, metric: usize) -> Result<Box<dyn Posed>, ParseError> {
        Ok(Box::new(Case { boards: parse_boards(input)?.boards, metric }))
    }
}

struct Case {
    boards: Vec<Board>,
    metric: usize,
}

impl Posed for Case {
    fn replay(&self, answer: &mut Scanner<'_>, author: Author) -> Result<Vec<Entry>, Flaw> {
        let mut entries = Vec::new();
        for (mut replay, number) in replay_lists(&self.boards, answer, author)?.into_iter().zip(1..)
        {
            if author == Author::Setter && replay.announced != Some(Announced::Unsolvable) {
                replay.announced = None;
            }
            let on_board =
                |flaw: Flaw| Flaw { message: format!("board {number}: {}", flaw.message), ..flaw };
            entries.push(replay.entry(self.metric).map_err(on_board)?);
        }
        Ok(entries)
    }

    fn restate(&self, answer: &str) -> Option<String> {
        let replays =
            replay_lists(&self.boards, &mut Scanner::new(answer.as_bytes()), Author::Setter);
        let list = |replay: &Replay<'_>| match replay.announced {
            Some(Announced::Unsolvable) => Some("-1\n".to_owned()),
            _ => replay.illegal.is_none().then(|| write_list(&replay.moves) + "\n"),
        };
        replays.ok()?.iter().map(list).collect()
    }
}
