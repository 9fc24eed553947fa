//! The names that course systems give to what students upload.

use std::collections::HashSet;

/// Shorter numbers are more likely a week or an exercise than an id.
const MIN_ID_DIGITS: usize = 3;
const MOODLE_MARK: &str = "_assignsubmission_";

/// What an entry's name says.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Upload<'a> {
    /// Empty in an anonymous export.
    pub student: &'a str,
    /// The course system's number for the student.
    pub id: &'a str,
    /// The name under which it was uploaded; empty for Moodle's folders.
    pub file: &'a str,
    /// Canvas's number for the file, which grows with time.
    pub serial: Option<u64>,
}

impl<'a> Upload<'a> {
    pub fn parse(entry: &'a str, is_folder: bool) -> Option<Self> {
        Self::moodle(entry).or_else(|| Self::canvas(entry).filter(|_| !is_folder))
    }

    /// `STUDENT_ID_assignsubmission_PLUGIN_FILE`.
    fn moodle(entry: &'a str) -> Option<Self> {
        let (who, what) = entry.split_once(MOODLE_MARK)?;
        let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id, 1))?;
        let file = what.find(['_', '.']).map_or("", |end| what[end..].trim_start_matches('_'));
        // A zipped folder has only its extension left.
        let file = if file.starts_with('.') { what } else { file };
        Some(Self { student, id, file, serial: None })
    }

    /// `STUDENT_[LATE_]ID_SERIAL_FILE`, or `STUDENT_[LATE_]ID_text.html`.
    fn canvas(entry: &'a str) -> Option<Self> {
        let starts = std::iter::once(0).chain(entry.match_indices('_').map(|(at, _)| at + 1));
        starts.into_iter().find_map(|start| {
            let (id, rest) = entry[start..].split_once('_')?;
            let (serial, file) = match rest.split_once('_') {
                Some((serial, file)) if is_number(serial, MIN_ID_DIGITS) => {
                    (serial.parse().ok(), file)
                }
                _ if ["text.html", "link.html"].contains(&rest) => (None, rest),
                _ => return None,
            };
            let student = entry[..start].trim_end_matches('_');
            let on_time = ["_LATE", "_late"].iter().find_map(|mark| student.strip_suffix(mark));
            let student = if student == "LATE" { "" } else { on_time.unwrap_or(student) };
            (is_number(id, MIN_ID_DIGITS)
                && !(student.is_empty() && is_date(id))
                && !file.is_empty())
            .then_some(Self { student, id, file, serial })
        })
    }

    /// The file's name without the `-2` that Canvas adds when it has seen the name before.
    pub fn first_name_of_file(&self) -> Option<String> {
        let (stem, extension) = self.file.rsplit_once('.').filter(|_| self.serial.is_some())?;
        let (stem, count) = stem.rsplit_once('-')?;
        (is_number(count, 1) && count.len() <= 2).then(|| format!("{stem}.{extension}"))
    }
}

/// Whether names that fit Canvas's pattern are really something like `COURSE_101_STUDENT_sum.py`.
/// Canvas does not repeat a name for one student, and one student is not a class.
pub(super) fn is_coincidence(uploads: &[Option<Upload<'_>>]) -> bool {
    let canvas: Vec<&Upload<'_>> =
        uploads.iter().flatten().filter(|upload| upload.serial.is_some()).collect();
    let files: HashSet<_> =
        canvas.iter().map(|upload| (upload.student, upload.id, upload.file)).collect();
    let students: HashSet<_> = canvas.iter().map(|upload| (upload.student, upload.id)).collect();
    let has_digit = || canvas[0].student.contains(|letter: char| letter.is_ascii_digit());
    let is_lone = students.len() == 1 && canvas.len() > 1 && (canvas.len() > 3 || has_digit());
    // One student's repeated name, in a class of many, is a second upload.
    is_lone || (files.len() < canvas.len() && 2 * students.len() <= canvas.len() - files.len() + 1)
}

fn is_date(text: &str) -> bool {
    text.len() == 8 && text.starts_with("20") && &text[4..6] <= "12" && &text[6..] <= "31"
}

fn is_number(text: &str, min_digits: usize) -> bool {
    text.len() >= min_digits && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::Upload;

    #[test]
    fn reads_the_names_of_both_systems_and_no_others() {
        for (entry, expected) in [
            ("one_1234_56789_my_sum.py", Some(["one", "1234", "my_sum.py"])),
            ("one_LATE_1234_56789_100_200_a.c", Some(["one", "1234", "100_200_a.c"])),
            ("one_two_late_1234_text.html", Some(["one_two", "1234", "text.html"])),
            ("LATE_1234_56789_a.c", Some(["", "1234", "a.c"])),
            (
                "Première Élève_7_assignsubmission_file_a_b.c",
                Some(["Première Élève", "7", "a_b.c"]),
            ),
            ("One_7_assignsubmission_file_", Some(["One", "7", ""])),
            ("One_7_assignsubmission_file", Some(["One", "7", ""])),
            ("One_7_assignsubmission_file_.zip", Some(["One", "7", "file_.zip"])),
            ("week_3_1_one.py", None),
            ("one_2026_sum.py", None),
            ("20261201_093012_one.py", None),
        ] {
            let found = Upload::parse(entry, false).map(|one| [one.student, one.id, one.file]);
            assert_eq!(found, expected, "{entry}");
        }
    }
}
