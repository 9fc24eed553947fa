//! A problem folder: its cases, checker and limits.

mod case_text;
mod discovery;
mod examples;
pub mod generation;
mod layout;
pub mod lock;
mod naming;
mod own_files;
mod package;
mod reference;
pub mod samples;
mod settings;
mod snapshot;
mod stray_settings;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gridjudge_puzzles::text::CaseReader;

pub use self::discovery::{find_problems, holds_other_problems, is_problem};
pub use self::examples::{Example, Expectation};
use self::generation::Generation;
pub use self::layout::answer_beside;
use self::lock::{Lock, Standing};
use self::own_files::custom_checker;
pub(crate) use self::own_files::{program_files, statements_in};
pub use self::package::Derivation;
use self::package::Package;
use self::package::constants::Constants;
pub use self::package::words::ValidatorArguments;
pub use self::reference::Reference;
use self::settings::Settings;
use self::snapshot::Snapshot;
use crate::checker::Checker;
use crate::language::{Language, Languages};
use crate::scoring::{Scoring, Worth};
use crate::{Content, Digest, Error, Limits, Spool, files};

/// Present in a problem's folder while `regen` is renaming files.
pub const JOURNAL: &str = ".gridjudge-journal";

/// One input with its expected answer.
pub struct Case {
    /// Such as `secret/07`.
    pub name: String,
    /// The input file.
    pub input: PathBuf,
    /// Where the answer is, or would be written.
    pub answer: PathBuf,
    /// A package's samples earn no points.
    pub is_sample: bool,
    /// Anyone may see its input and answer: it is a sample, and shows no other files in their place.
    pub is_public: bool,
    /// How its output is judged.
    pub checker: Checker,
    /// What it can earn.
    pub worth: Worth,
    /// For the submission's command line.
    pub arguments: Vec<String>,
    /// For the input validators.
    pub validator_arguments: ValidatorArguments,
    /// A folder of files that the submission finds in its working folder.
    pub files: Option<PathBuf>,
    standing: OnceLock<Result<Standing, Error>>,
    digest: OnceLock<Result<String, Error>>,
}

impl Case {
    fn new(
        layout::Pair { name, input, answer, is_sample }: layout::Pair,
        checker: Checker,
    ) -> Self {
        let (arguments, validator_arguments, files, standing, digest) = Default::default();
        let worth = Worth::Percent;
        Self {
            name,
            input,
            answer,
            is_sample,
            is_public: is_sample,
            checker,
            worth,
            arguments,
            validator_arguments,
            files,
            standing,
            digest,
        }
    }

    /// A case without files that is checked as this one is, and earns from 0 to 100 points.
    pub(crate) fn stand_in(&self, name: &str) -> Self {
        let (name, [input, answer]) = (name.to_owned(), Default::default());
        Self::new(layout::Pair { name, input, answer, is_sample: false }, self.checker.clone())
    }
}

