//! Puts the loaded problems into their sets, and lists what is wrong.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hosted::name_of;
use super::scan::Known;
use super::survey::{Sighting, Survey};
use super::{Fault, Hosted, Listed, Rules, Set, Shelf, set};

/// The set of the problems that are in no other.
const MAIN_SET: &str = "main";

/// What outlasts a scan.
#[derive(Default)]
pub struct Arranger {
    good_rules: HashMap<PathBuf, Rules>,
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
        loaded: &HashMap<PathBuf, Known>,
    ) -> Shelf {
        let mut faults = Vec::new();
        let mut sets = self.sets(root, survey, &mut faults);
        // Results belong to a name, so a newcomer must not take it from the one that earned them.
        let mut sightings = Vec::from_iter(&survey.problems);
        sightings.sort_by_cached_key(|Sighting { path, set, .. }| {
            let name = name_of(path);
            (
                self.holders.get(&name) != Some(path),
                self.memberships.get(&name) != Some(&sets[set].name),
            )
        });
        self.holders.clear();
        for Sighting { path, set, .. } in sightings {
            let (name, known) = (name_of(path), &loaded[path]);
            let holder = self.holders.entry(name.clone()).or_insert_with(|| path.clone());
            if holder != path {
                let message = format!(
                    "{} has the same name, so this one is left out; rename it",
                    holder.display()
                );
                faults.push(Fault { name: path.display().to_string(), message });
                continue;
            }
            faults.extend(
                known
                    .error
                    .iter()
                    .map(|(error, _)| Fault { name: name.clone(), message: error.to_string() }),
            );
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
                faults.push(Fault { name: format!("set {}", set.name), message });
            }
        }
        let main = sets[root].rules.clone();
        shelve(sets.into_values().collect(), &main, faults)
    }

    /// Without their problems. A folder comes before those within it.
    fn sets(
        &mut self,
        root: &Path,
        survey: &Survey,
        faults: &mut Vec<Fault>,
    ) -> BTreeMap<PathBuf, Set> {
        let mut sets: BTreeMap<PathBuf, Set> = BTreeMap::new();
        for (folder, read) in &survey.sets {
            let parts = folder.strip_prefix(root).unwrap_or(folder).iter();
            let path = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("-");
            let mut name = if folder == root { MAIN_SET.to_owned() } else { path };
            while sets.values().any(|set| set.name == name) {
                name.push('+');
            }
            match read.clone().unwrap_or_else(|| Ok(Rules::default())) {
                Ok(rules) => drop(self.good_rules.insert(folder.clone(), rules)),
                Err(error) => {
                    faults.push(Fault { name: format!("set {name}"), message: error.to_string() })
                }
            }
            let withheld = Rules { is_withheld: true, ..Rules::default() };
            let mut rules = self.good_rules.get(folder).cloned().unwrap_or(withheld);
            if let Some(outer) = folder.ancestors().find_map(|outer| sets.get(outer)) {
                rules.inherit_times(&outer.rules);
            }
            let title = rules.title.clone().unwrap_or_else(|| {
                if folder == root { "Problems".to_owned() } else { name.clone() }
            });
            sets.insert(folder.clone(), Set { name, title, rules, problems: Vec::new() });
        }
        sets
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
