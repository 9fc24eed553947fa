//! Sokoban: the player pushes boxes onto goals.
//!
//! ```
//! use gridjudge_puzzles::sokoban::{Collection, Metric, replay};
//! use gridjudge_base::text::Scanner;
//!
//! let collection = Collection::parse("#####\n#@$.#\n#####").unwrap();
//! let level = collection.only_level().unwrap();
//! let replay = replay(level, &mut Scanner::new(&b"[5]"[..])).unwrap();
//! assert_eq!(replay.game.cost(Metric::MovesAndPushes), 2);
//! assert_eq!(replay.game.draw(), "#####\n# @*#\n#####\n");
//! ```

mod art;
mod collection;
mod digit_map;
mod game;
mod level;
mod lurd;
mod matching;
mod notes;
mod recording;
mod replay;
mod reverse;
mod rules;
mod slc;
mod sok;
mod solution;
mod stored;
mod variants;
mod vector;
mod view;
mod write_back;
mod xsb;

pub use collection::Collection;
pub use game::Game;
pub use level::{Level, MAX_SIDE, Square};
pub use lurd::MAX_STEPS;
pub use matching::solutions_for;
pub use recording::{Cursor, Recording};
pub use replay::{Claim, Replay};
pub use rules::Sokoban;
pub use solution::{Notation, Solution, replay};
pub use stored::{StoredLevel, StoredSolution, split_solutions};
pub use variants::{CODY, LURD, SokobanVariant, notation_of};
pub use vector::Strides;
pub use write_back::Addition;

crate::metric::metrics! {
    /// The Cody score: a walking step counts 1 and a pushing step 2.
    MovesAndPushes = "moves+pushes",
    /// Every step counts 1.
    Moves = "moves",
    /// Only the steps that move a box count.
    Pushes = "pushes",
}

impl Metric {
    pub fn cost(self, moves: u64, pushes: u64) -> u64 {
        match self {
            Self::MovesAndPushes => moves + pushes,
            Self::Moves => moves,
            Self::Pushes => pushes,
        }
    }
}
