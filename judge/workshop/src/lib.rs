//! Writes, audits and exports problem folders, and makes challenges and practice boards from them.
//! Internal to gridjudge: no stable interface.

#![forbid(unsafe_code)]

mod generator;
mod on_demand;
pub mod reference;
mod transaction;
mod validators;

pub mod challenge;
pub mod companion;
pub mod export;
pub mod new;
pub mod practice;
pub mod regen;
pub mod stress;
pub mod verify;

pub use on_demand::supply_missing;
pub use transaction::Workspace;
