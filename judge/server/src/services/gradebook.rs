//! A set's grades, in the export that a course system takes back.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_class::gradebook::{Entry, Filled, Gradebook};
use gridjudge_standings::total;

use super::grades::{GradeRow, Grades};
use super::{Answers, Enrolment, HostedSet, Site};
use crate::model::{Kind, Result, folded};

/// An export, with each of its people's grades.
pub struct MatchedGradebook {
    pub gradebook: Gradebook,
    pub grades: Grades,
    /// For each person of the export: their name, and their place in `grades` or why they have none.
    people: Vec<(String, Result<usize, String>)>,
}

impl Site {
    /// Its people are matched to accounts as those of a class list are.
    pub async fn match_gradebook(
        &self,
        set: &HostedSet,
        (name, bytes): (&str, &[u8]),
        column: Option<&str>,
        out_of: Option<f64>,
    ) -> Result<MatchedGradebook> {
        let gradebook = Gradebook::parse(bytes, Path::new(name), column, out_of)?;
        let plan = self.accounts.plan_import(bytes, Path::new(name), &Answers::default()).await?;
        let grades = self.grades(set, Kind::Programs).await?;
        let places: HashMap<_, _> =
            grades.rows.iter().map(|row| folded(&row.user.name)).zip(0..).collect();
        let people = plan.people.into_iter().map(|person| {
            let place = match person.status {
                Enrolment::Known => places
                    .get(&folded(&person.user))
                    .copied()
                    .ok_or_else(|| "this set is not for them".to_owned()),
                Enrolment::New => Err("no account is theirs".to_owned()),
                Enrolment::Unclear => {
                    Err(format!("{}; import this file as a class list to settle it", person.note))
                }
            };
            (person.full_name, place)
        });
        Ok(MatchedGradebook { gradebook, people: people.collect(), grades })
    }
}

impl MatchedGradebook {
    pub fn fill(&self, set: &HostedSet) -> Filled {
        self.gradebook.fill(set.possible(), |person| match &self.people[person].1 {
            Ok(place) => entry(&self.grades.rows[*place]),
            Err(reason) => Entry::Kept(reason.clone()),
        })
    }

    /// The accounts with work that are nobody's in the export.
    pub fn left_out(&self) -> Vec<&str> {
        let mut is_matched = vec![false; self.grades.rows.len()];
        self.people.iter().flat_map(|(_, place)| place).for_each(|&place| is_matched[place] = true);
        let rows = self
            .grades
            .rows
            .iter()
            .zip(is_matched)
            .filter(|(row, is_matched)| row.has_tried && !is_matched);
        rows.map(|(row, _)| &*row.user.name).collect()
    }

    /// Each person whom Moodle has a number for: their name, that number and their grades.
    pub fn participants(&self) -> Vec<(&str, String, &GradeRow)> {
        let people = self.people.iter().enumerate().filter_map(|(person, (name, place))| {
            Some((
                &**name,
                self.gradebook.participant(person)?,
                &self.grades.rows[*place.as_ref().ok()?],
            ))
        });
        people.collect()
    }
}

fn entry(row: &GradeRow) -> Entry {
    match row.cells.iter().find_map(|cell| cell.shortfall()) {
        Some(doubt) => Entry::Kept(doubt.to_owned()),
        None if !row.has_tried => Entry::Nothing,
        None => Entry::Total {
            after_penalty: row.total,
            before_penalty: total(row.cells.iter().map(|cell| cell.before_penalty)),
        },
    }
}
