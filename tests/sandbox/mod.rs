//! What a hostile submission gets, in every tier: as root, as an ordinary user, and each of them
//! with Landlock alone.

mod compilers;
mod containment;
mod disturbances;
mod interaction;
mod interruptions;
mod limits;
mod masking;
mod runtimes;
pub mod trial;
