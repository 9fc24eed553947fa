//! Puts the loaded problems into their sets, and lists what is wrong.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridjudge_base::Error;
use gridjudge_problem::set;

use super::hosted::{Loaded, name_of};
use super::survey::{FoundProblem, Survey};
use super::{CatalogFault, Hosted, HostedSet, Listed, Listing};

/// The set of the problems that are in no other.
const MAIN_SET: &str = "main";

/// What outlasts a scan.
#[derive(Default)]
pub struct Arranger {
    good_rules: HashMap<PathBuf, set::Set>,
    /// The folder that has each name.
    holders: HashMap<String, PathBuf>,
    /// Each problem's set, as the database has it.
    pub memberships: BTreeMap<String, String>,
}

impl Arranger {
    pub fn arrange(
        &mut self,
        root: &Path,
        survey: &Survey,
        loaded: &HashMap<PathBuf, Loaded>,
    ) -> Listing {
        let mut faults = Vec::new();
        let mut sets = self.sets(root, survey, &mut faults);
        // Results belong to a name, so a newcomer must not take it from the one that earned them.
        let mut found = Vec::from_iter(&survey.problems);
        found.sort_by_cached_key(|FoundProblem { path, set, .. }| {
            let name = name_of(path);
            let is_new = self.holders.get(&name) != Some(path);
            (is_new, self.memberships.get(&name) != Some(&sets[set].name))
        });
        self.holders.clear();
        for FoundProblem { path, set, .. } in found {
            let (name, known) = (name_of(path), &loaded[path]);
            let holder = self.holders.entry(name.clone()).or_insert_with(|| path.clone());
            if holder != path {
                let holder = holder.display();
                let message =
                    format!("{holder} has the same name, so this one is left out; rename it");
                faults.push(CatalogFault { name: path.display().to_string(), message });
                continue;
            }
            let fault = |(error, _): &(Error, _)| CatalogFault {
                name: name.clone(),
                message: error.to_string(),
            };
            faults.extend(known.error.iter().map(fault));
            sets.entry(set.clone()).and_modify(|set| set.problems.extend(known.good.clone()));
        }
        let is_known = |name: &String| {
            self.holders.contains_key(name) || sets.values().any(|set| set.name == *name)
        };
        for (folder, set) in &sets {
            for name in set.rules.order.iter().filter(|name| !is_known(name)) {
                let file = folder.join(set::FILE_NAME);
                let message =
                    format!("{}: `order` names `{name}`, which is not there", file.display());
                faults.push(CatalogFault { name: format!("set {}", set.name), message });
            }
        }
        let main = sets[root].rules.clone();
        list(sets.into_values().collect(), &main, faults)
    }

    /// Without their problems. A folder comes before those within it.
    fn sets(
        &mut self,
        root: &Path,
        survey: &Survey,
        faults: &mut Vec<CatalogFault>,
    ) -> BTreeMap<PathBuf, HostedSet> {
        let mut sets: BTreeMap<PathBuf, HostedSet> = BTreeMap::new();
        for (folder, read) in &survey.sets {
            let parts = folder.strip_prefix(root).unwrap_or(folder).iter();
            let path = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("-");
            let mut name = if folder == root { MAIN_SET.to_owned() } else { path };
            while sets.values().any(|set| set.name == name) {
                name.push('+');
            }
            match read.clone().unwrap_or_else(|| Ok(set::Set::default())) {
                Ok(rules) => drop(self.good_rules.insert(folder.clone(), rules)),
                Err(error) => faults
                    .push(CatalogFault { name: format!("set {name}"), message: error.to_string() }),
            }
            let withheld = set::Set { is_withheld: true, ..set::Set::default() };
            let mut rules = self.good_rules.get(folder).cloned().unwrap_or(withheld);
            if let Some(outer) = folder.ancestors().find_map(|outer| sets.get(outer)) {
                rules.inherit_times(&outer.rules);
            }
            let title = rules.title.clone().unwrap_or_else(|| {
                if folder == root { "Problems".to_owned() } else { name.clone() }
            });
            sets.insert(folder.clone(), HostedSet { name, title, rules, problems: Vec::new() });
        }
        sets
    }
}

fn list(mut sets: Vec<HostedSet>, main: &set::Set, faults: Vec<CatalogFault>) -> Listing {
    sets.retain(|set| !set.problems.is_empty());
    sets.sort_by(|a, b| {
        (b.name == MAIN_SET).cmp(&(a.name == MAIN_SET)).then_with(|| main.compare(&a.name, &b.name))
    });
    for HostedSet { rules, problems, .. } in &mut sets {
        problems.sort_by(|a, b| rules.compare(a.name(), b.name()));
    }
    let sets = Vec::from_iter(sets.into_iter().map(Arc::new));
    let problems = sets.iter().flat_map(|set| {
        let listed = |hosted: &Arc<Hosted>| Listed { hosted: hosted.clone(), set: set.clone() };
        set.problems.iter().map(move |hosted| (hosted.name().to_owned(), listed(hosted)))
    });
    let title = main.title.clone().unwrap_or_else(|| "gridjudge".to_owned());
    Listing { title, problems: problems.collect(), sets, faults }
}
