//! `task.yaml`, or the `task.yaml.orig` from which task-maker writes it.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::yaml::{self, Document};
use serde_yaml::{Mapping, Value};

use crate::formats::settings::{mebibytes, seconds};
use crate::formats::values;
use crate::{NamedFiles, Problem};

pub(super) const FILE: &str = "task.yaml";
pub(super) const ORIGINAL: &str = "task.yaml.orig";
/// The keys that bear on verdicts and points.
const DECIDING_KEYS: &str = "time_limit timeout memory_limit memlimit infile outfile n_input \
    total_value score_type score_type_parameters output_only num_processes user_io";

pub(super) struct Task {
    /// It is `task.yaml.orig`, which has other defaults.
    pub is_original: bool,
    document: Document,
    keys: Mapping,
}

impl Task {
    pub fn read(root: &Path) -> Result<Self, Error> {
        let is_original = root.join(ORIGINAL).is_file();
        let path = root.join(if is_original { ORIGINAL } else { FILE });
        if !path.is_file() {
            return Err(Error::in_file(
                &path,
                "a task with a list of tests in gen/ needs this file",
            ));
        }
        let document = Document::read(&path, yaml::MAX_BYTES)?;
        let keys = document.parse()?;
        document.require_spelling(DECIDING_KEYS.split_whitespace())?;
        let task = Self { is_original, document, keys };
        for key in ["output_only_testcases", "output_optional_testcases"] {
            if task.text(&[key])?.is_some_and(|tests| !tests.is_empty()) {
                return Err(task.error_at(key, format!("a task with `{key}` cannot be judged")));
            }
        }
        Ok(task)
    }

    pub fn error_at(&self, key: &str, cause: impl Into<String>) -> Error {
        self.document.error_at(key, cause)
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.keys.get(key).filter(|value| !value.is_null())
    }

    /// Of the first of these names that the file has.
    pub fn text(&self, names: &[&str]) -> Result<Option<String>, Error> {
        self.parsed(names, "a word", |text| Some(text.to_owned()))
    }

    pub fn number(&self, names: &[&str]) -> Result<Option<f64>, Error> {
        self.parsed(names, "a number from 0", values::amount)
    }

    pub fn whole_number(&self, names: &[&str]) -> Result<Option<u64>, Error> {
        self.parsed(names, "a whole number", |text| text.parse().ok())
    }

    pub fn flag(&self, key: &str) -> Result<bool, Error> {
        Ok(self.parsed(&[key], "true or false", values::truth)?.unwrap_or(false))
    }

    pub fn named_files(&self) -> Result<NamedFiles, Error> {
        let name = |key: &str, default: &str| {
            let is_unstated = !self.keys.contains_key(key) && !self.is_original;
            let name = if is_unstated { Some(default.to_owned()) } else { self.text(&[key])? };
            Ok::<_, Error>(name.filter(|name| !name.is_empty()))
        };
        NamedFiles::new(name("infile", "input.txt")?, name("outfile", "output.txt")?)
            .map_err(|cause| self.error_at("infile", cause))
    }

    pub fn set_limits(&self, problem: &mut Problem) -> Result<(), Error> {
        // CMS drops them here, and such tasks often state 0.
        if self.flag("output_only")? {
            return Ok(());
        }
        let spelt = |names: [&'static str; 2]| names[usize::from(self.value(names[0]).is_none())];
        let (time_key, memory_key) =
            (spelt(["time_limit", "timeout"]), spelt(["memory_limit", "memlimit"]));
        let time = seconds(&self.document, time_key, self.number(&[time_key])?)?;
        let memory = mebibytes(&self.document, memory_key, self.whole_number(&[memory_key])?)?;
        let missing = |key| self.error_at(key, format!("a task needs `{key}`"));
        problem.limits.time_seconds = time.ok_or_else(|| missing("time_limit"))?;
        problem.limits.memory_mib = memory.ok_or_else(|| missing("memory_limit"))?;
        problem.timing.is_stated = true;
        Ok(())
    }

    fn parsed<T>(
        &self,
        names: &[&str],
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let stated = names.iter().find_map(|key| Some((key, self.value(key)?)));
        let read = |(key, value): (&&str, _)| {
            let parsed = values::text(value).and_then(|text| parse(&text));
            parsed.ok_or_else(|| self.error_at(key, format!("`{key}` must be {wanted}")))
        };
        stated.map(read).transpose()
    }
}
