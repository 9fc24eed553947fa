//! One person's feedback. It is handed to them, so its template gets only what they may see.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Read;

use askama::Template;
use gridjudge_base::text::printable;
use gridjudge_grading::reveal::{self, Secrecy};
use gridjudge_grading::{Report, Source, Work};
use gridjudge_problem::{Case, Reveal};
use gridjudge_puzzles::picture::Gallery;

use super::page::{Page, Place};
use super::{figure, is_failure, legible, lines, score};
use crate::homework::Grade;
use crate::people::Person;
use crate::reports::{Assignment, Row, Sheet};

/// A source is shown up to this size; the record holds all of it.
const MAX_SOURCE_BYTES: usize = 256 << 10;
const MAX_INPUT_BYTES: usize = 2 << 10;

#[derive(Template)]
#[template(path = "feedback.html", config = "src/reports/html/askama.toml")]
struct Feedback<'a> {
    assignment: &'a Assignment<'a>,
    row: Row<'a>,
    views: Vec<View>,
    files: Vec<(&'a str, String)>,
    place: Place,
    gallery: &'a RefCell<Gallery>,
}

#[derive(Template)]
#[template(path = "grade.html", config = "src/reports/html/askama.toml")]
struct Points<'a> {
    sheet: &'a Sheet<'a>,
    grade: &'a Grade<'a>,
    index: usize,
}

struct View {
    /// The start of a failed case's input.
    input: Option<String>,
    /// It failed, and more than its line may be shown.
    is_explained: bool,
}

pub fn problem_feedback(assignment: &Assignment<'_>, row: &Row<'_>, work: &Work<'_>) -> String {
    let (title, gallery) = (&assignment.plan.problem.material.title, &RefCell::default());
    let sections = vec![section(assignment, row, work, Place::WHOLE, gallery)];
    Page::of_results(
        format!("{title}: {}", row.person.name),
        sections,
        vec![assignment.identity()],
        gallery,
    )
}

/// For the person with this index.
pub fn homework_feedback(sheet: &Sheet<'_>, index: usize) -> String {
    let (grade, gallery) = (&sheet.grades[index], &RefCell::default());
    let answered = sheet
        .parts
        .iter()
        .enumerate()
        .filter(|(_, part)| part.rows[index].person.submitted.is_some());
    let parts = answered.map(|(number, part)| {
        section(
            &part.assignment,
            &part.rows[index],
            part.works[index],
            Place::part(number),
            gallery,
        )
    });
    let sections = [Points { sheet, grade, index }.to_string()].into_iter().chain(parts).collect();
    let facts = sheet.parts.iter().map(|part| part.assignment.identity()).collect();
    Page::of_results(
        format!("{}: {}", sheet.homework.title, grade.person.name),
        sections,
        facts,
        gallery,
    )
}

fn section(
    assignment: &Assignment<'_>,
    row: &Row<'_>,
    work: &Work<'_>,
    place: Place,
    gallery: &RefCell<Gallery>,
) -> String {
    let source = if let Work::Program(source) = work { Some(source) } else { None };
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
    Feedback { assignment, row, views, files, place, gallery }.to_string()
}

impl Feedback<'_> {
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
