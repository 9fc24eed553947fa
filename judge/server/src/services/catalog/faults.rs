//! What the host is told of files that cannot be used as they are.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_problem::set;

use super::contests::{ContestFiles, is_listed_as};
use super::listing::{CatalogFault, Column, HostedSet, Subject};
use super::rules;
use super::survey::{FoundProblem, Survey, within};
use crate::model::{CatalogRecord, PlaceState};

/// `broken` has each folder that did not load, with the cause.
pub fn list(
    record: &CatalogRecord,
    sets: &[HostedSet],
    survey: &Survey,
    root: &Path,
    broken: &[(&Path, &Error)],
) -> Vec<CatalogFault> {
    let mut faults = Vec::new();
    let mut add = |name: &str, subject, error: &Error| {
        faults.push(CatalogFault { name: name.to_owned(), message: error.to_string(), subject })
    };
    let columns = Vec::from_iter(sets.iter().flat_map(|set| &set.columns));
    for set in sets {
        let name = format!("set {}", set.name);
        if let Some(error) = rules::fault(&record.sets[&set.id], survey, root) {
            let is_broken = matches!(survey.sets.get(&set.folder), Some(Err(_)));
            add(&name, if is_broken { Subject::Other } else { Subject::MissingRules }, &error);
        }
        let is_known = |name: &&String| {
            columns.iter().any(|column| column.place.name == **name)
                || sets.iter().any(|set| set.name == **name)
                || survey.problems.iter().any(|found| found.name == **name)
        };
        let is_own = |name: &String| {
            let is_inside =
                |found: &FoundProblem| found.name == *name && found.path.starts_with(&set.folder);
            set.columns.iter().any(|column| column.place.name == *name)
                || survey.problems.iter().any(is_inside)
        };
        let in_order =
            set.rules.order.iter().filter(|name| !is_known(name)).map(|name| ("order", name));
        for (key, unknown) in
            in_order.chain(set.rules.named_problems().filter(|(_, name)| !is_own(name)))
        {
            let file = within(root, &set.folder).join(set::FILE_NAME);
            add(
                &name,
                Subject::Other,
                &Error::in_file(&file, format!("`{key}` names `{unknown}`, which is not there")),
            );
        }
    }
    for Column { name, place, .. } in &columns {
        let error = broken
            .iter()
            .find(|(path, _)| *path == place.path)
            .filter(|_| place.state == PlaceState::Present);
        if let Some((_, error)) = error {
            add(name, Subject::BrokenProblem, error);
        } else if place.state == PlaceState::Missing {
            let is_taken = survey.problems.iter().any(|found| found.path == place.path);
            let cause = if is_taken {
                "this now looks like another problem, so the earlier one keeps its own results"
            } else {
                "it is gone, and its results stay"
            };
            add(name, Subject::MissingProblem, &Error::in_file(&within(root, &place.path), cause));
        }
    }
    let is_recorded = |path: &Path| {
        let mut places = record.problems.values().flat_map(|problem| &problem.places);
        places.any(|place| place.path == path && place.state != PlaceState::Missing)
    };
    for found in survey.problems.iter().filter(|found| !is_recorded(&found.path)) {
        broken
            .iter()
            .filter(|(path, _)| *path == found.path)
            .for_each(|(_, error)| add(&found.name, Subject::Other, error));
    }
    for (path, cause) in survey.strays.iter().filter(|(path, _)| !is_recorded(path)) {
        add(&path.to_string_lossy(), Subject::Other, &Error::in_file(&within(root, path), cause));
    }
    faults
}

pub fn of_contests(
    record: &CatalogRecord,
    sets: &[HostedSet],
    survey: &Survey,
    root: &Path,
    files: &ContestFiles,
) -> Vec<CatalogFault> {
    let mut faults = Vec::new();
    for set in sets {
        let mut errors = files.faults(&record.sets[&set.id], root);
        let listed = set.contest.as_ref().map_or(&[][..], |contest| &contest.stated.problems);
        let is_inside = |found: &&FoundProblem| {
            found.path.ancestors().find(|folder| sets.iter().any(|set| set.folder == *folder))
                == Some(&set.folder)
        };
        let inside = Vec::from_iter(survey.problems.iter().filter(is_inside));
        for problem in listed
            .iter()
            .filter(|problem| !inside.iter().any(|found| is_listed_as(problem, &found.name)))
        {
            errors.push(Error::in_file(
                &within(root, &set.folder),
                format!("the contest lists `{}`, which is not there", problem.id),
            ));
        }
        for found in inside.iter().filter(|found| {
            !listed.is_empty() && !listed.iter().any(|problem| is_listed_as(problem, &found.name))
        }) {
            errors.push(Error::in_file(
                &within(root, &found.path),
                "problems.yaml does not list it, so it is not hosted",
            ));
        }
        for (place, error) in errors.into_iter().enumerate() {
            let is_gone = place == 0 && !survey.contests.contains_key(&set.folder);
            let subject = if is_gone { Subject::MissingRules } else { Subject::Other };
            faults.push(CatalogFault {
                name: format!("set {}", set.name),
                message: error.to_string(),
                subject,
            });
        }
    }
    faults
}
