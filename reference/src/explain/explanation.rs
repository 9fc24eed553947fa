//! The findings about one solution.

use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::picture::Remark;

/// What was proved about one solution. Moves are counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    pub optimum: Option<u64>,
    /// The first move after which no solution of that cost was left.
    pub first_wasted_move: Option<u64>,
    /// A best move in its place; or a best next move, if none was wasted.
    pub best_move: Option<String>,
    /// The first step after which no solution at all was left.
    pub first_fatal_move: Option<u64>,
    /// The boxes that are stuck for a simple reason.
    pub stuck_boxes: Vec<Point>,
    /// The weightiest finding, as a short clause.
    pub gist: Option<String>,
    pub sentences: Vec<String>,
    /// The findings that a picture can show.
    pub remarks: Vec<Remark>,
}
