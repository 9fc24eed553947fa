//! A class: what a course system exports, sorted by person.

mod export;
mod roster;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::export::Upload;
pub use self::roster::{Roster, Row, parse_roster};
use crate::files::{self, Found, Links};
use crate::{Cache, Error, HandIn, archive};

/// One person of a class.
#[derive(Clone, Debug, Serialize)]
pub struct Person {
    /// The entry's name, or the student's where a flat export was grouped. No two share one.
    #[serde(skip)]
    pub submission: String,
    /// The roster's name for them, or else the export's, or else the entry's without its extension.
    pub name: String,
    /// The roster's id for them, or else the export's.
    pub id: Option<String>,
    /// `None` if they are only on the roster.
    #[serde(rename = "handed_in", serialize_with = "is_present")]
    pub hand_in: Option<HandIn>,
}

fn is_present<S: serde::Serializer>(value: &Option<HandIn>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(value.is_some())
}

impl Person {
    /// Whoever handed in this file, folder or zip.
    pub fn of_entry(submission: String, path: &Path) -> Self {
        let name = if path.is_dir() { path.to_owned() } else { path.with_extension("") };
        let hand_in = Some(HandIn::Entry(path.to_owned()));
        Self { submission, name: files::name_of(&name), id: None, hand_in }
    }
}

/// The people of a folder or a zip, in natural order, and notes on how it was read.
/// `foreign` are paths that belong to nobody. With `groups`, a flat export is grouped by student.
pub fn read_class(
    path: &Path,
    foreign: &[&Path],
    groups: bool,
    cache: &Cache,
) -> Result<(Vec<Person>, Vec<String>), Error> {
    let mut notes = Vec::new();
    let folder = match archive::is_zip(path) {
        true => {
            let top = archive::unpack(path, cache, archive::MAX_LARGE_BYTES, Links::Skip)?;
            let inner = unwrap(top.clone())?;
            let said =
                || format!("the class is the entries of {} in the zip", files::name_of(&inner));
            notes.extend((inner != top).then(said));
            inner
        }
        false if path.is_file() => {
            return Err(Error::in_file(path, "a class is a folder or a zip, and this is neither"));
        }
        false => path.to_owned(),
    };
    let mut entries = files::children(&folder)?;
    entries.retain(|entry| {
        !foreign.iter().any(|other| files::lies_in(entry, other) && !files::lies_in(&folder, other))
    });
    if let [only] = &entries[..]
        && files::children(only).is_ok_and(|inside| inside.len() > 1)
    {
        notes.push(format!(
            "{} is taken as one person's work; if it is the class, name it",
            files::name_of(only)
        ));
    }
    let names: Vec<String> = entries.iter().map(|entry| files::name_of(entry)).collect();
    let mut uploads: Vec<Option<Upload<'_>>> = entries
        .iter()
        .zip(&names)
        .map(|(entry, name)| Upload::parse(name, entry.is_dir()))
        .collect();
    if !groups || export::is_coincidence(&uploads) {
        uploads.fill_with(|| None);
    }

    let mut by_student: Vec<Vec<(&PathBuf, Option<Upload<'_>>)>> = Vec::new();
    let mut index_of = HashMap::new();
    for ((entry, name), upload) in entries.iter().zip(&names).zip(uploads) {
        let student = upload.as_ref().map_or((&**name, ""), |upload| (upload.student, upload.id));
        let index = *index_of.entry(student).or_insert(by_student.len());
        by_student.resize_with(by_student.len().max(index + 1), Vec::new);
        by_student[index].push((entry, upload));
    }
    if by_student.len() < entries.len() {
        notes.push(format!(
            "{} entries of a course system's export belong to {}; --no-grouping takes each entry alone",
            entries.len(),
            gridjudge_puzzles::text::counted(by_student.len(), "student"),
        ));
    }
    let mut people: Vec<Person> =
        by_student.into_iter().map(|entries| person(entries, &mut notes)).collect();
    tell_apart(&mut people);
    Ok((people, notes))
}

/// Leaves the folders in which a class was wrapped, but does not enter a lone student's.
fn unwrap(folder: PathBuf) -> Result<PathBuf, Error> {
    let is_upload = |entry: &PathBuf| Upload::parse(&files::name_of(entry), true).is_some();
    archive::unwrap(folder, |folder| {
        files::children(folder).is_ok_and(|entries| entries.iter().any(is_upload))
    })
}

fn person(entries: Vec<(&PathBuf, Option<Upload<'_>>)>, notes: &mut Vec<String>) -> Person {
    let (first, upload) = &entries[0];
    let whole = Person::of_entry(files::name_of(first), first);
    let Some(Upload { student, id, .. }) = *upload else { return whole };
    let name = if student.is_empty() { id } else { student }.to_owned();
    let id = Some(id.to_owned());
    if entries.len() == 1 && first.is_dir() {
        return Person { name, id, ..whole };
    }
    let uploads = entries.into_iter().filter_map(|(path, upload)| Some((path, upload?)));
    let hand_in = Some(HandIn::Parts(as_uploaded(uploads.collect(), notes)));
    Person { submission: name.clone(), name, id, hand_in }
}

/// Gives files back their own names, by which they include each other.
fn as_uploaded(mut uploads: Vec<(&PathBuf, Upload<'_>)>, notes: &mut Vec<String>) -> Vec<Found> {
    uploads.sort_by_key(|(_, upload)| upload.serial);
    let mut by_name = std::collections::BTreeMap::new();
    for (path, upload) in &uploads {
        // `part-1.c` and `part-2.c` are two files, unless there is a `part.c` that they replace.
        let is_reupload = |first: &String| {
            let others = || uploads.iter().map(|(_, other)| other).filter(|other| *other != upload);
            others().any(|other| other.file == first)
                || others().all(|other| other.first_name_of_file().as_ref() != Some(first))
        };
        let name = match upload.first_name_of_file().filter(is_reupload) {
            Some(first) => first,
            None if upload.file.is_empty() => files::name_of(path),
            None => upload.file.to_owned(),
        };
        if let Some(earlier) = by_name.insert(name, (*path).clone()) {
            notes.push(format!("{} replaces {}", files::name_of(path), files::name_of(&earlier)));
        }
    }
    by_name.into_iter().map(|(name, path)| Found { name, path }).collect()
}

/// Namesakes get their ids added, or failing that a number.
fn tell_apart(people: &mut [Person]) {
    for by_id in [true, false] {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for person in &*people {
            *counts.entry(person.submission.clone()).or_default() += 1;
        }
        for (index, person) in people.iter_mut().enumerate() {
            let mark = if by_id { person.id.clone() } else { Some((index + 1).to_string()) };
            if let Some(mark) = mark.filter(|_| counts[&person.submission] > 1) {
                person.submission += &format!(" ({mark})");
            }
        }
    }
}
