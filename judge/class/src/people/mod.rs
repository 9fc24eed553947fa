//! A class: what a course system exports, sorted by person.

mod export;
mod roster;
mod strays;
mod timing;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Links};
use gridjudge_base::text::counted;
use gridjudge_base::{Cache, Error, archive};
use gridjudge_grading::Submitted;
use gridjudge_problem::Case;
use serde::Serialize;

use self::export::{System, Upload, classroom, gradescope};
pub(crate) use self::roster::name_key;
pub use self::roster::{Roster, Row, parse_roster};
pub use self::timing::Timing;

/// One person of a class; or a group, until a roster has named its members.
#[derive(Clone, Debug, Default, Serialize)]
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
    pub submitted: Option<Submitted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// What is in doubt about whose work this is. It may name others, so it is for the teacher.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Their uploads that later ones have replaced, each with the reason.
    #[serde(skip)]
    pub replaced: Vec<String>,
    #[serde(skip)]
    pub timing: Timing,
    /// Their place on the roster.
    #[serde(skip)]
    pub row: Option<usize>,
    /// The ids, logins and addresses that the roster and the export have for them.
    #[serde(skip)]
    pub(crate) handles: Vec<String>,
    /// The groups that the roster puts them in.
    #[serde(skip)]
    pub(crate) listed_groups: Vec<String>,
    /// Moodle's number for them in this assignment.
    #[serde(skip)]
    pub participant: Option<String>,
    /// They handed in the same work as the person before them.
    #[serde(skip)]
    shares_work: bool,
    #[serde(skip)]
    system: Option<System>,
}

fn is_present<S: serde::Serializer>(value: &Option<Submitted>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(value.is_some())
}

impl Person {
    pub fn of_entry(submission: String, path: &Path) -> Self {
        let name = match path.is_dir() || archive::is_archive(path) {
            true => archive::stem(path),
            false => files::name_of(&path.with_extension("")),
        };
        let submitted = Some(Submitted::Entry(path.to_owned()));
        Self { submission, name, submitted, ..Self::default() }
    }

    /// The same person, with only that part of their work which answers one problem.
    pub fn with_part(&self, submitted: Option<Submitted>) -> Self {
        Self { submitted, replaced: Vec::new(), ..self.clone() }
    }
}

/// For each piece of work, the people whose it is. It is graded once, so that they get one grade.
pub fn authors(people: &[Person]) -> Vec<&[Person]> {
    people.chunk_by(|_, next| next.shares_work).collect()
}

