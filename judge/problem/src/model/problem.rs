//! The problem itself.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gridjudge_base::files::Found;
use gridjudge_base::{Content, Digest, Error, Temporary};
use serde::Serialize;
use serde_json::{Map, Value};

use super::case::Case;
use super::checker::Checker;
use super::constants::Constants;
use super::derived::Derived;
use super::example::Example;
use super::generation::Generation;
use super::limits::{Limits, ProgramLimits, Timing};
use super::lock::{Lock, Standing};
use super::programs::Recipes;
use super::scoring::{CaseScoring, Scoring};

/// A problem that has been read. Answers may be missing until [`Problem::require_ready`] has passed.
pub struct Problem {
    /// The folder's name.
    pub name: String,
    pub root: PathBuf,
    /// In the order of grading; never empty.
    pub cases: Vec<Case>,
    /// For an output that belongs to no case.
    pub checker: Checker,
    pub scoring: Scoring,
    /// For a submission, before its language's factor.
    pub limits: Limits,
    pub timing: Timing,
    pub program_limits: ProgramLimits,
    pub recipes: Recipes,
    /// What may be handed in, and what is added to it.
    pub submissions: Submissions,
    /// They are filled into its programs and its statement.
    pub constants: Constants,
    pub material: Material,
    pub checks: Checks,
    pub generation: Generation,
    /// The records of `regen`; empty if there is no lock file.
    pub lock: Lock,
    pub(crate) files: CaseFiles,
}

#[derive(Default)]
pub struct Submissions {
    /// The languages that it states, by id or alias; empty if it states none.
    pub languages: Vec<String>,
    /// The file that states them, if each must be known here. Other judges' files may name more.
    pub languages_file: Option<PathBuf>,
    /// A folder with a folder of files to add for each language.
    pub include: Option<PathBuf>,
    /// How often a program may run again on one case.
    pub further_passes: u32,
    pub takes_answers: bool,
    /// The most that a program's files may hold together.
    pub code_limit_kib: Option<u64>,
    pub named_files: NamedFiles,
    /// Such as `c++17`. Of several for one language, the first holds.
    pub standards: Vec<String>,
    /// Further ones, by a language's id.
    pub compiler_flags: BTreeMap<String, Vec<String>>,
    /// What a program or an interactor prints is passed on at once, flushed or not.
    pub is_unbuffered: bool,
    /// Programs are built with sanitizers and library checks.
    pub is_debugged: bool,
    /// `grade` runs a program on an input without an answer, where it would refuse the problem.
    pub runs_unanswered: bool,
    pub(crate) digest: OnceLock<Result<String, Error>>,
}

/// The files in a program's working folder that take the place of its standard streams.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    /// It fails with the cause alone.
    pub fn new(input: Option<String>, output: Option<String>) -> Result<Self, String> {
        let is_plain = |name: &String| {
            !["", ".", ".."].contains(&&**name)
                && name.len() <= 255
                && !name.contains(|sign: char| sign.is_control() || "/\\".contains(sign))
        };
        match input.iter().chain(&output).find(|name| !is_plain(name)) {
            Some(name) => Err(format!("`{name}` is not the plain name of a file, as fence.in is")),
            None if input.is_some() && input == output => {
                Err("the input and the output cannot be one file".to_owned())
            }
            None => Ok(Self { input, output }),
        }
    }
}

#[derive(Clone)]
pub struct InputValidator {
    pub path: PathBuf,
    /// The exit status that says that an input is valid.
    pub valid_status: i32,
    /// Set if it also finds the input in a file of this name.
    pub file: Option<&'static str>,
}

impl InputValidator {
    /// The name by which a case gives it arguments.
    pub fn name(&self) -> String {
        gridjudge_base::files::name_of(&self.path.with_extension(""))
    }
}

/// What solvers read.
#[derive(Default)]
pub struct Material {
    pub title: String,
    /// In any language and file format.
    pub statements: Vec<PathBuf>,
    /// A README that is no statement, since it may discuss the solution.
    pub private_readme: Option<PathBuf>,
    /// The folders whose files a statement may show or link to.
    pub public_folders: &'static [&'static str],
    /// The files to download that do not lie in `attachments`.
    pub attachments: Vec<Found>,
    /// In their order, those too that are only shown and never run.
    pub samples: Vec<Sample>,
    /// A folder of boards to play by hand.
    pub practice: Option<PathBuf>,
    /// Its authors, source, licence and the like, as the ICPC format names them.
    pub credits: Map<String, Value>,
}

