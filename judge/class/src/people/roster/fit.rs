//! How well a roster's rows fit an entry. An index finds the few that may, so that the work grows
//! with the class and not with its square.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use gridjudge_base::files;
use gridjudge_grading::Submitted;

use super::table::is_participant;
use super::{Row, words};
use crate::people::Person;
use crate::people::export::System;

/// A shorter handle, such as the 1 of `week 1`, turns up in a name by chance.
const MIN_HANDLE_WITHIN: usize = 4;

/// How well a row fits an entry, the best last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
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

struct Keys {
    handles: Vec<Vec<String>>,
    /// The 123 of Moodle's `Participant 123`.
    participant: Option<String>,
    words: Vec<String>,
    /// The words joined, starting from each: Canvas puts the last name first, and drops spaces.
    joined: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The last part of an entry's name that it states.
    Entry(String),
    /// A handle's words, joined.
    Handle(String),
    Name(String),
    /// The two rarest words of its name.
    Pair(String, String),
}

pub(super) struct Index {
    keys: Vec<Keys>,
    rows: HashMap<Key, Vec<usize>>,
}

/// The forms in which an entry names its owner.
struct Query<'a> {
    entry: &'a Person,
    name: Vec<String>,
    submission: Vec<String>,
    id: Option<Vec<String>>,
    paths: Vec<&'a Path>,
    is_moodles: bool,
    is_blind: bool,
}

/// Tells whether Moodle has named an entry `Participant`, so that its number is surely a person's.
/// In other languages, it is the one name that all the entries bear.
pub(super) fn blind_marking(entries: &[Person]) -> impl Fn(&Person) -> bool {
    let is_moodles = |entry: &Person| entry.system == Some(System::Moodle);
    let mut names = entries.iter().filter(|entry| is_moodles(entry)).map(|entry| &entry.name);
    let first = names.next();
    let is_one_name = names.clone().next().is_some() && names.all(|name| Some(name) == first);
    move |entry| is_moodles(entry) && (is_one_name || is_participant(&entry.name))
}

impl Index {
    pub fn new(rows: &[Row]) -> Self {
        let keys = Vec::from_iter(rows.iter().map(Keys::of));
        let mut counts: HashMap<&str, usize> = HashMap::new();
        keys.iter()
            .flat_map(|keys| &keys.words)
            .for_each(|word| *counts.entry(word).or_default() += 1);
        let mut filed: HashMap<Key, Vec<usize>> = HashMap::new();
        for (number, (row, keys)) in rows.iter().zip(&keys).enumerate() {
            let mut rarest = Vec::from_iter(&keys.words);
            rarest.sort_by_key(|word| counts[&***word]);
            let pair = rarest.first_chunk().map(|[a, b]| Key::Pair((*a).clone(), (*b).clone()));
            let entries = row.entries.iter().map(|entry| Key::Entry(last_part(entry)));
            let handles = keys.handles.iter().map(|handle| handle.concat());
            let handles = handles.chain(keys.participant.clone()).map(Key::Handle);
            let names = keys.joined.iter().cloned().chain([row.name.to_lowercase()]).map(Key::Name);
            for key in entries.chain(handles).chain(names).chain(pair) {
                filed.entry(key).or_default().push(number);
            }
        }
        Self { keys, rows: filed }
    }

    /// The best fit, and the rows that have it or that contradict it.
    pub fn best_rows(
        &self,
        rows: &[Row],
        entry: &Person,
        is_blind: bool,
    ) -> (Option<Fit>, Vec<usize>) {
        let query = Query::of(entry, is_blind);
        let (mut candidates, mut fits, mut best) = (BTreeSet::new(), Vec::new(), None);
        // Each step finds rows that fit less well, and is taken only if those could still win.
        let steps: [(Fit, &dyn Fn() -> Vec<Key>); 3] = [
            (Fit::Stated, &|| query.exact_keys()),
            (Fit::SpeltName, &|| query.name_keys()),
            (Fit::HandleWithin, &|| query.partial_keys()),
        ];
        for (at_best, keys) in steps {
            if best > Some(at_best) {
                break;
            }
            for &number in keys().iter().filter_map(|key| self.rows.get(key)).flatten() {
                if candidates.insert(number) {
                    let fit = query.fit(&rows[number], &self.keys[number]);
                    best = best.max(fit);
                    fits.extend(fit.map(|fit| (number, fit)));
                }
            }
        }
        // A name that points to one row does not outweigh an id, with part of a name, for another.
        let is_rival = |fit| fit == Fit::ExportIdAndWord && best < Some(Fit::NameAndHandle);
        fits.retain(|&(_, fit)| Some(fit) == best || is_rival(fit));
        (best, fits.into_iter().map(|(number, _)| number).collect())
    }
}

impl<'a> Query<'a> {
    fn of(entry: &'a Person, is_blind: bool) -> Self {
        let paths = entry.submitted.as_ref().map(Submitted::paths).unwrap_or_default();
        let (name, submission) = (words(&entry.name), words(&entry.submission));
        let (id, is_moodles) =
            (entry.id.as_deref().map(words), entry.system == Some(System::Moodle));
        Self { entry, name, submission, id, paths, is_moodles, is_blind }
    }

