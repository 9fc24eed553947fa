//! The folders of the list: their numbering, their settings and what they include.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};
use gridjudge_base::yaml::Document;
use serde_yaml::{Mapping, Value};

use super::case::{self, Config, ListedCase, Reading};
use crate::formats::generate_list::MAX_INPUTS;
use crate::formats::{paths, values};
use crate::generation::Origin;
use crate::{Constants, Recipe, Recipes};

/// It may hold whole inputs.
const MAX_BYTES: u64 = 4 << 20;
/// The top folders, in the order in which their cases are numbered.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];

#[derive(Default)]
pub(super) struct Tree {
    pub cases: Vec<ListedCase>,
    /// The inputs that are only mentioned, and lie in `data` already.
    pub manual: HashSet<PathBuf>,
    pub group_files: Vec<(String, Origin)>,
    pub recipes: Recipes,
    pub solution: Option<PathBuf>,
}

struct Walk<'r> {
    reading: Reading<'r>,
    tree: Tree,
    /// For each key, the cases of each entry that has it.
    by_key: HashMap<String, Vec<Vec<ListedCase>>>,
    /// Cases are numbered through the whole list, and folders within their parent.
    cases: Counter,
}

struct Counter {
    last: usize,
    total: usize,
}

impl Tree {
    pub fn read(root: &Path, constants: &Constants) -> Result<Self, Error> {
        let document = Document::read(&root.join(super::FILE), MAX_BYTES)?;
        let mut value: Value = document.parse()?;
        value.apply_merge().map_err(|cause| document.error_at("<<", cause.to_string()))?;
        let nothing = Mapping::new();
        let top = value.as_mapping().or(value.is_null().then_some(&nothing));
        let top =
            top.ok_or_else(|| document.error_at("", "expected keys with values, such as `data`"))?;
        let mut reading = Reading {
            root,
            document: &document,
            constants,
            aliases: BTreeMap::new(),
            recipes: Recipes::default(),
        };
        for (name, parts) in top.get("generators").and_then(Value::as_mapping).into_iter().flatten()
        {
            let name = values::text(name).unwrap_or_default();
            let mut recipe = Recipe::default();
            for part in values::items(parts).iter().filter_map(values::text) {
                let path = paths::inside(root, &format!("generators/{part}"))
                    .map_err(|cause| document.error_at(&part, cause))?;
                recipe.parts.push(Found { name: files::name_of(&path), path });
            }
            let main = recipe.parts.first().map(|part| part.path.clone());
            let main = main
                .ok_or_else(|| document.error_at(&name, "a generator needs a list of its files"))?;
            reading.recipes.0.insert(main.clone(), recipe);
            reading.aliases.insert(name, main);
        }
        let config = reading.config(top, &Config::default())?;
        let cases = Counter { last: 0, total: numbered_cases(top, &reading)? };
        let mut walk = Walk { reading, tree: Self::default(), by_key: HashMap::new(), cases };
        walk.folder("", top, &config)?;
        Ok(Self { recipes: walk.reading.recipes, solution: config.solution, ..walk.tree })
    }
}

/// A folder's entries in their order, and whether they are numbered.
fn entries(folder: &Mapping) -> (Vec<(String, &Value)>, bool) {
    let data = folder.get("data").filter(|data| !data.is_null());
    let mut all = Vec::new();
    for map in data.map(values::items).unwrap_or_default().iter().filter_map(Value::as_mapping) {
        let first = all.len();
        all.extend(map.iter().map(|(key, value)| (values::text(key).unwrap_or_default(), value)));
        all[first..].sort_by(|one, other| one.0.cmp(&other.0));
    }
    (all, data.is_some_and(Value::is_sequence))
}

fn numbered_cases(folder: &Mapping, reading: &Reading<'_>) -> Result<usize, Error> {
    let (all, is_numbered) = entries(folder);
    let count = |(_, value): &(String, &Value)| match case::as_folder(value) {
        Some(inner) => numbered_cases(inner, reading),
        None if is_numbered => Ok(reading.counts(value)?.map_or(1, |counts| counts.len())),
        None => Ok(0),
    };
    all.iter().map(count).sum()
}

