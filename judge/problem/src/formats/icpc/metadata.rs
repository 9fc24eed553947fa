//! `problem.yaml`, and DOMjudge's files beside it.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_base::text::{self, misspelt, unknown};
use gridjudge_base::yaml::Document;
use gridjudge_base::{Content, Error};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::words::{Keyed, Scalar, Words, words};
use crate::Constants;

pub(super) const SHARED_KEYS: &str =
    "problem_format_version type name uuid source license rights_owner keywords limits";
pub(super) const LEGACY_KEYS: &str = "author source_url validation validator_flags grading scoring";
pub(super) const MODERN_KEYS: &str =
    "version credits embargo_until languages allow_file_writing constants";

const KINDS: &str = "pass-fail scoring interactive multi-pass submit-answer default custom score";
/// The keys that bear on verdicts and points.
const DECIDING_KEYS: &str = "type limits validation validator_flags grading scoring constants languages time_limit timelimit problem_format_version";
const MISPLACED_KEYS: [(&str, &str); 9] = [
    ("memory", "`limits`"),
    ("output", "`limits`"),
    ("memory_limit", "gridjudge.yaml"),
    ("output_limit", "gridjudge.yaml"),
    ("time_factor", "gridjudge.yaml"),
    ("checker", "gridjudge.yaml"),
    ("float_tolerance", "`validator_flags`"),
    ("output_validator_flags", "data/testdata.yaml"),
    ("output_validator_args", "data/secret/test_group.yaml"),
];
const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin time_resolution memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

#[derive(Default, Deserialize)]
#[serde(default, expecting = "keys with values, such as `name: Sum`")]
pub(super) struct Metadata {
    pub problem_format_version: Option<String>,
    pub name: Option<Keyed<Scalar>>,
    #[serde(rename = "type")]
    pub kind: Option<Words>,
    pub validation: Option<Words>,
    pub languages: Option<Words>,

    #[serde(alias = "scoring")]
    pub grading: Option<Grading>,
    pub limits: Option<StatedLimits>,
    /// Some tools take it outside `limits`.
    #[serde(alias = "timelimit")]
    pub time_limit: Option<f64>,
}

/// The keys whose numbers must keep their spelling.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Texts {
    pub validator_flags: Option<Words>,
    pub constants: Option<BTreeMap<String, Keyed<String>>>,
}

#[derive(Deserialize)]
pub(super) struct Grading {
    pub objective: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct StatedLimits {
    pub time_limit: Option<f64>,
    pub time_multiplier: Option<f64>,
    pub time_safety_margin: Option<f64>,
    pub time_multipliers: Option<Multipliers>,
    pub time_resolution: Option<f64>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub code: Option<u64>,
    pub compilation_time: Option<f64>,
    pub compilation_memory: Option<u64>,
    pub validation_time: Option<f64>,
    pub validation_memory: Option<u64>,
    pub validation_output: Option<u64>,
    pub validation_passes: Option<u32>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Multipliers {
    pub ac_to_time_limit: Option<f64>,
    pub time_limit_to_tle: Option<f64>,
}

impl Texts {
    pub fn constants(&self) -> Constants {
        let mut constants = Vec::new();
        for (name, value) in self.constants.iter().flatten() {
            let forms = match value {
                Keyed::One(value) => vec![("value", value)],
                Keyed::ByName(forms) => {
                    forms.iter().map(|(form, value)| (&**form, value)).collect()
                }
            };
            for (form, value) in forms {
                constants.push((format!("{{{{{name}.{form}}}}}"), value.clone()));
                constants
                    .extend((form == "value").then(|| (format!("{{{{{name}}}}}"), value.clone())));
            }
        }
        Constants(constants)
    }
}

impl Metadata {
    /// Whether `type` or `validation` has this word.
    pub fn says(&self, word: &str) -> bool {
        [&self.kind, &self.validation]
            .into_iter()
            .flat_map(words)
            .any(|stated| stated.split(' ').any(|part| part.eq_ignore_ascii_case(word)))
    }

    /// Refuses a word or a key that would change verdicts or limits if it were spelt rightly.
    pub fn require_known_words(&self, document: &Document) -> Result<(), Error> {
        let kinds = [&self.kind, &self.validation].into_iter().flat_map(words);
        let objective = self.grading.iter().filter_map(|grading| grading.objective.clone());
        let stated = kinds
            .map(|word| ("kind", word, KINDS))
            .chain(objective.map(|word| ("objective", word, "min max")));
        for (what, word, known) in stated {
            let known: Vec<&str> = known.split(' ').collect();
            if !word.split(' ').all(|part| known.contains(&&*part.to_lowercase())) {
                return Err(document.error_at(&word, unknown(what, &word, &known)));
            }
        }
        for key in self.limits.iter().flat_map(|limits| limits.others.keys()) {
            let meant = match &*key.to_lowercase() {
                "time" | "timeout" => Some("time_limit"),
                "memory_limit" | "mem" => Some("memory"),
                "output_limit" => Some("output"),
                _ => misspelt(key, LIMITS.split_whitespace()),
            };
            if let Some(meant) = meant {
                return Err(document
                    .error_at(key, format!("unknown limit `{key}`; did you mean `{meant}`?")));
            }
        }
        document.require_spelling(DECIDING_KEYS.split(' '))?;
        let keys: BTreeMap<String, IgnoredAny> = document.parse()?;
        match MISPLACED_KEYS.iter().find(|(key, _)| keys.contains_key(*key)) {
            Some((key, place)) => Err(document
                .error_at(key, format!("`{key}` has no effect here; it belongs in {place}"))),
            None => Ok(()),
        }
    }

    /// The limits that no version defines.
    pub fn unknown_limits(&self) -> impl Iterator<Item = &String> {
        let keys = self.limits.iter().flat_map(|limits| limits.others.keys());
        keys.filter(|key| !LIMITS.split_whitespace().any(|known| known == *key))
    }

    pub fn title(&self) -> Option<String> {
        match self.name.as_ref()? {
            Keyed::One(name) => Some(name.text()),
            Keyed::ByName(names) => names.get("en").or(names.values().next()).map(Scalar::text),
        }
    }
}

/// A value of `domjudge-problem.ini`.
pub(super) fn domjudge_value(root: &Path, key: &str) -> Option<String> {
    let text = Content::Raw(root.join("domjudge-problem.ini")).text().ok()?;
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.into_iter().find(|(name, _)| name.trim() == key)?;
    Some(value.trim_matches([' ', '\t', '\'', '"']).to_owned()).filter(|value| !value.is_empty())
}

/// DOMjudge states the limit in `.timelimit` or in `domjudge-problem.ini`.
pub(super) fn domjudge_time_limit(root: &Path) -> Result<Option<f64>, Error> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        if !path.is_file() {
            continue;
        }
        let text = Content::Raw(path.clone()).text()?;
        let mut lines = text::lines(&text).filter(|line| !line.text.is_empty());
        let Some(line) = lines.find(|line| line.text.trim_start().starts_with(key)) else {
            continue;
        };
        let value = line.text.trim_start()[key.len()..]
            .trim_matches([' ', '\t', '=', '\'', '"'])
            .parse()
            .ok();
        return match value.filter(|value| gridjudge_base::numbers::SECONDS.contains(value)) {
            Some(value) => Ok(Some(value)),
            None => Err(line.error("expected a time limit in seconds").in_file(&path)),
        };
    }
    Ok(None)
}