    fn exact_keys(&self) -> Vec<Key> {
        let paths =
            self.paths.iter().flat_map(|path| [path.to_path_buf(), path.with_extension("")]);
        let entries =
            paths.map(|path| files::name_of(&path)).chain([last_part(&self.entry.submission)]);
        let handles = [&self.name, &self.submission].into_iter().chain(&self.id);
        let in_full = self.id.iter().map(|id| self.name.concat() + &id.concat());
        let handles = handles.map(|handle| handle.concat()).chain(in_full);
        entries.map(Key::Entry).chain(handles.map(Key::Handle)).collect()
    }

    fn name_keys(&self) -> Vec<Key> {
        vec![Key::Name(self.name.concat()), Key::Name(self.entry.name.to_lowercase())]
    }

    fn partial_keys(&self) -> Vec<Key> {
        let name = &self.name;
        let runs = (1..=name.len()).flat_map(|length| name.windows(length));
        let pairs = name.iter().flat_map(|a| name.iter().map(|b| Key::Pair(a.clone(), b.clone())));
        runs.map(|run| Key::Handle(run.concat())).chain(pairs).collect()
    }

    fn fit(&self, row: &Row, keys: &Keys) -> Option<Fit> {
        let Self { entry, name, .. } = self;
        let is_entry = |stated: &String| {
            let is_stated =
                |path: &&Path| path.ends_with(stated) || path.with_extension("").ends_with(stated);
            *stated == entry.submission || self.paths.iter().any(is_stated)
        };
        let joined = name.concat();
        let is_participants = |words: &Vec<String>| keys.participant.as_slice() == &words[..];
        let has_id =
            self.id.as_ref().is_some_and(|id| keys.handles.contains(id) || is_participants(id));
        let has_name = keys.joined.contains(&joined);
        // A Moodle group may be called `7`.
        let may_be_handle = !(self.is_moodles && joined.bytes().all(|byte| byte.is_ascii_digit()));
        let is_handle =
            |words: &Vec<String>| keys.handles.contains(words) || is_participants(words);
        let has_handle = may_be_handle && (is_handle(name) || is_handle(&self.submission));
        let is_within = |handle: &[String]| {
            may_be_handle
                && handle.concat().len() >= MIN_HANDLE_WITHIN
                && name.windows(handle.len()).any(|window| window == handle)
        };
        let participant = keys.participant.as_slice();
        let handle_within = keys.handles.iter().any(|handle| is_within(handle))
            || (!self.is_moodles && is_within(participant));
        let name_within = keys.words.len() > 1 && keys.words.iter().all(|word| name.contains(word));
        // Moodle numbers groups as it does participants, so its number alone says nothing.
        let has_word = match self.is_moodles {
            true => keys.words.iter().filter(|word| name.contains(word)).count() > 1,
            false => keys.words.iter().any(|word| word.len() >= 3 && joined.contains(word)),
        };
        [
            (row.entries.iter().any(is_entry), Fit::Stated),
            (has_name && (has_handle || has_id), Fit::NameAndHandle),
            (self.is_moodles && has_id && self.is_moodles_name_for(keys), Fit::NameAndHandle),
            (has_handle, Fit::Handle),
            (row.name.to_lowercase() == entry.name.to_lowercase(), Fit::SpeltName),
            (has_name, Fit::Name),
            (has_id && has_word, Fit::ExportIdAndWord),
            (has_id && (!self.is_moodles || self.is_blind), Fit::ExportId),
            (handle_within, Fit::HandleWithin),
            (name_within, Fit::NameWithin),
        ]
        .into_iter()
        .find_map(|(holds, fit)| holds.then_some(fit))
    }

    /// Whether the entry, after any `Group Name-`, bears the row's name or its `Participant 123`.
    fn is_moodles_name_for(&self, keys: &Keys) -> bool {
        let full = &self.entry.name;
        let id = self.id.as_ref().map(|id| id.concat()).unwrap_or_default();
        let starts = std::iter::once(0).chain(full.match_indices('-').map(|(at, _)| at + 1));
        starts.map(|start| words(&full[start..])).filter(|name| !name.is_empty()).any(|name| {
            let numbered = name.concat() + &id;
            keys.joined.contains(&name.concat())
                || (is_participant(&name.concat()) && keys.participant.as_ref() == Some(&id))
                || (self.is_blind && keys.handles.iter().any(|handle| handle.concat() == numbered))
        })
    }
}

impl Keys {
    fn of(row: &Row) -> Self {
        let forms = row.handles.iter().flat_map(|handle| {
            [Some(&**handle), handle.split_once('@').map(|(login, _)| login)].into_iter().flatten()
        });
        let handles = forms.map(words).filter(|handle| !handle.is_empty()).collect();
        let participant = row.participant();
        // Some systems drop accented letters instead of their accents.
        let stripped = words(&row.name.replace(|c: char| !c.is_ascii(), ""));
        let words = words(&row.name);
        let turns = [&words, &stripped].into_iter().flat_map(|words| {
            (0..words.len()).map(|start| words[start..].concat() + &words[..start].concat())
        });
        Self { handles, participant, joined: turns.collect(), words }
    }
}

fn last_part(name: &str) -> String {
    Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
