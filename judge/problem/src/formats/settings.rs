//! `gridjudge.yaml`: what a format's own files have no key for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::text::unknown;
use gridjudge_base::yaml::{self, Document};
use gridjudge_base::{Error, files};
use gridjudge_reference::Builtin;
use serde::Deserialize;

use super::generate_list::Entry;
use super::values::OneOrMore;
use crate::generation::Generation;
use crate::lock::Lock;
use crate::statement::STATEMENT_FORMATS;
use crate::{
    Checker, InputValidator, Limits, NamedFiles, Problem, Protocol, PuzzleChecker, Recipes,
    Reference, TokenRules,
};

const VERSION: u32 = 1;
const DEFAULT_POSITIONS: u64 = 30_000_000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    reference: Option<String>,
    checker: Option<String>,
    interactor: Option<String>,
    metric: Option<String>,
    require: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    output_limit: Option<u64>,
    time_factor: Option<BTreeMap<String, f64>>,
    raw: Option<bool>,
    reference_positions: Option<u64>,
    reference_time_limit: Option<f64>,
    generate: Option<Vec<Entry>>,
    salt: Option<u64>,
    languages: Option<Vec<String>>,
    challenge: Option<String>,
    statement: Option<PathBuf>,
    validator: Option<String>,
    input_file: Option<String>,
    output_file: Option<String>,
    standard: Option<OneOrMore>,
    compiler_flags: Option<BTreeMap<String, Vec<String>>>,
    unbuffered: Option<bool>,
    run_unanswered: Option<bool>,
}

pub(super) struct Settings {
    pub generation: Generation,
    root: PathBuf,
    file: File,
    document: Document,
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self, Error> {
        let document = Document::read(&root.join("gridjudge.yaml"), yaml::MAX_BYTES)?;
        let file: File = document.parse_versioned(VERSION)?;
        let generation = Generation {
            challenge: file.challenge.clone(),
            reference: file.reference.clone(),
            positions: file.reference_positions.unwrap_or(DEFAULT_POSITIONS),
            ..Generation::of(file.generate.as_deref().unwrap_or_default(), file.salt, &document)?
        };
        Ok(Self { generation, root: root.to_owned(), file, document })
    }

    pub fn states_time_limit(&self) -> bool {
        self.file.time_limit.is_some()
    }

    pub fn states_checker(&self) -> bool {
        self.file.checker.is_some() || self.file.interactor.is_some()
    }

    /// The checker that outranks a package's own, if one is stated.
    pub fn stated_checker(&self) -> Result<Option<Checker>, Error> {
        self.states_checker().then(|| self.checker(TokenRules::case_sensitive())).transpose()
    }

    /// For a format whose own file names all the cases.
    pub fn refuse_generate(&self, list: &str) -> Result<(), Error> {
        match self.generation.inputs.is_empty() {
            true => Ok(()),
            false => Err(self.document.error_at(
                "generate",
                format!("`generate` has no effect here, since {list} names all the cases"),
            )),
        }
    }

    /// The stated checker, or else the one that the reference implies, or else `tokens`. Its flags are added to these.
    pub fn checker(&self, tokens: TokenRules) -> Result<Checker, Error> {
        testlib(&self.root, &self.file, &self.document)?
            .map_or_else(|| checker(&self.file, tokens, &self.document), Ok)
    }

