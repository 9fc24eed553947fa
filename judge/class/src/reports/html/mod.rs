//! Self-contained pages: a class against the cases, one person's feedback, and similar work.
//! The templates escape every value but the puzzle players, which escape their own.

mod feedback;
mod page;
mod similar;

use std::cell::RefCell;

use askama::Template;
use gridjudge_base::text::{counted, legible, printable};
use gridjudge_grading::{CaseResult, Judgement};
use gridjudge_problem::Verdict;
use gridjudge_puzzles::picture::Gallery;

pub use self::feedback::{homework_feedback, problem_feedback};
use self::page::{Page, Place};
pub use self::similar::similar_page;
use super::{Assignment, Row, Sheet};
use crate::reports::words;

/// The teacher has the inputs, and a copy under each failure would swell the page.
const NO_INPUT: Option<&str> = None;

#[derive(Template)]
#[template(path = "class.html", config = "src/reports/html/askama.toml")]
struct Matrix<'a> {
    assignment: &'a Assignment<'a>,
    rows: &'a [Row<'a>],
    place: Place,
    gallery: &'a RefCell<Gallery>,
}

#[derive(Template)]
#[template(path = "homework.html", config = "src/reports/html/askama.toml")]
struct Totals<'a> {
    sheet: &'a Sheet<'a>,
}

/// Every person against every case.
pub fn class_page(assignment: &Assignment<'_>, rows: &[Row<'_>]) -> String {
    let (problem, gallery) = (assignment.plan.problem, &RefCell::default());
    let sections = vec![Matrix { assignment, rows, place: Place::WHOLE, gallery }.to_string()];
    let facts = vec![format!("Checker: {}.", problem.checker), assignment.identity()];
    Page::of_results(format!("{}: results", problem.material.title), sections, facts, gallery)
}

/// Every person against every problem, and then against each one's cases.
pub fn homework_page(sheet: &Sheet<'_>) -> String {
    let gallery = &RefCell::default();
    let matrices = sheet.parts.iter().enumerate().map(|(index, part)| {
        Matrix {
            assignment: &part.assignment,
            rows: &part.rows,
            place: Place::part(index),
            gallery,
        }
        .to_string()
    });
    let sections = [Totals { sheet }.to_string()].into_iter().chain(matrices).collect();
    let facts = sheet.parts.iter().map(|part| part.assignment.identity()).collect();
    Page::of_results(format!("{}: results", sheet.homework.title), sections, facts, gallery)
}

impl Matrix<'_> {
    fn passes(&self) -> Vec<usize> {
        let mut counts = vec![0; self.assignment.plan.cases.len()];
        for row in self.rows {
            for (count, result) in counts.iter_mut().zip(self.results(row)) {
                *count += usize::from(result.is_some_and(|case| !is_failure(case)));
            }
        }
        counts
    }

    fn results<'r>(&self, row: &'r Row<'_>) -> Vec<Option<&'r CaseResult>> {
        super::row::by_case(self.assignment.plan, &row.report)
    }

    fn has_remarks(&self) -> bool {
        self.rows.iter().any(|row| !row.remarks().is_empty())
    }
}

impl Assignment<'_> {
    fn size(&self) -> String {
        counted(self.plan.cases.len(), "case")
    }

    /// What a replay counted, or else the checker's message.
    fn remark(&self, judgement: &Judgement) -> String {
        match &*judgement.message {
            "" => words::costs(&judgement.costs, self.plan.problem.checker.metric())
                .unwrap_or_default(),
            message => legible(message),
        }
    }
}

fn is_failure(case: &CaseResult) -> bool {
    case.judgement.verdict != Verdict::AC
}

fn score(judgement: &Judgement) -> String {
    figure(&judgement.score)
}

fn figure(points: &Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// A case's cell: a tick, or the points where they are not full, or the verdict.
fn mark(judgement: &Judgement) -> String {
    match (judgement.verdict, judgement.score) {
        (Verdict::AC, Some(points)) if points != 100.0 && points != 0.0 => {
            format!("{}", (points * 10.0).floor() / 10.0)
        }
        (Verdict::AC, _) => "✓".to_owned(),
        (verdict, _) => verdict.to_string(),
    }
}

fn lines(text: &str) -> String {
    printable(text.trim_end().as_bytes())
}
