//! Finds what has changed in the folder of problems, and loads it.
//!
//! What breaks is reported, and its last good version stays in service.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_grading::problem::find_problems;
use gridjudge_grading::{Error, Judge, files};
use tokio::task::spawn_blocking;

use super::hosted::{self, Hosted};
use super::{Fault, Listed, Origin, Rules, Set, Shelf, set};
use crate::snapshot::{Snapshot, fingerprint};
use crate::store::Database;
use crate::{Failure, Result};

/// The set of the problems that are in no other.
const MAIN_SET: &str = "main";
/// A change counts once the files have stood still for this long.
const SETTLING: Duration = Duration::from_millis(250);
/// After this long, a problem that failed through no fault of its own is tried again.
const RETRY: Duration = Duration::from_secs(5);

/// What a look at the folder found.
#[derive(Clone, PartialEq)]
struct Survey {
    /// Each with its fingerprint, and its set's folder.
    problems: Vec<(PathBuf, String, PathBuf)>,
    sets: BTreeMap<PathBuf, Result<Rules, Error>>,
}

#[derive(Default)]
struct Known {
    fingerprint: String,
    good: Option<Arc<Hosted>>,
    error: Option<(Error, Instant)>,
}

pub struct Scanner {
    origin: Origin,
    root: PathBuf,
    site_data: PathBuf,
    judge: Arc<Judge>,
    database: Database,
    last: Option<Survey>,
    problems: HashMap<PathBuf, Known>,
    good_rules: HashMap<PathBuf, Rules>,
    memberships: Option<BTreeMap<String, String>>,
}

impl Known {
    fn needs_loading(&self) -> bool {
        match &self.error {
            Some((Error::Judge(_), tried)) => tried.elapsed() > RETRY,
            Some(_) => false,
            None => !self.good.as_ref().is_some_and(|good| good.snapshot.is_whole()),
        }
    }
}

