//! Jobs for other machines, over NATS JetStream. NATS may lose anything: the database is the record.
//!
//! ```text
//! server -> worker   gridjudge.v1.jobs.LANE   a work-queue stream of tasks
//! server -> worker   gridjudge.v1.wake        this lane has a task
//! worker -> server   gridjudge.v1.hello       I am here, every second
//! worker -> server   gridjudge.v1.reports     started, progress, finished, given back; one server answers
//! both ways          two object stores        problem files and large messages, by content hash
//! ```

mod address;
pub mod objects;
pub mod problems;
pub mod protocol;
mod workers;

pub use self::address::{QueueAddress, QueueFiles};
pub use self::protocol::Lane;
pub use self::workers::RemoteWorkers;
use crate::model::{SiteError, Unavailable};

pub fn nats_error(cause: impl std::fmt::Display) -> SiteError {
    Unavailable.because(format!("NATS failed: {cause}"))
}
