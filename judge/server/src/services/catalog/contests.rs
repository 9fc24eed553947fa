//! Brings the record of contests into line with their files. Files that are missing or broken change
//! nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_contest::files::{Contest, FILE_NAME, Loaded};
use gridjudge_contest::{Phase, Problem, Schedule};
use tokio::task::block_in_place;

use super::survey::{FoundProblem, Survey, within};
use crate::model::{CatalogRecord, ContestRecord, Moment, Result, SetRecord, links};
use crate::services::logins::{self, Source};
use crate::store::Database;

pub struct HostedContest {
    /// In addresses.
    pub id: String,
    /// With the jury's changes.
    pub schedule: Schedule,
    pub stated: Contest,
}

/// What each contest's files said when they last changed, by its folder.
#[derive(Default)]
pub struct ContestFiles(HashMap<PathBuf, Read>);

struct Read {
    fingerprint: String,
    result: Result<Loaded, Error>,
    /// Why some of its accounts could not be made.
    refusals: Vec<String>,
}

impl HostedContest {
    pub fn phase(&self, at: Moment) -> Phase {
        self.schedule.phase(at.0)
    }

    pub fn url(&self) -> String {
        links::contest(&self.id)
    }
}

/// Whether `problems.yaml` means this folder.
pub fn is_listed_as(problem: &Problem, folder_name: &str) -> bool {
    problem.id.eq_ignore_ascii_case(folder_name)
}

impl ContestFiles {
    pub fn load(&mut self, survey: &Survey) {
        self.0.retain(|folder, read| {
            survey
                .contests
                .get(folder)
                .is_some_and(|(_, fingerprint)| *fingerprint == read.fingerprint)
        });
        for (folder, (file, fingerprint)) in &survey.contests {
            let read = || Read {
                fingerprint: fingerprint.clone(),
                result: block_in_place(|| Loaded::read(file)),
                refusals: Vec::new(),
            };
            self.0.entry(folder.clone()).or_insert_with(read);
        }
    }

    /// The seconds that its contest gives a problem.
    pub fn time_limit(&self, record: &CatalogRecord, found: &FoundProblem) -> Option<f64> {
        let stated = |folder: &Path| {
            let recorded = || {
                Some(
                    &record
                        .sets
                        .values()
                        .find(|set| set.folder == folder)?
                        .contest
                        .as_ref()?
                        .stated,
                )
            };
            let is_listing = |contest: &&Contest| !contest.problems.is_empty();
            self.loaded(folder).map(|loaded| &loaded.contest).filter(is_listing).or_else(recorded)
        };
        let contest = found.path.ancestors().find_map(stated)?;
        contest.problems.iter().find(|problem| is_listed_as(problem, &found.name))?.time_seconds
    }

    pub fn propose(&self, record: &mut CatalogRecord) {
        for set in record.sets.values_mut() {
            if let Some(loaded) = self.loaded(&set.folder) {
                set.contest =
                    Some(merged(set.contest.take(), loaded.contest.clone(), Moment::now()));
            }
            set.awaits_contest = set.contest.is_none() && self.0.contains_key(&set.folder);
        }
    }

    /// Makes the accounts that the files list. Hashing is slow, so it is done once for each state of those files.
    pub async fn enter_logins(
        &mut self,
        database: &Database,
        record: &CatalogRecord,
    ) -> Result<()> {
        for (id, set) in &record.sets {
            let Some(Read { result: Ok(loaded), refusals, .. }) = self.0.get_mut(&set.folder)
            else {
                continue;
            };
            let setting = format!("logins of {}", id.0);
            if loaded.logins.is_empty()
                || database.setting(&setting).await?.as_ref() == Some(&loaded.logins_fingerprint)
            {
                continue;
            }
            let plan = logins::plan(database, id, &loaded.logins, Source::Files).await?;
            *refusals = plan.refusals;
            match database.put_members(id, &[], &plan.members).await {
                Err(error) if error.is_own_fault() => return Err(error),
                Err(error) => refusals.push(error.message),
                Ok(()) if refusals.is_empty() => {
                    database.set_setting(&setting, &loaded.logins_fingerprint).await?
                }
                Ok(()) => {}
            }
            loaded.logins.clear();
        }
        Ok(())
    }

    /// Why a contest's files are not what its rules come from, or not all that they say holds.
    pub fn faults(&self, set: &SetRecord, root: &Path) -> Vec<Error> {
        let folder = within(root, &set.folder);
        let Some(Read { result, refusals, .. }) = self.0.get(&set.folder) else {
            let gone =
                |_| Error::in_file(&folder.join(FILE_NAME), "it is gone, so its last rules hold");
            return Vec::from_iter(set.contest.as_ref().map(gone));
        };
        let refused = refusals.iter().map(|cause| Error::in_file(&folder, cause));
        result.as_ref().err().cloned().into_iter().chain(refused).collect()
    }

    fn loaded(&self, folder: &Path) -> Option<&Loaded> {
        self.0.get(folder)?.result.as_ref().ok()
    }
}

fn merged(old: Option<ContestRecord>, mut stated: Contest, now: Moment) -> ContestRecord {
    let Some(ContestRecord { stated: old, mut schedule }) = old else {
        let mut schedule = stated.schedule;
        // One that ended before this site knew of it has nothing to hide.
        schedule.thaw = schedule.thaw.or(schedule.end().filter(|&end| end <= now.0));
        return ContestRecord { stated, schedule };
    };
    schedule.follow(old.schedule, stated.schedule, now.0);
    // A lost file takes no team off the scoreboard, and gives no problem another label.
    if stated.teams.is_empty() {
        stated.teams = old.teams;
    }
    if stated.problems.is_empty() {
        stated.problems = old.problems;
    }
    ContestRecord { stated, schedule }
}
