//! Pictures of solutions. A puzzle describes itself as a [`Scene`], a [`Film`] samples that, and
//! each format draws the film.

mod film;
mod gif;
mod layout;
mod player;
mod raster;
mod remark;
mod shape;
mod svg;
pub(crate) mod thumbnail;

pub use self::film::{Film, Frame, Piece, Pose, Scene, Span, Stage};
pub use self::player::{Gallery, Player};
pub use self::remark::{Mark, Remark};
pub use self::shape::Shape;
pub(crate) use self::shape::{Colour, Figure, SQUARE, centre};
