//! The web site, its API, its database and its workers. Internal to gridjudge: no stable interface.
//!
//! Imports run one way: `web` -> `services` -> `store` and `queue` -> `task` -> `system` -> `model`.
//! `serve` puts a site together, and `worker` is the other end of the queue.

mod model;
mod queue;
mod serve;
mod services;
mod store;
mod system;
mod task;
mod web;
mod worker;

pub use self::model::{Result, SiteError, User, UserChange};
pub use self::queue::{QueueAddress, QueueFiles};
pub use self::serve::{Ready, ServeOptions, serve};
pub use self::services::{
    Accounts, Answers, ClassPlan, Enrolled, Enrolment, MAX_TEXT_BYTES, Origin, Registration,
};
pub use self::store::{Copied, Location, back_up, move_site, restore};
pub use self::system::{process::block_on, secrets::new_password};
pub use self::web::{PAGES, Proxy};
pub use self::worker::{WorkerOptions, work};