    /// Lays the other keys, and the lock file, over what a format's own files say.
    pub fn apply(self, problem: &mut Problem) -> Result<(), Error> {
        self.apply_to_submissions(problem)?;
        let Self { generation, root, file, document } = self;
        if let Some(stated) = &file.validator {
            let refuse = |cause: String| document.error_at("validator", cause);
            let name = stated.strip_prefix("testlib:").map(str::trim);
            let name = name.ok_or_else(|| refuse("`validator` is `testlib:FILE`".to_owned()))?;
            let path = super::paths::existing(&root, name).map_err(refuse)?;
            let validators = &mut problem.checks.input_validators;
            validators.retain(|other| other.path != path);
            validators.push(InputValidator { path, valid_status: 0, file: None });
        }
        let (time, own) = (seconds(&document, "time_limit", file.time_limit)?, problem.limits);
        let limits = Limits {
            time_seconds: time.unwrap_or(own.time_seconds),
            memory_mib: mebibytes(&document, "memory_limit", file.memory_limit)?
                .unwrap_or(own.memory_mib),
            output_mib: mebibytes(&document, "output_limit", file.output_limit)?
                .unwrap_or(own.output_mib),
        };
        problem.program_limits.reference = Limits {
            time_seconds: seconds(&document, "reference_time_limit", file.reference_time_limit)?
                .unwrap_or(limits.time_seconds.max(60.0)),
            memory_mib: limits.memory_mib.max(4096),
            output_mib: limits.output_mib.max(1024),
        };
        problem.timing.is_stated |= time.is_some();
        problem.timing.factors = file.time_factor.unwrap_or_default();
        if problem.timing.factors.values().any(|factor| !(0.01..=1000.0).contains(factor)) {
            return Err(document.error_at("time_factor", "a time factor must be from 0.01 to 1000"));
        }
        if let Some(languages) = file.languages {
            problem.submissions.languages = languages;
            problem.submissions.languages_file = Some(root.join("gridjudge.yaml"));
        }
        if let Some(path) = file.statement.map(|name| root.join(name)) {
            if !(path.is_file()
                && files::lies_in(&path, &root)
                && STATEMENT_FORMATS.contains(&&*files::extension(&path)))
            {
                let formats = STATEMENT_FORMATS.join(", ");
                return Err(document.error_at(
                    "statement",
                    format!(
                        "`statement` must name a file of the problem that ends in one of: {formats}"
                    ),
                ));
            }
            (problem.material.statements, problem.material.private_readme) = (vec![path], None);
        }
        problem.files.raw = file.raw.unwrap_or(problem.files.raw);
        let Generation { challenge, reference, positions, .. } = generation;
        let listed = std::mem::take(&mut problem.generation);
        problem.generation = Generation { challenge, reference, positions, ..listed };
        (problem.limits, problem.lock) = (limits, Lock::read(&root)?);
        let is_other = |old: &&str| problem.checker.metric().is_some_and(|new| new != *old);
        let old = problem
            .lock
            .cases
            .values()
            .find_map(|record| record.metric.as_deref().filter(is_other));
        let warning = |old| {
            Error::in_file(
                &root,
                format!("the answers were made for the metric {old}; run `gridjudge regen`"),
            )
        };
        problem.checks.warnings.extend(old.map(warning));
        Ok(())
    }

    fn apply_to_submissions(&self, problem: &mut Problem) -> Result<(), Error> {
        let (file, own) = (&self.file, &mut problem.submissions);
        if file.input_file.is_some() || file.output_file.is_some() {
            let key = if file.input_file.is_some() { "input_file" } else { "output_file" };
            let refuse = |cause: String| self.document.error_at(key, cause);
            if problem.checker.is_interactive() {
                return Err(refuse(format!("an interactive problem can have no `{key}`")));
            }
            let NamedFiles { input, output } = std::mem::take(&mut own.named_files);
            own.named_files = NamedFiles::new(
                file.input_file.clone().or(input),
                file.output_file.clone().or(output),
            )
            .map_err(refuse)?;
        }
        own.standards = file.standard.clone().map(Vec::from).unwrap_or_default();
        for (language, flags) in file.compiler_flags.iter().flatten() {
            own.compiler_flags.entry(language.clone()).or_default().extend_from_slice(flags);
        }
        own.is_unbuffered = file.unbuffered.unwrap_or(own.is_unbuffered);
        own.runs_unanswered = file.run_unanswered.unwrap_or(false);
        Ok(())
    }
}

pub(super) fn seconds(
    document: &Document,
    key: &str,
    value: Option<f64>,
) -> Result<Option<f64>, Error> {
    within(document, key, value, &gridjudge_base::numbers::SECONDS, "seconds")
}

pub(super) fn mebibytes(
    document: &Document,
    key: &str,
    value: Option<u64>,
) -> Result<Option<u64>, Error> {
    within(document, key, value, &gridjudge_base::numbers::MEBIBYTES, "MiB")
}

