//! Rush Hour: cars slide along their axes until car `A` reaches the right edge.
//!
//! ```
//! use gridjudge_base::text::Scanner;
//! use gridjudge_puzzles::rush_hour::{parse_boards, replay_lists};
//! use gridjudge_puzzles::variant::Author;
//!
//! let file = parse_boards("......\n...B..\n.AAB..\n......\n......\n......").unwrap();
//! let mut moves = Scanner::new(&b"B-1 A+3"[..]);
//! let replays = replay_lists(&file.boards, &mut moves, Author::Person).unwrap();
//! assert!(replays[0].game.is_solved());
//! ```

mod art;
mod board;
mod game;
mod move_list;
mod parse;
mod replay;
mod rules;
mod variant;

pub use board::{Board, Car, EMPTY, GOAL_CAR, Invalid, SIDE, WALL};
pub use game::{Game, Move};
pub use move_list::{replay_lists, write_list, write_moves};
pub use parse::{Collection, parse_boards};
pub use replay::{Cursor, Replay};
pub use rules::RushHour;
pub use variant::MoveLists;

crate::metric::metrics! {
    /// A slide of any distance counts 1.
    Moves = "moves",
    /// Each square counts 1.
    Steps = "steps",
}
