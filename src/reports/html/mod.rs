//! Self-contained pages: a class against the cases, and one person's feedback.
//! The templates escape every value but the puzzle players, which escape their own.

use std::cell::RefCell;

use askama::Template;
use gridjudge_grading::{CaseResult, Judgement, Source, Verdict};
use gridjudge_puzzles::picture::Gallery;
use gridjudge_puzzles::text::{counted, printable};

use super::text::one_line;
use super::{Assignment, Row};

/// A source is shown up to this size; the record holds all of it.
const MAX_SHOWN_BYTES: usize = 256 << 10;

#[derive(Template)]
#[template(path = "class.html", config = "src/reports/html/askama.toml")]
struct ClassPage<'a> {
    assignment: &'a Assignment<'a>,
    rows: &'a [Row<'a>],
    gallery: RefCell<Gallery>,
}

#[derive(Template)]
#[template(path = "feedback.html", config = "src/reports/html/askama.toml")]
struct FeedbackPage<'a> {
    assignment: &'a Assignment<'a>,
    row: &'a Row<'a>,
    files: Vec<(&'a str, String)>,
    gallery: RefCell<Gallery>,
}

pub fn class_page(assignment: &Assignment<'_>, rows: &[Row<'_>]) -> String {
    ClassPage { assignment, rows, gallery: RefCell::default() }.to_string()
}

pub fn feedback_page(
    assignment: &Assignment<'_>,
    row: &Row<'_>,
    source: Option<&Source<'_>>,
) -> String {
    let shown = |bytes: &[u8]| match bytes.len() {
        ..=MAX_SHOWN_BYTES => printable(bytes),
        _ => printable(&bytes[..MAX_SHOWN_BYTES]) + "\n[...]",
    };
    let files = source.into_iter().flat_map(Source::contents);
    let files = files.map(|(name, bytes)| (&**name, shown(bytes))).collect();
    FeedbackPage { assignment, row, files, gallery: RefCell::default() }.to_string()
}

impl ClassPage<'_> {
    /// For each case, how many passed it.
    fn passes(&self) -> Vec<usize> {
        let passed = |index| {
            let results = self.rows.iter().filter_map(|row| row.report.cases.get(index));
            results.filter(|case| !is_failure(case)).count()
        };
        (0..self.assignment.plan.cases.len()).map(passed).collect()
    }

    fn skipped(&self, row: &Row<'_>) -> usize {
        self.assignment.plan.cases.len() - row.report.cases.len()
    }
}

impl Assignment<'_> {
    fn size(&self) -> String {
        counted(self.plan.cases.len(), "case")
    }

    /// What a replay counted, or else the checker's message.
    fn remark(&self, judgement: &Judgement) -> String {
        match &*judgement.message {
            "" => super::costs(judgement.costs, self.plan.problem.checker.metric())
                .unwrap_or_default(),
            message => one_line(message),
        }
    }
}

fn is_failure(case: &CaseResult) -> bool {
    case.judgement.verdict != Verdict::AC
}

fn score(judgement: &Judgement) -> String {
    judgement.score.map(|score| score.to_string()).unwrap_or_default()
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
