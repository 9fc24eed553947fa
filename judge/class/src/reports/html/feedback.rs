//! One person's feedback. It is handed to them, so its template gets only what they may see.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Read;

use askama::Template;
use gridjudge_base::text::printable;
use gridjudge_grading::reveal::{self, Secrecy};
use gridjudge_grading::{Report, Source};
use gridjudge_problem::{Case, Reveal};
use gridjudge_puzzles::picture::Gallery;

use super::{is_failure, legible, lines, score};
use crate::people::Person;
use crate::reports::{Assignment, Row};

/// A source is shown up to this size; the record holds all of it.
const MAX_SOURCE_BYTES: usize = 256 << 10;
const MAX_INPUT_BYTES: usize = 2 << 10;

#[derive(Template)]
#[template(path = "feedback.html", config = "src/reports/html/askama.toml")]
struct FeedbackPage<'a> {
    assignment: &'a Assignment<'a>,
    row: Row<'a>,
    views: Vec<View>,
    files: Vec<(&'a str, String)>,
    gallery: RefCell<Gallery>,
}

struct View {
    /// The start of a failed case's input.
    input: Option<String>,
    /// It failed, and more than its line may be shown.
    is_explained: bool,
}

pub(in crate::reports) fn page(
    assignment: &Assignment<'_>,
    row: &Row<'_>,
    source: Option<&Source<'_>>,
) -> String {
    let Assignment { plan, reveal, .. } = assignment;
    let (mut cases, mut views) = (row.report.cases.clone(), Vec::new());
    let planned: HashMap<&str, &Case> =
        plan.cases.iter().map(|case| (&*case.name, *case)).collect();
    for result in &mut cases {
        let case = planned[&*result.name];
        let secrecy = Secrecy::of(case);
        result.judgement = secrecy.shown(result.judgement.clone(), *reveal);
        let is_explained = is_failure(result) && secrecy.is_open(*reveal);
        // An interactor's input is its secret, even in a sample.
        let shows_input =
            is_explained && (!case.checker.is_interactive() || *reveal == Reveal::All);
        views.push(View {
            input: shows_input.then(|| input(assignment, case)).flatten(),
            is_explained,
        });
    }
    let judgement = reveal::total(row.report.judgement.clone(), &cases);
    let mut person = Person::clone(row.person);
    person.notes.clear();
    let row =
        Row { report: Report { judgement, cases, ..row.report.clone() }, person: &person, ..*row };
    let files = source.into_iter().flat_map(Source::contents);
    let files = files.map(|(name, bytes)| (&**name, start_of(bytes, MAX_SOURCE_BYTES))).collect();
    FeedbackPage { assignment, row, views, files, gallery: RefCell::default() }.to_string()
}

impl FeedbackPage<'_> {
    fn withholds(&self) -> bool {
        let mut cases = self.row.report.cases.iter().zip(&self.views);
        cases.any(|(case, view)| is_failure(case) && !view.is_explained)
    }
}

fn input(assignment: &Assignment<'_>, case: &Case) -> Option<String> {
    let (content, mut bytes) = (assignment.plan.problem.file(&case.input), Vec::new());
    content.open().ok()?.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    Some(start_of(&bytes, MAX_INPUT_BYTES)).filter(|input| !input.is_empty())
}

fn start_of(bytes: &[u8], most: usize) -> String {
    match bytes.get(..most).filter(|_| bytes.len() > most) {
        Some(start) => printable(start) + "\n[...]",
        None => printable(bytes),
    }
}
