//! The ICPC problem package format, in all its versions and in DOMjudge's dialect.
//!
//! Few packages follow a version exactly. Whatever has a clear meaning is read, and noted as a
//! departure. What would change a verdict and cannot be honoured is refused, never ignored.

pub(super) mod constants;
mod groups;
mod metadata;
mod scores;
pub(super) mod words;

use std::path::{Path, PathBuf};

use self::constants::Constants;
use self::groups::{Chain, Groups, undefined_keys};
use self::metadata::{Metadata, Texts, domjudge_time_limit, domjudge_value};
use self::words::words;
use super::settings::{Settings, mebibytes, seconds};
use crate::checker::{Checker, CustomChecker, Protocol};
use crate::scoring::Scoring;
use crate::yaml::{self, Document};
use crate::{Case, Error, Limits, files};

const MODERN_VERSIONS: [&str; 4] = ["2025-09", "2025-09-draft", "2023-07", "2023-07-draft"];
const MAX_PASSES: u32 = 1000;

/// How a time limit follows from the example submissions' times.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    /// The limit is at least the slowest run that must pass, times this.
    pub multiplier: f64,
    /// It is a multiple of this.
    pub resolution: f64,
    /// A run that must time out takes at least the limit, times this.
    pub margin: f64,
}

pub(super) struct Package {
    pub title: Option<String>,
    pub is_legacy: bool,
    pub time_limit: Option<f64>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub build_limits: Limits,
    pub helper_limits: Limits,
    pub derivation: Derivation,
    pub max_passes: u32,
    pub takes_answers: bool,
    pub languages: Vec<String>,
    pub constants: Constants,
    pub warnings: Vec<String>,
    root: PathBuf,
    metadata: Metadata,
    /// The checker's flags for the whole problem.
    flags: Vec<String>,
    document: Document,
    groups: Groups,
}

impl Package {
    /// A plain folder reads as a package that states nothing.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join("problem.yaml");
        let document = Document::read(&path, yaml::MAX_BYTES)?;
        let metadata: Metadata = document.parse()?;
        metadata.require_known_words(&document)?;
        let texts: Texts = document.parse_as_spelt()?;
        let constants = Constants::new(texts.constants.unwrap_or_default());
        let mut flags = words(&texts.validator_flags);
        let special = domjudge_value(root, "special_compare_args").unwrap_or_default();
        flags.extend(special.split_whitespace().map(str::to_owned));
        let flags = flags.iter().map(|flag| constants.fill(flag)).collect();
        let version = metadata.problem_format_version.as_deref().unwrap_or("legacy");
        let is_legacy = version.starts_with("legacy");
        let is_known = is_legacy || MODERN_VERSIONS.contains(&version);
        let unknown = || {
            format!("{}: the version {version} is unknown, and is read as 2025-09", path.display())
        };
        let mut groups = Groups::new(root, is_legacy, constants.clone());
        let undefined = |key| format!("{}: no version defines the limit `{key}`", path.display());
        groups.departures.extend(metadata.unknown_limits().map(undefined));
        let own_keys = if is_legacy { metadata::LEGACY_KEYS } else { metadata::MODERN_KEYS };
        groups.departures.extend(undefined_keys(
            &path,
            &document.parse()?,
            &format!("{} {own_keys}", metadata::SHARED_KEYS),
        ));

