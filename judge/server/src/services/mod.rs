//! What a site does, and for whom. Pages and the API are two ways to ask for it, so every rule on
//! who may see or do what stands here.

mod access;
mod accounts;
mod admin;
mod catalog;
mod challenges;
mod class_list;
pub mod contests;
mod forms;
mod games;
mod gradebook;
mod grades;
mod homework;
mod judging;
mod limits;
mod logins;
pub mod metrics;
mod problems;
mod programs;
mod rejudges;
mod results;
mod similar;
mod standings;
mod upkeep;

use std::sync::Arc;

use gridjudge_grading::Judge;

pub use self::accounts::{Accounts, Admission, Credentials, Registration, TOKEN_LIFETIME};
pub use self::admin::QueueState;
pub use self::catalog::{
    Catalog, CatalogFault, Column, Hosted, HostedContest, HostedSet, Listed, Listing, Origin,
    Sample, Subject,
};
pub use self::class_list::{Answers, ClassPlan, Enrolled, Enrolment};
pub use self::forms::{Claim, FormKey};
pub use self::games::Game;
pub use self::gradebook::MatchedGradebook;
pub use self::grades::{Grade, GradeRow, Grades};
pub use self::homework::Recipient;
pub use self::judging::local::Local;
use self::limits::Limits;
use self::metrics::Metrics;
pub use self::problems::Staleness;
pub use self::results::{CaseView, ResultView, SubmissionView};
pub use self::similar::Similar;
use crate::model::{Result, TooLarge, invalid};
use crate::queue::RemoteWorkers;
use crate::store::Database;
use crate::system::signals::Signals;

/// The most that a program, an input, an answer or a game may hold.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub struct Site {
    /// Private, so that no handler can go round the rules.
    database: Database,
    pub accounts: Accounts,
    pub judge: Arc<Judge>,
    pub catalog: Catalog,
    pub local: Local,
    pub remote: Option<Arc<RemoteWorkers>>,
    limits: Limits,
    contests: contests::States,
    feeds: contests::clics::Feeds,
    pub metrics: Metrics,
    pub signals: Arc<Signals>,
}

impl Site {
    pub fn new(
        database: Database,
        judge: Arc<Judge>,
        catalog: Catalog,
        local: Local,
        remote: Option<Arc<RemoteWorkers>>,
        signals: Arc<Signals>,
    ) -> Self {
        let (accounts, (limits, contests, feeds, metrics)) =
            (Accounts::new(database.clone()), Default::default());
        Self {
            database,
            accounts,
            judge,
            catalog,
            local,
            remote,
            limits,
            contests,
            feeds,
            metrics,
            signals,
        }
    }
}

/// A text as a file of it would be read: without a byte-order mark, and with plain line ends.
fn plain_text(text: &str, what: &str) -> Result<String> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(TooLarge.because(format!("the {what} is larger than the limit of {limit} MiB")));
    }
    if text.contains('\0') {
        return Err(invalid(format!("the {what} is not text: it holds a NUL byte")));
    }
    Ok(gridjudge_base::text::CaseReader::text(text))
}
