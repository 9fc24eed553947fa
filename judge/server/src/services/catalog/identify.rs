//! Tells which recorded problem each folder is. Where the files cannot tell, the folder is a new
//! problem and the old one is missing, until the host says that they are one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::survey::FoundProblem;
use crate::model::{Place, PlaceState, ProblemId, ProblemRecord, Version};

type Records = BTreeMap<ProblemId, ProblemRecord>;

/// One problem's files, with all the paths that lead to them.
pub struct Candidate<'a> {
    pub places: Vec<&'a FoundProblem>,
    /// `None` if it is broken.
    pub version: Option<&'a Version>,
    /// For each of the places, the names that the folders above it would have as sets.
    pub set_names: Vec<String>,
}

/// How strongly a candidate looks like a recorded problem. Of two claims the greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// A problem of the first schema has only its name.
    FormerName,
    FormerNameAndSet,
    /// Nothing else is the same, as after every case was made anew.
    Place,
    /// It came as the other went, and has its cases or its uuid.
    Contents,
    ContentsAndName,
    /// It is the very folder, whatever it is called now.
    Folder,
    PlaceAndContents,
}

/// Brings the records into line with the candidates. Gives each path that a problem moved from, with
/// the one that it moved to.
pub fn identify(
    records: &mut Records,
    candidates: &[Candidate<'_>],
    is_bundled: bool,
) -> Vec<(PathBuf, PathBuf)> {
    let mut claims = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let each = records
            .iter()
            .filter(|(_, record)| record.version.is_none() || record.is_bundled == is_bundled);
        claims.extend(
            each.filter_map(|(id, record)| Some((evidence(record, candidate)?, id.clone(), index))),
        );
    }
    let mut owners: BTreeMap<ProblemId, usize> = BTreeMap::new();
    while let Some(best) = claims.iter().map(|claim| claim.0).max() {
        let equals = Vec::from_iter(claims.extract_if(.., |claim| claim.0 == best));
        for (_, id, index) in &equals {
            if equals.iter().filter(|rival| rival.1 == *id || rival.2 == *index).count() == 1 {
                owners.insert(id.clone(), *index);
            }
        }
        // Weaker evidence must not settle what stronger evidence left open.
        claims.retain(|claim| equals.iter().all(|rival| rival.1 != claim.1 && rival.2 != claim.2));
    }
    let unowned = Vec::from_iter(
        (0..candidates.len()).filter(|index| owners.values().all(|owner| owner != index)),
    );
    for index in unowned.into_iter().filter(|&index| candidates[index].version.is_some()) {
        let name = &candidates[index].places[0].name;
        let mut ids = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name}~{number}")))
            .map(ProblemId);
        let id = ids.find(|id| !records.contains_key(id)).expect("numbers do not run out");
        records.insert(id.clone(), ProblemRecord::default());
        owners.insert(id, index);
    }
    let mut moves = Vec::new();
    for (id, record) in records {
        let candidate = owners.get(id).map(|&index| &candidates[index]);
        moves.extend(update_places(record, candidate));
        if let Some(new) = candidate.and_then(|candidate| candidate.version) {
            let old = record.version.take().filter(|old| old.judging == new.judging);
            let mut alike = old.map(|old| old.alike).unwrap_or_default();
            alike.retain(|short| !new.alike.contains(short));
            record.version =
                Some(Version { alike: [alike, new.alike.clone()].concat(), ..new.clone() });
            record.is_bundled = is_bundled;
        }
    }
    moves
}

fn evidence(record: &ProblemRecord, candidate: &Candidate<'_>) -> Option<Evidence> {
    let pairs = || {
        record
            .places
            .iter()
            .flat_map(|place| candidate.places.iter().map(move |found| (place, found)))
    };
    let has_name = pairs().any(|(place, found)| place.name == found.name);
    let here = pairs().find(|(place, found)| place.path == found.path).map(|(place, _)| place);
    let Some(old) = &record.version else {
        let has_set =
            record.former_set.as_ref().is_some_and(|set| candidate.set_names.contains(set));
        return has_name.then_some(if has_set {
            Evidence::FormerNameAndSet
        } else {
            Evidence::FormerName
        });
    };
    let uuids = old.uuid.as_ref().zip(candidate.version.and_then(|new| new.uuid.as_ref()));
    let shares_cases = |new: &Version| {
        2 * new.cases.iter().filter(|case| old.cases.contains(case)).count()
            > old.cases.len().min(new.cases.len())
    };
    let resembles =
        uuids.map_or_else(|| candidate.version.is_some_and(shares_cases), |(old, new)| old == new);
    let is_another = uuids.is_some() && !resembles;
    let is_same_folder =
        pairs().any(|(place, found)| place.stamp.is_some() && place.stamp == found.stamp);
    let was_present = record.places.iter().any(|place| place.state == PlaceState::Present);
    Some(match here {
        Some(_) if is_same_folder && !is_another => Evidence::PlaceAndContents,
        _ if is_same_folder && !is_another => Evidence::Folder,
        Some(_) if resembles => Evidence::PlaceAndContents,
        None if resembles && was_present && has_name => Evidence::ContentsAndName,
        None if resembles && was_present => Evidence::Contents,
        // A broken folder changes nothing, so it cannot end a problem's absence either.
        Some(place) if !is_another && place.state == PlaceState::Present => Evidence::Place,
        _ => return None,
    })
}

/// A new path takes the place of one that is gone, and any others that are gone are missing.
fn update_places(
    record: &mut ProblemRecord,
    candidate: Option<&Candidate<'_>>,
) -> Vec<(PathBuf, PathBuf)> {
    let (found, mut moves) = (candidate.map_or(&[][..], |candidate| &candidate.places), Vec::new());
    let is_good = candidate.is_some_and(|candidate| candidate.version.is_some());
    let is_found = |path: &Path| found.iter().any(|found| found.path == path);
    for FoundProblem { path, name, stamp, .. } in found {
        let gone = || record.places.iter().position(|place| !is_found(&place.path));
        let index = record.places.iter().position(|place| place.path == *path).or_else(gone);
        let stays_retired = !is_good
            && index.is_some_and(|index| record.places[index].state == PlaceState::Retired);
        let state = if stays_retired { PlaceState::Retired } else { PlaceState::Present };
        let new = Place { path: path.clone(), name: name.clone(), state, stamp: stamp.clone() };
        match index {
            Some(index) => {
                moves.push((std::mem::replace(&mut record.places[index], new).path, path.clone()))
            }
            None => record.places.push(new),
        }
    }
    for place in record
        .places
        .iter_mut()
        .filter(|place| !is_found(&place.path) && place.state == PlaceState::Present)
    {
        place.state = PlaceState::Missing;
    }
    moves.retain(|(from, to)| from != to);
    moves
}