        let limits = metadata.limits.clone().unwrap_or_default();
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let factor = |stated: Option<f64>, legacy: f64, modern: f64| {
            stated.filter(|factor| (0.01..=1000.0).contains(factor)).unwrap_or(if is_legacy {
                legacy
            } else {
                modern
            })
        };
        let time = |key, stated| {
            Ok::<_, Error>(seconds(&document, key, stated)?.unwrap_or(Limits::BUILD.time_seconds))
        };
        let size = |key, stated, default| {
            Ok::<_, Error>(mebibytes(&document, key, stated)?.unwrap_or(default))
        };
        Ok(Self {
            title: metadata
                .title()
                .or_else(|| domjudge_value(root, "name"))
                .or_else(|| metadata::statement_heading(root))
                .or_else(|| crate::statement::latex_title(root)),
            is_legacy,
            time_limit: seconds(
                &document,
                "time_limit",
                limits.time_limit.or(metadata.time_limit),
            )?
            .or(domjudge_time_limit(root)?),
            memory: mebibytes(&document, "memory", limits.memory)?,
            output: mebibytes(&document, "output", limits.output)?,
            build_limits: Limits {
                time_seconds: time("compilation_time", limits.compilation_time)?,
                memory_mib: size(
                    "compilation_memory",
                    limits.compilation_memory,
                    Limits::BUILD.memory_mib,
                )?,
                ..Limits::BUILD
            },
            helper_limits: Limits {
                time_seconds: time("validation_time", limits.validation_time)?,
                memory_mib: size(
                    "validation_memory",
                    limits.validation_memory,
                    Limits::BUILD.memory_mib,
                )?,
                output_mib: size(
                    "validation_output",
                    limits.validation_output,
                    Limits::BUILD.output_mib,
                )?,
            },
            derivation: Derivation {
                multiplier: factor(
                    multipliers.ac_to_time_limit.or(limits.time_multiplier),
                    5.0,
                    2.0,
                ),
                resolution: seconds(&document, "time_resolution", limits.time_resolution)?
                    .unwrap_or(1.0),
                margin: factor(
                    multipliers.time_limit_to_tle.or(limits.time_safety_margin),
                    2.0,
                    1.5,
                ),
            },
            max_passes: if metadata.says("multi-pass") {
                limits.validation_passes.unwrap_or(2).min(MAX_PASSES)
            } else {
                1
            },
            takes_answers: metadata.says("submit-answer"),
            languages: words(&metadata.languages)
                .into_iter()
                .filter(|name| name != "all")
                .collect(),
            constants,
            flags,
            warnings: Vec::from_iter((!is_known).then(unknown)),
            root: root.to_owned(),
            metadata,
            document,
            groups,
        })
    }

    /// The checker, before any flags. One that `gridjudge.yaml` names outranks the package's.
    pub fn checker(&mut self, settings: &Settings) -> Result<Checker, Error> {
        let is_interactive = self.metadata.says("interactive");
        let needs_validator = is_interactive || self.max_passes > 1;
        if settings.states_checker
            && (!needs_validator || matches!(settings.checker, Checker::Custom(_)))
        {
            return Ok(settings.checker.clone());
        }
        let (one, several) =
            (self.root.join("output_validator"), self.root.join("output_validators"));
        let mut programs = files::programs_in(&several);
        if !files::programs_in(&one).is_empty() {
            programs = vec![one.clone()];
        }
        // DOMjudge may name a program that only its own server has.
        let special = ["special_compare", "special_run"].into_iter().find(|key| {
            domjudge_value(&self.root, key)
                .is_some_and(|name| !["compare", "run"].contains(&&*name))
        });
        let is_asked = self.metadata.says("custom") || needs_validator || special.is_some();
        match (programs.is_empty(), special) {
            (true, Some(key)) => {
                let cause = format!(
                    "`{key}` names a program that is not in the package; put it in output_validators/"
                );
                return Err(Error::in_file(&self.root.join("domjudge-problem.ini"), cause));
            }
            (true, None) if is_asked => {
                let key = if self.metadata.validation.is_some() { "validation" } else { "type" };
                return Err(self.document.error_at(
                    key,
                    "this needs a program in output_validator/, and there is none",
                ));
            }
            (true, None) => return Ok(settings.checker.clone()),
            (false, _) if self.is_legacy && !is_asked && programs[0] != one => {
                // DOMjudge would run it and problemtools would not.
                if !self.metadata.says("default") {
                    let cause = "to use this, put `validation: custom` in problem.yaml; to leave it out, `validation: default`";
                    return Err(Error::in_file(&programs[0], cause));
                }
                return Ok(settings.checker.clone());
            }
            (false, _) => {}
        }
        if self.is_legacy == (programs[0] == one) {
            let wanted = if self.is_legacy { "output_validators/NAME" } else { "output_validator" };
            self.groups
                .departures
                .push(format!("{}: this version has it in {wanted}", programs[0].display()));
        }
        let interactor =
            (is_interactive || special == Some("special_run")).then(|| programs.remove(0));
        if interactor.is_some() && !programs.is_empty() {
            return Err(Error::in_file(
                &several,
                "an interactive problem has just one output validator",
            ));
        }
        super::custom_checker(&self.root, Protocol::Icpc, programs, interactor)
    }

    /// `checker` with the flags that hold for the whole problem.
    pub fn with_flags(&mut self, checker: &Checker) -> Result<Checker, Error> {
        let chain = self.groups.of_group("")?;
        self.apply(checker, &chain)
    }

    /// Gives a case, whose checker has no flags yet, the settings of its own file and its groups.
    pub fn settle(&mut self, case: &mut Case) -> Result<(), Error> {
        let chain = self.groups.of_case(&case.input)?;
        case.checker = self.apply(&case.checker, &chain)?;
        case.arguments = chain.words(|file| &file.args);
        case.validator_arguments = chain.validator_arguments();
        case.files = Some(case.input.with_extension("files")).filter(|folder| folder.is_dir());
        case.validator_arguments.files.clone_from(&case.files);
        Ok(())
    }

    /// Call it once the cases are settled. Also gives the departures from the format.
    pub fn scoring(&mut self, cases: &mut [Case]) -> Result<(Scoring, Vec<String>), Error> {
        let objective =
            self.metadata.grading.as_ref().and_then(|grading| grading.objective.as_deref());
        let scoring = match self.metadata.says("scoring") && super::layout::is_package(&self.root) {
            true => scores::read(&self.root, &mut self.groups, cases, objective == Some("min"))?,
            false => Scoring::Mean,
        };
        Ok((scoring, std::mem::take(&mut self.groups.departures)))
    }

    fn apply(&self, checker: &Checker, chain: &Chain) -> Result<Checker, Error> {
        let stated = chain.find(|file| &file.output_validator_flags);
        let (name, inherited) =
            stated.map(|(stated, _)| stated.name_and_flags()).unwrap_or_default();
        let refuse = |cause| {
            stated
                .map_or(&self.document, |(_, document)| document)
                .error_at("output_validator_", cause)
        };
        match checker {
            Checker::Tokens(rules) => {
                let split = |flags: &[String]| {
                    flags.join(" ").split_whitespace().map(str::to_owned).collect::<Vec<_>>()
                };
                let rules = rules
                    .clone()
                    .with_flags(&split(&self.flags))
                    .map_err(|cause| self.document.error_at("validator_flags", cause))?;
                rules.with_flags(&split(&inherited)).map(Checker::Tokens).map_err(refuse)
            }
            Checker::Custom(custom) if custom.protocol == Protocol::Icpc => {
                let named = |name: String| {
                    let is_named = |path: &&PathBuf| {
                        path.ends_with(&name) || path.with_extension("").ends_with(&name)
                    };
                    custom
                        .checkers
                        .iter()
                        .find(is_named)
                        .cloned()
                        .ok_or_else(|| refuse(format!("there is no output validator `{name}`")))
                };
                let only = name.filter(|_| custom.checkers.len() > 1).map(named).transpose()?;
                let arguments = [&self.flags[..], &inherited].concat();
                Ok(Checker::Custom(CustomChecker { only, arguments, ..custom.clone() }))
            }
            _ => Ok(checker.clone()),
        }
    }
}
