//! One version of a problem in one of its sets, with all that its pages need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridjudge_base::{Content, Error, files};
use gridjudge_grading::Judge;
use gridjudge_problem::{Limits, Problem, statement};
use gridjudge_workshop::challenge;
use gridjudge_workshop::practice::{self, Board};
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{ProblemId, Result, Version, links};
use crate::task::{Snapshot, start_of};

/// Of a sample's file, a page shows this much.
const SHOWN_BYTES: usize = 32 << 10;
const SHOWN_SAMPLES: usize = 20;
const PDF_NAME: &str = "statement.pdf";

pub struct Hosted {
    pub id: ProblemId,
    /// In addresses. It has its set's name before it where the folder's name alone would not do.
    name: String,
    /// See [`Version::alike`].
    pub alike: Vec<String>,
    pub snapshot: Arc<Snapshot>,
    pub limits: Limits,
    /// Sanitised HTML; may be empty.
    pub statement: String,
    pub pdf_url: Option<String>,
    pub samples: Vec<Sample>,
    /// The only files that are served, by name.
    pub files: BTreeMap<String, PathBuf>,
    /// By language: the text that its editor opens with.
    pub starters: BTreeMap<String, String>,
    pub boards: Vec<Board>,
    /// What a worker needs for the problem's own programs.
    pub jury_languages: Vec<String>,
    /// For the host.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Sample {
    pub name: String,
    /// An input and an answer; or an interaction, where `<` starts the judge's lines.
    pub parts: Vec<SamplePart>,
    /// The files to try a program on, where they are not what `parts` shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Download {
    pub name: String,
    pub url: String,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct SamplePart {
    /// `input`, `output` or `interaction`.
    pub role: &'static str,
    pub text: String,
    /// The text is only the file's start.
    pub cut: bool,
    pub url: String,
}

impl Hosted {
    /// A statement that cannot be read is left out, with a warning.
    pub fn new(
        judge: &Judge,
        id: ProblemId,
        name: &str,
        snapshot: Arc<Snapshot>,
        version: &Version,
    ) -> Result<Self, Error> {
        let (problem, mut warnings) = (&snapshot.problem, Vec::new());
        let url = |file: &str| links::file(name, file);
        let rendered = statement::render(problem, &url);
        let rendered = rendered.map_err(|error| warnings.push(error)).ok();
        warnings.extend(statement::flaws(problem).unwrap_or_default());
        let (statement, pdf, served) =
            rendered.map(|found| (found.html, found.pdf, found.files)).unwrap_or_default();
        let mut files = BTreeMap::from_iter(served);
        let pdf_url = pdf.map(|pdf| files.insert(PDF_NAME.to_owned(), pdf)).map(|_| url(PDF_NAME));
        let samples = problem.material.samples.iter().take(SHOWN_SAMPLES);
        let samples = samples.map(|sample| Sample::read(problem, name, sample, &mut files));
        let mut samples = samples.collect::<Result<Vec<_>, _>>()?;
        samples.retain(|sample| !sample.parts.is_empty());
        Ok(Self {
            limits: Limits { time_seconds: version.time_seconds, ..problem.limits },
            statement,
            pdf_url,
            samples,
            starters: starters(judge, &files)?,
            files,
            boards: practice::boards(problem)?,
            jury_languages: judge.jury_languages(problem)?,
            warnings,
            id,
            name: name.to_owned(),
            alike: version.alike.clone(),
            snapshot,
        })
    }

    pub fn problem(&self) -> &Problem {
        &self.snapshot.problem
    }

    pub fn has_challenge(&self) -> bool {
        challenge::is_offered(self.problem())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn title(&self) -> &str {
        &self.problem().material.title
    }

    /// Whether a result of this version would be the same now.
    pub fn judges_like(&self, version: &str) -> bool {
        self.alike.iter().any(|own| own == version)
    }

    pub fn version(&self) -> &str {
        self.snapshot.short_version()
    }

    /// The names and addresses of the files that solvers are to download.
    pub fn attachments(&self) -> Vec<(&str, String)> {
        let named =
            self.files.keys().filter_map(|name| Some((name.strip_prefix("attachments/")?, name)));
        named.map(|(short, name)| (short, links::file(self.name(), name))).collect()
    }

    pub fn board(&self, case: &str) -> Option<usize> {
        self.boards.iter().position(|board| board.case == case)
    }
}

fn starters(
    judge: &Judge,
    files: &BTreeMap<String, PathBuf>,
) -> Result<BTreeMap<String, String>, Error> {
    let mut starters = BTreeMap::new();
    for (name, path) in
        files.iter().filter(|(name, _)| Path::new(name).starts_with(statement::STARTER_FOLDER))
    {
        let Some(language) = judge.languages().of_file(name) else { continue };
        let (text, is_cut) = start_of(&Content::Raw(path.clone()), SHOWN_BYTES)?;
        if !is_cut {
            starters.entry(language.id().to_owned()).or_insert(text);
        }
    }
    Ok(starters)
}

impl Sample {
    fn read(
        problem: &Problem,
        address: &str,
        sample: &gridjudge_problem::Sample,
        files: &mut BTreeMap<String, PathBuf>,
    ) -> Result<Self, Error> {
        let gridjudge_problem::Sample { name, shown, downloads, .. } = sample;
        let url = |extension: &str| links::file(address, &format!("{name}.{extension}"));
        let read = |(extension, path): &(&str, PathBuf)| {
            let (text, cut) = start_of(&problem.file(path), SHOWN_BYTES)?;
            let role = match *extension {
                "in" => "input",
                "ans" => "output",
                _ => "interaction",
            };
            Ok(SamplePart { role, text, cut, url: url(extension) })
        };
        let parts = shown.iter().map(read).collect::<Result<_, Error>>()?;
        let others = downloads.iter().filter(|file| !shown.contains(file));
        let others = others
            .map(|(extension, _)| Download {
                name: format!("{}.{extension}", files::name_of(Path::new(&name))),
                url: url(extension),
            })
            .collect();
        files.extend(
            downloads.iter().map(|(extension, path)| (format!("{name}.{extension}"), path.clone())),
        );
        Ok(Self { name: name.clone(), parts, downloads: others })
    }
}