impl Counter {
    fn next_name(&mut self, key: &str) -> String {
        self.last += 1;
        let number = format!("{:0width$}", self.last, width = self.total.to_string().len());
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

impl Walk<'_> {
    /// `path` is empty, or ends in `/`.
    fn folder(&mut self, path: &str, folder: &Mapping, config: &Config) -> Result<(), Error> {
        let document = self.reading.document;
        for name in ["test_group.yaml", "testdata.yaml"] {
            let text = folder.get(name).filter(|value| !value.is_null()).map(case::yaml_text);
            self.tree
                .group_files
                .extend(text.map(|text| (format!("data/{path}{name}"), Origin::Text(text))));
        }
        let mut included = Vec::new();
        for key in folder
            .get("include")
            .map(values::items)
            .unwrap_or_default()
            .iter()
            .filter_map(values::text)
        {
            match self.by_key.get(&key).map(Vec::as_slice) {
                Some([cases]) => included.extend_from_slice(cases),
                _ => {
                    return Err(document.error_at(
                        "include",
                        format!("`{key}` must be the key of one earlier case or group"),
                    ));
                }
            }
        }
        let (mut all, is_numbered) = entries(folder);
        if path.is_empty() {
            let place = |key: &str| {
                TOP_FOLDERS.iter().position(|known| *known == key.trim_end_matches('s'))
            };
            if let Some((key, _)) = all.iter().find(|(key, _)| is_numbered || place(key).is_none())
            {
                return Err(document
                    .error_at(key, "the top `data` has the keys `sample`, `secret` and the like"));
            }
            all.sort_by_key(|(key, _)| place(key));
        }
        let total = all.iter().filter(|(_, value)| case::as_folder(value).is_some()).count();
        let mut folders = Counter { last: 0, total };
        for (key, value) in all {
            let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_-.".contains(sign);
            if !key.chars().all(is_plain)
                || key.starts_with(['.', '-'])
                || (key.is_empty() && !is_numbered)
            {
                return Err(document
                    .error_at(&key, format!("`{key}` cannot be the name of a case or a group")));
            }
            let first = self.tree.cases.len();
            match case::as_folder(value) {
                Some(inner) => {
                    let name = if is_numbered { folders.next_name(&key) } else { key.clone() };
                    let config = self.reading.config(inner, config)?;
                    self.folder(&format!("{path}{name}/"), inner, &config)?;
                }
                None => self.add_cases(path, &key, value, is_numbered, config)?,
            }
            self.by_key.entry(key).or_default().push(self.tree.cases[first..].to_vec());
        }
        let mut names =
            HashSet::<String>::from_iter(self.tree.cases.iter().map(|case| case.name.clone()));
        for case in included {
            let name = format!("{path}{}", case.name.rsplit('/').next().unwrap_or_default());
            if names.insert(name.clone()) {
                self.push(ListedCase { name, open: None, ..case })?;
            }
        }
        Ok(())
    }

    fn add_cases(
        &mut self,
        path: &str,
        key: &str,
        value: &Value,
        is_numbered: bool,
        config: &Config,
    ) -> Result<(), Error> {
        let stated = self.reading.counts(value)?;
        let counts = stated.clone().unwrap_or_else(|| vec![1]);
        let (least, most) = (counts.iter().min().unwrap_or(&1), counts.iter().max().unwrap_or(&1));
        let is_run = most.abs_diff(*least) == counts.len() as u64 - 1;
        let width = if is_run { least.to_string().len().max(most.to_string().len()) } else { 0 };
        for &count in &counts {
            let name = if is_numbered { self.cases.next_name(key) } else { key.to_owned() };
            let suffix = stated.as_ref().map(|_| format!("-{count:0width$}")).unwrap_or_default();
            let name = format!("{path}{name}{suffix}");
            match value {
                Value::Null => {
                    _ = self.tree.manual.insert(self.reading.root.join(format!("data/{name}.in")))
                }
                _ => {
                    let case = self.reading.case(
                        name,
                        key,
                        value,
                        stated.as_ref().map(|_| count),
                        config,
                    )?;
                    self.push(case)?;
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, case: ListedCase) -> Result<(), Error> {
        if self.tree.cases.len() as u64 == MAX_INPUTS {
            return Err(self
                .reading
                .document
                .error_at("data", format!("more than the limit of {MAX_INPUTS} cases")));
        }
        self.tree.cases.push(case);
        Ok(())
    }
}