/// A loaded problem. Answers may be missing until [`Problem::require_ready`] has passed.
pub struct Problem {
    /// The folder's name.
    pub name: String,
    /// For people.
    pub title: String,
    /// The folder.
    pub root: PathBuf,
    /// In the order of grading; never empty.
    pub cases: Vec<Case>,
    /// For an output that belongs to no case.
    pub checker: Checker,
    /// With the default time where none is stated.
    pub limits: Limits,
    /// For compilers.
    pub build_limits: Limits,
    /// For a reference program.
    pub reference_limits: Limits,
    /// For a built-in reference, on each board.
    pub reference_positions: u64,
    /// The records of `regen`; empty if there is no lock file.
    pub lock: Lock,
    /// The inputs that `regen` makes. Each is a case, even before its file exists.
    pub generation: Generation,
    /// Things to tell the user that do not stop grading.
    pub warnings: Vec<String>,
    /// Where it departs from its version of the package format.
    pub departures: Vec<String>,
    /// Its cases stand under `data/sample` and `data/secret`.
    pub is_package: bool,
    /// It states no version of the package format, or the legacy one.
    pub is_legacy: bool,
    /// Otherwise [`Problem::limits`] has the default.
    pub states_time_limit: bool,
    /// How a time limit follows from the example submissions.
    pub derivation: Derivation,
    /// For its own checkers and validators.
    pub helper_limits: Limits,
    /// How the total comes about.
    pub scoring: Scoring,
    /// How often a submission may run on one case.
    pub max_passes: u32,
    /// People hand in answers, and not programs.
    pub takes_answers: bool,
    /// The folder of files to include in submissions, if there is one.
    pub include: Option<PathBuf>,
    /// The languages that the problem states, by id or alias; empty if it states none.
    pub languages: Vec<String>,
    constants: Constants,
    time_factors: BTreeMap<String, f64>,
    reference: Option<String>,
    /// As it is written: a fault in it must not stop grading.
    pub(crate) challenge: Option<String>,
    raw: bool,
    snapshot: Option<Snapshot>,
    /// The hash of the included files.
    include_digest: OnceLock<Result<String, Error>>,
}

impl Problem {
    /// Reads a folder.
    pub fn load(root: &Path, name: &str) -> Result<Self, Error> {
        if !is_problem(root) {
            return Err(discovery::not_a_problem(root));
        }
        stray_settings::refuse_hidden(root)?;
        let settings = Settings::read(root)?;
        let mut package = Package::read(root)?;
        let bare_checker = package.checker(&settings)?;
        let mut checker = package.with_flags(&bare_checker)?;
        let mut warnings = std::mem::take(&mut package.warnings);
        let pairs = layout::find_cases(root, &settings.generation, &mut warnings)?;
        let mut cases: Vec<Case> =
            pairs.into_iter().map(|pair| Case::new(pair, bare_checker.clone())).collect();
        cases.iter_mut().try_for_each(|case| package.settle(case))?;
        // An interactor's files are never shown, so there is nothing to keep back.
        for case in cases.iter_mut().filter(|case| case.is_sample && !checker.is_interactive()) {
            case.is_public = !samples::has_stand_ins(root, &case.name);
        }
        // Flags that every folder states are the whole problem's.
        if cases.iter().all(|case| case.checker.to_string() == cases[0].checker.to_string()) {
            checker.clone_from(&cases[0].checker);
        }
        for folder in cases.iter().flat_map(|case| &case.files) {
            own_files::require_readable(root, folder)?;
        }
        let (scoring, departures) = package.scoring(&mut cases)?;
        let is_package = layout::will_be_package(root, &settings.generation);
        let lock = Lock::read(root)?;
        let other_metric = lock.cases.values().find_map(|record| {
            record.metric.as_deref().filter(|old| checker.metric().is_some_and(|new| new != *old))
        });
        warnings.extend(other_metric.map(|old| {
            format!(
                "the answers were made for the metric {old}; run `gridjudge regen {}`",
                root.display()
            )
        }));
        let time = settings.time_limit.or(package.time_limit);
        let limits = Limits {
            time_seconds: time.unwrap_or(Limits::DEFAULT.time_seconds),
            memory_mib: settings
                .memory_limit
                .or(package.memory)
                .unwrap_or(Limits::DEFAULT.memory_mib),
            output_mib: settings
                .output_limit
                .or(package.output)
                .unwrap_or_else(|| output_limit_for(&cases)),
        };
        let reference_limits = Limits {
            time_seconds: settings.reference_time_limit.unwrap_or(limits.time_seconds.max(60.0)),
            memory_mib: limits.memory_mib.max(4096),
            output_mib: limits.output_mib.max(1024),
        };
        Ok(Self {
            name: name.to_owned(),
            title: package.title.unwrap_or_else(|| name.to_owned()),
            root: root.to_owned(),
            cases,
            checker,
            limits,
            build_limits: package.build_limits,
            reference_limits,
            reference_positions: settings.reference_positions,
            lock,
            generation: settings.generation,
            warnings,
            departures,
            is_package,
            is_legacy: package.is_legacy,
            states_time_limit: time.is_some(),
            derivation: package.derivation,
            helper_limits: package.helper_limits,
            scoring,
            max_passes: package.max_passes,
            takes_answers: package.takes_answers,
            include: Some(root.join("include")).filter(|folder| folder.is_dir()),
            languages: settings.languages.unwrap_or(package.languages),
            constants: package.constants,
            time_factors: settings.time_factors,
            reference: settings.reference,
            challenge: settings.challenge,
            raw: settings.raw,
            snapshot: None,
            include_digest: OnceLock::new(),
        })
    }

