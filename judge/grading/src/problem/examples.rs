//! A package's example submissions, and what is expected of each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::yaml::{self, Document};
use crate::{Error, Judge, Outputs, Problem, Source, Verdict, Work, files};

/// A file or folder under `submissions/`.
pub struct Example {
    /// Such as `accepted/sum.py`.
    pub name: String,
    /// The file or folder.
    pub path: PathBuf,
    /// All must hold. There is none in a folder that has no meaning.
    pub expectations: Vec<Expectation>,
    language: Option<String>,
    pub(crate) entrypoint: Option<String>,
}

/// What must be true of some of the cases.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Expectation {
    /// A pattern of groups or cases; all of them if it is `None`.
    #[serde(skip)]
    pub scope: Option<String>,
    /// Every case has one of these verdicts.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case has one of these.
    pub required: Option<Vec<Verdict>>,
    /// One number, or the least and the most.
    score: Option<Value>,
    /// The checker says this on some case.
    pub message: Option<String>,
    use_for_time_limit: Option<Value>,
}

impl Example {
    /// The folder in which it lies, such as `accepted`.
    pub fn folder(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// Reads it. An error says why it cannot be graded here.
    pub fn work<'a>(&self, judge: &'a Judge, problem: &Problem) -> Result<Work<'a>, Error> {
        let found = problem.files_of(&self.path)?;
        let first_line = |file: &files::Found| {
            crate::Content::Raw(file.path.clone()).text().ok()?.lines().next().map(str::to_owned)
        };
        let has_source = found.iter().any(|file| judge.languages().is_source(file));
        if !has_source && problem.takes_answers {
            let cases: Vec<_> = problem.cases.iter().collect();
            return Outputs::load(judge, &crate::HandIn::entry(&self.path), problem, &cases)
                .map(Work::Outputs);
        }
        if !has_source
            || found
                .iter()
                .filter_map(first_line)
                .any(|line| line.starts_with("#!") && line.contains("python2"))
        {
            return Err(Error::Judge("it is in no known language".to_owned()));
        }
        let (language, entrypoint) = (self.language.as_deref(), self.entrypoint.as_deref());
        let source = Source::of_example(judge, problem, &self.path, language, entrypoint)?;
        source.language.toolchain()?;
        Ok(Work::Program(source))
    }
}

impl Expectation {
    /// Whether it speaks of this case or group.
    pub fn covers(&self, name: &str) -> bool {
        self.scope.as_ref().is_none_or(|pattern| matches(pattern, name))
    }

    /// The least and the most points.
    pub fn score_range(&self) -> Option<[f64; 2]> {
        match self.score.as_ref()? {
            Value::Array(ends) => Some([ends.first()?.as_f64()?, ends.last()?.as_f64()?]),
            score => score.as_f64().map(|score| [score; 2]),
        }
    }

    /// Whether the time limit must leave room for its cases.
    pub fn bounds_from_below(&self) -> bool {
        self.bounds(
            "lower",
            self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::TLE)),
        )
    }

    /// Whether one of its cases must be well past the time limit.
    pub fn bounds_from_above(&self) -> bool {
        self.bounds("upper", self.required.as_deref() == Some(&[Verdict::TLE]))
    }

    fn bounds(&self, side: &str, by_verdicts: bool) -> bool {
        match &self.use_for_time_limit {
            Some(Value::Bool(false)) => false,
            Some(Value::String(stated)) => stated == side,
            _ => by_verdicts,
        }
    }

    fn of_folder(folder: &str, is_legacy: bool) -> Option<Self> {
        use Verdict::{AC, RTE, TLE, WA};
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
        let use_for_time_limit =
            (is_legacy && folder == "wrong_answer").then_some(Value::Bool(false));
        Some(Self {
            permitted: Some(permitted.to_vec()),
            required: Some(required.to_vec()),
            use_for_time_limit,
            ..Self::default()
        })
    }
}

impl Problem {
    /// The entries of the folders in `submissions/`, with what `submissions.yaml` adds.
    pub fn examples(&self) -> Result<Vec<Example>, Error> {
        let root = self.root.join("submissions");
        let document = Document::read(&root.join("submissions.yaml"), yaml::MAX_BYTES)?;
        let stated: BTreeMap<String, Option<BTreeMap<String, Value>>> = document.parse()?;
        let folders =
            files::children(&root).unwrap_or_default().into_iter().filter(|folder| folder.is_dir());
        let mut examples = Vec::new();
        for path in folders.flat_map(|folder| files::programs_in(&folder)) {
            let folder = files::name_of(files::folder_of(&path));
            let name = format!("{folder}/{}", files::name_of(&path));
            let mut default = Expectation::of_folder(&folder, self.is_legacy);
            let mut example =
                Example { name, path, expectations: Vec::new(), language: None, entrypoint: None };
            for (pattern, keys) in
                stated.iter().filter(|(pattern, _)| matches(pattern, &example.name))
            {
                let keys = keys.clone().unwrap_or_default();
                let text = |key: &str| keys.get(key).and_then(Value::as_str).map(str::to_owned);
                example.language = text("language").or(example.language);
                example.entrypoint = text("entrypoint").or(example.entrypoint);
                let read = |value: Value| {
                    serde_json::from_value::<Expectation>(value)
                        .map_err(|cause| document.error_at(pattern, cause.to_string()))
                };
                for (scope, value) in
                    keys.iter().filter(|(key, value)| value.is_object() && *key != "authors")
                {
                    example
                        .expectations
                        .push(Expectation { scope: Some(scope.clone()), ..read(value.clone())? });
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
                    default.use_for_time_limit = Some(Value::Bool(false));
                }
                if own.permitted.is_some()
                    || own.required.is_some()
                    || own.score.is_some()
                    || own.message.is_some()
                    || own.use_for_time_limit.is_some()
                {
                    example.expectations.push(own);
                }
            }
            example.expectations.extend(default);
            examples.push(example);
        }
        Ok(examples)
    }
}

/// Whether a pattern matches this path or a folder that holds it.
fn matches(pattern: &str, path: &str) -> bool {
    let glob =
        globset::GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    glob.is_ok_and(|glob| {
        let glob = glob.compile_matcher();
        std::path::Path::new(path).ancestors().any(|part| glob.is_match(part))
    })
}
