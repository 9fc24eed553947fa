//! `list`: the problems that are at hand.

use std::path::{Path, PathBuf};

use gridjudge_base::text::{counted, legible};
use gridjudge_base::{Cache, Error};
use gridjudge_problem::{Material, Problem, find_problems};
use serde_json::json;

use crate::bundled;
use crate::problems::{LOCAL_FOLDER, Located};
use crate::status::Status;
use crate::terminal::{self, BOLD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge list                 those under ./problems, or else the bundled ones
  gridjudge list contest --json";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of problems [default: ./problems, or else the bundled ones]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let cache = Cache::from_environment()?;
        let paths = match &self.folder {
            Some(folder) => find_problems(folder)?,
            None => find_problems(Path::new(LOCAL_FOLDER)).unwrap_or_default(),
        };
        let located: Vec<Result<Located, Error>> = match (&self.folder, &paths[..]) {
            (Some(folder), []) => {
                return Err(Error::in_file(folder, "there is no problem under this folder"));
            }
            (None, []) => bundled::names()
                .iter()
                .filter_map(|name| Located::bundled(name, &cache).transpose())
                .collect(),
            _ => paths.iter().map(|path| Located::at(path, &cache)).collect(),
        };
        let width = located.iter().flatten().map(|one| one.name.chars().count()).max().unwrap_or(0);
        let mut status = Status::Yes;
        // A broken problem is reported, and does not hide the others.
        for one in located {
            match one.and_then(|one| {
                gridjudge_problem::load(&one.root, &one.name).map_err(|error| one.as_given(error))
            }) {
                Ok(Problem { name, material: Material { title, .. }, cases, .. }) if json => {
                    terminal::print_json(
                        &json!({ "problem": name, "title": title, "cases": cases.len() }),
                    );
                }
                Ok(Problem { name, material: Material { title, .. }, cases, .. }) => {
                    let name = paint(BOLD, format!("{:width$}", legible(&name)));
                    terminal::print(format_args!(
                        "{name}  {:>10}  {}",
                        counted(cases.len(), "case"),
                        legible(&title)
                    ));
                }
                Err(error) => status = status.max(terminal::fail(&error)),
            }
        }
        Ok(status)
    }
}
