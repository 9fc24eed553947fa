//! What the record says is hosted: the sets, their problems, and the names in their addresses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridjudge_base::archive;
use gridjudge_contest::identifier;
use gridjudge_problem::set::Set;
use gridjudge_standings::{Rules, total};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::contests::{HostedContest, is_listed_as};
use super::hosted::Hosted;
use super::rules::{self, MAIN_SET};
use crate::model::{
    CatalogRecord, ContestRecord, Moment, Place, PlaceState, Placements, ProblemId, SetId,
};

pub struct HostedSet {
    pub id: SetId,
    pub name: String,
    pub title: String,
    /// With those that it inherits.
    pub rules: Set,
    pub folder: PathBuf,
    pub contest: Option<Arc<HostedContest>>,
    /// All that counts in it, in order.
    pub columns: Vec<Column>,
    /// Those of them whose files are at hand.
    pub problems: Vec<Arc<Hosted>>,
}

/// A problem in a set, which counts there whether or not its files are at hand.
#[derive(Clone)]
pub struct Column {
    pub id: ProblemId,
    /// In addresses.
    pub name: String,
    pub place: Place,
    pub rules: Rules,
    /// The versions that judge as the last good one does; `None` if that is unknown.
    pub alike: Option<Vec<String>>,
}

/// A problem in its set, as a request found it.
#[derive(Clone)]
pub struct Listed {
    pub hosted: Arc<Hosted>,
    pub set: Arc<HostedSet>,
    /// One moment decides both whether work is taken and whether it counts.
    pub at: Moment,
}

/// A problem or a `set.yaml` that cannot be used as it is.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Fault)]
pub struct CatalogFault {
    pub name: String,
    pub message: String,
    pub subject: Subject,
}

/// What a fault is in, which decides what the host can do about it besides mending the files.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// It can be retired, or named as another problem.
    MissingProblem,
    /// It can be retired.
    BrokenProblem,
    /// Its last rules can be dropped. The fault's name is `set NAME`.
    MissingRules,
    Other,
}

/// All that is hosted at one moment.
#[derive(Default)]
pub struct Listing {
    pub title: String,
    /// Some may have no problem at hand.
    pub sets: Vec<Arc<HostedSet>>,
    pub faults: Vec<CatalogFault>,
    /// For each problem's id, the warnings about its last good version.
    pub warnings: HashMap<ProblemId, Vec<String>>,
    /// The last name of every problem, the retired ones too.
    names: BTreeMap<ProblemId, String>,
    /// By each name that leads to them.
    by_name: HashMap<String, Vec<(usize, usize)>>,
    by_id: HashMap<ProblemId, Vec<(usize, usize)>>,
}