/// The people of a folder or a zip, in natural order, and notes on how it was read.
/// `foreign` are paths that belong to nobody. With `groups`, a flat export is grouped by student.
pub fn read_class(
    path: &Path,
    foreign: &[&Path],
    groups: bool,
    cases: &[&Case],
    cache: &Cache,
) -> Result<(Vec<Person>, Vec<String>), Error> {
    let mut notes = Vec::new();
    let mut entries = entries(path, foreign, cache, &mut notes)?;
    if let Some(metadata) =
        entries.extract_if(.., |entry| entry.ends_with(gradescope::METADATA)).last()
    {
        let mut people = gradescope_people(&metadata, &entries)?;
        tell_apart(&mut people);
        return Ok((people, notes));
    }
    let names: Vec<String> = entries.iter().map(|entry| files::name_of(entry)).collect();
    let listed = names.iter().zip(&entries).map(|(name, entry)| (&**name, entry.is_dir()));
    let mut uploads = export::read(&Vec::from_iter(listed));
    if !groups {
        uploads.fill_with(|| None);
    }

    let mut by_owner: Vec<Vec<(&Path, Option<Upload<'_>>)>> = Vec::new();
    let mut index_of = HashMap::new();
    for ((entry, name), upload) in entries.iter().zip(&names).zip(uploads) {
        let owner = upload.as_ref().map(|upload| (upload.owner, upload.id)).ok_or(name);
        let index = *index_of.entry(owner).or_insert(by_owner.len());
        by_owner.resize_with(by_owner.len().max(index + 1), Vec::new);
        by_owner[index].push((entry, upload));
    }
    if by_owner.len() < entries.len() {
        notes.push(format!(
            "{} entries of a course system's export make {}; --no-grouping takes each entry alone",
            entries.len(),
            counted(by_owner.len(), "submission"),
        ));
    }
    // As a file's name, `secret/1` is `secret-1` or `1`.
    let spellings = |case: &Case| [case.name.replace('/', "-"), files::name_of(case.name.as_ref())];
    let case_names = cases.iter().copied().flat_map(spellings).collect();
    let mut people =
        Vec::from_iter(by_owner.into_iter().map(|entries| person(entries, &case_names)));
    if let Some(prefix) = classroom::prefix(&entries).filter(|_| groups) {
        for person in &mut people {
            person.name =
                person.submission.strip_prefix(&prefix).unwrap_or(&person.name).to_owned();
        }
    }
    tell_apart(&mut people);
    Ok((people, notes))
}

/// A folder that the metadata does not know keeps its own name.
fn gradescope_people(metadata: &Path, entries: &[PathBuf]) -> Result<Vec<Person>, Error> {
    let (mut submissions, mut people) = (gradescope::read(metadata)?, Vec::new());
    for entry in entries {
        let mut whole = Person::of_entry(files::name_of(entry), entry);
        let Some(known) =
            submissions.remove(&whole.submission).filter(|known| !known.submitters.is_empty())
        else {
            people.push(whole);
            continue;
        };
        whole.timing.sent = known.sent;
        whole.group = (known.submitters.len() > 1).then(|| whole.submission.clone());
        for (place, author) in known.submitters.into_iter().enumerate() {
            let handles = Vec::from_iter(
                [author.id, author.email].into_iter().flatten().filter(|id| !id.is_empty()),
            );
            let (submission, name, id) =
                (author.name.clone(), author.name, handles.first().cloned());
            people.push(Person {
                submission,
                name,
                id,
                handles,
                shares_work: place > 0,
                ..whole.clone()
            });
        }
    }
    match submissions.keys().next() {
        Some(folder) => Err(Error::input(format!(
            "{} lists {folder}, which is not in the export; download it again",
            gradescope::METADATA
        ))),
        None => Ok(people),
    }
}

fn entries(
    class: &Path,
    foreign: &[&Path],
    cache: &Cache,
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>, Error> {
    let is_archive = archive::is_archive(class);
    if class.is_file() && !is_archive {
        return Err(Error::in_file(class, "a class is a folder or a zip, and this is neither"));
    }
    let top = match is_archive {
        true => archive::unpack(class, cache, archive::MAX_LARGE_BYTES, Links::Skip)?,
        false => class.to_owned(),
    };
    let foreign = Vec::from_iter(foreign.iter().filter(|other| !files::lies_in(&top, other)));
    let (mut folder, mut passed_over) = (top.clone(), Vec::new());
    let entries = loop {
        let mut entries = files::children(&folder)?;
        entries.retain(|entry| !foreign.iter().any(|other| files::lies_in(entry, other)));
        let strays = entries.extract_if(.., |entry| strays::is_stray(entry));
        passed_over.extend(strays.map(|stray| files::name_of(&stray)));
        match &entries[..] {
            // Desktops wrap what they zip in a folder. A lone student's is no wrapper.
            [only]
                if is_archive
                    && only.is_dir()
                    && !export::is_owners_folder(&files::name_of(only)) =>
            {
                folder.clone_from(only);
            }
            _ => break entries,
        }
    };
    if folder != top {
        notes.push(format!("the class is the entries of {} in the zip", files::name_of(&folder)));
    }
    if !passed_over.is_empty() {
        notes.push(format!("not taken for anyone's work: {}", passed_over.join(", ")));
    }
    if let [only] = &entries[..]
        && !export::is_owners_folder(&files::name_of(only))
        && files::children(only).is_ok_and(|inside| inside.len() > 1)
    {
        notes.push(format!(
            "{} is taken as one person's work; if it is the class, name it",
            files::name_of(only)
        ));
    }
    Ok(entries)
}

fn person(entries: Vec<(&Path, Option<Upload<'_>>)>, case_names: &HashSet<String>) -> Person {
    let (first, upload) = &entries[0];
    let whole = Person::of_entry(files::name_of(first), first);
    let Some(Upload { system, owner, id, .. }) = *upload else { return whole };
    let name = id.filter(|_| owner.is_empty()).unwrap_or(owner).to_owned();
    let mut whole = Person { name, id: id.map(str::to_owned), system: Some(system), ..whole };
    whole.participant = whole.id.clone().filter(|_| system == System::Moodle);
    whole.timing.is_marked_late =
        entries.iter().flat_map(|(_, upload)| upload).any(|upload| upload.is_late);
    if entries.len() == 1 && first.is_dir() {
        return whole;
    }
    let uploads = entries.into_iter().filter_map(|(path, upload)| Some((path, upload?)));
    let (submitted, replaced) = export::as_uploaded(uploads.collect(), case_names);
    Person { submission: whole.name.clone(), submitted: Some(submitted), replaced, ..whole }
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
