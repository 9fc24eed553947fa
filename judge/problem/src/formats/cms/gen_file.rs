//! `gen/GEN`: a line for each test, with the arguments of the one generator.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, text};

use super::plan::{self, Plan, Test, VALIDATED_FILE};

pub(super) const FILE: &str = "gen/GEN";

struct Reading<'r> {
    root: &'r Path,
    generator: Option<PathBuf>,
    validator: Option<PathBuf>,
    plan: Plan,
}

pub(super) fn read(root: &Path) -> Result<Plan, Error> {
    let generator = plan::program(&root.join("gen"), &["generator", "generatore"])?;
    let validator = plan::usual_validator(root)?;
    let (mut reading, path) =
        (Reading { root, generator, validator, plan: Plan::new(FILE) }, root.join(FILE));
    for line in text::lines(&plan::read_list(&path)?) {
        reading.line(line.text).map_err(|cause| line.error(cause).in_file(&path))?;
    }
    Ok(reading.plan)
}

impl Reading<'_> {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (command, rest) = comment.trim().split_once(':').unwrap_or_default();
        let mut words = rest.split('#').next().unwrap_or_default().split_whitespace();
        let arguments = Vec::from_iter(arguments.split_whitespace().map(str::to_owned));
        let origin = match command {
            "ST" | "COPY" if !arguments.is_empty() => {
                return Err(format!("a test and `#{command}:` cannot share a line"));
            }
            _ if !arguments.is_empty() => {
                self.generator.as_ref().map(|path| plan::run_of(self.root, path, arguments))
            }
            "COPY" => plan::copy_of(self.root, words.next().unwrap_or_default())?,
            "ST" => return self.plan.start_subtask(words.next().unwrap_or_default()),
            "STNAME" => {
                self.plan.subtask()?.name = words.next().map(str::to_owned);
                return Ok(());
            }
            "STDEP" => {
                self.plan.subtask()?.dependencies.extend(words.map(str::to_owned));
                return Ok(());
            }
            _ => return Ok(()),
        };
        let arguments =
            vec![VALIDATED_FILE.to_owned(), self.plan.subtasks.len().max(1).to_string()];
        self.plan
            .add(Test { origin, validator: self.validator.clone().map(|path| (path, arguments)) })
    }
}
