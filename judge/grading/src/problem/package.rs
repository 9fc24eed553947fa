//! The ICPC problem package format: `problem.yaml`, and the settings of groups and cases.
//!
//! Other judges' files hold keys that no version defines, so unknown keys are ignored. What would
//! change a verdict and is not supported is refused, never ignored.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;

use super::settings::{mebibytes, seconds};
use crate::checker::Checker;
use crate::yaml::{self, Document};
use crate::{Content, Error, Limits, files};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "keys with values, such as `name: Sum`")]
struct Metadata {
    problem_format_version: Option<String>,
    name: Option<Name>,
    #[serde(rename = "type")]
    kind: Option<Words>,
    validation: Option<String>,
    validator_flags: Option<Words>,
    limits: Option<StatedLimits>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a name, or names by language")]
enum Name {
    One(Scalar),
    ByLanguage(BTreeMap<String, Scalar>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "words, or a list of them")]
enum Words {
    Joined(Scalar),
    List(Vec<Scalar>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scalar {
    Text(String),
    Number(f64),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedLimits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<u64>,
    output: Option<u64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<u64>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

/// A group's or a case's own settings.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "keys with values")]
struct Group {
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Option<Words>,
    args: Option<Words>,
}

/// A checker's flags, with the file that gives them.
type StatedFlags = (Document, Vec<String>);

/// How a time limit follows from the slowest accepted run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Derivation {
    pub multiplier: f64,
    pub resolution: f64,
}

pub(super) struct Package {
    pub title: Option<String>,
    pub time_limit: Option<f64>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub build_limits: Limits,
    pub derivation: Option<Derivation>,
    pub warnings: Vec<String>,
    root: PathBuf,
    has_groups: bool,
    document: Document,
    flags: Vec<String>,
    /// By folder, its own or the inherited ones.
    group_flags: HashMap<PathBuf, Option<Rc<StatedFlags>>>,
}

impl Package {
    /// A plain folder reads as a package that states nothing.
    pub fn read(root: &Path, has_own_checker: bool) -> Result<Self, Error> {
        let document = Document::read(&root.join("problem.yaml"), yaml::MAX_BYTES)?;
        let metadata: Metadata = document.parse()?;
        let is_legacy = metadata
            .problem_format_version
            .as_ref()
            .is_none_or(|version| version.starts_with("legacy"));
        refuse_unsupported(root, &metadata, &document, is_legacy, has_own_checker)?;
        let mut warnings = Vec::new();
        if words(&metadata.kind).iter().any(|kind| kind == "scoring") && !has_own_checker {
            warnings.push("the package's own scoring is not applied: points are the mean over the secret cases".to_owned());
        }
        let limits = metadata.limits.unwrap_or_default();
        let multiplier = limits
            .time_multipliers
            .and_then(|stated| stated.ac_to_time_limit)
            .or(limits.time_multiplier);
        let derivation = Derivation {
            multiplier: multiplier
                .filter(|factor| (0.01..=1000.0).contains(factor))
                .unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            resolution: seconds(&document, "time_resolution", limits.time_resolution)?
                .unwrap_or(1.0),
        };
        let has_groups = super::layout::is_package(root);
        Ok(Self {
            title: metadata.name.and_then(Name::in_english).or_else(|| statement_heading(root)),
            time_limit: seconds(&document, "time_limit", limits.time_limit)?
                .or(domjudge_time_limit(root)?),
            memory: mebibytes(&document, "memory", limits.memory)?,
            output: mebibytes(&document, "output", limits.output)?,
            build_limits: Limits {
                time_seconds: seconds(&document, "compilation_time", limits.compilation_time)?
                    .unwrap_or(Limits::BUILD.time_seconds),
                memory_mib: mebibytes(&document, "compilation_memory", limits.compilation_memory)?
                    .unwrap_or(Limits::BUILD.memory_mib),
                ..Limits::BUILD
            },
            derivation: has_groups.then_some(derivation),
            warnings,
            root: root.to_owned(),
            has_groups,
            flags: words(&metadata.validator_flags),
            document,
            group_flags: HashMap::new(),
        })
    }

    /// `checker` with the flags that hold for the whole problem.
    pub fn with_flags(&mut self, checker: &Checker) -> Result<Checker, Error> {
        let inherited = self.flags_of_folder(&self.root.join("data"))?;
        self.apply(checker, inherited.as_deref())
    }

    /// `checker` with the flags that hold for one case.
    pub fn checker_for(&mut self, input: &Path, checker: &Checker) -> Result<Checker, Error> {
        if !self.has_groups {
            return self.apply(checker, None);
        }
        if input.with_extension("files").is_dir() {
            return Err(Error::in_file(
                &input.with_extension("files"),
                "cases with files of their own are not supported",
            ));
        }
        let flags = match read_flags(&input.with_extension("yaml"))? {
            Some(own) => Some(own),
            None => self.flags_of_folder(input.parent().unwrap_or(input))?,
        };
        self.apply(checker, flags.as_deref())
    }

    fn apply(&self, checker: &Checker, group: Option<&StatedFlags>) -> Result<Checker, Error> {
        let Checker::Tokens(rules) = checker else { return Ok(checker.clone()) };
        let mut rules = rules
            .clone()
            .with_flags(&self.flags)
            .map_err(|cause| self.document.error_at("validator_flags", cause))?;
        if let Some((document, flags)) = group {
            rules = rules
                .with_flags(flags)
                .map_err(|cause| document.error_at("output_validator_", cause))?;
        }
        Ok(Checker::Tokens(rules))
    }

    fn flags_of_folder(&mut self, folder: &Path) -> Result<Option<Rc<StatedFlags>>, Error> {
        if let Some(known) = self.group_flags.get(folder) {
            return Ok(known.clone());
        }
        let own = read_flags(&folder.join("test_group.yaml"))?
            .or(read_flags(&folder.join("testdata.yaml"))?);
        let flags = match (
            own,
            folder.parent().filter(|parent| parent.starts_with(self.root.join("data"))),
        ) {
            (None, Some(parent)) => self.flags_of_folder(parent)?,
            (own, _) => own,
        };
        self.group_flags.insert(folder.to_owned(), flags.clone());
        Ok(flags)
    }
}

fn read_flags(path: &Path) -> Result<Option<Rc<StatedFlags>>, Error> {
    let document = Document::read(path, yaml::MAX_BYTES)?;
    let group: Group = document.parse()?;
    if !words(&group.args).is_empty() {
        return Err(document.error_at("args", "arguments for the submission are not supported"));
    }
    Ok(group
        .output_validator_flags
        .is_some()
        .then(|| Rc::new((document, words(&group.output_validator_flags)))))
}

fn refuse_unsupported(
    root: &Path,
    metadata: &Metadata,
    document: &Document,
    is_legacy: bool,
    has_own_checker: bool,
) -> Result<(), Error> {
    let validation = metadata.validation.as_deref().unwrap_or("default");
    let kinds = words(&metadata.kind);
    for kind in ["interactive", "multi-pass"] {
        let key = if validation.contains(kind) { "validation" } else { "type" };
        if validation.contains(kind) || kinds.iter().any(|stated| stated == kind) {
            return Err(document.error_at(key, format!("{kind} problems are not supported")));
        }
    }
    let is_used =
        |name: &&str| files::children(&root.join(name)).is_ok_and(|entries| !entries.is_empty());
    let custom =
        "custom output validators are not supported; name a built-in checker in gridjudge.yaml";
    if validation.starts_with("custom") && !has_own_checker {
        return Err(document.error_at("validation", custom));
    }
    let validators: &[&str] =
        if is_legacy { &["output_validator"] } else { &["output_validator", "output_validators"] };
    if let Some(folder) = validators.iter().copied().find(is_used).filter(|_| !has_own_checker) {
        return Err(Error::in_file(&root.join(folder), custom));
    }
    if super::layout::is_package(root) && is_used(&"include") {
        return Err(Error::in_file(
            &root.join("include"),
            "files to include in submissions are not supported",
        ));
    }
    Ok(())
}

/// DOMjudge states the limit in `.timelimit` or in `domjudge-problem.ini`.
fn domjudge_time_limit(root: &Path) -> Result<Option<f64>, Error> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        if !path.is_file() {
            continue;
        }
        let text = Content::Raw(path.clone()).text()?;
        let mut lines = gridjudge_puzzles::text::lines(&text).filter(|line| !line.text.is_empty());
        let Some(line) = lines.find(|line| line.text.trim_start().starts_with(key)) else {
            continue;
        };
        let value = line.text.trim_start()[key.len()..]
            .trim_matches([' ', '\t', '=', '\'', '"'])
            .parse()
            .ok();
        return match value.filter(|value| Limits::SECONDS.contains(value)) {
            Some(value) => Ok(Some(value)),
            None => Err(Error::Input(
                line.error("expected a time limit in seconds").in_file(path.display()),
            )),
        };
    }
    Ok(None)
}

fn statement_heading(root: &Path) -> Option<String> {
    let places = [
        "statement/problem.en.md",
        "problem_statement/problem.en.md",
        "problem.md",
        "statement.md",
        "README.md",
    ];
    let text = places.iter().find_map(|place| Content::Raw(root.join(place)).text().ok())?;
    Some(text.trim_start().lines().next()?.strip_prefix("# ")?.trim().to_owned())
}

fn words(stated: &Option<Words>) -> Vec<String> {
    let texts: Vec<String> = match stated {
        None => Vec::new(),
        Some(Words::Joined(text)) => vec![text.to_text()],
        Some(Words::List(items)) => items.iter().map(Scalar::to_text).collect(),
    };
    texts.join(" ").split_whitespace().map(str::to_owned).collect()
}

impl Scalar {
    fn to_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

impl Name {
    fn in_english(self) -> Option<String> {
        match self {
            Self::One(name) => Some(name.to_text()),
            Self::ByLanguage(names) => {
                names.get("en").or(names.values().next()).map(Scalar::to_text)
            }
        }
    }
}
