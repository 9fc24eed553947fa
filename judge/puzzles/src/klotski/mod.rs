//! Klotski: tiles slide in a box until one of them reaches its goal.
//!
//! ```
//! use gridjudge_puzzles::variant::Author;
//! use gridjudge_puzzles::klotski::{parse_boards, replay_list};
//! use gridjudge_base::text::Scanner;
//!
//! let boards = parse_boards("field 2 by 2 ; move A to 1 : 1\nA.\nB.").unwrap();
//! let replay = replay_list(&boards[0], &mut Scanner::new(&b"A RD"[..]), Author::Person).unwrap();
//! assert!(replay.game.is_solved());
//! assert_eq!(replay.game.draw(), "..\nBA\n");
//! ```

mod art;
mod board;

mod game;
mod move_list;
mod parse;
mod recording;
mod rules;
mod variants;
mod view;

pub use board::{Board, EMPTY, MAX_SIDE, MAX_SQUARES, Tile, WALL};
pub use game::Game;
pub use move_list::{Move, Reader, Replay, replay_list, write_list};
pub use parse::{parse_boards, write_boards};
pub use recording::Cursor;
pub use rules::Klotski;
pub use variants::{COUNTS, KlotskiVariant, MOVE_LISTS};

crate::metric::metrics! {
    /// One tile's whole travel, round any corners, counts 1.
    Moves = "moves",
    /// Each straight stretch counts 1.
    Slides = "slides",
    /// Each square counts 1.
    Steps = "steps",
}
