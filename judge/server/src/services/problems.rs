//! What a host decides about problems and sets where the files cannot, and how their results stand.

use std::collections::HashMap;

use super::catalog::Decision;
use super::{Listing, Site, Subject};
use crate::model::{Conflict, ProblemId, Result, SubmissionId, User, VersionCount};

/// A problem's results that may still change.
#[derive(Default)]
pub struct Staleness {
    pub waiting: i64,
    /// How many the judge failed on, and the latest of those.
    pub failed: Option<(i64, SubmissionId)>,
    pub older: Vec<VersionCount>,
}

impl Staleness {
    pub fn older_count(&self) -> i64 {
        self.older.iter().map(|version| version.count).sum()
    }
}

impl Site {
    pub async fn staleness(&self, listing: &Listing) -> Result<HashMap<ProblemId, Staleness>> {
        let mut all: HashMap<ProblemId, Staleness> = HashMap::new();
        for column in listing.sets.iter().flat_map(|set| &set.columns) {
            let older = match &column.alike {
                Some(alike) => self.database.other_versions(&column.id, alike).await?,
                None => Vec::new(),
            };
            all.insert(column.id.clone(), Staleness { older, ..Staleness::default() });
        }
        for errors in self.database.unjudged().await? {
            all.entry(errors.problem).or_default().failed = Some((errors.count, errors.latest));
        }
        for jobs in self.database.waiting().await? {
            all.entry(jobs.problem).or_default().waiting = jobs.count;
        }
        Ok(all)
    }

    /// Takes a missing or broken problem out of its set. It comes back if its files do.
    pub async fn retire(&self, admin: &User, problem: &str) -> Result<()> {
        self.catalog.refresh().await?;
        let listing = self.catalog.listing();
        let (_, column) = listing.column(problem, Some(admin))?;
        if listing
            .fault_in(&column.name, &[Subject::MissingProblem, Subject::BrokenProblem])
            .is_none()
        {
            return Err(Conflict.because("its files are there and sound; move them away first"));
        }
        tracing::info!(problem, by = admin.name, "retired");
        self.catalog.decide(Decision::Retire(column.id.clone(), column.place.path.clone())).await
    }

    /// Says that a missing problem is `successor` now, which takes over its results.
    pub async fn name_successor(&self, admin: &User, problem: &str, successor: &str) -> Result<()> {
        self.catalog.refresh().await?;
        let listing = self.catalog.listing();
        let ((_, old), (_, new)) =
            (listing.column(problem, Some(admin))?, listing.column(successor, Some(admin))?);
        let is_missing = |name| listing.fault_in(name, &[Subject::MissingProblem]).is_some();
        if !is_missing(&old.name) || is_missing(&new.name) || old.id == new.id {
            return Err(Conflict.because(
                "only a missing problem's results can go to another, and that must be there",
            ));
        }
        tracing::info!(problem, successor, by = admin.name, "results moved");
        self.catalog
            .decide(Decision::Merge { missing: old.id.clone(), present: new.id.clone() })
            .await
    }

    /// Ends the last rules of a set whose file is missing or empty.
    pub async fn drop_rules(&self, admin: &User, set: &str) -> Result<()> {
        self.catalog.refresh().await?;
        let id = self.set(set, Some(admin))?.id.clone();
        if self
            .catalog
            .listing()
            .fault_in(&format!("set {set}"), &[Subject::MissingRules])
            .is_none()
        {
            return Err(Conflict.because("its rules are those of its set.yaml; edit that"));
        }
        tracing::info!(set, by = admin.name, "rules dropped");
        self.catalog.decide(Decision::DropRules(id)).await
    }
}
