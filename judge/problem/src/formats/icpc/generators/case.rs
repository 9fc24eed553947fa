//! One case of the list: where its files come from, and the seed of its generator.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::yaml::Document;
use serde_yaml::{Mapping, Value};
use sha2::{Digest, Sha512};

use crate::formats::{paths, values};
use crate::generation::{Delivery, GeneratorCommand, Invocation, Origin, SEED};
use crate::{Constants, Recipes};

/// The files of a case that the list may spell out.
const ENDINGS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
];
/// What `{name}` stands for.
const STEM: &str = "testcase";
const MAX_COUNT: usize = 100;
const MAX_RETRIES: u64 = 1000;
const SEEDS: u64 = 1 << 31;

#[derive(Clone)]
pub(super) struct ListedCase {
    /// Such as `secret/07-large`.
    pub name: String,
    /// By their endings.
    pub files: BTreeMap<&'static str, Origin>,
    pub solution: Option<PathBuf>,
    /// Its generator's command with the seed left open, if that takes one.
    pub open: Option<Invocation>,
}

/// What a folder hands down.
#[derive(Clone, Default)]
pub(super) struct Config {
    pub solution: Option<PathBuf>,
    salt: String,
    tries: u64,
}

pub(super) struct Reading<'r> {
    pub root: &'r Path,
    pub document: &'r Document,
    pub constants: &'r Constants,
    /// The file that starts each generator which the list puts together.
    pub aliases: BTreeMap<String, PathBuf>,
    pub recipes: Recipes,
}

/// `None` for a case.
pub(super) fn as_folder(value: &Value) -> Option<&Mapping> {
    let mut keys = ["copy", "generate", "count", "match"].iter().chain(&ENDINGS);
    value.as_mapping().filter(|map| !keys.any(|key| map.contains_key(key)))
}

pub(super) fn yaml_text(value: &Value) -> String {
    values::text(value).unwrap_or_else(|| serde_yaml::to_string(value).unwrap_or_default())
}

