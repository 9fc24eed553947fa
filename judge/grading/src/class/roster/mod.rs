//! Matches a class to its roster. A grade under the wrong name is worse than one under none, so
//! a person is matched only where one row fits best.

mod table;

use std::path::{Path, PathBuf};

pub use self::table::{Row, parse_roster};
use super::Person;
use crate::{Content, Error, HandIn};

/// The people who should have handed something in.
pub struct Roster(Vec<(Row, Keys)>);

/// The forms in which a row may be found.
struct Keys {
    handles: Vec<Vec<String>>,
    words: Vec<String>,
    /// The words joined, starting from each: Canvas puts the last name first, and drops spaces.
    joined: Vec<String>,
}

/// How well a row fits a person, the best last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    NameWithin,
    HandleWithin,
    /// The export's number may be another kind of id than the roster's, so a name outranks it.
    ExportId,
    ExportIdAndWord,
    Name,
    SpeltName,
    Handle,
    NameAndHandle,
    /// The roster names the entry outright.
    Stated,
}

impl Roster {
    /// Reads a CSV file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let with_keys = |row: Row| {
            let keys = Keys::of(&row);
            (row, keys)
        };
        let text = Content::Raw(path.to_owned()).text()?;
        Ok(Self(parse_roster(&text, path)?.into_iter().map(with_keys).collect()))
    }

    /// Gives people their names and ids, and adds those who handed in nothing.
    /// Returns what the teacher should look into.
    pub fn apply(&self, people: &mut Vec<Person>) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut taken_by: Vec<Option<String>> = vec![None; self.0.len()];
        for person in people.iter_mut() {
            let entry = &person.submission;
            let (fit, rows) = self.best_rows(person);
            match rows[..] {
                [] => warnings.push(format!("{entry} matches nobody on the roster")),
                [only] => {
                    let row = &self.0[only].0;
                    if let Some(other) = taken_by[only].replace(entry.clone()) {
                        warnings.push(format!("both {other} and {entry} belong to {}", row.name));
                    }
                    if fit.is_some_and(|fit| fit < Fit::ExportIdAndWord) {
                        warnings.push(format!("{entry} is taken to be {}", row.name));
                    }
                    person.name.clone_from(&row.name);
                    person.id = row.id.clone().or(person.id.take());
                }
                ref several => warnings.push(format!(
                    "{entry} matches {} people on the roster, and was given to none; name it in a column `submission`",
                    several.len()
                )),
            }
        }
        let absent = self.0.iter().zip(taken_by).filter(|(_, entry)| entry.is_none());
        people.extend(absent.map(|((row, _), _)| Person {
            submission: row.name.clone(),
            name: row.name.clone(),
            id: row.id.clone(),
            hand_in: None,
        }));
        super::tell_apart(people);
        warnings
    }

    fn best_rows(&self, person: &Person) -> (Option<Fit>, Vec<usize>) {
        let (name, entry) = (words(&person.name), words(&person.submission));
        let id = person.id.as_deref().map(words);
        let paths = match &person.hand_in {
            Some(HandIn::Parts(parts)) => parts.iter().map(|part| &part.path).collect(),
            Some(HandIn::Entry(path)) => vec![path],
            None => Vec::new(),
        };
        let is_entry = |stated: &String| {
            let is_stated = |path: &&PathBuf| {
                path.ends_with(stated) || path.with_extension("").ends_with(stated)
            };
            *stated == person.submission || paths.iter().any(is_stated)
        };
        let is_in_name = |word: &String| word.len() >= 3 && name.concat().contains(word);
        let fit = |(row, keys): &(Row, Keys)| {
            let has_name = keys.joined.contains(&name.concat());
            let has_handle = keys.handles.contains(&name) || keys.handles.contains(&entry);
            let has_id = id.as_ref().is_some_and(|id| keys.handles.contains(id));
            // A short handle, such as the 1 of `week 1`, turns up by chance.
            let handle_within =
                |handle: &Vec<String>| handle.concat().len() >= 4 && holds(&name, handle);
            let name_within =
                !keys.words.is_empty() && keys.words.iter().all(|word| name.contains(word));
            [
                (row.entries.iter().any(is_entry), Fit::Stated),
                (has_name && (has_handle || has_id), Fit::NameAndHandle),
                (has_handle, Fit::Handle),
                (row.name.to_lowercase() == person.name.to_lowercase(), Fit::SpeltName),
                (has_name, Fit::Name),
                (has_id && keys.words.iter().any(is_in_name), Fit::ExportIdAndWord),
                (has_id, Fit::ExportId),
                (keys.handles.iter().any(handle_within), Fit::HandleWithin),
                (name_within && keys.words.len() > 1, Fit::NameWithin),
            ]
            .into_iter()
            .find_map(|(holds, fit)| holds.then_some(fit))
        };
        let fits: Vec<Option<Fit>> = self.0.iter().map(fit).collect();
        let best = fits.iter().copied().max().flatten();
        // A name that points to one row does not outweigh an id, with part of a name, for another.
        let is_rival = |fit| fit == Some(Fit::ExportIdAndWord) && best < Some(Fit::NameAndHandle);
        let is_best = |fit| best.is_some() && (fit == best || is_rival(fit));
        (best, (0..fits.len()).filter(|&index| is_best(fits[index])).collect())
    }
}

impl Keys {
    fn of(row: &Row) -> Self {
        let forms = row.handles.iter().flat_map(|handle| {
            // Moodle writes `Participant 123` for the 123 of its file names.
            let short = handle.split_once('@').map(|(login, _)| login);
            [Some(&**handle), short, handle.strip_prefix("Participant ")].into_iter().flatten()
        });
        let handles = forms.map(words).filter(|handle| !handle.is_empty()).collect();
        // Some systems drop accented letters instead of their accents.
        let stripped = words(&row.name.replace(|c: char| !c.is_ascii(), ""));
        let words = words(&row.name);
        let turns = [&words, &stripped].into_iter().flat_map(|words| {
            (0..words.len()).map(|start| words[start..].concat() + &words[..start].concat())
        });
        Self { handles, joined: turns.collect(), words }
    }
}

/// The words of a name, in lower-case ASCII.
fn words(name: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(name).to_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn holds(words: &[String], part: &[String]) -> bool {
    words.windows(part.len()).any(|window| window == part)
}
