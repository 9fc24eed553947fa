//! Fills a course system's own export with grades, so that the system takes it back.

mod feedback_zip;
mod layout;

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_standings::hundredths;

pub use self::feedback_zip::FeedbackZip;
use self::layout::{Layout, System};
use crate::people::{Row, parse_roster};
use crate::table::{self, plain, trimmed, without_point};

/// Canvas's gradebook export, or Moodle's grading worksheet.
pub struct Gradebook {
    layout: Layout,
    /// The people, as a roster of the same file has them.
    people: Vec<Row>,
    out_of: f64,
}

/// What is known of one person of the gradebook.
pub enum Entry {
    Total {
        after_penalty: f64,
        before_penalty: f64,
    },
    /// They handed in nothing.
    Nothing,
    /// The export's value stays, for this reason.
    Kept(String),
}

pub struct Filled {
    /// CSV.
    pub text: String,
    /// How many people got a grade.
    pub written: usize,
    /// The name of each who keeps the export's value, with the reason.
    pub kept: Vec<(String, String)>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, out_of: Option<f64>) -> Result<Self, Error> {
        Self::parse(&table::read(path)?, path, column, out_of)
    }

    /// `column` names a Canvas assignment. Without `out_of`, the export's own maximum serves.
    pub fn parse(
        bytes: &[u8],
        path: &Path,
        column: Option<&str>,
        out_of: Option<f64>,
    ) -> Result<Self, Error> {
        let refuse = |cause: String| Error::in_file(path, cause);
        let layout = Layout::find(&table::text_of(bytes, path)?, column).map_err(refuse)?;
        let out_of = match (out_of, layout.maximum) {
            (Some(stated), _) if !(stated > 0.0 && stated.is_finite()) => {
                return Err(Error::input("the grades must be out of a number above 0"));
            }
            (Some(stated), Some(most)) if stated > most && layout.system == System::Moodle => {
                return Err(refuse(format!(
                    "Moodle takes no grade above {most}, so they cannot be out of {stated}"
                )));
            }
            (Some(points), _) | (_, Some(points)) => points,
            _ => {
                return Err(refuse(
                    "it does not say what the assignment is out of, so state that".to_owned(),
                ));
            }
        };
        Ok(Self { layout, people: parse_roster(bytes, path)?, out_of })
    }

    /// Such as `Canvas's Homework 3 (1234), out of 10`.
    pub fn description(&self) -> String {
        let Layout { system, rows, grade, maximum, .. } = &self.layout;
        let other = maximum
            .filter(|most| *most != self.out_of)
            .map(|most| format!(" though its own maximum is {most}"));
        let scale = format!("out of {}{}", self.out_of, other.unwrap_or_default());
        match system {
            System::Canvas => {
                format!("Canvas's {}, {scale}, before any late penalty", trimmed(&rows[0][*grade]))
            }
            System::Moodle => format!("Moodle's worksheet, {scale}"),
        }
    }

    /// Moodle's number for the person in this row of the roster.
    pub fn participant(&self, row: usize) -> Option<String> {
        self.people[row].participant()
    }

    /// `possible` is what a full homework earns. `entry` is asked for each row of the roster.
    pub fn fill(&self, possible: f64, entry: impl Fn(usize) -> Entry) -> Filled {
        let Layout { system, rows, id, grade, columns, .. } = &self.layout;
        let mut by_id = HashMap::new();
        for (number, person) in self.people.iter().enumerate() {
            // Among Canvas's ids, one person's may be another's of another kind.
            let own =
                if *system == System::Canvas { person.id.as_slice() } else { &person.handles };
            by_id.extend(own.iter().map(|id| (id, number)));
        }
        let (mut written, mut kept) = (0, Vec::new());
        // Canvas's importer stumbles over a byte-order mark before a quote.
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in rows {
            let mut row = row.clone();
            if let Some(&person) = by_id.get(&without_point(trimmed(&row[*id]).to_owned())) {
                match self.new_grade(&row, entry(person), possible) {
                    Ok(points) => (row[*grade], written) = (points.to_string(), written + 1),
                    Err(reason) => kept.push((self.people[person].name.clone(), reason)),
                }
            }
            let cells = columns.iter().map(|&column| &row[column]);
            writer
                .write_record(cells)
                .expect("all rows are equally long, and memory takes any write");
        }
        let bytes = writer.into_inner().expect("memory takes any write");
        Filled { text: String::from_utf8(bytes).expect("the cells are text"), written, kept }
    }

    /// Or why the old one stays.
    fn new_grade(&self, row: &[String], entry: Entry, possible: f64) -> Result<f64, String> {
        let Layout { system, grade, lock, maximum, .. } = &self.layout;
        let old = trimmed(&row[*grade]);
        if lock.is_some_and(|lock| ["no", "nein", "non"].contains(&&*plain(&row[lock]))) {
            return Err("Moodle does not let this grade be changed".to_owned());
        }
        if ["ex", "na"].contains(&&*plain(old)) {
            return Err(format!("the export says {old}"));
        }
        let total = match entry {
            Entry::Kept(reason) => return Err(reason),
            Entry::Nothing if plain(old).is_empty() || table::number(old) == Some(0.0) => 0.0,
            Entry::Nothing => {
                return Err(format!("nothing was handed in, but the export has the grade {old}"));
            }
            // Canvas takes off a penalty of its own.
            Entry::Total { before_penalty, .. } if *system == System::Canvas => before_penalty,
            Entry::Total { after_penalty, .. } => after_penalty,
        };
        let points = if possible > 0.0 { hundredths(total * self.out_of / possible) } else { 0.0 };
        match maximum.filter(|&most| *system == System::Moodle && points > most) {
            Some(most) => Err(format!("{points} is more than the {most} that Moodle takes")),
            None => Ok(points),
        }
    }
}
