//! What only the host or a jury can say of the record.

use std::path::PathBuf;

use gridjudge_contest::Schedule;
use gridjudge_problem::set::Set;

use super::survey::Survey;
use crate::model::{CatalogRecord, Conflict, Moment, PlaceState, ProblemId, Result, SetId};

pub enum Decision {
    /// The problem leaves the set in which it lay at this path. Its submissions are kept.
    Retire(ProblemId, PathBuf),
    /// The missing problem is the other one now, which takes over its results.
    Merge { missing: ProblemId, present: ProblemId },
    /// The last rules of the set's missing files no longer hold.
    DropRules(SetId),
    /// A contest's jury changes its times, from the first to the second.
    Retime(SetId, Schedule, Schedule),
}

impl Decision {
    pub(super) fn apply(&self, record: &mut CatalogRecord, survey: &Survey) -> Result<()> {
        let changed = || Conflict.because("the problems have changed meanwhile; look again");
        match self {
            Self::Retire(id, path) => {
                let mut places =
                    record.problems.get_mut(id).into_iter().flat_map(|problem| &mut problem.places);
                places.find(|place| place.path == *path).ok_or_else(changed)?.state =
                    PlaceState::Retired;
            }
            Self::Merge { missing, present } => {
                let old = record.problems.remove(missing).ok_or_else(changed)?;
                let new = record.problems.get_mut(present).ok_or_else(changed)?;
                if old.places.iter().any(|place| place.state == PlaceState::Present) {
                    return Err(Conflict.because(
                        "its files are still there, in another of its sets; retire it in this one",
                    ));
                }
                if let Some((new, old)) = new
                    .version
                    .as_mut()
                    .zip(old.version)
                    .filter(|(new, old)| new.judging == old.judging)
                {
                    new.alike.extend(old.alike);
                }
            }
            Self::DropRules(id) => {
                let set = record.sets.get_mut(id).ok_or_else(changed)?;
                if matches!(survey.sets.get(&set.folder), None | Some(Ok(None))) {
                    set.rules = Set::default();
                }
                set.contest.take_if(|_| !survey.contests.contains_key(&set.folder));
            }
            Self::Retime(id, old, new) => {
                let contest = record
                    .sets
                    .get_mut(id)
                    .and_then(|set| set.contest.as_mut())
                    .filter(|own| own.schedule == *old);
                let changed =
                    || Conflict.because("the contest's times have changed meanwhile; look again");
                contest.ok_or_else(changed)?.schedule.change_to(*new, Moment::now().0);
            }
        }
        Ok(())
    }
}
