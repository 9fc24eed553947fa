//! What a hostile submission gets. A plain run tries the best tier that works here. The ignored
//! tests try them all: as root, as an ordinary user, and each of them with Landlock alone.
//!
//! The programs are in C, since building gridjudge takes a C compiler anyway.

mod compilers;
mod containment;
mod disturbances;
mod interaction;
mod interruptions;
mod limits;
mod masking;
mod runtimes;
pub mod trial;