impl Reading<'_> {
    pub fn config(&self, keys: &Mapping, outer: &Config) -> Result<Config, Error> {
        let text = |key| keys.get(key).and_then(values::text);
        let mut config = outer.clone();
        if let Some(name) = text("solution").filter(|name| !name.is_empty()) {
            let path = paths::existing(self.root, name.trim_start_matches('/'));
            config.solution = Some(path.map_err(|cause| self.document.error_at(&name, cause))?);
        }
        config.salt = text("random_salt").unwrap_or(config.salt);
        if let Some(stated) = text("retries") {
            let tries = stated.parse().ok().filter(|tries| (1..=MAX_RETRIES).contains(tries));
            let cause = format!("`retries` must be from 1 to {MAX_RETRIES}");
            config.tries = tries.ok_or_else(|| self.document.error_at("retries", cause))?;
        }
        Ok(config)
    }

    /// The values of `{count}`, if the entry has that key. There is one at least.
    pub fn counts(&self, entry: &Value) -> Result<Option<Vec<i64>>, Error> {
        let Some(stated) = entry.get("count").filter(|count| !count.is_null()) else {
            return Ok(None);
        };
        let range =
            |first: i64, last: i64| Some(Vec::from_iter((first..=last).take(MAX_COUNT + 1)));
        let counts = match stated {
            Value::Sequence(items) => items.iter().map(Value::as_i64).collect(),
            Value::String(text) => text
                .split_once("..=")
                .and_then(|(first, last)| range(first.parse().ok()?, last.parse().ok()?)),
            other => other.as_i64().and_then(|last| range(1, last)),
        };
        let is_distinct =
            |all: &[i64]| all.iter().enumerate().all(|(at, one)| !all[..at].contains(one));
        let counts = counts.filter(|all| (1..=MAX_COUNT).contains(&all.len()) && is_distinct(all));
        let cause =
            format!("`count` is a number, a list or FIRST..=LAST, for 1 to {MAX_COUNT} cases");
        counts.map(Some).ok_or_else(|| self.document.error_at("count", cause))
    }

    pub fn case(
        &mut self,
        name: String,
        key: &str,
        entry: &Value,
        count: Option<i64>,
        outer: &Config,
    ) -> Result<ListedCase, Error> {
        let short = entry.as_str().map(|text| match text.strip_suffix(".in") {
            Some(stem) if !stem.contains(' ') => Mapping::from_iter([("copy".into(), stem.into())]),
            _ => Mapping::from_iter([("generate".into(), text.into())]),
        });
        let document = self.document;
        let refuse = |cause: String| document.error_at(key, format!("{name}: {cause}"));
        let keys = short.as_ref().or(entry.as_mapping());
        let keys = keys
            .ok_or_else(|| refuse("expected a command, or keys such as `generate`".to_owned()))?;
        let (config, text) =
            (self.config(keys, outer)?, |key| keys.get(key).and_then(values::text));
        let (mut files, mut open) = (BTreeMap::new(), None);
        if let Some(line) = text("generate") {
            let (invocation, seeded) = self
                .generator(&line, count, &config)
                .map_err(|cause| document.error_at(line.trim(), cause))?;
            files.insert("in", Origin::Generator(invocation));
            open = seeded.filter(|_| count.is_none_or(|count| count == 1));
        }
        if let Some(stem) = text("copy") {
            let mut found = false;
            for ending in ENDINGS {
                let path = paths::inside(self.root, &format!("generators/{stem}.{ending}"));
                let path = path
                    .or_else(|cause| in_problem(self.root, &stem, ending).ok_or(cause))
                    .map_err(&refuse)?;
                found |= path.is_file();
                files.extend(path.is_file().then_some((ending, Origin::Copy(path))));
            }
            if !found {
                return Err(
                    document.error_at(&stem, format!("there is no file generators/{stem}.in"))
                );
            }
        }
        for (ending, value) in
            ENDINGS.iter().filter_map(|ending| Some((*ending, keys.get(ending)?)))
        {
            if !value.is_null() && (ending == "yaml" || value.get("link").is_none()) {
                let mut text = yaml_text(value);
                text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
                files.insert(ending, Origin::Text(text));
            }
        }
        for ending in ENDINGS.into_iter().filter(|ending| *ending != "yaml") {
            let target = keys.get(ending).and_then(|value| value.get("link")?.as_str());
            // A link to an answer that the solution has yet to make only repeats what is shown anyway.
            let linked = target.and_then(|target| files.get(target).cloned());
            files.extend(linked.map(|origin| (ending, origin)));
        }
        if files.is_empty() {
            return Err(refuse("a case needs `generate`, `copy` or `in`".to_owned()));
        }
        Ok(ListedCase { name, files, solution: config.solution, open })
    }

    /// The call of a generator, and the same with its seed left open. It fails with the cause alone.
    fn generator(
        &mut self,
        line: &str,
        count: Option<i64>,
        config: &Config,
    ) -> Result<(Invocation, Option<Invocation>), String> {
        let line = self.constants.fill(line);
        let line = count.map_or(line.clone(), |count| line.replace("{count}", &count.to_string()));
        let mut command = GeneratorCommand::parse(&line)?;
        let path = match self.aliases.get(&command.program) {
            Some(main) => main.clone(),
            None => paths::inside(self.root, &format!("generators/{}", command.program))?,
        };
        // With a recipe, a script that starts with `#!` is a program too.
        if path.is_file() {
            self.recipes.0.entry(path.clone()).or_default();
        }
        command.program = paths::relative(self.root, &path);
        for argument in &mut command.arguments {
            *argument = with_plain_seed(argument).replace("{name}", STEM);
        }
        let which =
            count.filter(|count| *count != 1).map(|count| format!(":{}", count.saturating_sub(1)));
        let hash =
            Sha512::digest(format!("{}{}{}", config.salt, which.unwrap_or_default(), line.trim()));
        let seed =
            hash[hash.len() - 4..].iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
        let seeded = |attempt: u64| command.with_seed((seed + attempt) % SEEDS);
        let delivery = Delivery::PrintedOrWritten(STEM);
        let retries = (1..config.tries).map(seeded).collect();
        let invocation = Invocation { retries, ..Invocation::new(seeded(0), delivery.clone()) };
        Ok((invocation, command.takes_seed().then(|| Invocation::new(command, delivery))))
    }
}

/// A copy may come from elsewhere in the problem, by way of `..`.
fn in_problem(root: &Path, stem: &str, ending: &str) -> Option<PathBuf> {
    paths::inside(root, &format!("{}.{ending}", stem.strip_prefix("../")?)).ok()
}

/// `{seed:3}` differs from `{seed}` only in the hash of its line.
fn with_plain_seed(argument: &str) -> String {
    let numbered = argument.split_once("{seed:").and_then(|(before, rest)| {
        let (number, after) = rest.split_once('}')?;
        number.parse::<u64>().ok().map(|_| format!("{before}{SEED}{after}"))
    });
    numbered.unwrap_or_else(|| argument.to_owned())
}
