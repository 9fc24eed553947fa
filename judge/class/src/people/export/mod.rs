//! The names that course systems give to what students upload.

mod canvas;
pub(super) mod classroom;
mod files;
pub(super) mod gradescope;
mod moodle;

pub(super) use self::files::as_uploaded;

/// Where an export comes from, which decides what its numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum System {
    /// The number is a user's. Under a group's name it is that of one member.
    Canvas,
    /// The number is a participant's or a group's, and the two kinds overlap.
    Moodle,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Upload<'a> {
    pub system: System,
    /// A student's or a group's name. Empty in an older Canvas's anonymous export.
    pub owner: &'a str,
    /// The course system's number for them. Moodle's default group has none.
    pub id: Option<&'a str>,
    /// The name that the course system keeps it under; empty for Moodle's folders.
    pub file: &'a str,
    /// Canvas's number for the file, which grows with time.
    pub serial: Option<u64>,
    /// Canvas says so, and not by how much.
    pub is_late: bool,
}

/// What each of a class's entries says, given as its name and whether it is a folder.
pub(super) fn read<'a>(entries: &[(&'a str, bool)]) -> Vec<Option<Upload<'a>>> {
    let moodle = Vec::from_iter(entries.iter().map(|(name, _)| moodle::parse(name)));
    let others = entries.iter().zip(&moodle);
    let files =
        others.map(|(&(name, is_folder), known)| (!is_folder && known.is_none()).then_some(name));
    let canvas = canvas::read(&Vec::from_iter(files));
    moodle.into_iter().zip(canvas).map(|(moodle, canvas)| moodle.or(canvas)).collect()
}

/// Whether a name, taken alone, is one that a course system gives.
pub(super) fn is_upload(name: &str) -> bool {
    read(&[(name, false)])[0].is_some()
}

/// Whether a folder is one that Moodle made for a student or a group.
pub(super) fn is_owners_folder(name: &str) -> bool {
    moodle::parse(name).is_some()
}

fn is_number(text: &str, min_digits: usize) -> bool {
    text.len() >= min_digits && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_the_names_of_both_systems_and_no_others() {
        for (entry, expected) in [
            ("one_1234_56789_my_sum.py", Some(["one", "1234", "my_sum.py"])),
            ("one_1234_56789___init__.py", Some(["one", "1234", "__init__.py"])),
            ("one_LATE_1234_56789_100_200_a.c", Some(["one", "1234", "100_200_a.c"])),
            ("one_two_late_1234_text.html", Some(["one_two", "1234", "text.html"])),
            ("LATE_1234_56789_a.c", Some(["", "1234", "a.c"])),
            ("101_1234_56789_a.c", Some(["101", "1234", "a.c"])),
            ("anon_aB3xK_50001_main.py", Some(["anon_aB3xK", "aB3xK", "main.py"])),
            ("LATE_anon_aB3xK_7_100_200_a.c", Some(["anon_aB3xK", "aB3xK", "100_200_a.c"])),
            ("anon_aB3xK_link.html", Some(["anon_aB3xK", "aB3xK", "link.html"])),
            (
                "Première Élève_7_assignsubmission_file_a_b.c",
                Some(["Première Élève", "7", "a_b.c"]),
            ),
            ("One_7_assignsubmission_file___init__.py", Some(["One", "7", "__init__.py"])),
            ("One_7_assignsubmission_file_", Some(["One", "7", ""])),
            ("One_7_assignsubmission_file", Some(["One", "7", ""])),
            ("One_7_assignsubmission_file_.zip", Some(["One", "7", "file_.zip"])),
            ("One_7_assignsubmission_file.zip", Some(["One", "7", "file.zip"])),
            ("Default group_assignsubmission_file_a.c", Some(["Default group", "", "a.c"])),
            ("2024_assignsubmission_file", Some(["2024", "", ""])),
            ("week_3_1_one.py", None),
            ("one_2026_sum.py", None),
            ("anon_draft_sum.py", None),
            ("20261201_093012_one.py", None),
        ] {
            let found = super::read(&[(entry, false)]).remove(0);
            let found = found.map(|one| [one.owner, one.id.unwrap_or_default(), one.file]);
            assert_eq!(found, expected, "{entry}");
        }
    }
}
