//! The web site, its API, its database and its workers. Internal to gridjudge: no stable interface.
//!
//! A request goes from `web` to `site`, which holds the rules, and on to `store`. A stored program
//! is leased by `judging` to a thread, or through `queue` to a worker, and its result is stored.

mod catalog;
mod clock;
mod failure;
mod judging;
mod metrics;
mod process;
mod queue;
mod secrets;
mod serve;
mod site;
mod snapshot;
mod store;
mod web;

pub use self::catalog::Origin;
pub use self::failure::{Failure, Result};
pub use self::process::block_on;
pub use self::queue::worker::{WorkerOptions, work};
pub use self::queue::{QueueAddress, QueueFiles};
pub use self::secrets::new_password;
pub use self::serve::{Ready, ServeOptions, serve};
pub use self::site::MAX_TEXT_BYTES;
pub use self::site::accounts::{Accounts, Registration};
pub use self::site::class_list::{Enrolled, Enrolment};
pub use self::store::transfer::{Copied, back_up, move_site, restore};
pub use self::store::users::User;
pub use self::store::{Database, Location};
pub use self::web::Proxy;
