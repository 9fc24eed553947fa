//! Finds what has changed in the folder of problems, and loads it.
//!
//! What breaks is reported, and its last good version stays in service.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_base::{Error, Fault};
use gridjudge_grading::Judge;
use tokio::task::spawn_blocking;

use super::arrange::Arranger;
use super::hosted::{self, Hosted, Loaded};
use super::survey::{FoundProblem, Survey};
use super::{Listing, Origin};
use crate::model::{Result, SiteError};
use crate::store::Database;
use crate::task::Snapshot;

/// A change counts once the files have stood still for this long.
const SETTLING: Duration = Duration::from_millis(250);
/// After this long, a problem that failed through no fault of its own is tried again.
const RETRY: Duration = Duration::from_secs(5);

pub struct Scanner {
    origin: Origin,
    root: PathBuf,
    site_data: PathBuf,
    judge: Arc<Judge>,
    database: Database,
    last: Option<Survey>,
    problems: HashMap<PathBuf, Loaded>,
    arranger: Arranger,
}

impl Loaded {
    fn needs_loading(&self) -> bool {
        match &self.error {
            Some((Error { fault: Fault::Judge, .. }, tried)) => tried.elapsed() > RETRY,
            Some(_) => false,
            None => !self.good.as_ref().is_some_and(|good| good.snapshot.is_whole()),
        }
    }
}

impl Scanner {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        let root =
            if let Origin::Folder(folder) = &origin { folder.clone() } else { PathBuf::new() };
        let (last, problems, arranger) = Default::default();
        Self { origin, root, site_data, judge, database, last, problems, arranger }
    }

    /// A new listing, if anything has changed.
    pub async fn scan(&mut self) -> Result<Option<Listing>> {
        let is_due =
            tokio::task::block_in_place(|| self.problems.values().any(Loaded::needs_loading));
        if let Origin::Bundled(unpack) = self.origin {
            if self.last.is_some() && !is_due {
                return Ok(None);
            }
            self.judge.cache().check_room()?;
            self.root = unpack(self.judge.cache())?;
        }
        let survey = self.survey().await?;
        if self.last.as_ref() == Some(&survey) && !is_due {
            return Ok(None);
        }
        if self.last.is_none() {
            self.arranger.memberships = self.database.memberships().await?;
        } else {
            tokio::time::sleep(SETTLING).await;
            if self.survey().await? != survey {
                return Ok(None);
            }
        }
        let mut earlier = std::mem::take(&mut self.problems);
        for FoundProblem { path, fingerprint, .. } in &survey.problems {
            let mut known = earlier.remove(path).unwrap_or_default();
            if known.fingerprint != *fingerprint || known.needs_loading() {
                known.fingerprint.clone_from(fingerprint);
                known.good.take_if(|good| !good.snapshot.is_whole());
                match self.load(path).await {
                    Ok(hosted) => (known.good, known.error) = (Some(Arc::new(hosted)), None),
                    Err(error) => known.error = Some((error, Instant::now())),
                }
            }
            self.problems.insert(path.clone(), known);
        }
        let listing = self.arranger.arrange(&self.root, &survey, &self.problems);
        self.last = Some(survey);
        Ok(Some(listing))
    }

    /// Tells the database which set each problem's points go to.
    pub async fn store_memberships(&mut self, listing: &Listing) -> Result<()> {
        let pairs =
            listing.problems.iter().map(|(name, listed)| (name.clone(), listed.set.name.clone()));
        let memberships = BTreeMap::from_iter(pairs);
        if self.arranger.memberships != memberships {
            self.database.set_memberships(&memberships).await?;
            self.arranger.memberships = memberships;
        }
        Ok(())
    }

    async fn survey(&self) -> Result<Survey> {
        let (root, site_data) = (self.root.clone(), self.site_data.clone());
        let earlier = self.last.clone().unwrap_or_default();
        Ok(spawn_blocking(move || Survey::of(&root, &site_data, &earlier)).await??)
    }

    async fn load(&self, path: &Path) -> Result<Hosted, Error> {
        let own_fault = |error: SiteError| Error::judge(error.message);
        let (judge, site_data, source) =
            (self.judge.clone(), self.site_data.clone(), path.to_owned());
        let take = move || {
            judge.cache().check_room()?;
            judge.hide(source.clone());
            hosted::snapshot(&judge, &source, &site_data)
        };
        let snapshot = spawn_blocking(take).await.map_err(|error| own_fault(error.into()))??;
        // A derived limit is measured once, so that all servers and restarts judge alike.
        let setting = format!("time limit of {}", snapshot.version);
        let stored = self.database.setting(&setting).await.map_err(own_fault)?;
        let (judge, copy) = (self.judge.clone(), snapshot.problem.root.clone());
        let stored = stored.and_then(|text| serde_json::from_str(&text).ok());
        // At the start that would keep the site waiting, and there is no earlier version to save.
        let tries_programs = self.last.is_some();
        let prepared =
            spawn_blocking(move || prepare(&judge, snapshot, stored, tries_programs)).await;
        let (mut hosted, limit) = (prepared.map_err(|error| own_fault(error.into()))?)
            .map_err(|error| error.relocated(&copy, path))?;
        if let (_, Some(warning)) = &limit {
            let text = serde_json::json!(limit).to_string();
            self.database.set_setting(&setting, &text).await.map_err(own_fault)?;
            hosted.warnings.push(Error::input(warning));
        }
        let (problem, version) = (hosted.name().to_owned(), hosted.version().to_owned());
        for warning in &mut hosted.warnings {
            *warning = warning.clone().relocated(&copy, path);
            tracing::warn!(problem, "{warning}");
        }
        if self.last.is_some() {
            tracing::info!(problem, version, "reloaded");
        }
        Ok(hosted)
    }
}

/// Seconds, and a warning if they were not stated.
type TimeLimit = (f64, Option<String>);

fn prepare(
    judge: &Judge,
    snapshot: Snapshot,
    stored: Option<TimeLimit>,
    tries_programs: bool,
) -> Result<(Hosted, TimeLimit), Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let limit = stored.map_or_else(|| judge.time_limit(&snapshot.problem, cores), Ok)?;
    let mut hosted = Hosted::new(judge, snapshot, limit.0)?;
    if tries_programs {
        hosted.try_programs(judge)?;
    }
    Ok((hosted, limit))
}
