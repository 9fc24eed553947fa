//! Lays what the files propose over the record, stores the result, and lists it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gridjudge_base::{Cache, Error};
use gridjudge_grading::Judge;
use tokio::task::block_in_place;

use super::check::Checked;
use super::contests::ContestFiles;
use super::decision::Decision;
use super::hosted::Hosted;
use super::identify::{Candidate, identify};
use super::listing::{self, Column, Listing};
use super::loader::{Loaded, Loader};
use super::survey::Survey;
use super::{faults, rules};
use crate::model::{CatalogRecord, PlaceState, Result};
use crate::store::{CatalogChange, Database};
use crate::task::Snapshot;

/// A change counts once the files have stood still for this long.
const SETTLING: Duration = Duration::from_millis(250);
/// The database keeps the files of a problem up to this size.
const MAX_KEPT_BYTES: u64 = 64 << 20;

/// Where a site's problems come from.
pub enum Origin {
    /// A folder, which is watched.
    Folder(PathBuf),
    /// A function that unpacks them into a new folder in the cache.
    Bundled(fn(&Cache) -> Result<PathBuf, Error>),
}

pub struct Keeper {
    origin: Origin,
    root: PathBuf,
    loader: Loader,
    contests: ContestFiles,
    record: CatalogRecord,
    /// The files as they were when the record last took them in.
    survey: Option<Survey>,
    /// Whether each of the listing's sets had opened, on which its problems' names depend.
    opened: Vec<bool>,
}

