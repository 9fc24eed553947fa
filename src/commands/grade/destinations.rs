//! The files that `grade` writes. Each is tried before the grading, and written whole after it.

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gridjudge_base::{Content, Error, files};
use gridjudge_class::reports::record::Records;
use gridjudge_class::reports::{Assignment, Row, csv, html};
use gridjudge_grading::{CaseResult, Judge, Plan, Work};
use gridjudge_problem::Reveal;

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
    /// What the feedback pages of --record show of secret cases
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
    assignment: Assignment<'a>,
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
        for (path, kind) in [(&self.csv, "csv"), (&self.html, "htm")] {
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

    pub fn open<'a>(&'a self, plan: &'a Plan<'a>, judge: &Judge) -> Result<Writers<'a>, Error> {
        // Hashing a large problem takes time that a plain run should not pay.
        let problem_hash = match self.html.is_some() || self.record.is_some() {
            true => plan.problem.digest(&plan.cases)?,
            false => String::new(),
        };
        let records = self.record.as_deref().map(Records::open).transpose()?;
        self.paths().for_each(|path| judge.hide(path.to_owned()));
        if self.paths().any(|path| !is_standard_output(path)) {
            terminal::outlive_reader();
        }
        let assignment = Assignment { plan, problem_hash, reveal: self.reveal };
        Ok(Writers { destinations: self, assignment, records })
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.csv.iter().chain(&self.html).map(PathBuf::as_path)
    }
}

impl Writers<'_> {
    pub fn keep_output(&self, index: usize, case: &CaseResult, output: Option<&Content>) {
        if let (Some(records), Some(output)) = (&self.records, output) {
            records.keep_output(index, &case.name, output);
        }
    }

    pub fn keep_row(&self, index: usize, row: &Row<'_>, work: &Work<'_>) {
        self.records.iter().for_each(|records| records.keep(index, row, work, &self.assignment));
    }

    /// One failure does not keep the other reports from being written.
    pub fn finish(self, rows: &[Row<'_>]) -> Result<(), Error> {
        let Destinations { csv, html, .. } = self.destinations;
        let results = [
            csv.as_ref().map(|path| write(path, &csv::render(self.assignment.plan, rows))),
            html.as_ref().map(|path| write(path, &html::class_page(&self.assignment, rows))),
            self.records.map(|records| {
                records.finish().map(|note| note.iter().for_each(|note| terminal::note(note)))
            }),
        ];
        results.into_iter().flatten().collect()
    }
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    if is_standard_output(path) {
        terminal::print_raw(text);
        return Ok(());
    }
    // Renaming over a pipe, a device or a link would replace it.
    let written = match is_stream(path) {
        true => std::fs::write(path, text),
        false => files::replace(
            &path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            text.as_bytes(),
        ),
    };
    written.map_err(|cause| unwritable(path, &cause))
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {cause}"))
}
