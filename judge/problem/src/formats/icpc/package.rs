//! What `problem.yaml` and the groups' files say of the checker, the limits and the cases.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::yaml::{self, Document};

use super::groups::{Chain, Groups, undefined_keys};
use super::metadata::{self, Metadata, Texts, domjudge_time_limit, domjudge_value};
use super::programs::programs_in;
use super::scores;
use super::words::words;
use crate::formats::settings::{Settings, mebibytes, seconds};
use crate::scoring::Scoring;
use crate::{
    Case, Checker, Constants, CustomChecker, Derivation, Limits, Problem, Protocol, Recipes,
    TokenRules,
};

const MODERN_VERSIONS: [&str; 4] = ["2025-09", "2025-09-draft", "2023-07", "2023-07-draft"];
const MAX_PASSES: u32 = 1000;

pub(in crate::formats) struct Package {
    pub(super) is_legacy: bool,
    pub(super) groups: Groups,
    root: PathBuf,
    metadata: Metadata,
    /// The checker's flags for the whole problem.
    flags: Vec<String>,
    pub(super) constants: Constants,
    document: Document,
}

impl Package {
    /// A folder without `problem.yaml` reads as a package that states nothing.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let document = Document::read(&root.join("problem.yaml"), yaml::MAX_BYTES)?;
        let metadata: Metadata = document.parse()?;
        metadata.require_known_words(&document)?;
        let texts: Texts = document.parse_as_spelt()?;
        let constants = texts.constants();
        let mut flags = words(&texts.validator_flags);
        let special = domjudge_value(root, "special_compare_args").unwrap_or_default();
        flags.extend(special.split_whitespace().map(str::to_owned));
        let flags = flags.iter().map(|flag| constants.fill(flag)).collect();
        let is_legacy = metadata
            .problem_format_version
            .as_deref()
            .is_none_or(|version| version.starts_with("legacy"));
        let groups = Groups::new(root, is_legacy, constants.clone());
        Ok(Self { is_legacy, groups, root: root.to_owned(), metadata, flags, constants, document })
    }

    /// Gives the problem all that `problem.yaml` says, but for the checker and the scoring.
    pub fn describe(&mut self, problem: &mut Problem) -> Result<(), Error> {
        let Self { metadata, root, document, is_legacy, .. } = &*self;
        self.set_limits(problem)?;
        problem.constants = self.constants.clone();
        problem.material.title =
            metadata.title().or_else(|| domjudge_value(root, "name")).unwrap_or_default();
        problem.material.credits = document.parse().unwrap_or_default();
        let passes =
            metadata.limits.as_ref().and_then(|limits| limits.validation_passes).unwrap_or(2);
        problem.submissions.further_passes =
            if metadata.says("multi-pass") { passes.clamp(1, MAX_PASSES) - 1 } else { 0 };
        problem.submissions.code_limit_kib =
            metadata.limits.as_ref().and_then(|limits| limits.code);
        problem.submissions.takes_answers = metadata.says("submit-answer");
        problem.submissions.languages =
            words(&metadata.languages).into_iter().filter(|name| name != "all").collect();

        let (path, checks) = (root.join("problem.yaml"), &mut problem.checks);
        let unknown = metadata
            .problem_format_version
            .as_deref()
            .filter(|version| !is_legacy && !MODERN_VERSIONS.contains(version));
        checks.warnings.extend(unknown.map(|version| {
            Error::in_file(
                &path,
                format!("the version {version} is unknown, and is read as 2025-09"),
            )
        }));
        let (keys, own_keys) = (
            document.parse()?,
            if *is_legacy { metadata::LEGACY_KEYS } else { metadata::MODERN_KEYS },
        );
        checks.departures.extend(undefined_keys(
            &path,
            &keys,
            &format!("{} {own_keys}", metadata::SHARED_KEYS),
        ));
        checks.departures.extend(
            metadata
                .unknown_limits()
                .map(|key| Error::in_file(&path, format!("no version defines the limit `{key}`"))),
        );
        let missing =
            ["name", "uuid"].into_iter().filter(|key| !is_legacy && !keys.contains_key(*key));
        checks.departures.extend(missing.map(|key| {
            Error::input(format!("problem.yaml has no `{key}`, which its version requires"))
        }));
        checks.departures.append(&mut self.groups.departures);
        Ok(())
    }

    fn set_limits(&self, problem: &mut Problem) -> Result<(), Error> {
        let (stated, document) = (self.metadata.limits.clone().unwrap_or_default(), &self.document);
        let time = |key, stated, default| {
            Ok::<_, Error>(seconds(document, key, stated)?.unwrap_or(default))
        };
        let size = |key, stated, default| {
            Ok::<_, Error>(mebibytes(document, key, stated)?.unwrap_or(default))
        };
        let time_limit =
            stated.time_limit.or(self.metadata.time_limit).or(domjudge_time_limit(&self.root)?);
        let (own, build) = (problem.limits, Limits::BUILD);
        problem.limits = Limits {
            time_seconds: time("time_limit", time_limit, own.time_seconds)?,
            memory_mib: size("memory", stated.memory, own.memory_mib)?,
            output_mib: size("output", stated.output, own.output_mib)?,
        };
        problem.program_limits.build = Limits {
            time_seconds: time("compilation_time", stated.compilation_time, build.time_seconds)?,
            memory_mib: size("compilation_memory", stated.compilation_memory, build.memory_mib)?,
            ..build
        };
        problem.program_limits.checker = Limits {
            time_seconds: time("validation_time", stated.validation_time, build.time_seconds)?,
            memory_mib: size("validation_memory", stated.validation_memory, build.memory_mib)?,
            output_mib: size("validation_output", stated.validation_output, build.output_mib)?,
        };
        let multipliers = stated.time_multipliers.unwrap_or_default();
        let factor =
            |stated: Option<f64>, legacy: f64, modern: f64| {
                stated
                    .filter(|factor| (0.01..=1000.0).contains(factor))
                    .unwrap_or(if self.is_legacy { legacy } else { modern })
            };
        problem.timing.is_stated = time_limit.is_some();
        problem.timing.derivation = Derivation {
            multiplier: factor(multipliers.ac_to_time_limit.or(stated.time_multiplier), 5.0, 2.0),
            resolution: time("time_resolution", stated.time_resolution, 1.0)?,
            margin: factor(multipliers.time_limit_to_tle.or(stated.time_safety_margin), 2.0, 1.5),
        };
        Ok(())
    }

    /// The checker, before any flags. One that `gridjudge.yaml` names outranks the package's.
    pub fn checker(&mut self, settings: &Settings, tokens: TokenRules) -> Result<Checker, Error> {
        let stated = settings.checker(tokens)?;
        let is_interactive = self.metadata.says("interactive");
        let needs_validator = is_interactive || self.metadata.says("multi-pass");
        if settings.states_checker() && (!needs_validator || matches!(stated, Checker::Custom(_))) {
            return Ok(stated);
        }
        let (one, several) =
            (self.root.join("output_validator"), self.root.join("output_validators"));
        let mut programs = programs_in(&several);
        if !programs_in(&one).is_empty() {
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
            (true, None) => return Ok(stated),
            (false, _) if self.is_legacy && !is_asked && programs[0] != one => {
                // DOMjudge would run it and problemtools would not.
                if !self.metadata.says("default") {
                    let cause = "to use this, put `validation: custom` in problem.yaml; to leave it out, `validation: default`";
                    return Err(Error::in_file(&programs[0], cause));
                }
                return Ok(stated);
            }
            (false, _) => {}
        }
        if self.is_legacy == (programs[0] == one) {
            let wanted = if self.is_legacy { "output_validators/NAME" } else { "output_validator" };
            self.groups
                .departures
                .push(Error::in_file(&programs[0], format!("this version has it in {wanted}")));
        }
        let interactor =
            (is_interactive || special == Some("special_run")).then(|| programs.remove(0));
        if interactor.is_some() && !programs.is_empty() {
            return Err(Error::in_file(
                &several,
                "an interactive problem has just one output validator",
            ));
        }
        Checker::custom(&self.root, &Recipes::default(), Protocol::Icpc, programs, interactor)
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

        Ok(())
    }

    /// Call it once the cases are settled.
    pub fn scoring(&mut self, cases: &mut [Case]) -> Result<Scoring, Error> {
        let objective =
            self.metadata.grading.as_ref().and_then(|grading| grading.objective.as_deref());
        match self.metadata.says("scoring") {
            true => scores::read(&self.root, &mut self.groups, cases, objective == Some("min")),
            false => Ok(Scoring::Mean),
        }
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