impl Keeper {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        let root =
            if let Origin::Folder(folder) = &origin { folder.clone() } else { PathBuf::new() };
        let loader = Loader { site_data, judge, database, folders: HashMap::new() };
        Self {
            origin,
            root,
            loader,
            contests: ContestFiles::default(),
            record: CatalogRecord::default(),
            survey: None,
            opened: Vec::new(),
        }
    }

    /// A new listing, if anything has changed since `listing`.
    pub async fn update(
        &mut self,
        listing: &Listing,
        decision: Option<&Decision>,
    ) -> Result<Option<Listing>> {
        let database = self.loader.database.clone();
        if self.survey.is_none() || database.catalog_revision().await? != self.record.revision {
            (self.record, self.opened) = (database.catalog().await?, Vec::new());
        }
        let mut hosted = listing.sets.iter().flat_map(|set| &set.problems);
        let is_due = block_in_place(|| {
            self.loader.folders.values().any(Loaded::is_due)
                || hosted.any(|hosted| !hosted.snapshot.is_whole())
        });
        // Only a change to a server's own files is proposed, so that two that differ do not take turns.
        let survey = self.changed_files(is_due).await?;
        if survey.is_none() && decision.is_none() && self.opened == opened(listing) {
            return Ok(None);
        }
        if let Some(survey) = &survey {
            self.contests.load(survey);
            let limits = Vec::from_iter(
                survey.problems.iter().map(|found| self.contests.time_limit(&self.record, found)),
            );
            self.loader.load_all(&self.root, survey, limits, self.survey.is_none()).await;
        }
        let proposes = survey.is_some();
        let survey = survey.or_else(|| self.survey.clone()).unwrap_or_default();
        // If this fails, the next look takes the files for changed again.
        while (proposes || decision.is_some()) && !self.store(&survey, decision).await? {
            self.record = database.catalog().await?;
        }
        self.opened.clear();
        self.contests.enter_logins(&database, &self.record).await?;
        let listing = self.list(&survey, listing).await?;
        (self.survey, self.opened) = (Some(survey), opened(&listing));
        Ok(Some(listing))
    }

    async fn changed_files(&mut self, is_due: bool) -> Result<Option<Survey>> {
        if let Origin::Bundled(unpack) = self.origin {
            if self.survey.is_some() && !is_due {
                return Ok(None);
            }
            // A start from the wrong folder must not lay the bundled rules over the host's own.
            let mut own = self
                .record
                .problems
                .values()
                .filter(|problem| problem.version.is_some() && !problem.is_bundled);
            if own.any(|problem| {
                problem.places.iter().any(|place| place.state != PlaceState::Retired)
            }) {
                return Ok(Some(Survey::default()));
            }
            self.loader.judge.cache().check_room()?;
            self.root = unpack(self.loader.judge.cache())?;
        }
        let look =
            || block_in_place(|| Survey::of(&self.root, &self.loader.site_data, &self.record));
        let survey = look()?;
        match &self.survey {
            Some(earlier) if *earlier == survey && !is_due => return Ok(None),
            Some(_) => tokio::time::sleep(SETTLING).await,
            None => return Ok(Some(survey)),
        }
        Ok(Some(look()?).filter(|again| *again == survey))
    }

    /// Tells whether the record is now as proposed, which it is unless another server changed it first.
    async fn store(&mut self, survey: &Survey, decision: Option<&Decision>) -> Result<bool> {
        let (old, mut new) = (&self.record, self.record.clone());
        match decision {
            Some(decision) => decision.apply(&mut new, survey)?,
            None => self.propose(&mut new, survey),
        }
        let placements = listing::placements(&listing::arrange(&new));
        if new == *old && self.survey.is_some() {
            return Ok(true);
        }
        let versions = new.problems.iter().filter_map(|(id, problem)| {
            let hash = &problem.version.as_ref()?.hash;
            let is_new = old
                .problems
                .get(id)
                .and_then(|old| old.version.as_ref())
                .is_none_or(|old| old.hash != *hash);
            let snapshot = self.checked(hash).map(|checked| &*checked.snapshot);
            is_new.then(|| {
                (
                    id,
                    snapshot
                        .filter(|snapshot| !problem.is_bundled && size(snapshot) <= MAX_KEPT_BYTES),
                )
            })
        });
        let merged = if let Some(Decision::Merge { missing, present }) = decision {
            Some((missing, present))
        } else {
            None
        };
        let change = CatalogChange {
            old,
            new: &new,
            placements: &placements,
            versions: versions.collect(),
            merged,
        };
        let is_stored = self.loader.database.change_catalog(change).await?;
        if is_stored {
            self.record = CatalogRecord { revision: new.revision + 1, ..new };
        }
        Ok(is_stored)
    }

    fn propose(&self, record: &mut CatalogRecord, survey: &Survey) {
        let is_bundled = matches!(self.origin, Origin::Bundled(_));
        if !is_bundled {
            // They were only there until the host had problems of their own.
            let bundled = record.problems.values_mut().filter(|problem| problem.is_bundled);
            bundled
                .flat_map(|problem| &mut problem.places)
                .for_each(|place| place.state = PlaceState::Retired);
            record.sets.retain(|_, set| !set.is_bundled);
        }
        rules::follow_folders(record, survey);
        let mut candidates: BTreeMap<&Path, Candidate<'_>> = BTreeMap::new();
        for found in &survey.problems {
            let version = self.loader.folders[&found.path]
                .result
                .as_ref()
                .ok()
                .map(|checked| &checked.version);
            let candidate = candidates.entry(&found.real).or_insert(Candidate {
                places: Vec::new(),
                version,
                set_names: Vec::new(),
            });
            let set = found.path.ancestors().find(|folder| survey.sets.contains_key(*folder));
            candidate.set_names.push(rules::name_of(set.unwrap_or(Path::new(""))));
            candidate.places.push(found);
        }
        let moves =
            identify(&mut record.problems, &Vec::from_iter(candidates.into_values()), is_bundled);
        rules::update(record, survey, &moves, &self.root, is_bundled);
        self.contests.propose(record);
    }

    fn checked(&self, hash: &str) -> Option<&Checked> {
        self.loader
            .folders
            .values()
            .flat_map(|loaded| &loaded.result)
            .find(|checked| checked.version.hash == hash)
    }

    async fn list(&self, survey: &Survey, earlier: &Listing) -> Result<Listing> {
        let (mut sets, mut warnings) = (listing::arrange(&self.record), HashMap::new());
        for set in &mut sets {
            for column in &set.columns {
                set.problems.extend(self.host(column, earlier).await?);
                let checked = self
                    .loader
                    .folders
                    .get(&column.place.path)
                    .and_then(|loaded| loaded.result.as_ref().ok());
                warnings.extend(checked.map(|checked| {
                    (column.id.clone(), checked.warnings.iter().map(Error::to_string).collect())
                }));
            }
        }
        let broken = self
            .loader
            .folders
            .iter()
            .filter_map(|(path, loaded)| Some((&**path, loaded.result.as_ref().err()?)));
        let mut faults =
            faults::list(&self.record, &sets, survey, &self.root, &Vec::from_iter(broken));
        faults.extend(faults::of_contests(&self.record, &sets, survey, &self.root, &self.contests));
        let mut listing = Listing::new(&self.record, sets);
        (listing.faults, listing.warnings) = (faults, warnings);
        Ok(listing)
    }

    /// The recorded version, if its files can be had.
    async fn host(
        &self,
        Column { id, name, place, .. }: &Column,
        earlier: &Listing,
    ) -> Result<Option<Arc<Hosted>>> {
        let Some(version) = &self.record.problems[id].version else { return Ok(None) };
        let fits = |snapshot: &Snapshot| {
            snapshot.version == version.hash
                && snapshot.problem.name == place.name
                && snapshot.is_whole()
        };
        let known = Vec::from_iter(
            earlier
                .with_id(id)
                .filter_map(|(set, column)| set.hosted(column))
                .filter(|hosted| fits(&hosted.snapshot)),
        );
        if let Some(&same) = known.iter().find(|hosted| {
            hosted.name() == name
                && hosted.alike == version.alike
                && hosted.limits.time_seconds == version.time_seconds
        }) {
            return Ok(Some(same.clone()));
        }
        let loaded = self
            .loader
            .folders
            .values()
            .flat_map(|loaded| &loaded.result)
            .map(|checked| &checked.snapshot);
        let at_hand = known
            .iter()
            .map(|hosted| &hosted.snapshot)
            .chain(loaded)
            .find(|snapshot| fits(snapshot))
            .cloned();
        let snapshot = match at_hand {
            None => self.loader.recorded(id, &place.name, &version.hash).await?.map(Arc::new),
            at_hand => at_hand,
        };
        let hosted = |snapshot| {
            block_in_place(|| Hosted::new(&self.loader.judge, id.clone(), name, snapshot, version))
        };
        let refused = |cause: &Error| tracing::error!(problem = name, %cause, "its last good version cannot be hosted");
        Ok(snapshot.and_then(|snapshot| hosted(snapshot).inspect_err(refused).ok()).map(Arc::new))
    }
}

/// It is never empty, so that an empty one can stand for a listing that must be made again.
fn opened(listing: &Listing) -> Vec<bool> {
    listing.sets.iter().map(|set| set.rules.has_opened()).chain([true]).collect()
}

fn size(snapshot: &Snapshot) -> u64 {
    snapshot
        .manifest
        .files
        .iter()
        .flat_map(|file| snapshot.path(file).metadata())
        .map(|file| file.len())
        .sum()
}
