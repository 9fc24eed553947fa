//! task-maker's `gen/cases.gen`, which has several generators and validators.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridjudge_base::{Error, text};

use super::plan::{self, Plan, Test, VALIDATED_FILE};
use crate::formats::paths;
use crate::generation::Origin;

pub(super) const FILE: &str = "gen/cases.gen";
const DEFAULT: &str = "default";

/// The generators, or the validators.
#[derive(Default)]
struct Programs {
    /// Each with the names of a generator's arguments, or the variables that a validator gets.
    by_name: HashMap<String, (PathBuf, Vec<String>)>,
    /// The one that this subtask has chosen.
    chosen: Option<String>,
}

struct Reading<'r> {
    root: &'r Path,
    generators: Programs,
    validators: Programs,
    plan: Plan,
}

pub(super) fn read(root: &Path) -> Result<Plan, Error> {
    let (generators, validators) = Default::default();
    let (mut reading, path) =
        (Reading { root, generators, validators, plan: Plan::new(FILE) }, root.join(FILE));
    for line in text::lines(&plan::read_list(&path)?) {
        let content = line.text.split('#').next().unwrap_or_default().trim();
        reading.line(content).map_err(|cause| line.error(cause).in_file(&path))?;
    }
    Ok(reading.plan)
}

impl Reading<'_> {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let split = |text: &str| shlex::split(text).ok_or("a quote is not closed");
        let Some(command) = line.strip_prefix(':').map(str::trim) else {
            return if line.is_empty() { Ok(()) } else { self.run(None, split(line)?) };
        };
        let (command, rest) = command.split_once([' ', '\t']).unwrap_or((command, ""));
        let words = Vec::from_iter(rest.split_whitespace());
        match (command, &words[..]) {
            ("GEN", _) => self.generators.declare(self.root, &words),
            ("VAL", _) => self.validators.declare(self.root, &words),
            // It bounds a generator's arguments, and has no say in any test.
            ("CONSTRAINT", _) => Ok(()),
            ("SUBTASK", [points, name @ ..]) => {
                (self.generators.chosen, self.validators.chosen) = (None, None);
                self.plan.start_subtask(points)?;
                self.plan.subtask()?.name = (!name.is_empty()).then(|| name.join("-"));
                Ok(())
            }
            ("STDEP", names) => {
                self.plan.subtask()?.dependencies.extend(names.iter().map(ToString::to_string));
                Ok(())
            }
            ("COPY", [_, ..]) => self.add(plan::copy_of(self.root, rest.trim())?, HashMap::new()),
            ("RUN", [name, ..]) => self.run(Some(name), split(&rest.trim_start()[name.len()..])?),
            _ => Err(format!("`{command}` is no command of this file, or lacks its arguments")),
        }
    }

    fn run(&mut self, name: Option<&str>, arguments: Vec<String>) -> Result<(), String> {
        let (path, parameters) = self.generators.get(name).ok_or("there is no such generator")?;
        let variables = parameters.iter().cloned().zip(arguments.clone()).collect();
        let origin = path.exists().then(|| plan::run_of(self.root, path, arguments));
        self.add(origin, variables)
    }

    fn add(
        &mut self,
        origin: Option<Origin>,
        mut variables: HashMap<String, String>,
    ) -> Result<(), String> {
        let subtasks = &self.plan.subtasks;
        variables.insert("INPUT".to_owned(), VALIDATED_FILE.to_owned());
        variables.insert("ST_NUM".to_owned(), subtasks.len().saturating_sub(1).to_string());
        let name = subtasks.last().and_then(|subtask| subtask.name.clone());
        variables.extend(name.map(|name| ("ST_NAME".to_owned(), name)));
        let mut validator = None;
        if let Some((path, stated)) = self.validators.get(None) {
            let usual = ["INPUT", "ST_NUM"].map(str::to_owned);
            let value = |name: &String| {
                let known = variables.get(name.trim_start_matches('$')).cloned();
                known.ok_or_else(|| format!("the validator's `{name}` has no value here"))
            };
            let arguments = if stated.is_empty() { &usual[..] } else { stated }.iter().map(value);
            validator = Some((path.clone(), arguments.collect::<Result<_, _>>()?));
        }
        self.plan.add(Test { origin, validator })
    }
}

impl Programs {
    /// A name alone chooses a program, and with a path it declares one.
    fn declare(&mut self, root: &Path, words: &[&str]) -> Result<(), String> {
        match words {
            [name] if self.by_name.contains_key(*name) => self.chosen = Some((*name).to_owned()),
            [name, path, rest @ ..] => {
                let rest = rest.iter().map(ToString::to_string).collect();
                self.by_name.insert((*name).to_owned(), (paths::inside(root, path)?, rest));
            }
            _ => return Err("no program of this name is declared above".to_owned()),
        }
        Ok(())
    }

    fn get(&self, name: Option<&str>) -> Option<&(PathBuf, Vec<String>)> {
        self.by_name.get(name.or(self.chosen.as_deref()).unwrap_or(DEFAULT))
    }
}
