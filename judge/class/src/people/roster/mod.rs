//! Matches a class to its roster. A grade under the wrong name is worse than one under none, so
//! an entry is matched only where one row, or one group, fits best.

mod fit;
mod groups;
mod rows;
mod table;

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::Error;

use self::fit::{Fit, Index};
use self::groups::{Group, Groups};
use self::rows::RowBuilder;
pub(super) use self::table::has_headings;
pub use self::table::{Row, parse_roster};
use super::Person;
use super::export::System;
use crate::table::id_key;

pub struct Roster {
    rows: Vec<Row>,
    index: Index,
    groups: Groups,
}

/// The rows that fit an entry best, and the groups whose name it bears.
struct Matches<'r> {
    fit: Option<Fit>,
    rows: Vec<usize>,
    groups: Vec<&'r Group>,
}

/// Whose an entry is. The numbers are those of rows.
enum Owner<'r> {
    Nobody,
    One(usize, Fit),
    /// The members, with the group's name if the roster has one.
    Group(Vec<usize>, Option<&'r str>),
    /// It fits these equally well.
    Unclear(Vec<usize>),
}

impl Roster {
    /// `groups` is a second list of the same people, which says who is in which group.
    pub fn read(path: &Path, groups: Option<&Path>) -> Result<Self, Error> {
        let read = |path| parse_roster(&crate::table::read(path)?, path);
        let mut rows = read(path)?;
        if let Some(list) = groups {
            add_groups(&mut rows, read(list)?).map_err(|cause| Error::in_file(list, cause))?;
        }
        Ok(Self { index: Index::new(&rows), groups: Groups::new(&rows), rows })
    }

    /// Gives people their names and ids, puts a group's members in its place, and adds those who
    /// handed in nothing. Returns what the teacher should look into, which the rows say too.
    pub fn apply(&self, people: &mut Vec<Person>) -> Vec<String> {
        let entries = std::mem::take(people);
        let owners = self.owners(&entries);
        let mut rows = RowBuilder::new(&self.rows, &owners);
        entries.into_iter().zip(owners).for_each(|(entry, owner)| rows.add(entry, owner));
        let warnings;
        (*people, warnings) = rows.finish();
        warnings
    }

    fn owners<'r>(&'r self, entries: &[Person]) -> Vec<Owner<'r>> {
        let is_blind = fit::blind_marking(entries);
        let matches = Vec::from_iter(entries.iter().map(|entry| {
            let (fit, rows) = self.index.best_rows(&self.rows, entry, is_blind(entry));
            Matches { fit, rows, groups: self.groups.named_by(entry) }
        }));
        let is_group_work =
            matches.iter().any(|one| !one.groups.is_empty() && one.fit < Some(Fit::Name));
        let owner =
            |(matches, entry): (Matches<'r>, &Person)| matches.owner(entry.system, is_group_work);
        matches.into_iter().zip(entries).map(owner).collect()
    }
}

impl<'r> Matches<'r> {
    fn owner(self, system: Option<System>, is_group_work: bool) -> Owner<'r> {
        let Self { fit, rows, groups } = self;
        // A group may be named after a person.
        let is_member = groups.iter().any(|group| group.has_any(&rows));
        let outranks_group = match system {
            Some(System::Moodle) => fit == Some(Fit::NameAndHandle) && !is_group_work,
            // Canvas lists those who are in no group by their own names.
            Some(System::Canvas) => {
                fit == Some(Fit::NameAndHandle) && !(is_group_work && is_member)
            }
            None => fit >= Some(Fit::Name) && !(is_group_work && is_member),
        };
        if fit == Some(Fit::Stated) || groups.is_empty() || outranks_group {
            return match (fit, &rows[..]) {
                (None, _) => Owner::Nobody,
                (Some(fit), &[only]) => Owner::One(only, fit),
                (Some(Fit::Stated), _) => Owner::Group(rows, None),
                _ => Owner::Unclear(rows),
            };
        }
        // Canvas's number is a member's, which settles names that it has made alike.
        let is_members = system == Some(System::Canvas) && fit >= Some(Fit::ExportId);
        let with_member =
            Vec::from_iter(groups.iter().filter(|group| is_members && group.has_any(&rows)));
        match (&groups[..], &with_member[..]) {
            ([only], _) | (_, &[only]) => Owner::Group(only.members.clone(), Some(&only.name)),
            _ => Owner::Unclear(groups.iter().flat_map(|group| group.members.clone()).collect()),
        }
    }
}

/// Each member is the row that shares the most ids with them, or else the only one of their name.
fn add_groups(rows: &mut [Row], members: Vec<Row>) -> Result<(), String> {
    let keys = |row: &Row| {
        Vec::from_iter(
            row.lasting_handles().map(|handle| id_key(handle)).chain([name_key(&row.name)]),
        )
    };
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        keys(row).into_iter().for_each(|key| by_key.entry(key).or_default().push(number));
    }
    if members.iter().all(|member| member.groups.is_empty()) {
        return Err("it puts nobody in a group; head a column `group`".to_owned());
    }
    for member in members.into_iter().filter(|member| !member.groups.is_empty()) {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for &row in keys(&member).iter().filter_map(|key| by_key.get(key)).flatten() {
            *votes.entry(row).or_default() += 1;
        }
        let most = votes.values().copied().max();
        votes.retain(|_, count| Some(*count) == most);
        match Vec::from_iter(votes.into_keys())[..] {
            [only] => rows[only].groups.extend(member.groups),
            [] => return Err(format!("{} is not on the roster", member.name)),
            _ => return Err(format!("{} fits several people on the roster", member.name)),
        }
    }
    Ok(())
}

/// The same for `Lee, Ann` and `ann lee`.
pub(crate) fn name_key(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

/// The words of a name, in lower-case ASCII.
fn words(name: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(name).to_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