/// The sets in their order, those without problems too, with no files at hand yet.
pub fn arrange(record: &CatalogRecord) -> Vec<HostedSet> {
    let mut sets: BTreeMap<&Path, HostedSet> = BTreeMap::new();
    for (folder, (id, set)) in
        BTreeMap::from_iter(record.sets.iter().map(|entry| (&*entry.1.folder, entry)))
    {
        let (mut name, mut rules) = (rules::name_of(folder), set.rules.clone());
        while sets.values().any(|set| set.name == name) {
            name.push('+');
        }
        folder
            .ancestors()
            .find_map(|outer| sets.get(outer))
            .into_iter()
            .for_each(|outer| rules.inherit(&outer.rules));
        rules.is_withheld |= set.awaits_contest;
        let contest = set.contest.as_ref().map(|contest| {
            let is_free = |id: &String| {
                sets.values().all(|set| set.contest.as_ref().is_none_or(|other| other.id != *id))
            };
            let id = contest.stated.id.clone().into_iter().chain([identifier(&name)]).find(is_free);
            Arc::new(host_contest(
                id.unwrap_or_else(|| identifier(&format!("{name} contest"))),
                contest,
                &mut rules,
            ))
        });
        let title = rules
            .title
            .clone()
            .unwrap_or_else(|| if name == MAIN_SET { "Problems".to_owned() } else { name.clone() });
        let (id, columns, problems) = (id.clone(), Vec::new(), Vec::new());
        sets.insert(
            folder,
            HostedSet {
                id,
                name,
                title,
                rules,
                folder: folder.to_owned(),
                contest,
                columns,
                problems,
            },
        );
    }
    for (id, problem) in &record.problems {
        let places = Vec::from_iter(
            problem.places.iter().filter(|place| place.state != PlaceState::Retired),
        );
        for &place in &places {
            let folder = place.path.ancestors().find(|folder| sets.contains_key(folder));
            let Some(set) = folder.and_then(|folder| sets.get_mut(folder)) else { continue };
            // Only a problem that is in several sets can have work from before one of them opened.
            let from =
                set.rules.opens.filter(|_| places.len() > 1).map(|opens| opens.as_millisecond());
            let version = problem.version.as_ref();
            let (best, minimises) =
                version.map_or((Some(100.0), false), |own| (own.best, own.minimises));
            let rules = Rules { from, ..set.rules.rules_for(&place.name, best, minimises) };
            let alike = version.map(|version| version.alike.clone());
            if set.columns.iter().all(|column| column.id != *id) {
                set.columns.push(Column {
                    id: id.clone(),
                    name: String::new(),
                    place: place.clone(),
                    rules,
                    alike,
                });
            }
        }
    }
    let (mut sets, main) = (
        Vec::from_iter(sets.into_values()),
        record.sets.values().find(|set| set.folder == Path::new("")),
    );
    let main = main.map(|set| set.rules.clone()).unwrap_or_default();
    sets.sort_by(|a, b| {
        (b.name == MAIN_SET).cmp(&(a.name == MAIN_SET)).then_with(|| main.compare(&a.name, &b.name))
    });
    for HostedSet { rules, columns, contest, .. } in &mut sets {
        columns.sort_by(|a, b| rules.compare(&a.place.name, &b.place.name));
        if let Some(listed) = contest
            .as_ref()
            .map(|contest| &contest.stated.problems)
            .filter(|listed| !listed.is_empty())
        {
            // A zip beside its folder is that problem's export.
            columns.sort_by_key(|column| {
                (column.place.state != PlaceState::Present, archive::is_archive(&column.place.path))
            });
            *columns = listed
                .iter()
                .filter_map(|problem| {
                    columns.iter().find(|column| is_listed_as(problem, &column.place.name))
                })
                .cloned()
                .collect();
        }
    }
    give_names(&mut sets);
    sets
}

/// A contest's own times replace those of `rules`.
fn host_contest(
    id: String,
    ContestRecord { stated, schedule }: &ContestRecord,
    rules: &mut Set,
) -> HostedContest {
    let start = schedule.start.and_then(|start| Timestamp::from_millisecond(start).ok());
    (rules.opens, rules.due, rules.closes, rules.last_day) =
        (Some(start.unwrap_or(Timestamp::MAX)), None, None, None);
    rules.title = rules
        .title
        .take()
        .or(stated.name.clone())
        .or(stated.formal_name.clone())
        .or(Some("Contest".to_owned()));
    HostedContest { id, schedule: *schedule, stated: stated.clone() }
}

/// A folder's name serves alone unless another has it. One that has not opened must leave no trace in
/// the others' addresses.
fn give_names(sets: &mut [HostedSet]) {
    let mut bearers: HashMap<String, [usize; 2]> = HashMap::new();
    for set in &*sets {
        for column in &set.columns {
            let [all, opened] = bearers.entry(column.place.name.clone()).or_default();
            (*all, *opened) = (*all + 1, *opened + usize::from(set.rules.has_opened()));
        }
    }
    let mut taken = HashSet::new();
    for HostedSet { name: set, rules, columns, .. } in sets {
        let mut columns = Vec::from_iter(columns);
        columns.sort_by_key(|column| column.place.state != PlaceState::Present);
        for Column { name, place, .. } in columns {
            let is_alone = bearers[&place.name][usize::from(rules.has_opened())] == 1;
            *name = if is_alone { place.name.clone() } else { format!("{set}:{}", place.name) };
            while !taken.insert(name.clone()) {
                name.push('+');
            }
        }
    }
}

