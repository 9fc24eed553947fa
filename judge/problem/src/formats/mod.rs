//! The readers, each of which turns a folder into a [`Problem`].

mod cms;
mod discovery;
mod dmoj;
mod format;
mod generate_list;
mod icpc;
mod naming;
mod pairing;
mod paths;
mod plain;
mod polygon;
mod registry;
mod settings;
mod stray_settings;
mod subtasks;
pub(crate) mod values;
mod xml;

use std::path::Path;

use gridjudge_base::Error;

pub use self::discovery::{find_problems, holds_other_problems, is_problem};
pub use self::icpc::STAND_INS;
pub use self::plain::answer_beside;
use self::registry::FORMATS;
use self::settings::Settings;
use crate::{Problem, statement};

pub fn load(root: &Path, name: &str) -> Result<Problem, Error> {
    if !is_problem(root) {
        return Err(discovery::not_a_problem(root));
    }
    stray_settings::refuse_hidden(root)?;
    let settings = Settings::read(root)?;
    let format = FORMATS.iter().find(|format| format.recognises(root, &settings));
    let mut problem = format.expect("any folder is a plain one").read(root, &settings)?;
    settings.apply(&mut problem)?;
    problem.name = name.to_owned();
    if problem.material.title.is_empty() {
        problem.material.title = statement::title(&problem).unwrap_or_else(|| name.to_owned());
    }
    Ok(problem)
}
