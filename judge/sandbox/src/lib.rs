//! Runs one command under limits. Internal to gridjudge: no stable interface.
//!
//! A [`Sandbox`] is opened once for a program and runs it many times. Nothing of one run is left
//! for the next. An [`Error`] means that the sandbox failed; whatever the program does, the result
//! is a [`Run`].

mod capture;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;
mod probe;
mod request;
mod tier;

#[cfg(target_os = "linux")]
pub use linux::Sandbox;
#[cfg(not(target_os = "linux"))]
pub use portable::Sandbox;
pub use probe::Refusal;
pub use request::{
    Command, Conversation, Disturbance, End, Error, Exceeded, Limits, MAX_THREADS, Refused, Role,
    Run, Spec,
};
pub use tier::Tier;