fn within<T: PartialOrd + std::fmt::Display>(
    document: &Document,
    key: &str,
    value: Option<T>,
    range: &std::ops::RangeInclusive<T>,
    unit: &str,
) -> Result<Option<T>, Error> {
    if value.as_ref().is_none_or(|value| range.contains(value)) {
        return Ok(value);
    }
    Err(document
        .error_at(key, format!("`{key}` must be from {} to {} {unit}", range.start(), range.end())))
}

fn builtin_names() -> Vec<&'static str> {
    Builtin::all().map(Builtin::name).collect()
}

/// The checker, if `checker` or `interactor` names a testlib program.
fn testlib(root: &Path, file: &File, document: &Document) -> Result<Option<Checker>, Error> {
    let path = |value: &Option<String>| {
        Some(root.join(value.as_deref()?.strip_prefix("testlib:")?.trim()))
    };
    let (checker, interactor) = (path(&file.checker), path(&file.interactor));
    for (key, stated, path) in
        [("interactor", &file.interactor, &interactor), ("checker", &file.checker, &checker)]
    {
        match path {
            Some(path) if !path.exists() => {
                return Err(document.error_at(key, format!("there is no file {}", path.display())));
            }
            None if stated.is_some() && file.interactor.is_some() => {
                return Err(document
                    .error_at(key, format!("an interactive problem's `{key}` is `testlib:FILE`")));
            }
            _ => {}
        }
    }
    let is_named = checker.is_some() || interactor.is_some();
    is_named
        .then(|| {
            Checker::custom(
                root,
                &Recipes::default(),
                Protocol::Testlib,
                Vec::from_iter(checker),
                interactor,
            )
        })
        .transpose()
}

fn checker(file: &File, tokens: TokenRules, document: &Document) -> Result<Checker, Error> {
    let reference = Reference::named(file.reference.as_deref().unwrap_or_default(), Path::new(""));
    // Comparing tokens with a solver's moves would reject every other right solution.
    let implied = match reference.map_err(|error| document.error_at("reference", error.cause))? {
        Reference::Builtin(builtin) => builtin.name(),
        Reference::Program(_) | Reference::Absent => "tokens",
    };
    let words: Vec<&str> = file.checker.as_deref().unwrap_or(implied).split_whitespace().collect();
    let refuse = |cause: String| document.error_at("checker", cause);
    let checker = match words[..] {
        ["tokens", ref flags @ ..] => Checker::Tokens(tokens.with_flags(flags).map_err(refuse)?),
        ["lines"] => Checker::Lines,
        ["exact"] => Checker::Exact,
        [name] if let Some(builtin) = Builtin::named(name) => {
            return puzzle_checker(builtin, file, document);
        }
        _ => {
            let known =
                [vec!["tokens", "lines", "exact", "testlib:FILE"], builtin_names()].concat();
            return Err(refuse(unknown("checker", &words.join(" "), &known)));
        }
    };
    match [("metric", &file.metric), ("require", &file.require)]
        .into_iter()
        .find(|(_, value)| value.is_some())
    {
        Some((key, _)) => Err(document.error_at(
            key,
            format!("`{key}` needs a puzzle checker: {}", builtin_names().join(", ")),
        )),
        None => Ok(checker),
    }
}

fn puzzle_checker(builtin: Builtin, file: &File, document: &Document) -> Result<Checker, Error> {
    let metrics = builtin.puzzle.metrics;
    let name = file.metric.as_deref().unwrap_or(metrics[0]).replace(' ', "");
    let metric = metrics.iter().position(|known| *known == name);
    let metric =
        metric.ok_or_else(|| document.error_at("metric", unknown("metric", &name, metrics)))?;
    let requires_optimal = match file.require.as_deref() {
        None => !builtin.variant.is_scored(),
        Some("optimal") => true,
        Some("solved") => false,
        Some(other) => {
            return Err(
                document.error_at("require", unknown("requirement", other, &["optimal", "solved"]))
            );
        }
    };
    Ok(Checker::Puzzle(PuzzleChecker { builtin, metric, requires_optimal }))
}