pub fn placements(sets: &[HostedSet]) -> Placements {
    let each = sets.iter().flat_map(|set| {
        set.columns.iter().map(|column| ((column.id.clone(), set.id.clone()), column.rules.clone()))
    });
    each.collect()
}

impl Listing {
    pub fn new(record: &CatalogRecord, mut sets: Vec<HostedSet>) -> Self {
        let title = sets
            .first()
            .and_then(|main| main.rules.title.clone())
            .unwrap_or_else(|| "gridjudge".to_owned());
        let names = record
            .problems
            .iter()
            .filter_map(|(id, problem)| Some((id.clone(), problem.places.first()?.name.clone())));
        let mut listing = Self { title, names: names.collect(), ..Self::default() };
        sets.retain(|set| !set.columns.is_empty() || set.contest.is_some());
        for (number, set) in sets.iter().enumerate() {
            for (index, Column { id, name, place, .. }) in set.columns.iter().enumerate() {
                for name in HashSet::from([
                    name.clone(),
                    place.name.clone(),
                    format!("{}:{}", set.name, place.name),
                ]) {
                    listing.by_name.entry(name).or_default().push((number, index));
                }
                listing.by_id.entry(id.clone()).or_default().push((number, index));
            }
        }
        Self { sets: sets.into_iter().map(Arc::new).collect(), ..listing }
    }

    /// All that a name may stand for.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (&Arc<HostedSet>, &Column)> + use<'_> {
        self.at(self.by_name.get(name))
    }

    /// A problem in each of its sets.
    pub fn with_id(
        &self,
        id: &ProblemId,
    ) -> impl Iterator<Item = (&Arc<HostedSet>, &Column)> + use<'_> {
        self.at(self.by_id.get(id))
    }

    /// For judging, which is the same in every set.
    pub fn hosted(&self, id: &ProblemId) -> Option<&Arc<Hosted>> {
        self.with_id(id).find_map(|(set, column)| set.hosted(column))
    }

    /// The name that a problem's folder has, or last had.
    pub fn last_name<'a>(&'a self, id: &'a ProblemId) -> &'a str {
        self.names.get(id).unwrap_or(&id.0)
    }

    /// The name in its first set's addresses.
    pub fn name_of<'a>(&'a self, id: &'a ProblemId) -> &'a str {
        self.with_id(id).next().map_or_else(|| self.last_name(id), |(_, column)| &column.name)
    }

    /// For a list of submissions, whose problem may be gone.
    pub fn title_of<'a>(&'a self, id: &'a ProblemId) -> &'a str {
        self.hosted(id).map_or_else(|| self.last_name(id), |hosted| hosted.title())
    }

    pub fn fault_in(&self, name: &str, subjects: &[Subject]) -> Option<&CatalogFault> {
        self.faults.iter().find(|fault| fault.name == name && subjects.contains(&fault.subject))
    }

    /// The latest problem that was called so, even if it is retired.
    pub fn last_called(&self, name: &str) -> Option<&ProblemId> {
        self.names.iter().rfind(|(_, own)| *own == name).map(|(id, _)| id)
    }

    fn at<'a>(
        &'a self,
        places: Option<&'a Vec<(usize, usize)>>,
    ) -> impl Iterator<Item = (&'a Arc<HostedSet>, &'a Column)> {
        places
            .into_iter()
            .flatten()
            .map(|&(set, column)| (&self.sets[set], &self.sets[set].columns[column]))
    }
}

impl HostedSet {
    pub fn column(&self, id: &ProblemId) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == *id)
    }

    /// What a full solution of every problem earns.
    pub fn possible(&self) -> f64 {
        total(self.columns.iter().map(|column| column.rules.worth.possible()))
    }

    pub fn hosted(&self, column: &Column) -> Option<&Arc<Hosted>> {
        self.problems.iter().find(|hosted| hosted.id == column.id)
    }
}
