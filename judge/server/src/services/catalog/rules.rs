//! Brings the record of sets into line with their files. One that is missing, empty or broken changes
//! nothing.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_problem::set::{self, Set};

use super::survey::{Survey, within};
use crate::model::{CatalogRecord, PlaceState, SetId, SetRecord};

/// The set of the problems that are in no other.
pub const MAIN_SET: &str = "main";

/// The name of the set in this folder, unless another has it.
pub fn name_of(folder: &Path) -> String {
    let name = Vec::from_iter(folder.iter().map(|part| part.to_string_lossy())).join("-");
    if name.is_empty() { MAIN_SET.to_owned() } else { name }
}

/// `moves` are the problems' own, by which a set is known after its folder was renamed.
pub fn update(
    record: &mut CatalogRecord,
    survey: &Survey,
    moves: &[(PathBuf, PathBuf)],
    root: &Path,
    is_bundled: bool,
) {
    follow_renames(record, moves, root);
    for folder in
        [&PathBuf::new()].into_iter().chain(survey.contests.keys()).chain(survey.sets.keys())
    {
        let read = survey.sets.get(folder).unwrap_or(&Ok(None));
        let first = if read.is_ok() { Set::default() } else { Set::withheld() };
        let set = entry(record, folder, first, is_bundled);
        if let Ok(Some(rules)) = read {
            (set.rules, set.is_bundled) = (rules.clone(), is_bundled);
        }
    }
    place_former_problems(record);
    // A set lasts as long as it has a file or a problem.
    let places = record.problems.values().flat_map(|problem| &problem.places);
    let paths = Vec::from_iter(
        places.filter(|place| place.state != PlaceState::Retired).map(|place| place.path.clone()),
    );
    let is_used = |folder: &Path| {
        paths.iter().any(|path| path.starts_with(folder)) || within(root, folder).exists()
    };
    record.sets.retain(|_, set| set.folder == Path::new("") || is_used(&set.folder));
    for set in record.sets.values_mut() {
        set.stamp = survey.stamps.get(&set.folder).cloned().or(set.stamp.take());
    }
}

/// A set goes with its very folder, even if that has lost its file and its problems.
pub fn follow_folders(record: &mut CatalogRecord, survey: &Survey) {
    for (new, stamp) in &survey.stamps {
        let is_same =
            |set: &SetRecord| set.folder != Path::new("") && set.stamp.as_ref() == Some(stamp);
        let id = record.sets.iter().find(|(_, set)| is_same(set)).map(|(id, _)| id.clone());
        // A link leads to the same folder, and is no move.
        if let Some(id) = id.filter(|id| survey.stamps.get(&record.sets[id].folder) != Some(stamp))
        {
            move_set(record, &id, new);
        }
    }
}

/// Why a set's file is not what its rules come from, if it is not.
pub fn fault(set: &SetRecord, survey: &Survey, root: &Path) -> Option<Error> {
    let cause = match survey.sets.get(&set.folder) {
        Some(Err(error)) => return Some(error.clone()),
        Some(Ok(Some(_))) => return None,
        _ if set.rules == Set::default() => return None,
        _ if set.rules.is_withheld => {
            "it is missing or empty and its rules are unknown, so the set is hidden"
        }
        Some(Ok(None)) => {
            "it is empty, so its last rules hold; `version: 1` alone says that there are none"
        }
        None => "it is gone, so its last rules hold",
    };
    Some(Error::in_file(&within(root, &set.folder).join(set::FILE_NAME), cause))
}

fn entry<'r>(
    record: &'r mut CatalogRecord,
    folder: &Path,
    rules: Set,
    is_bundled: bool,
) -> &'r mut SetRecord {
    let known = record.sets.iter().find(|(_, set)| set.folder == folder).map(|(id, _)| id.clone());
    let mut unused = (1..).map(|number| SetId(format!("{}~{number}", name_of(folder))));
    let id = known
        .or_else(|| unused.find(|id| !record.sets.contains_key(id)))
        .expect("numbers do not run out");
    record.sets.entry(id).or_insert(SetRecord {
        folder: folder.to_owned(),
        rules,
        is_bundled,
        stamp: None,
        contest: None,
        awaits_contest: false,
    })
}

/// A set whose folder is gone has moved with its problems, even if its file was lost on the way.
fn follow_renames(record: &mut CatalogRecord, moves: &[(PathBuf, PathBuf)], root: &Path) {
    for id in Vec::from_iter(record.sets.keys().cloned()) {
        let old = record.sets[&id].folder.clone();
        let new = moves.iter().find_map(|(from, to)| {
            to.ancestors().nth(from.strip_prefix(&old).ok()?.iter().count())
        });
        if let Some(new) = new.filter(|_| !within(root, &old).exists()) {
            move_set(record, &id, new);
        }
    }
}

/// It stays where it is if another set has that folder.
fn move_set(record: &mut CatalogRecord, id: &SetId, new: &Path) {
    if record.sets.values().any(|set| set.folder == new) {
        return;
    }
    let Some(set) = record.sets.get_mut(id) else { return };
    let old = std::mem::replace(&mut set.folder, new.to_owned());
    for place in record.problems.values_mut().flat_map(|problem| &mut problem.places) {
        if let Ok(rest) = place.path.strip_prefix(&old) {
            place.path = within(new, rest);
        }
    }
}

/// The first schema knew a problem's set by its name alone, and none of its rules.
fn place_former_problems(record: &mut CatalogRecord) {
    for id in Vec::from_iter(record.problems.keys().cloned()) {
        let problem = record.problems.get_mut(&id).expect("it was just listed");
        let Some(name) = problem.former_set.take() else { continue };
        let place = problem.places[0].clone();
        let is_named = |folder: &&Path| name_of(folder) == name;
        let folder = match place.state {
            PlaceState::Present => place.path.ancestors().find(is_named),
            _ => record
                .sets
                .values()
                .map(|set| &*set.folder)
                .find(is_named)
                .or(Some(Path::new(&name))),
        };
        let Some(folder) = folder.map(Path::to_owned) else { continue };
        entry(record, &folder, Set::withheld(), false);
        if place.state != PlaceState::Present {
            record
                .problems
                .entry(id)
                .and_modify(|problem| problem.places[0].path = folder.join(&place.name));
        }
    }
}
