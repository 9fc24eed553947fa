//! The files that `grade` writes. Each is tried before the grading, and written whole after it.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gridjudge_base::{Content, Error, files};
use gridjudge_class::gradebook::Gradebook;
use gridjudge_class::reports::record::Records;
use gridjudge_class::reports::{Assignment, Part, Row, Sheet, csv, html};
use gridjudge_grading::{CaseResult, Judge, Plan, Work};
use gridjudge_problem::Reveal;

use super::gradebook::{self, GradebookFlags};
use crate::output::{is_standard_output, is_stream, unwritable, write};
use crate::terminal;

#[derive(clap::Args)]
pub struct Destinations {
    /// Write a spreadsheet with a row for each submission
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one page with every submission against every case
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Keep each person's source, outputs, limits and feedback page, for appeals
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    gradebook: GradebookFlags,
    /// Write the feedback pages as the zip that Moodle takes back
    #[arg(long, value_name = "ZIP", requires = "each")]
    feedback_zip: Option<PathBuf>,
    /// What the feedback pages show of secret cases
    #[arg(long, value_name = "WHAT", default_value = "verdict", value_parser = reveal())]
    reveal: Reveal,
}

fn reveal() -> impl TypedValueParser<Value = Reveal> {
    let values = [
        ("verdict", "The verdict, the points, the time and the memory"),
        ("message", "Also the checker's line, which may quote the answer"),
        (
            "all",
            "Also the input, the difference or the replay, standard error and judgemessage.txt",
        ),
    ];
    PossibleValuesParser::new(values.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| serde_json::from_value(name.into()))
}

/// The destinations of one run.
pub struct Writers<'a> {
    destinations: &'a Destinations,
    is_homework: bool,
    gradebook: Option<Gradebook>,
    records: Option<Records>,
}

impl Destinations {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().chain(self.record.as_deref())
    }

    pub fn keeps_outputs(&self) -> bool {
        self.record.is_some()
    }

    pub fn takes_standard_output(&self) -> bool {
        self.files().any(is_standard_output)
    }

    /// Refuses a destination that cannot be written, or that would destroy one of `inputs`.
    pub fn check(&self, inputs: &[&Path], json: bool) -> Result<(), Error> {
        let refuse = |path: &Path, cause: &str| Err(Error::in_file(path, cause));
        let absolute =
            |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        for (index, path) in self.paths().enumerate() {
            let is_same = |other: &Path| absolute(other) == absolute(path);
            if self.paths().take(index).any(is_same) || (json && is_standard_output(path)) {
                return refuse(path, "two reports cannot go to one place");
            }
            if inputs.iter().copied().any(is_same)
                && (path.is_file() || self.record.as_deref() == Some(path))
            {
                return refuse(path, "this is read by the same command, and would be overwritten");
            }
        }
        if let Some(zip) = self.feedback_zip.as_deref().filter(|zip| is_standard_output(zip)) {
            return refuse(zip, "a zip cannot go to standard output; name a file");
        }
        for (path, kind) in [
            (&self.csv, "csv"),
            (&self.html, "htm"),
            (&self.gradebook.file, "csv"),
            (&self.feedback_zip, "zip"),
        ] {
            // An earlier report may lie among the inputs, and is known by its extension.
            if let Some(path) =
                path.as_deref().filter(|path| !files::extension(path).starts_with(kind))
                && path.is_file()
                && inputs.iter().any(|input| files::lies_in(path, input))
            {
                return refuse(path, "this is read by the same command, and would be overwritten");
            }
        }
        for path in self.files().filter(|path| !is_standard_output(path) && !is_stream(path)) {
            if path.is_dir() {
                return refuse(path, "this is a folder; name a file");
            }
            let folder = files::folder_of(path);
            std::fs::create_dir_all(folder)
                .and_then(|()| tempfile::tempfile_in(folder))
                .map_err(|cause| unwritable(path, &cause))?;
        }
        Ok(())
    }

    pub fn open(
        &self,
        judge: &Judge,
        roster: Option<&Path>,
        is_homework: bool,
    ) -> Result<Writers<'_>, Error> {
        let gradebook = self.gradebook.read(roster)?;
        let records = self.record.as_deref().map(Records::open).transpose()?;
        self.paths().for_each(|path| judge.hide(path.to_owned()));
        if self.paths().any(|path| !is_standard_output(path)) {
            terminal::outlive_reader();
        }
        Ok(Writers { destinations: self, is_homework, gradebook, records })
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.csv, &self.html, &self.gradebook.file, &self.feedback_zip]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }
}

impl Writers<'_> {
    pub fn assignment<'a>(&self, plan: &'a Plan<'a>) -> Result<Assignment<'a>, Error> {
        let Destinations { html, record, feedback_zip, reveal, .. } = self.destinations;
        // Hashing a large problem takes time that a plain run should not pay.
        let problem_hash = match html.is_some() || record.is_some() || feedback_zip.is_some() {
            true => plan.problem.digest(&plan.cases)?,
            false => String::new(),
        };
        Ok(Assignment { plan, problem_hash, reveal: *reveal })
    }

    pub fn keep_output(
        &self,
        index: usize,
        plan: &Plan<'_>,
        case: &CaseResult,
        output: Option<&Content>,
    ) {
        if let (Some(records), Some(output)) = (&self.records, output) {
            records.keep_output(
                index,
                self.is_homework.then_some(&plan.problem.name),
                &case.name,
                output,
            );
        }
    }

    /// For a lone problem, whose records are complete one by one.
    pub fn keep_row(
        &self,
        index: usize,
        row: &Row<'_>,
        work: &Work<'_>,
        assignment: &Assignment<'_>,
    ) {
        self.records.iter().for_each(|records| records.keep(index, row, work, assignment));
    }

    /// One failure does not keep the other reports from being written.
    pub fn finish(self, sheet: &Sheet<'_>) -> Result<(), Error> {
        let (Destinations { csv, html, gradebook: flags, feedback_zip, .. }, is_homework) =
            (self.destinations, self.is_homework);
        let Part { assignment, rows, works } = &sheet.parts[0];
        let table = || {
            if is_homework {
                csv::render_homework(sheet)
            } else {
                csv::render(assignment.plan, rows)
            }
        };
        let page = || {
            if is_homework {
                html::homework_page(sheet)
            } else {
                html::class_page(assignment, rows)
            }
        };
        let feedback = |index: usize| match is_homework {
            true => html::homework_feedback(sheet, index),
            false => html::problem_feedback(assignment, &rows[index], works[index]),
        };
        let results = [
            csv.as_ref().map(|path| write(path, table().as_bytes())),
            html.as_ref().map(|path| write(path, page().as_bytes())),
            self.records.map(|records| {
                (0..sheet.grades.len())
                    .filter(|_| is_homework)
                    .for_each(|index| records.keep_homework(index, sheet));
                records.finish().map(|note| note.iter().for_each(|note| terminal::note(note)))
            }),
            flags
                .file
                .as_ref()
                .zip(self.gradebook)
                .map(|(path, book)| write(path, gradebook::fill(&book, sheet).as_bytes())),
            feedback_zip
                .as_ref()
                .map(|path| write(path, &gradebook::feedback_zip(sheet, feedback)?)),
        ];
        results.into_iter().flatten().collect()
    }
}
