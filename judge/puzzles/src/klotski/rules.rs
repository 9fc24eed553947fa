//! Klotski as one of the puzzles.

use gridjudge_base::Error;
use gridjudge_base::text::{ParseError, Scanner, counted};
use serde_json::Value;

use super::{Board, COUNTS, MOVE_LISTS, Metric, Reader, Replay, parse_boards, view, write_boards};
use crate::flags::Usage;
use crate::picture::{Film, Remark, Span};
use crate::rules::{self, Finding, Replays, Rules, Solutions};
use crate::variant::{Author, Entry, Flaw, Variant};

pub struct Klotski;

impl Rules for Klotski {
    const NAME: &str = "klotski";
    const NOUN: &str = "board";
    const METRICS: &[&str] = Metric::NAMES;
    const VARIANTS: &[&dyn Variant] = &[&COUNTS, &MOVE_LISTS];
    const REPLAY: Usage = Usage {
        about: "Replay move lists, and count moves, slides and steps",
        examples: &["gridjudge replay klotski boards.txt moves.txt"],
        files: &[
            "The boards [default: standard input]",
            "A move list for each board; with --level, one for that board will do [default: standard input]",
        ],
        flags: &[],
    };

    type Collection = Vec<Board>;
    type Board = Board;
    type Replay<'a> = Replay<'a>;

    fn parse(text: &str) -> Result<Vec<Board>, ParseError> {
        parse_boards(text)
    }

    fn boards(boards: &Vec<Board>) -> Vec<Result<&Board, ParseError>> {
        boards.iter().map(Ok).collect()
    }

    fn write(boards: &[Board], _: &dyn Variant) -> String {
        write_boards(boards)
    }

    fn replay<'a>(
        boards: &'a Vec<Board>,
        index: usize,
        moves: &mut Scanner<'_>,
    ) -> Result<Replay<'a>, ParseError> {
        Reader::new(Author::Person).chosen(boards, index, moves)
    }

    fn replay_all<'a>(
        boards: &'a Vec<Board>,
        chosen: &[(usize, &'a Board)],
        solutions: &Solutions<'_>,
    ) -> Result<Replays<Replay<'a>>, Error> {
        let reader =
            if solutions.keeps_moves { Reader::recording } else { Reader::new }(Author::Person);
        (solutions.open)()?.scan(|text| match *chosen {
            [(index, _)] if boards.len() > 1 => {
                Ok(vec![(index, Ok(reader.chosen(boards, index, text)?))])
            }
            _ => Ok(reader.all(boards, text)?.into_iter().map(Ok).enumerate().collect()),
        })
    }

    fn view(board: &Board) -> Value {
        view::for_game(board)
    }

    fn thumbnail(board: &Board) -> String {
        view::thumbnail(board)
    }
}

impl rules::Replay for Replay<'_> {
    fn finding(&self) -> Finding {
        let counts = Vec::from_iter(
            Metric::ALL.iter().map(|&metric| (metric.name(), self.game.cost(metric))),
        );
        let [moves, slides, steps] =
            [0, 1, 2].map(|index| counted(counts[index].1, counts[index].0.trim_end_matches('s')));
        Finding {
            illegal_step: self.illegal.as_ref().map(|illegal| illegal.step),
            reached_goal: self.game.is_solved(),
            flaw: self.flaw(),
            counts,
            summary: format!("{moves} ({slides}, {steps})"),
            note: None,
        }
    }

    fn entry(&self, metric: usize) -> Result<Entry, Flaw> {
        self.to_entry(metric)
    }

    fn film(&self, title: &str, remarks: &[Remark], span: Span) -> Film {
        Film::of(title, self.playback(), remarks, span)
    }
}
