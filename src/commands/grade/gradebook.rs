//! What goes back into a course system: its gradebook, and Moodle's zip of feedback.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_class::gradebook::{FeedbackZip, Filled, Gradebook};
use gridjudge_class::homework::Grade;
use gridjudge_class::reports::Sheet;

use crate::terminal;

#[derive(clap::Args)]
pub struct GradebookFlags {
    /// Write the totals into a copy of --roster, which is Canvas's gradebook export or Moodle's
    /// grading worksheet, for that system to import
    #[arg(id = "gradebook", long = "gradebook", value_name = "CSV", requires = "roster")]
    pub file: Option<PathBuf>,
    /// The Canvas assignment that gets the totals, with or without its number
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// What a full homework earns in the gradebook [default: what the export says]
    #[arg(long, value_name = "N", requires = "gradebook", allow_negative_numbers = true)]
    out_of: Option<f64>,
}

impl GradebookFlags {
    pub fn read(&self, roster: Option<&Path>) -> Result<Option<Gradebook>, Error> {
        let read = |export| Gradebook::read(export, self.column.as_deref(), self.out_of);
        roster.filter(|_| self.file.is_some()).map(read).transpose()
    }
}

/// Gives the file's text, and lists everyone who gets no grade in it.
pub fn fill(gradebook: &Gradebook, sheet: &Sheet<'_>) -> String {
    let mut by_row: HashMap<Option<usize>, Vec<&Grade<'_>>> = HashMap::new();
    sheet.grades.iter().for_each(|grade| by_row.entry(grade.person.row).or_default().push(grade));
    let Filled { text, written, kept } =
        gradebook.fill(sheet.homework.possible(), |row| Grade::entry(&by_row[&Some(row)]));
    for (name, reason) in kept {
        terminal::warning(&format!("{name} keeps the export's grade: {reason}"));
    }
    for grade in sheet.grades.iter() {
        for (problem, mark) in sheet.homework.names().into_iter().zip(&grade.marks) {
            if let Some(points) = mark.adjustment.points.filter(|&points| points > mark.worth) {
                terminal::warning(&format!(
                    "the adjustments give {} {points} points for {problem}, which is worth {}",
                    grade.person.name, mark.worth
                ));
            }
        }
    }
    for grade in by_row.get(&None).into_iter().flatten() {
        terminal::warning(&format!(
            "{} is nobody's in the gradebook, so its grade is left out",
            grade.person.submission
        ));
    }
    terminal::note(&format!("{} for {}", counted(written, "grade"), gradebook.description()));
    text
}

/// `page` gives the feedback of the person with an index.
pub fn feedback_zip(sheet: &Sheet<'_>, page: impl Fn(usize) -> String) -> Result<Vec<u8>, Error> {
    if sheet.grades.iter().all(|grade| grade.person.participant.is_none()) {
        return Err(Error::input(
            "--feedback-zip needs Moodle's numbers for the people; give its grading worksheet as --roster",
        ));
    }
    let mut zip = FeedbackZip::default();
    for (index, Grade { person, marks, .. }) in sheet.grades.iter().enumerate() {
        let has_feedback = person.submitted.is_some()
            || marks.iter().any(|mark| mark.adjustment != Default::default());
        let add = |number: &String| zip.add(&person.name, number, &page(index));
        if has_feedback && !person.participant.as_ref().is_some_and(add) {
            terminal::warning(&format!(
                "the zip has no feedback on {}, since it is unclear whose it is",
                person.submission
            ));
        }
    }
    Ok(zip.finish())
}
