//! One version of a problem, with all that its pages need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use gridjudge_base::{Error, Fault, archive, files};
use gridjudge_grading::Judge;
use gridjudge_problem::{Limits, Problem, is_problem, statement};
use gridjudge_workshop::challenge;
use gridjudge_workshop::practice::{self, Board};
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Result, links};
use crate::task::{Snapshot, start_of};

/// Of a sample's file, a page shows this much.
const SHOWN_BYTES: usize = 32 << 10;
const SHOWN_SAMPLES: usize = 20;
const PDF_NAME: &str = "statement.pdf";

pub struct Hosted {
    pub snapshot: Arc<Snapshot>,
    pub limits: Limits,
    /// Sanitised HTML; may be empty.
    pub statement: String,
    pub pdf_url: Option<String>,
    pub samples: Vec<Sample>,
    /// The only files that are served, by name.
    pub files: BTreeMap<String, PathBuf>,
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

pub fn name_of(path: &Path) -> String {
    archive::stem(path)
}

/// Copies the problem in a folder or a zip, if it is ready to be judged.
pub fn snapshot(judge: &Judge, path: &Path, site_data: &Path) -> Result<Snapshot, Error> {
    let take = |root: &Path| {
        // The original is checked, so that errors name the host's own files.
        let name = name_of(path);
        require_ready(judge, &gridjudge_problem::load(root, &name)?)?;
        Snapshot::take(judge.cache(), &name, root, site_data)
    };
    if !archive::is_archive(path) {
        return take(path);
    }
    let folder =
        archive::unpack(path, judge.cache(), archive::MAX_LARGE_BYTES, files::Links::Inside)?;
    let taken = archive::unwrap(folder.clone(), is_problem).and_then(|root| take(&root));
    // Failing that, it goes with the scratch folder.
    let _ = std::fs::remove_dir_all(&folder);
    taken.map_err(|error| error.relocated(&folder, path))
}

fn require_ready(judge: &Judge, problem: &Problem) -> Result<(), Error> {
    problem.require_ready(&Vec::from_iter(&problem.cases))?;
    problem.cases.iter().try_for_each(|case| problem.is_proved(case).map(drop))?;
    judge.languages().require_known_in(problem)
}

impl Hosted {
    /// A statement or a practice board that cannot be read is left out, with a warning.
    pub fn new(judge: &Judge, snapshot: Snapshot, time_seconds: f64) -> Result<Self, Error> {
        let problem = &snapshot.problem;
        require_ready(judge, problem)?;
        let mut warnings = problem.checks.warnings.clone();
        if problem.generation.challenge.is_some() && !challenge::is_offered(problem) {
            warnings.extend(challenge::pose(judge, problem, 0).err());
        }
        let url = |name: &str| links::file(&problem.name, name);
        let rendered = statement::render(problem, &url);
        let rendered = rendered.map_err(|error| warnings.push(error)).ok();
        warnings.extend(statement::flaws(problem).unwrap_or_default());
        let (statement, pdf, served) =
            rendered.map(|found| (found.html, found.pdf, found.files)).unwrap_or_default();
        let mut files = BTreeMap::from_iter(served);
        let pdf_url = pdf.map(|pdf| files.insert(PDF_NAME.to_owned(), pdf)).map(|_| url(PDF_NAME));
        let samples = problem.material.samples.iter().take(SHOWN_SAMPLES);
        let samples = samples.map(|sample| Sample::read(problem, sample, &mut files));
        let mut samples = samples.collect::<Result<Vec<_>, _>>()?;
        samples.retain(|sample| !sample.parts.is_empty());
        let boards = practice::boards(problem).map_err(|error| warnings.push(error));
        Ok(Self {
            limits: Limits { time_seconds, ..problem.limits },
            statement,
            pdf_url,
            samples,
            files,
            boards: boards.unwrap_or_default(),
            jury_languages: judge.jury_languages(problem)?,
            warnings,
            snapshot: Arc::new(snapshot),
        })
    }

    /// Refuses a checker that does not build, and warns of a challenge that cannot be posed. What
    /// this machine lacks is no fault of the problem's.
    pub fn try_programs(&mut self, judge: &Judge) -> Result<(), Error> {
        let problem = &self.snapshot.problem;
        for path in problem.judging_programs() {
            if let Err(error @ Error { fault: Fault::Input, .. }) =
                judge.build_jury_program(problem, path)
            {
                return Err(error);
            }
        }
        if challenge::is_offered(problem) {
            self.warnings.extend(challenge::pose(judge, problem, 0).err());
        }
        Ok(())
    }

    pub fn problem(&self) -> &Problem {
        &self.snapshot.problem
    }

    pub fn has_challenge(&self) -> bool {
        challenge::is_offered(self.problem())
    }

    pub fn name(&self) -> &str {
        &self.problem().name
    }

    pub fn title(&self) -> &str {
        &self.problem().material.title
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

impl Sample {
    fn read(
        problem: &Problem,
        sample: &gridjudge_problem::Sample,
        files: &mut BTreeMap<String, PathBuf>,
    ) -> Result<Self, Error> {
        let gridjudge_problem::Sample { name, shown, downloads, .. } = sample;
        let url = |extension: &str| links::file(&problem.name, &format!("{name}.{extension}"));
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

/// A problem's last good version, and why a later one was not loaded.
#[derive(Default)]
pub struct Loaded {
    pub fingerprint: String,
    pub good: Option<Arc<Hosted>>,
    pub error: Option<(Error, Instant)>,
}
