//! What a site does, and for whom. Pages and the API are two ways to ask for it, so every rule on
//! who may see or do what stands here.

pub mod accounts;
pub mod challenges;
pub mod class_list;
pub mod games;
mod grades;
pub mod limits;
pub mod overview;
mod programs;
pub mod results;
mod signals;

use std::sync::Arc;

use gridjudge_grading::Judge;

use self::accounts::Accounts;
use self::limits::Limits;
use self::signals::Signals;
use crate::catalog::{Catalog, Listed, Set};
use crate::judging::local::Local;
use crate::metrics::Metrics;
use crate::queue::fleet::Fleet;
use crate::store::submissions::{Kind, NewSubmission};
use crate::{Database, Failure, Result, User};

/// The most that a program, an input, an answer or a game may hold.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub struct Site {
    pub database: Database,
    pub accounts: Accounts,
    pub judge: Arc<Judge>,
    pub catalog: Catalog,
    pub local: Local,
    pub fleet: Option<Arc<Fleet>>,
    pub limits: Limits,
    pub metrics: Metrics,
    pub signals: Signals,
}

impl Site {
    pub fn new(
        database: Database,
        judge: Arc<Judge>,
        catalog: Catalog,
        local: Local,
        fleet: Option<Arc<Fleet>>,
    ) -> Self {
        let (accounts, (limits, metrics, signals)) =
            (Accounts::new(database.clone()), Default::default());
        Self { database, accounts, judge, catalog, local, fleet, limits, metrics, signals }
    }

    /// Those that the viewer may know of.
    pub fn sets(&self, viewer: Option<&User>) -> Vec<Arc<Set>> {
        self.catalog.shelf().sets.iter().filter(|set| may_see(set, viewer)).cloned().collect()
    }

    pub fn set(&self, name: &str, viewer: Option<&User>) -> Result<Arc<Set>> {
        let set = self.sets(viewer).into_iter().find(|set| set.name == name);
        set.ok_or_else(|| Failure::not_found(format!("there is no set `{name}`")))
    }

    /// A problem of an unopened set is as absent as one that does not exist.
    pub fn problem(&self, name: &str, viewer: Option<&User>) -> Result<Listed> {
        let listed = self
            .catalog
            .shelf()
            .problem(name)
            .filter(|listed| may_see(&listed.set, viewer))
            .cloned();
        listed.ok_or_else(|| Failure::not_found(format!("there is no problem `{name}`")))
    }

    /// A problem that takes this user's work now.
    pub fn open_problem(&self, name: &str, user: &User) -> Result<Listed> {
        let listed = self.problem(name, Some(user))?;
        match listed.set.rules.closes {
            Some(closes) if listed.set.rules.has_closed() && !user.is_admin => Err(
                Failure::forbidden(format!("this problem's set closed at {}", closes.for_people())),
            ),
            _ => Ok(listed),
        }
    }
}

fn may_see(set: &Set, viewer: Option<&User>) -> bool {
    set.rules.has_opened() || viewer.is_some_and(|user| user.is_admin)
}

impl Listed {
    /// What an administrator tries while the set is not open earns no place.
    fn submission<'a>(&'a self, user: &User, kind: Kind, source: &'a str) -> NewSubmission<'a> {
        let is_open =
            !user.is_admin || (self.set.rules.has_opened() && !self.set.rules.has_closed());
        let (problem, is_ranked) = (self.hosted.name(), is_open && kind != Kind::Runs);
        NewSubmission {
            user_id: user.id,
            problem,
            kind,
            source,
            is_ranked,
            ..NewSubmission::default()
        }
    }
}

/// A text as a file of it would be read: without a byte-order mark, and with plain line ends.
fn plain_text(text: &str, what: &str) -> Result<String> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Failure::too_large(format!(
            "the {what} is larger than the limit of {limit} MiB"
        )));
    }
    if text.contains('\0') {
        return Err(Failure::invalid(format!("the {what} is not text: it holds a NUL byte")));
    }
    Ok(gridjudge_base::text::CaseReader::text(text))
}
