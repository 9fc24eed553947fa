//! A whole homework's results, which each of its reports shows.

use gridjudge_grading::Work;
use serde::Serialize;

use super::row::{Assignment, Row};
use crate::homework::{Grade, Homework, Mark};

pub struct Sheet<'a> {
    pub homework: &'a Homework,
    pub parts: Vec<Part<'a>>,
    /// One for each person.
    pub grades: Vec<Grade<'a>>,
}

/// One problem.
pub struct Part<'a> {
    pub assignment: Assignment<'a>,
    /// One for each person.
    pub rows: Vec<Row<'a>>,
    /// What each row is the result of.
    pub works: Vec<&'a Work<'a>>,
}

/// A line of `grade --json`.
#[derive(Serialize)]
pub struct Line<'a> {
    #[serde(flatten)]
    row: &'a Row<'a>,
    #[serde(flatten)]
    mark: &'a Mark,
    total: Option<f64>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    remarks: &'a [String],
}

impl Sheet<'_> {
    /// For each problem, that of the person with this index.
    pub fn lines(&self, person: usize) -> impl Iterator<Item = Line<'_>> {
        let Grade { marks, total, remarks, .. } = &self.grades[person];
        self.parts.iter().zip(marks).map(move |(part, mark)| Line {
            row: &part.rows[person],
            mark,
            total: *total,
            remarks,
        })
    }

    /// All that the teacher should know of one person, the problems' own remarks included.
    pub fn notes(&self, person: usize) -> Vec<String> {
        let left_out = self.parts.iter().flat_map(|part| &part.rows[person].report.left_out);
        let notes = self.grades[person].notes(self.homework).into_iter();
        notes.chain(left_out.map(|file| format!("left out {file}"))).collect()
    }
}

impl Part<'_> {
    pub fn name(&self) -> &str {
        &self.assignment.plan.problem.name
    }
}
