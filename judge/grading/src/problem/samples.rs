//! What solvers see of a package's samples. Other files may stand in for a sample's real ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::Error;
use crate::files::{self, Links};

/// The endings of the files that stand in for a case's own.
pub const STAND_INS: [&str; 6] =
    ["in.statement", "in.download", "ans.statement", "ans.download", "out", "interaction"];

/// One sample, as anyone may see it.
pub struct Sample {
    /// Such as `sample/1`.
    pub name: String,
    /// What the statement shows: `in` and `ans`, or `interaction`.
    pub shown: Vec<(&'static str, PathBuf)>,
    /// What can be downloaded, by the same extensions.
    pub downloads: Vec<(&'static str, PathBuf)>,
}

impl Problem {
    /// The samples in their order, those too that are only shown and never run.
    pub fn samples(&self) -> Result<Vec<Sample>, Error> {
        let graded = self.cases.iter().filter(|case| case.is_sample);
        let mut names: BTreeSet<String> = graded.map(|case| case.name.clone()).collect();
        let folder = self.root.join("data/sample");
        if folder.is_dir() {
            for file in files::walk_within(&folder, &self.root, Links::Inside, |name| {
                name.ends_with(".files")
            })? {
                let stems = STAND_INS
                    .iter()
                    .filter_map(|ending| file.name.strip_suffix(ending)?.strip_suffix('.'));
                names.extend(stems.map(|stem| format!("sample/{stem}")));
            }
        }
        Ok(names.into_iter().map(|name| self.sample(name)).collect())
    }

    fn sample(&self, name: String) -> Sample {
        let first = |endings: &[&str]| {
            endings.iter().find_map(|ending| stand_in(&self.root, &name, ending))
        };
        let interaction = first(&["interaction"]);
        // An interactor's input is its secret, even in a sample.
        let is_plain = interaction.is_none() && !self.checker.is_interactive();
        let own = self.cases.iter().find(|case| case.name == name && is_plain);
        // A file that is hidden in one place is hidden in the other too.
        let pair = |inputs: &[&str], answers: &[&str]| {
            let input = first(inputs).or(own.map(|case| case.input.clone()));
            let answer = first(answers).or(own.map(|case| case.answer.clone()));
            Vec::from_iter(
                [("in", input), ("ans", answer)]
                    .into_iter()
                    .filter_map(|(kind, path)| Some((kind, path?))),
            )
        };
        let mut downloads =
            pair(&["in.download", "in.statement"], &["ans.download", "out", "ans.statement"]);
        let shown = match interaction {
            Some(path) => {
                downloads.push(("interaction", path.clone()));
                vec![("interaction", path)]
            }
            None => {
                pair(&["in.statement", "in.download"], &["ans.statement", "out", "ans.download"])
            }
        };
        Sample { name, shown, downloads }
    }
}

/// Whether other files stand in for those of the sample with this name.
pub(super) fn has_stand_ins(root: &Path, name: &str) -> bool {
    STAND_INS.iter().any(|ending| stand_in(root, name, ending).is_some())
}

fn stand_in(root: &Path, name: &str, ending: &str) -> Option<PathBuf> {
    Some(root.join(format!("data/{name}.{ending}"))).filter(|path| path.is_file())
}
