//! The records for appeals: a folder for each person, which appears whole by one rename.
//!
//! ```text
//! PERSON/record.json      the result, the limits, the toolchain and the problem's hash
//! PERSON/feedback.html    the one file that is for the student, cut to what --reveal allows
//! PERSON/source/          what was graded
//! PERSON/outputs/         what it printed, as CASE.out
//! .earlier/PERSON.N/      a record that a later run has replaced
//! ```
//!
//! For a homework the first two cover all of it, and each problem has all four in `PERSON/PROBLEM/`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gridjudge_base::text::counted;
use gridjudge_base::{Content, Error, files};
use gridjudge_grading::Work;
use serde_json::{Value, json};

use super::{Assignment, Row, Sheet, html};
use crate::people::Person;

const VERSION: u32 = 1;
const RECORD: &str = "record.json";
const DRAFTS: &str = ".drafts";
const EARLIER: &str = ".earlier";
const MAX_NAME_BYTES: usize = 200;
/// The most that is copied of files that could not be graded.
const MAX_UNUSABLE_BYTES: u64 = 16 << 20;

/// A folder of records that this process alone may write.
pub struct Records {
    root: PathBuf,
    _lock: Option<File>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// In lower case, since a file system may ignore it.
    names: HashSet<String>,
    replaced: usize,
    failure: Option<io::Error>,
}

impl Records {
    /// Waits for any other writer, and clears what an interrupted one left.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            fs::create_dir_all(root)?;
            // Not every system can lock a folder.
            let lock = File::open(root).ok().filter(|folder| folder.lock().is_ok());
            if root.join(DRAFTS).exists() {
                fs::remove_dir_all(root.join(DRAFTS))?;
            }
            fs::create_dir(root.join(DRAFTS))?;
            Ok(Self { root: root.to_owned(), _lock: lock, progress: Mutex::default() })
        };
        open().map_err(|cause| unwritable(root, &cause))
    }

    /// Adds an output to the record of the row with this index. `part` is a homework's problem.
    pub fn keep_output(&self, index: usize, part: Option<&str>, case: &str, output: &Content) {
        let path = self
            .draft(index)
            .join(part.unwrap_or_default())
            .join("outputs")
            .join(format!("{case}.out"));
        self.note(output.open().and_then(|mut output| copy(&mut output, &path)));
    }

    /// Completes a person's record. Call it in the order of the rows.
    pub fn keep(&self, index: usize, row: &Row<'_>, work: &Work<'_>, assignment: &Assignment<'_>) {
        let draft = self.draft(index);
        let written = write_draft(&draft, row, work, assignment);
        self.note(written.and_then(|record| self.publish(&draft, row.person, &record)));
    }

    /// Completes the record of the person with this index. Call it in the order of the people.
    pub fn keep_homework(&self, index: usize, sheet: &Sheet<'_>) {
        let (draft, grade) = (self.draft(index), &sheet.grades[index]);
        let write = || {
            let mut problems = Vec::new();
            for (part, mark) in sheet.parts.iter().zip(&grade.marks) {
                let record = write_draft(
                    &draft.join(part.name()),
                    &part.rows[index],
                    part.works[index],
                    &part.assignment,
                )?;
                problems.push(json!({ "problem": part.name(), "grade": mark, "record": record }));
            }
            let record = json!({
                "version": VERSION,
                "homework": sheet.homework.title,
                "total": grade.total,
                "possible": sheet.homework.possible(),
                "late": grade.is_late,
                "sent": grade.person.timing.sent,
                "notes": sheet.notes(index),
                "problems": problems,
            });
            write_pages(&draft, &record, &html::homework_feedback(sheet, index))?;
            self.publish(&draft, grade.person, &record)
        };
        self.note(write());
    }

    /// Gives a note for the user, if records were replaced.
    pub fn finish(self) -> Result<Option<String>, Error> {
        let Progress { replaced, failure, .. } = std::mem::take(&mut *self.progress());
        let (count, folder) = (counted(replaced, "record"), self.root.join(EARLIER));
        let note = (replaced > 0)
            .then(|| format!("replaced {count}; the old ones are in {}", folder.display()));
        failure.map_or(Ok(note), |cause| Err(unwritable(&self.root, &cause)))
    }

    fn publish(&self, draft: &Path, person: &Person, record: &Value) -> io::Result<()> {
        let mut progress = self.progress();
        // An output may be missing, and a record with a gap would mislead.
        if progress.failure.is_some() {
            return Ok(());
        }
        let base = folder_name(&person.submission);
        let names =
            std::iter::once(base.clone()).chain((2..).map(|count| format!("{base} ({count})")));
        // What is not a record is someone else's, and stays where it is.
        let is_free = |name: &String| {
            !self.root.join(name).exists() || self.root.join(name).join(RECORD).is_file()
        };
        let name = names.filter(is_free).find(|name| progress.names.insert(name.to_lowercase()));
        let name = name.expect("numbers do not run out");
        let target = self.root.join(&name);
        if target.exists() {
            let old = fs::read(target.join(RECORD))
                .ok()
                .and_then(|text| serde_json::from_slice(&text).ok());
            if old.as_ref() == Some(record) {
                return Ok(());
            }
            let earlier = self.root.join(EARLIER);
            fs::create_dir_all(&earlier)?;
            let mut places = (1..).map(|count| earlier.join(format!("{name}.{count}")));
            fs::rename(
                &target,
                places.find(|place| !place.exists()).expect("numbers do not run out"),
            )?;
            progress.replaced += 1;
        }
        fs::rename(draft, target)
    }

    fn draft(&self, index: usize) -> PathBuf {
        self.root.join(DRAFTS).join(index.to_string())
    }

    fn note(&self, result: io::Result<()>) {
        let mut progress = self.progress();
        progress.failure = progress.failure.take().or(result.err());
    }

    fn progress(&self) -> std::sync::MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        // Failing that, the next run clears them.
        let _ = fs::remove_dir_all(self.root.join(DRAFTS));
    }
}

