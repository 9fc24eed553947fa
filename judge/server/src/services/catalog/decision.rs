//! What only the host can say of the record.

use std::path::PathBuf;

use gridjudge_problem::set::Set;

use crate::model::{CatalogRecord, Conflict, PlaceState, ProblemId, Result, SetId};

pub enum Decision {
    /// The problem leaves the set in which it lay at this path. Its submissions are kept.
    Retire(ProblemId, PathBuf),
    /// The missing problem is the other one now, which takes over its results.
    Merge { missing: ProblemId, present: ProblemId },
    /// The set's last rules no longer hold.
    DropRules(SetId),
}

impl Decision {
    pub(super) fn apply(&self, record: &mut CatalogRecord) -> Result<()> {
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
                record.sets.get_mut(id).ok_or_else(changed)?.rules = Set::default()
            }
        }
        Ok(())
    }
}
