//! Rush Hour as one of the puzzles.

use gridjudge_base::Error;
use gridjudge_base::text::{ParseError, Scanner, counted};
use serde_json::{Value, json};

use super::move_list::replay_chosen;
use super::{Board, Collection, Game, Metric, MoveLists, Replay, art, parse_boards, replay_lists};
use crate::flags::Usage;
use crate::picture::{Film, Remark, Span};
use crate::rules::{self, Finding, Replays, Rules, Solutions};
use crate::variant::{Announced, Author, Counts, Entry, Flaw, Variant};

/// The puzzle.
pub struct RushHour;

impl Rules for RushHour {
    const NAME: &str = "rush-hour";
    const NOUN: &str = "board";
    const METRICS: &[&str] = Metric::NAMES;
    const VARIANTS: &[&dyn Variant] = &[&MoveLists];
    const SEPARATOR: Option<&str> = Some("");
    const REPLAY: Usage = Usage {
        about: "Replay moves such as B-1 A+3, and count moves and steps",
        examples: &[
            "gridjudge replay rush-hour boards.txt moves.txt --explain",
            "echo B-1 A+3 | gridjudge replay rush-hour board.txt -",
        ],
        files: &[
            "The boards, each on one line or six [default: standard input]",
            "The moves for each board; with --level, those for that board will do [default: standard input]",
        ],
        flags: &[],
    };

    type Collection = Collection;
    type Board = Board;
    type Replay<'a> = Replay<'a>;

    fn parse(text: &str) -> Result<Collection, ParseError> {
        parse_boards(text)
    }

    fn boards(file: &Collection) -> Vec<Result<&Board, ParseError>> {
        file.boards.iter().map(Ok).collect()
    }

    fn title(file: &Collection, index: usize) -> Option<&str> {
        file.titles[index].as_deref()
    }

    fn write(boards: &[Board], _: &dyn Variant) -> String {
        boards.iter().map(Board::to_string).collect()
    }

    fn replay<'a>(
        file: &'a Collection,
        index: usize,
        moves: &mut Scanner<'_>,
    ) -> Result<Replay<'a>, ParseError> {
        replay_chosen(&file.boards, index, moves)
    }

    fn replay_all<'a>(
        file: &'a Collection,
        chosen: &[(usize, &'a Board)],
        solutions: &Solutions<'_>,
    ) -> Result<Replays<Replay<'a>>, Error> {
        (solutions.open)()?.scan(|text| match *chosen {
            [(index, _)] => Ok(vec![(index, Ok(replay_chosen(&file.boards, index, text)?))]),
            _ => Ok(replay_lists(&file.boards, text, Author::Person)?
                .into_iter()
                .map(Ok)
                .enumerate()
                .collect()),
        })
    }

    fn view(board: &Board) -> Value {
        json!({ "rows": Vec::from_iter(Game::new(board).draw().lines()) })
    }

    fn thumbnail(board: &Board) -> String {
        art::thumbnail(board)
    }
}

impl rules::Replay for Replay<'_> {
    fn finding(&self) -> Finding {
        let [moves, steps] = [Metric::Moves, Metric::Steps].map(|metric| self.game.cost(metric));
        Finding {
            illegal_step: self.illegal.as_ref().map(|illegal| illegal.step),
            reached_goal: self.game.is_solved(),
            flaw: self.flaw(),
            counts: vec![("moves", moves), ("steps", steps)],
            summary: format!("{} ({})", counted(moves, "move"), counted(steps, "step")),
            note: None,
        }
    }

    fn entry(&self, metric: usize) -> Result<Entry, Flaw> {
        if self.announced == Some(Announced::Unsolvable) {
            return Ok(Entry::Unsolvable);
        }
        let counts = Counts { cost: self.game.cost(Metric::ALL[metric]), by_name: Vec::new() };
        self.flaw().map_or(Ok(Entry::Replayed(counts)), Err)
    }

    fn film(&self, title: &str, remarks: &[Remark], span: Span) -> Film {
        Film::of(title, self.playback(), remarks, span)
    }
}