fn write_draft(
    draft: &Path,
    row: &Row<'_>,
    work: &Work<'_>,
    assignment: &Assignment<'_>,
) -> io::Result<Value> {
    let place = |name: &str| draft.join("source").join(name);
    let source = if let Work::Program(source) = work { Some(source) } else { None };
    if let Some(source) = source {
        source
            .contents()
            .iter()
            .try_for_each(|(name, bytes)| copy(&mut &bytes[..], &place(name)))?;
    } else {
        let mut room = MAX_UNUSABLE_BYTES;
        let found =
            row.person.submitted.iter().flat_map(|submitted| submitted.files().unwrap_or_default());
        for (name, mut file) in
            found.filter_map(|file| Some((file.name, File::open(file.path).ok()?)))
        {
            if let Some(left) = room.checked_sub(file.metadata()?.len()) {
                room = left;
                copy(&mut file, &place(&name))?;
            }
        }
    }
    let toolchain = source.and_then(|source| source.language.toolchain().ok());
    let mut record = json!({
        "version": VERSION,
        "gridjudge": env!("CARGO_PKG_VERSION"),
        "problem_hash": assignment.problem_hash,
        "checker": assignment.plan.problem.checker.to_string(),
        "source_hash": source.map(|source| source.digest()),
        "toolchain": toolchain.map(|toolchain| &toolchain.version),
        // So that a run that reveals less replaces the feedback page.
        "reveal": assignment.reveal,
        "result": row,
    });
    forget_reuse(&mut record["result"]);
    write_pages(draft, &record, &html::problem_feedback(assignment, row, work)).map(|()| record)
}

fn write_pages(draft: &Path, record: &Value, feedback: &str) -> io::Result<()> {
    copy(&mut format!("{record:#}\n").as_bytes(), &draft.join(RECORD))?;
    copy(&mut feedback.as_bytes(), &draft.join("feedback.html"))
}

/// Whether a result was reused says nothing of the work, and would make equal records differ.
fn forget_reuse(value: &mut Value) {
    value.as_object_mut().map(|fields| fields.shift_remove("reused"));
    value
        .get_mut("cases")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .for_each(forget_reuse);
}

fn copy(contents: &mut dyn io::Read, path: &Path) -> io::Result<()> {
    fs::create_dir_all(files::folder_of(path))?;
    io::copy(contents, &mut File::create(path)?).map(drop)
}

/// A name that every system takes, and that is neither hidden nor a path.
fn folder_name(submission: &str) -> String {
    let safe = submission.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let safe = safe.trim_start_matches(['.', '_', ' ']);
    let safe = safe[..safe.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches(['.', ' ']);
    if safe.is_empty() { "submission" } else { safe }.to_owned()
}

fn unwritable(root: &Path, cause: &io::Error) -> Error {
    Error::in_file(root, format!("the records cannot be written: {cause}"))
}
