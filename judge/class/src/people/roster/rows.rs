//! Turns entries and their owners into the rows of a class, and words what is in doubt.

use gridjudge_base::text::counted;

use super::fit::Fit;
use super::{Owner, Row};
use crate::people::export::System;
use crate::people::{Person, tell_apart};

const GROUP_HINT: &str = "if it is a group's, give its members its name in a column `group`";

pub(super) struct RowBuilder<'r> {
    rows: &'r [Row],
    claims: Vec<Claims>,
    people: Vec<Person>,
    warnings: Vec<String>,
    /// How many entries may belong to someone who seems to have handed in nothing.
    unsettled: usize,
}

/// What the entries say of one of the roster's rows.
#[derive(Clone, Default)]
struct Claims {
    has_own_entry: bool,
    /// Where it stands among the people.
    places: Vec<usize>,
    doubt: Option<String>,
}

impl<'r> RowBuilder<'r> {
    pub fn new(rows: &'r [Row], owners: &[Owner<'_>]) -> Self {
        let mut claims = vec![Claims::default(); rows.len()];
        for owner in owners {
            if let Owner::One(row, fit) = *owner {
                claims[row].has_own_entry |= fit >= Fit::ExportIdAndWord;
            }
        }
        Self { rows, claims, people: Vec::new(), warnings: Vec::new(), unsettled: 0 }
    }

    pub fn add(&mut self, mut entry: Person, owner: Owner<'_>) {
        let rows = self.settle(&mut entry, owner);
        for (place, &row) in rows.iter().enumerate() {
            let shares_work = place > 0 || entry.shares_work;
            let person = Person { shares_work, ..listed(row, &self.rows[row], &entry) };
            let (claims, row) = (&mut self.claims[row], &self.rows[row]);
            if let Some(&other) = claims.places.last() {
                let [first, second] = [&self.people[other], &person].map(|one| &one.submission);
                let warning = format!("both {first} and {second} belong to {}", row.name);
                claims.doubt = Some(warning.clone());
                self.warnings.push(warning);
            }
            claims.places.push(self.people.len());
            self.people.push(person);
        }
        if rows.is_empty() {
            // Among the roster's ids, a group's number would pass for a person's.
            entry.id.take_if(|_| entry.system == Some(System::Moodle));
            entry.participant = None;
            self.people.push(entry);
        }
    }

    /// The people, with those who handed in nothing, and the warnings.
    pub fn finish(mut self) -> (Vec<Person>, Vec<String>) {
        let unsettled = (self.unsettled > 0).then(|| {
            format!("{} of unknown authors may be theirs", counted(self.unsettled, "submission"))
        });
        for (number, (row, claims)) in self.rows.iter().zip(self.claims).enumerate() {
            let Claims { places, doubt, .. } = claims;
            if places.is_empty() {
                let notes = Vec::from_iter(doubt.or_else(|| unsettled.clone()));
                let nothing = Person { submission: row.name.clone(), notes, ..Person::default() };
                self.people.push(listed(number, row, &nothing));
                continue;
            }
            places.into_iter().for_each(|place| self.people[place].notes.extend(doubt.clone()));
        }
        tell_apart(&mut self.people);
        (self.people, self.warnings)
    }

    /// The rows that get the entry's grade.
    fn settle(&mut self, entry: &mut Person, owner: Owner<'_>) -> Vec<usize> {
        let label = entry.submission.clone();
        match owner {
            Owner::One(row, fit) => {
                if fit < Fit::ExportIdAndWord {
                    self.warn(entry, format!("{label} is taken to be {}", self.rows[row].name));
                }
                // Canvas files a group's work under the number of one member.
                if fit == Fit::ExportId && entry.system == Some(System::Canvas) {
                    entry.notes.push(GROUP_HINT.to_owned());
                    self.unsettled += 1;
                }
                return vec![row];
            }
            Owner::Group(members, name) => {
                let (own, sharing): (Vec<usize>, _) =
                    members.into_iter().partition(|&row| self.claims[row].has_own_entry);
                for row in own {
                    self.claims[row].doubt =
                        Some(format!("their own entry counts, and not {label}"));
                }
                if sharing.is_empty() {
                    self.warn(entry, format!("everyone in {label} has an entry of their own"));
                }
                (entry.group, entry.id) = (Some(name.unwrap_or(&entry.name).to_owned()), None);
                return sharing;
            }
            Owner::Unclear(rows) => {
                let count = rows.len();
                let advice = "name it in a column `submission`";
                self.warn(
                    entry,
                    format!("{label} matches {count} people on the roster, and was given to none; {advice}"),
                );
                for row in rows {
                    self.claims[row].doubt.get_or_insert_with(|| format!("{label} may be theirs"));
                }
            }
            Owner::Nobody => {
                let hint = entry.system.map(|_| format!("; {GROUP_HINT}")).unwrap_or_default();
                self.warn(entry, format!("{label} matches nobody on the roster{hint}"));
                self.unsettled += 1;
            }
        }
        Vec::new()
    }

    fn warn(&mut self, entry: &mut Person, warning: String) {
        entry.notes.push(warning.clone());
        self.warnings.push(warning);
    }
}

/// The person of this row, with this entry as their work.
fn listed(number: usize, row: &Row, entry: &Person) -> Person {
    let submission = match &entry.group {
        Some(group) => format!("{group} ({})", row.name),
        None => entry.submission.clone(),
    };
    let id = row.id.clone().or_else(|| entry.id.clone());
    let mut person = Person { submission, name: row.name.clone(), id, ..entry.clone() };
    (person.row, person.listed_groups) = (Some(number), row.groups.clone());
    person.handles.extend_from_slice(&row.handles);
    if person.submitted.is_some() {
        person.timing.add_worksheet(row.sent.as_deref(), &row.status);
    }
    person.participant = row.participant().or(person.participant.filter(|_| entry.group.is_none()));
    person
}