impl Scanner {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        let root =
            if let Origin::Folder(folder) = &origin { folder.clone() } else { PathBuf::new() };
        let (last, problems, good_rules, memberships) = Default::default();
        Self { origin, root, site_data, judge, database, last, problems, good_rules, memberships }
    }

    /// A new shelf, if anything has changed.
    pub async fn scan(&mut self) -> Result<Option<Shelf>> {
        let is_due =
            tokio::task::block_in_place(|| self.problems.values().any(Known::needs_loading));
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
        if self.last.is_some() {
            tokio::time::sleep(SETTLING).await;
            if self.survey().await? != survey {
                return Ok(None);
            }
        }
        let mut earlier = std::mem::take(&mut self.problems);
        for (path, fingerprint, _) in &survey.problems {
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
        let shelf = self.arrange(&survey);
        self.last = Some(survey);
        Ok(Some(shelf))
    }

    /// Tells the database which set each problem's points go to.
    pub async fn store_memberships(&mut self, shelf: &Shelf) -> Result<()> {
        let pairs =
            shelf.problems.iter().map(|(name, listed)| (name.clone(), listed.set.name.clone()));
        let memberships = BTreeMap::from_iter(pairs);
        if self.memberships.as_ref() != Some(&memberships) {
            self.database.set_memberships(&memberships).await?;
            self.memberships = Some(memberships);
        }
        Ok(())
    }

    async fn survey(&self) -> Result<Survey> {
        let (root, site_data) = (self.root.clone(), self.site_data.clone());
        spawn_blocking(move || {
            let mut paths = find_problems(&root)?;
            paths.retain(|path| *path == root || !files::lies_in(path, &site_data));
            let mut sets = BTreeMap::from([(root.clone(), Rules::read(&root))]);
            let describe = |path: PathBuf| {
                let mut folders = path.ancestors().take_while(|folder| *folder != root);
                let set = folders.find(|folder| folder.join(set::FILE_NAME).exists());
                let set = set.unwrap_or(&root).to_owned();
                sets.entry(set.clone()).or_insert_with(|| Rules::read(&set));
                let fingerprint = fingerprint(&path, &site_data);
                (path, fingerprint, set)
            };
            Ok(Survey { problems: paths.into_iter().map(describe).collect(), sets })
        })
        .await?
    }

    async fn load(&self, path: &Path) -> Result<Hosted, Error> {
        let own_fault = |failure: Failure| Error::Judge(failure.message);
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
        let prepared = spawn_blocking(move || prepare(&judge, snapshot, stored)).await;
        let (mut hosted, limit) = (prepared.map_err(|error| own_fault(error.into()))?)
            .map_err(|error| hosted::renamed(error, &copy, path))?;
        if let (_, Some(warning)) = &limit {
            let text = serde_json::json!(limit).to_string();
            self.database.set_setting(&setting, &text).await.map_err(own_fault)?;
            hosted.warnings.push(warning.clone());
        }
        let (problem, version) = (hosted.name().to_owned(), hosted.version().to_owned());
        for warning in &mut hosted.warnings {
            *warning = warning.replace(&*copy.to_string_lossy(), &path.to_string_lossy());
            tracing::warn!(problem, "{warning}");
        }
        if self.last.is_some() {
            tracing::info!(problem, version, "reloaded");
        }
        Ok(hosted)
    }

    fn arrange(&mut self, survey: &Survey) -> Shelf {
        let mut faults = Vec::new();
        let mut fault =
            |name: &str, message: String| faults.push(Fault { name: name.to_owned(), message });
        let mut sets = BTreeMap::new();
        for (folder, read) in &survey.sets {
            let is_main = *folder == self.root;
            let parts = folder.strip_prefix(&self.root).unwrap_or(folder).iter();
            let mut name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("-");
            if is_main {
                MAIN_SET.clone_into(&mut name);
            }
            while sets.values().any(|set: &Set| set.name == name) {
                name.push('+');
            }
            match read {
                Ok(rules) => drop(self.good_rules.insert(folder.clone(), rules.clone())),
                Err(error) => fault(&format!("set {name}"), error.to_string()),
            }
            let withheld = Rules { is_withheld: true, ..Rules::default() };
            let rules = self.good_rules.get(folder).cloned().unwrap_or(withheld);
            let title = rules.title.clone();
            let title =
                title.unwrap_or_else(|| if is_main { "Problems".to_owned() } else { name.clone() });
            sets.insert(folder, Set { name, title, rules, problems: Vec::new() });
        }
        let mut paths_by_name = HashMap::new();
        for (path, _, folder) in &survey.problems {
            let (name, known) = (hosted::name_of(path), &self.problems[path]);
            let first = *paths_by_name.entry(name.clone()).or_insert(path);
            if first != path {
                fault(
                    &name,
                    format!(
                        "{}: {} has the same name; rename one",
                        path.display(),
                        first.display()
                    ),
                );
                continue;
            }
            known.error.iter().for_each(|(error, _)| fault(&name, error.to_string()));
            sets.entry(folder).and_modify(|set| set.problems.extend(known.good.clone()));
        }
        let is_known = |name: &String| {
            paths_by_name.contains_key(name) || sets.values().any(|set| set.name == *name)
        };
        for (folder, set) in &sets {
            for name in set.rules.order.iter().filter(|name| !is_known(name)) {
                let file = folder.join(set::FILE_NAME);
                let message =
                    format!("{}: `order` names `{name}`, which is not there", file.display());
                fault(&format!("set {}", set.name), message);
            }
        }
        let main = sets[&self.root].rules.clone();
        shelve(sets.into_values().collect(), &main, faults)
    }
}

fn shelve(mut sets: Vec<Set>, main: &Rules, faults: Vec<Fault>) -> Shelf {
    sets.retain(|set| !set.problems.is_empty());
    sets.sort_by(|a, b| {
        (b.name == MAIN_SET).cmp(&(a.name == MAIN_SET)).then_with(|| main.compare(&a.name, &b.name))
    });
    for Set { rules, problems, .. } in &mut sets {
        problems.sort_by(|a, b| rules.compare(a.name(), b.name()));
    }
    let sets = Vec::from_iter(sets.into_iter().map(Arc::new));
    let problems = sets.iter().flat_map(|set| {
        let listed = |hosted: &Arc<Hosted>| Listed { hosted: hosted.clone(), set: set.clone() };
        set.problems.iter().map(move |hosted| (hosted.name().to_owned(), listed(hosted)))
    });
    let title = main.title.clone().unwrap_or_else(|| "gridjudge".to_owned());
    Shelf { title, problems: problems.collect(), sets, faults }
}

/// Seconds, and a warning if they were not stated.
type TimeLimit = (f64, Option<String>);

fn prepare(
    judge: &Judge,
    snapshot: Snapshot,
    stored: Option<TimeLimit>,
) -> Result<(Hosted, TimeLimit), Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let limit = stored.map_or_else(|| judge.time_limit(&snapshot.problem, cores), Ok)?;
    Ok((Hosted::new(judge, snapshot, limit.0)?, limit))
}
