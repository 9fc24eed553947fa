//! What a site does, and for whom. Pages and the API are two ways to ask for it, so every rule on
//! who may see or do what stands here.

mod accounts;
mod admin;
mod catalog;
mod challenges;
mod class_list;
mod games;
mod judging;
mod limits;
pub mod metrics;
mod programs;
mod results;
mod standings;
mod upkeep;

use std::sync::Arc;

use gridjudge_grading::Judge;

pub use self::accounts::{Accounts, Admission, Registration, TOKEN_LIFETIME};
pub use self::admin::QueueState;
pub use self::catalog::{
    Catalog, CatalogFault, Hosted, HostedSet, Listed, Listing, Origin, Sample,
};
pub use self::class_list::{Enrolled, Enrolment};
pub use self::games::Game;
pub use self::judging::local::Local;
use self::limits::Limits;
use self::metrics::Metrics;
pub use self::results::{CaseView, ResultView, SubmissionView};
use crate::model::{
    Forbidden, Kind, Moment, NewSubmission, NotFound, Result, TooLarge, User, invalid,
};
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
        let (accounts, (limits, metrics)) = (Accounts::new(database.clone()), Default::default());
        Self { database, accounts, judge, catalog, local, remote, limits, metrics, signals }
    }

    /// Those that the viewer may know of.
    pub fn sets(&self, viewer: Option<&User>) -> Vec<Arc<HostedSet>> {
        self.catalog.listing().sets.iter().filter(|set| may_see(set, viewer)).cloned().collect()
    }

    pub fn set(&self, name: &str, viewer: Option<&User>) -> Result<Arc<HostedSet>> {
        let set = self.sets(viewer).into_iter().find(|set| set.name == name);
        set.ok_or_else(|| NotFound.because(format!("there is no set `{name}`")))
    }

    /// A problem of an unopened set is as absent as one that does not exist.
    pub fn problem(&self, name: &str, viewer: Option<&User>) -> Result<Listed> {
        let listing = self.catalog.listing();
        let listed = listing.problem(name).filter(|listed| may_see(&listed.set, viewer)).cloned();
        listed.ok_or_else(|| NotFound.because(format!("there is no problem `{name}`")))
    }

    /// A problem that takes this user's work now.
    pub fn open_problem(&self, name: &str, user: &User) -> Result<Listed> {
        let listed = self.problem(name, Some(user))?;
        if let Some(closes) = listed.set.rules.closes.filter(|_| listed.is_closed_to(Some(user))) {
            let time = Moment::from(closes).for_people();
            return Err(Forbidden.because(format!("this problem's set closed at {time}")));
        }
        Ok(listed)
    }
}

fn may_see(set: &HostedSet, viewer: Option<&User>) -> bool {
    set.rules.has_opened() || viewer.is_some_and(|user| user.is_admin)
}

impl Listed {
    /// An administrator may still try a closed set's problems.
    pub fn is_closed_to(&self, viewer: Option<&User>) -> bool {
        self.set.rules.has_closed() && !viewer.is_some_and(|user| user.is_admin)
    }

    /// What an administrator tries while the set is not open earns no place.
    fn submission<'a>(&'a self, user: &User, kind: Kind, source: &'a str) -> NewSubmission<'a> {
        let is_open =
            !user.is_admin || (self.set.rules.has_opened() && !self.set.rules.has_closed());
        let (problem, is_ranked) = (self.hosted.name(), is_open && kind != Kind::Runs);
        let user_id = user.id;
        NewSubmission { user_id, problem, kind, source, is_ranked, ..NewSubmission::default() }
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
