//! Moodle's "Download all submissions", as `mod/assign/classes/downloader.php` names it.
//!
//! An entry is a folder `OWNER_assignsubmission_PLUGIN`, or a file with `_FILE` after that.
//!
//! | Whose | OWNER |
//! |---|---|
//! | A student's | `Full Name_PARTICIPANT`, or under blind marking `Participant_PARTICIPANT` |
//! | A group's | `Group Name_GROUP`, or `Default group` |
//! | A group's, in older releases | `Group Name-Full Name_PARTICIPANT`, once for each member |

use super::{System, Upload, is_number};

const MARK: &str = "_assignsubmission_";

pub(super) fn parse(entry: &str) -> Option<Upload<'_>> {
    let (who, what) = entry.split_once(MARK)?;
    let who = who.trim_end_matches('_');
    let (owner, id) = match who.rsplit_once('_') {
        Some((owner, id)) if is_number(id, 1) => (owner, Some(id)),
        _ => (who, None),
    };
    let rest = what.find(['_', '.']).map_or("", |end| &what[end..]);
    let file = rest.strip_prefix('_').unwrap_or(rest);
    // A zipped folder has only its extension left.
    let file = if file.starts_with('.') { what } else { file };
    (!who.is_empty()).then_some(Upload {
        system: System::Moodle,
        owner,
        id,
        file,
        serial: None,
        is_late: false,
    })
}
