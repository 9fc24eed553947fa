//! Keeps each folder loaded, and brings back a recorded version whose folder no longer has it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_base::{Error, Fault, files};
use gridjudge_grading::Judge;
use tokio::task::{block_in_place, spawn_blocking};

use super::check::{self, Checked, TimeLimit};
use super::survey::{Survey, within};
use crate::model::{ProblemId, Result, SiteError};
use crate::store::Database;
use crate::task::Snapshot;
use crate::task::snapshot::{Draft, Manifest};

/// After this long, a problem that failed through no fault of its own is tried again.
const RETRY: Duration = Duration::from_secs(5);

pub struct Loader {
    pub site_data: PathBuf,
    pub judge: Arc<Judge>,
    pub database: Database,
    /// By the folder's relative path.
    pub folders: HashMap<PathBuf, Loaded>,
}

pub struct Loaded {
    fingerprint: String,
    contest_limit: Option<f64>,
    tried: Instant,
    pub result: Result<Checked, Error>,
}

impl Loaded {
    pub fn is_due(&self) -> bool {
        match &self.result {
            Ok(checked) => !checked.snapshot.is_whole(),
            Err(error) => error.fault == Fault::Judge && self.tried.elapsed() > RETRY,
        }
    }
}

impl Loader {
    /// Loads what is new or has changed. `limits` has for each problem the seconds that its contest gives it.
    pub async fn load_all(
        &mut self,
        root: &Path,
        survey: &Survey,
        limits: Vec<Option<f64>>,
        is_start: bool,
    ) {
        let mut earlier = std::mem::take(&mut self.folders);
        for (found, contest_limit) in survey.problems.iter().zip(limits) {
            let known = earlier.remove(&found.path).filter(|known| {
                known.fingerprint == found.fingerprint
                    && known.contest_limit == contest_limit
                    && !known.is_due()
            });
            let loaded = match known {
                Some(known) => known,
                None => {
                    let result =
                        self.load(&within(root, &found.path), contest_limit, is_start).await;
                    Loaded {
                        fingerprint: found.fingerprint.clone(),
                        contest_limit,
                        tried: Instant::now(),
                        result,
                    }
                }
            };
            self.folders.insert(found.path.clone(), loaded);
        }
    }

    async fn load(
        &self,
        path: &Path,
        contest_limit: Option<f64>,
        is_start: bool,
    ) -> Result<Checked, Error> {
        let own_fault = |error: SiteError| Error::judge(error.message);
        let snapshot = block_in_place(|| {
            self.judge.cache().check_room()?;
            self.judge.hide(path.to_owned());
            check::snapshot(&self.judge, path, &self.site_data)
        })?;
        // A derived limit is measured once, so that all servers and restarts judge alike.
        let setting = format!("time limit of {}", snapshot.version);
        let stored = self.database.setting(&setting).await.map_err(own_fault)?;
        let stored: Option<TimeLimit> = stored.and_then(|text| serde_json::from_str(&text).ok());
        let stored = contest_limit.map(|seconds| (seconds, None)).or(stored);
        let (judge, copy) = (self.judge.clone(), snapshot.problem.root.clone());
        let check = move || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let limit = stored.map_or_else(|| judge.time_limit(&snapshot.problem, cores), Ok)?;
            // Making a challenge would keep a site that is starting waiting for a mere warning.
            check::check(&judge, snapshot, limit.clone(), !is_start).map(|checked| (checked, limit))
        };
        let checked = spawn_blocking(check).await.map_err(|error| own_fault(error.into()))?;
        let (mut checked, limit) = checked.map_err(|error| error.relocated(&copy, path))?;
        if limit.1.is_some() {
            self.database
                .set_setting(&setting, &serde_json::json!(limit).to_string())
                .await
                .map_err(own_fault)?;
        }
        let (problem, version) = (&checked.snapshot.problem.name, checked.snapshot.short_version());
        for warning in &mut checked.warnings {
            *warning = warning.clone().relocated(&copy, path);
            tracing::warn!(problem, "{warning}");
        }
        if !is_start {
            tracing::info!(problem, version, "reloaded");
        }
        Ok(checked)
    }

    /// From the cache, or else from the database. `None` if neither has that version whole.
    pub async fn recorded(
        &self,
        id: &ProblemId,
        name: &str,
        hash: &str,
    ) -> Result<Option<Snapshot>> {
        let cache = self.judge.cache();
        if let Some(cached) = block_in_place(|| Snapshot::cached(cache, name, hash)) {
            return Ok(cached.ok());
        }
        let Some(manifest) = Manifest::parse(&self.database.problem_file(id, "").await?, hash)
        else {
            return Ok(None);
        };
        let draft = Draft::new(cache, manifest)?;
        for file in &draft.manifest.files {
            let bytes = self.database.problem_file(id, &file.name).await?;
            if crate::task::snapshot::hash(&bytes) != file.hash {
                return Ok(None);
            }
            files::create(&draft.path(file), &bytes)?;
        }
        Ok(block_in_place(|| draft.finish(cache, name)).ok())
    }
}