    /// The cases with these names, or in groups with these names; all of them if there are none.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Case>, Error> {
        let is_named = |case: &Case, name: &str| {
            let name = name.trim_end_matches('/');
            let in_group = case.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
            let is_whole = |case: &Case| case.name == name;
            let ends_so = || case.name.strip_suffix(name).is_some_and(|group| group.ends_with('/'));
            is_whole(case) || in_group || (ends_so() && !self.cases.iter().any(is_whole))
        };
        if let Some(name) =
            names.iter().find(|name| !self.cases.iter().any(|case| is_named(case, name)))
        {
            let (first, last) = (&self.cases[0].name, &self.cases[self.cases.len() - 1].name);
            return Err(Error::Input(format!(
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

    /// A case outside the graded ones, such as `data/valid_output/1.in`, with its own settings.
    pub fn side_case(&self, input: &Path) -> Result<Case, Error> {
        let mut package = Package::read(&self.root)?;
        let checker = package.checker(&Settings::read(&self.root)?)?;
        let (name, answer) = (files::name_of(input), input.with_extension("ans"));
        let mut case = Case::new(
            layout::Pair { name, input: input.to_owned(), answer, is_sample: true },
            checker,
        );
        case.worth = Worth::Nothing;
        package.settle(&mut case).map(|()| case)
    }

    /// The case whose input is this very file.
    pub fn case_of_input(&self, path: &Path) -> Option<&Case> {
        let real = path.canonicalize().ok()?;
        let mut namesakes =
            self.cases.iter().filter(|case| case.input.file_name() == path.file_name());
        namesakes.find(|case| case.input.canonicalize().is_ok_and(|input| input == real))
    }

    /// Refuses to go on while any of these cases cannot be judged.
    pub fn require_ready(&self, cases: &[&Case]) -> Result<(), Error> {
        self.require_settled()?;
        for case in cases {
            let missing = |path, kind| {
                let (name, regen) = (&case.name, self.regen_command());
                Error::in_file(path, format!("case {name} has no {kind} file; `{regen}` writes it"))
            };
            if !self.has_file(&case.input) {
                return Err(missing(&case.input, "input"));
            }
            self.require_plain_input(&self.file(&case.input))?;
            case.checker.validate_input(&self.file(&case.input))?;
            if !self.has_answer(case) {
                return Err(missing(&case.answer, "answer"));
            }
            self.require_plain_answer(case, &self.answer(case))?;
        }
        self.require_room(cases, self.limits.output_mib)
    }

    /// Refuses an output limit under which a right output would be `OLE`.
    pub fn require_room(&self, cases: &[&Case], output_mib: u64) -> Result<(), Error> {
        // To a problem's own checker, the answer may be a hint and no output.
        for case in cases.iter().filter(|case| !matches!(case.checker, Checker::Custom(_))) {
            let answer = self.answer(case);
            let size = answer.size()?;
            if size > output_mib << 20 {
                let needed = size.div_ceil(1 << 20);
                return Err(answer.error(format!("this answer is larger than the output limit of {output_mib} MiB; raise the limit to {needed} MiB or more, or state none")));
            }
        }
        Ok(())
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
        match self.checker.is_interactive() || self.max_passes > 1 {
            true => Err(Error::Input(format!(
                "{} is interactive or has several passes, so only a program can be judged",
                self.name
            ))),
            false => Ok(()),
        }
    }

    /// Refuses a folder in which `regen` has replaced only some of the files.
    pub fn require_settled(&self) -> Result<(), Error> {
        if self.root.join(JOURNAL).exists() {
            let regen = self.regen_command();
            return Err(Error::in_file(
                &self.root,
                format!("regen was interrupted here; `{regen}` finishes its work"),
            ));
        }
        Ok(())
    }

    /// A stream's bytes as [`Problem::file`] would read them from a file. Any spilling is to `folder`.
    pub fn as_file(&self, stream: &mut dyn Read, folder: &Path) -> io::Result<Content> {
        let mut spool = Spool::new(folder);
        if self.raw {
            io::copy(stream, &mut spool)
        } else {
            io::copy(&mut CaseReader::new(stream), &mut spool)
        }?;
        Ok(spool.finish())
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
            Standing::Stale => Err(Error::Judge(format!(
                "the input of {} has changed since its answer was made; run `{}`",
                case.name,
                self.regen_command()
            ))),
            standing => Ok(standing == Standing::Proved),
        }
    }

    /// A hash of what decides a case's verdicts: its name, its two files and its checker.
    pub(crate) fn case_digest(&self, case: &Case) -> Result<String, Error> {
        let digest = || {
            let mut digest = Digest::default();
            digest.add(&case.name).add(case.checker.to_string());
            digest.add(Digest::of(&self.file(&case.input))?).add(Digest::of(&self.answer(case))?);
            // What most problems lack is left out, so that their hashes stay as they are.
            let extras = (&case.arguments, &self.constants, self.max_passes > 1);
            if case.worth != Worth::Percent || extras != (&Vec::new(), &Constants::default(), false)
            {
                digest.add_value(&(case.worth, &case.arguments, &self.constants, self.max_passes));
            }
            let of_folder = |folder: &PathBuf| own_files::digest(self.fence_of(folder), [folder]);
            if let Some(folder) = &case.files {
                digest.add(of_folder(folder)?);
            }
            if let Some(folder) = &self.include {
                digest.add(self.include_digest.get_or_init(|| of_folder(folder)).clone()?);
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

    /// `limits`, with the time multiplied by this language's factor.
    pub fn limits_for(&self, language: &str, limits: Limits) -> Limits {
        let factor = self.time_factors.get(language).copied().unwrap_or(1.0);
        Limits { time_seconds: (limits.time_seconds * factor * 1e6).round() / 1e6, ..limits }
    }

    /// Whether any language has a time factor.
    pub fn has_time_factors(&self) -> bool {
        !self.time_factors.is_empty()
    }

    /// Refuses a time factor for a name that is no language's id, as it would never apply.
    pub fn require_known_factors(&self, languages: &Languages) -> Result<(), Error> {
        for name in self.time_factors.keys() {
            let cause = match languages.named(name).map(Language::id) {
                Ok(id) if id == name => continue,
                Ok(id) => format!("write `{id}` for `{name}`"),
                Err(error) => error.to_string(),
            };
            let file = self.root.join("gridjudge.yaml");
            return Err(Error::in_file(&file, format!("time_factor: {cause}")));
        }
        self.require_known_languages(languages)
    }

    fn regen_command(&self) -> String {
        format!("gridjudge regen {}", self.root.display())
    }
}

/// The default leaves room for twice the longest answer, as other spacing or more digits may need.
fn output_limit_for(cases: &[Case]) -> u64 {
    let sizes = cases.iter().filter_map(|case| Some(case.answer.metadata().ok()?.len()));
    (2 * sizes.max().unwrap_or(0)).div_ceil(1 << 20).max(Limits::DEFAULT.output_mib)
}
