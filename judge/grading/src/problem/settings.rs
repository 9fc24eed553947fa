//! `gridjudge.yaml`: what the package format has no key for.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_reference::builtin::{BUILTINS, Builtin};
use serde::Deserialize;

use super::generation::{Entry, Generation};
use super::layout;
use crate::checker::{Checker, Protocol, PuzzleChecker, TokenRules};
use crate::yaml::{self, Document, unknown};
use crate::{Error, Limits};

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
}

pub(super) struct Settings {
    pub checker: Checker,
    pub states_checker: bool,
    pub reference: Option<String>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub time_factors: BTreeMap<String, f64>,
    pub raw: bool,
    pub reference_positions: u64,
    pub reference_time_limit: Option<f64>,
    pub generation: Generation,
    pub languages: Option<Vec<String>>,
    pub challenge: Option<String>,
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self, Error> {
        let document = Document::read(&root.join("gridjudge.yaml"), yaml::MAX_BYTES)?;
        let file: File = document.parse_versioned(VERSION)?;
        let generation =
            Generation::of(file.generate.as_deref().unwrap_or_default(), file.salt, &document)?;
        // Only the ICPC format says that letter case does not count.
        let tokens = match layout::will_be_package(root, &generation)
            || root.join("problem.yaml").is_file()
        {
            true => TokenRules::default(),
            false => TokenRules::case_sensitive(),
        };
        let time_factors = file.time_factor.clone().unwrap_or_default();
        if time_factors.values().any(|factor| !(0.01..=1000.0).contains(factor)) {
            return Err(document.error_at("time_factor", "a time factor must be from 0.01 to 1000"));
        }
        Ok(Self {
            checker: testlib(root, &file, &document)?
                .map_or_else(|| checker(&file, tokens, &document), Ok)?,
            states_checker: file.checker.is_some() || file.interactor.is_some(),
            time_limit: seconds(&document, "time_limit", file.time_limit)?,
            memory_limit: mebibytes(&document, "memory_limit", file.memory_limit)?,
            output_limit: mebibytes(&document, "output_limit", file.output_limit)?,
            reference_time_limit: seconds(
                &document,
                "reference_time_limit",
                file.reference_time_limit,
            )?,
            reference_positions: file.reference_positions.unwrap_or(DEFAULT_POSITIONS),
            generation,
            time_factors,
            raw: file.raw.unwrap_or(false),
            reference: file.reference,
            challenge: file.challenge,
            languages: file.languages,
        })
    }
}

pub(super) fn seconds(
    document: &Document,
    key: &str,
    value: Option<f64>,
) -> Result<Option<f64>, Error> {
    within(document, key, value, &Limits::SECONDS, "seconds")
}

pub(super) fn mebibytes(
    document: &Document,
    key: &str,
    value: Option<u64>,
) -> Result<Option<u64>, Error> {
    within(document, key, value, &Limits::MEBIBYTES, "MiB")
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

/// The solver that `builtin:NAME` names, or `None` for any other text.
pub(super) fn builtin_reference(reference: &str) -> Result<Option<&'static Builtin>, String> {
    let Some(name) = reference.strip_prefix("builtin:").map(str::trim) else { return Ok(None) };
    Builtin::named(name).map(Some).ok_or_else(|| unknown("built-in solver", name, &builtin_names()))
}

fn builtin_names() -> Vec<&'static str> {
    BUILTINS.iter().map(|builtin| builtin.contest.name()).collect()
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
            super::custom_checker(root, Protocol::Testlib, Vec::from_iter(checker), interactor)
        })
        .transpose()
}

fn checker(file: &File, tokens: TokenRules, document: &Document) -> Result<Checker, Error> {
    let solver = builtin_reference(file.reference.as_deref().unwrap_or_default());
    let solver = solver.map_err(|cause| document.error_at("reference", cause))?;
    // Comparing tokens with a solver's moves would reject every other right solution.
    let implied = solver.map_or("tokens", |builtin| builtin.contest.name());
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

fn puzzle_checker(
    builtin: &'static Builtin,
    file: &File,
    document: &Document,
) -> Result<Checker, Error> {
    let metrics = builtin.contest.metrics();
    let name = file.metric.as_deref().unwrap_or(metrics[0]).replace(' ', "");
    let metric = metrics.iter().position(|known| *known == name);
    let metric =
        metric.ok_or_else(|| document.error_at("metric", unknown("metric", &name, &metrics)))?;
    let requires_optimal = match file.require.as_deref() {
        None => !builtin.contest.is_scored(),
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
