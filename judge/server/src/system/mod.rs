//! What a server and a worker need of their machine.

pub mod process;
pub mod secrets;
pub mod signals;