pub struct Sample {
    pub name: String,
    /// What the statement shows: `in` and `ans`, or `interaction`.
    pub shown: Vec<(&'static str, PathBuf)>,
    /// What can be downloaded, by the same extensions.
    pub downloads: Vec<(&'static str, PathBuf)>,
    /// An output that is shown in place of the answer, and that must be right.
    pub output: Option<PathBuf>,
}

/// What an audit goes by. A fault in these must not stop grading, so it is kept for the audit.
pub struct Checks {
    pub input_validators: Vec<InputValidator>,
    pub examples: Result<Vec<Example>, Error>,
    /// Those of them that are right, in the order of their names.
    pub accepted: Vec<PathBuf>,
    /// Cases that test the validators and the checker.
    pub self_tests: Result<Vec<(SelfTest, Case)>, Error>,
    /// Things to tell the user that do not stop grading.
    pub warnings: Vec<Error>,
    /// Where it departs from its format, though the meaning is clear.
    pub departures: Vec<Error>,
    /// Why other judges would refuse it.
    pub defects: Vec<Error>,
}

#[derive(Default)]
pub(crate) struct CaseFiles {
    pub raw: bool,
    /// What the user calls the problem, if its folder is a passing copy.
    pub original: Option<PathBuf>,
    pub snapshot: Option<Snapshot>,
    pub derived: Derived,
}

/// The cases and the included files at one moment.
pub(crate) struct Snapshot {
    /// The inputs and answers by their paths, as a program reads them. `None` for a missing one.
    pub files: HashMap<PathBuf, Option<Arc<Content>>>,
    /// It holds the large ones, and the copies of folders.
    pub folder: Temporary,
}

/// What a case that is never graded must show.
pub enum SelfTest {
    /// A validator rejects its input.
    InvalidInput,
    /// The checker accepts this output.
    ValidOutput(PathBuf),
    /// The checker rejects this output.
    InvalidOutput(PathBuf),
}

impl Problem {
    /// A problem that states nothing else. A format's reader starts from this.
    pub(crate) fn new(root: &Path, cases: Vec<Case>, checker: Checker) -> Self {
        let (name, timing, submissions, constants, material, generation, lock, files) =
            Default::default();
        let (input_validators, accepted, warnings, departures, defects) = Default::default();
        let (examples, self_tests) = (Ok(Vec::new()), Ok(Vec::new()));
        let limits = Limits { output_mib: output_limit_for(&cases), ..Limits::DEFAULT };
        Self {
            name,
            root: root.to_owned(),
            cases,
            checker,
            scoring: Scoring::Mean,
            limits,
            timing,
            program_limits: ProgramLimits {
                build: Limits::BUILD,
                checker: Limits::BUILD,
                reference: Limits::BUILD,
            },
            recipes: Recipes::default(),
            submissions,
            constants,
            material,
            checks: Checks {
                input_validators,
                examples,
                accepted,
                self_tests,
                warnings,
                departures,
                defects,
            },
            generation,
            lock,
            files,
        }
    }

    /// What a program runs under when it is given no problem.
    pub fn bare() -> Self {
        let case = Case::new("input".to_owned(), PathBuf::new(), PathBuf::new(), Checker::Exact);
        Self::new(Path::new(""), vec![case], Checker::Exact)
    }

    /// The cases that have an input and an answer, which a static validator's have not.
    pub fn data_cases(&self) -> impl DoubleEndedIterator<Item = &Case> + Clone {
        self.cases.iter().filter(|case| !case.is_static())
    }

    /// It lends its settings to an input that is no case: the last group is the least restricted.
    pub fn last_case(&self) -> &Case {
        self.data_cases().next_back().expect("a problem has a case with an input")
    }

    /// The cases with these names, or in groups with these names; all of them if there are none.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Case>, Error> {
        let is_named = |case: &Case, name: &str| {
            let name = name.trim_end_matches('/');
            let in_group = case.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
            let is_whole = |case: &Case| case.name == name;
            let ends_so = || case.name.strip_suffix(name).is_some_and(|group| group.ends_with('/'));
            is_whole(case)
                || in_group
                || (name == "sample" && case.is_sample)
                || (ends_so() && !self.cases.iter().any(is_whole))
        };
        if let Some(name) =
            names.iter().find(|name| !self.cases.iter().any(|case| is_named(case, name)))
        {
            let (first, last) = (&self.cases[0].name, &self.cases[self.cases.len() - 1].name);
            return Err(Error::input(format!(
                "{} has no case `{name}`; its cases run from {first} to {last}",
                self.name
            )));
        }
        Ok(self
            .cases
            .iter()
            .filter(|case| names.is_empty() || names.iter().any(|name| is_named(case, name)))
            .collect())
    }

    /// The case whose input is this very file.
    pub fn case_of_input(&self, path: &Path) -> Option<&Case> {
        let real = path.canonicalize().ok()?;
        let mut namesakes =
            self.cases.iter().filter(|case| case.input.file_name() == path.file_name());
        namesakes.find(|case| case.input.canonicalize().is_ok_and(|input| input == real))
    }

    /// Whether a case has its answer, or needs none since an interactor judges it.
    pub fn has_answer(&self, case: &Case) -> bool {
        self.has_file(&case.answer)
            || (self.checker.is_interactive() && !self.checker.compares_logs())
    }

    /// A case's expected answer; empty if it needs none and has none.
    pub fn answer(&self, case: &Case) -> Content {
        match self.checker.is_interactive() && !self.has_file(&case.answer) {
            true => Content::Bytes(Vec::new()),
            false => self.file(&case.answer),
        }
    }

    /// Whether running the reference gives a case's answer.
    pub fn reference_answers(&self) -> bool {
        self.require_batch().is_ok() || self.checker.compares_logs()
    }

    /// Refuses a problem that cannot be judged from one output for each case.
    pub fn require_batch(&self) -> Result<(), Error> {
        match self.checker.is_interactive() || self.submissions.further_passes > 0 {
            true => Err(Error::input(format!(
                "{} is interactive or has several passes, so only a program can be judged",
                self.name
            ))),
            false => Ok(()),
        }
    }

    /// Whether a case's stored answer is a proved optimum. Fails if its input has changed since.
    pub fn is_proved(&self, case: &Case) -> Result<bool, Error> {
        let standing = case.standing.get_or_init(|| match self.lock.cases.get(&case.name) {
            Some(record) => record.standing(
                &self.file(&case.input),
                &self.file(&case.answer),
                case.checker.metric(),
            ),
            None => Ok(Standing::Unproved),
        });
        match standing.clone()? {
            Standing::Stale => Err(Error::judge(format!(
                "the input of {} has changed since its answer was made; run `{}`",
                case.name,
                self.regen_command()
            ))),
            standing => Ok(standing == Standing::Proved),
        }
    }

    /// A hash of what decides a case's verdicts: its name, its two files and its checker.
    pub fn case_digest(&self, case: &Case) -> Result<String, Error> {
        let digest = || {
            let mut digest = Digest::default();
            digest.add(&case.name).add(case.checker.to_string());
            digest.add(Digest::of(&self.file(&case.input))?).add(Digest::of(&self.answer(case))?);
            // What most problems lack is left out, so that their hashes stay as they are.
            let extras = (&case.arguments, &self.constants, self.submissions.further_passes > 0);
            if case.scoring != CaseScoring::Percent
                || extras != (&Vec::new(), &Constants::default(), false)
            {
                digest.add_value(&(
                    case.scoring,
                    &case.arguments,
                    &self.constants,
                    1 + self.submissions.further_passes,
                ));
            }
            let Submissions { named_files, is_unbuffered, .. } = &self.submissions;
            if *named_files != NamedFiles::default() || *is_unbuffered {
                digest.add_value(&(named_files, is_unbuffered));
            }
            let of_folder = |folder: &PathBuf| self.recipes.digest(self.fence_of(folder), [folder]);
            if let Some(folder) = &case.files {
                digest.add(of_folder(folder)?);
            }
            if let Some(folder) = &self.submissions.include {
                digest.add(self.submissions.digest.get_or_init(|| of_folder(folder)).clone()?);
            }
            Ok(digest.finish())
        };
        case.digest.get_or_init(digest).clone()
    }

    /// A hash of these cases with their answers and checkers, whatever the folder is called.
    pub fn digest(&self, cases: &[&Case]) -> Result<String, Error> {
        let mut digest = Digest::default();
        for case in cases {
            digest.add(self.case_digest(case)?);
        }
        Ok(digest.finish())
    }

    /// The checkers, the interactor, the static validator and the grader, each once.
    pub fn judging_programs(&self) -> Vec<&PathBuf> {
        let mut paths = Vec::from_iter(self.scoring.grader());
        for checker in
            [&self.checker].into_iter().chain(self.cases.iter().map(|case| &case.checker))
        {
            let Checker::Custom(custom) = checker else { continue };
            for path in custom.checkers.iter().chain(&custom.interactor) {
                if !paths.contains(&path) {
                    paths.push(path);
                }
            }
        }
        paths
    }

    /// How the user would have its answers made again.
    pub(super) fn regen_command(&self) -> String {
        format!("gridjudge regen {}", self.files.original.as_ref().unwrap_or(&self.root).display())
    }
}

/// The default leaves room for twice the longest answer, as other spacing or more digits may need.
fn output_limit_for(cases: &[Case]) -> u64 {
    let sizes = cases.iter().filter_map(|case| Some(case.answer.metadata().ok()?.len()));
    (2 * sizes.max().unwrap_or(0)).div_ceil(1 << 20).max(Limits::DEFAULT.output_mib)
}
