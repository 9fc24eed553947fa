//! What every puzzle's rules offer: reading boards, replaying moves, counting and drawing.

use std::fmt::Display;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::{ParseError, Scanner, Stream};
use serde_json::Value;

use crate::flags::{Flags, Usage};
use crate::picture::{Film, Remark, Span};
use crate::variant::{Entry, Flaw, Variant};

/// A puzzle. Everything here is plain code on a plain grid, since it is what checks the solvers.
pub trait Rules: 'static {
    /// As in `gridjudge solve NAME` and `builtin:NAME`.
    const NAME: &str;
    /// What its players call one board.
    const NOUN: &str;
    /// The names of its metrics, the default first. A metric is passed as an index into these.
    const METRICS: &[&str];
    /// The names of the counts that reports show beside the cost.
    const COUNTS: &[&str] = &[];
    /// The ways to pose it. The first writes boards in the usual notation.
    const VARIANTS: &[&dyn Variant];
    /// Set if a file is only its boards with this between them, so that each can be printed at once.
    const SEPARATOR: Option<&str> = None;
    const REPLAY: Usage;

    /// All that a file of boards holds.
    type Collection: Send + Sync;
    type Board: Clone + Display + Send + Sync;
    /// Moves that have been played on a board.
    type Replay<'a>: Replay;

    fn parse(text: &str) -> Result<Self::Collection, ParseError>;

    /// There is at least one. A faulty board may leave the others usable.
    fn boards(collection: &Self::Collection) -> Vec<Result<&Self::Board, ParseError>>;

    /// What the file calls a board.
    fn title(_collection: &Self::Collection, _index: usize) -> Option<&str> {
        None
    }

    fn write(boards: &[Self::Board], variant: &dyn Variant) -> String;

    /// Replays a person's game on one valid board. The moves need not be kept.
    fn replay<'a>(
        collection: &'a Self::Collection,
        index: usize,
        moves: &mut Scanner<'_>,
    ) -> Result<Self::Replay<'a>, ParseError>;

    /// Replays a file's solutions on the chosen boards.
    fn replay_all<'a>(
        collection: &'a Self::Collection,
        chosen: &[(usize, &'a Self::Board)],
        solutions: &Solutions<'_>,
    ) -> Result<Replays<Self::Replay<'a>>, Error>;

    /// The best solution that the file itself stores for a board, as a variant's answer.
    fn stored_answer(
        _collection: &Self::Collection,
        _index: usize,
        _variant: &dyn Variant,
    ) -> Option<String> {
        None
    }

    /// If `text` holds boards with their solutions: for each of the inputs, those that belong to it.
    fn solutions_in(
        _text: &str,
        _inputs: &mut dyn Iterator<Item = String>,
    ) -> Option<Vec<Vec<String>>> {
        None
    }

    /// An object with what the game's script needs to know of a board.
    fn view(board: &Self::Board) -> Value;

    /// A small `svg` element without styles.
    fn thumbnail(board: &Self::Board) -> String;
}

/// In the order of their boards, each with its index. A solution that cannot be read may leave the
/// others usable.
pub type Replays<R> = Vec<(usize, Result<R, Error>)>;

pub trait Replay {
    fn finding(&self) -> Finding;

    /// What they establish as an answer, in one of the puzzle's metrics.
    fn entry(&self, metric: usize) -> Result<Entry, Flaw>;

    /// Draws them. They must have been kept.
    fn film(&self, title: &str, remarks: &[Remark], span: Span) -> Film;
}

pub struct Finding {
    /// The first illegal move, from 1.
    pub illegal_step: Option<u64>,
    pub reached_goal: bool,
    /// Why it is not a solution with true counts, if it is not.
    pub flaw: Option<Flaw>,
    /// Its counts, by their names in JSON.
    pub counts: Vec<(&'static str, u64)>,
    pub summary: String,
    /// Something odd that does not make it wrong.
    pub note: Option<String>,
}

pub struct Solutions<'a> {
    /// The name of the file of boards, which may store some.
    pub boards: &'a Path,
    /// Whether the user named a file. Otherwise `open` gives standard input.
    pub is_named: bool,
    /// How many more boards were chosen, and cannot be played.
    pub faulty: usize,
    /// It may be called once.
    pub open: &'a dyn Fn() -> Result<Stream, Error>,
    pub flags: &'a Flags,
    /// Whether the moves will be drawn or explained.
    pub keeps_moves: bool,
    pub note: &'a dyn Fn(String),
}
