//! The folders of `submissions/`, with what `submissions.yaml` adds.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_base::yaml::{self, Document};
use gridjudge_base::{Error, files};
use serde::Deserialize;
use serde_json::Value;

use super::annotation;
use super::programs::programs_in;
use crate::Verdict::{self, AC, RTE, TLE, WA};
use crate::model::example::matches;
use crate::{Bound, Example, Expectation};

#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
struct Stated {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    score: Option<Value>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
}

pub(super) fn read(root: &Path, is_legacy: bool) -> Result<Vec<Example>, Error> {
    let root = root.join("submissions");
    let document = Document::read(&root.join("submissions.yaml"), yaml::MAX_BYTES)?;
    let stated: BTreeMap<String, Option<BTreeMap<String, Value>>> = document.parse()?;
    let folders =
        files::children(&root).unwrap_or_default().into_iter().filter(|folder| folder.is_dir());
    let mut examples = Vec::new();
    for path in folders.flat_map(|folder| programs_in(&folder)) {
        let folder = files::name_of(files::folder_of(&path));
        let name = format!("{folder}/{}", files::name_of(&path));
        let mut default = of_folder(&folder, is_legacy);
        let (mut expectations, mut language, mut entrypoint) = (Vec::new(), None, None);
        for (pattern, keys) in stated.iter().filter(|(pattern, _)| matches(pattern, &name)) {
            let keys = keys.clone().unwrap_or_default();
            let text = |key: &str| keys.get(key).and_then(Value::as_str).map(str::to_owned);
            (language, entrypoint) =
                (text("language").or(language), text("entrypoint").or(entrypoint));
            let read = |value: Value| {
                serde_json::from_value::<Stated>(value)
                    .map_err(|cause| document.error_at(pattern, cause.to_string()))
            };
            for (scope, value) in
                keys.iter().filter(|(key, value)| value.is_object() && *key != "authors")
            {
                expectations.push(Expectation {
                    scope: Some(scope.clone()),
                    ..read(value.clone())?.into()
                });
            }
            let mut own = read(Value::Object(keys.into_iter().collect()))?;
            // The folder's bare name changes its rule, and any other pattern adds one.
            if let Some(default) = default.take_if(|_| *pattern == folder) {
                own.permitted = own.permitted.or(default.permitted);
                own.required = own.required.or(default.required);
            }
            if let Some(default) =
                default.as_mut().filter(|_| own.use_for_time_limit == Some(Value::Bool(false)))
            {
                default.bound = Some(Bound::None);
            }
            expectations.extend((own != Stated::default()).then(|| own.into()));
        }
        let mut example = Example::new(&folder, path);
        match annotation::read(&example.path) {
            Some(own) => {
                let verdicts = own.overall.iter().flatten().map(Verdict::to_string);
                let either = Some(Vec::from_iter(verdicts).join(" or "));
                example.expected =
                    either.filter(|_| own.overall.is_some()).unwrap_or(example.expected);
                expectations.extend(default.filter(|_| own.overall.is_none()));
                expectations.push(own);
            }
            None => expectations.extend(default),
        }
        examples.push(Example {
            expectations,
            stops_at_failure: is_legacy,
            language,
            entrypoint,
            ..example
        });
    }
    Ok(examples)
}

impl From<Stated> for Expectation {
    fn from(Stated { permitted, required, score, message, use_for_time_limit }: Stated) -> Self {
        let score = score.and_then(|score| match score {
            Value::Array(ends) => Some([ends.first()?.as_f64()?, ends.last()?.as_f64()?]),
            score => score.as_f64().map(|score| [score; 2]),
        });
        let bound = use_for_time_limit.and_then(|stated| match stated.as_str() {
            Some("lower") => Some(Bound::Lower),
            Some("upper") => Some(Bound::Upper),
            word => (word.is_some() || stated == false).then_some(Bound::None),
        });
        Self { permitted, required, score, message, bound, ..Self::default() }
    }
}

fn of_folder(folder: &str, is_legacy: bool) -> Option<Expectation> {
    let any = &[AC, WA, TLE, RTE][..];
    let (permitted, required): (&[Verdict], &[Verdict]) = match (folder, is_legacy) {
        ("accepted", _) => (&[AC], any),
        ("partially_accepted", _) => (any, any),
        ("wrong_answer", _) => (&[AC, WA], &[WA]),
        ("time_limit_exceeded", true) => (&[AC, WA, TLE], &[TLE]),
        ("time_limit_exceeded", false) => (&[AC, TLE], &[TLE]),
        ("run_time_error", true) => (any, &[RTE]),
        ("run_time_error", false) => (&[AC, RTE], &[RTE]),
        ("rejected", _) => (any, &[WA, TLE, RTE]),
        ("brute_force", _) => (&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    };
    // In the legacy format only the accepted ones bound the limit from below.
    let bound = (is_legacy && folder == "wrong_answer").then_some(Bound::None);
    let (permitted, required) = (Some(permitted.to_vec()), Some(required.to_vec()));
    Some(Expectation { permitted, required, bound, ..Expectation::default() })
}
