//! What solvers see of the samples. Other files may stand in for a sample's real ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};

use crate::{Problem, Sample};

/// The endings of the files that stand in for a case's own.
pub const STAND_INS: [&str; 6] =
    ["in.statement", "in.download", "ans.statement", "ans.download", "out", "interaction"];

/// The samples in their order, those too that are only shown and never run.
pub(super) fn read(problem: &Problem) -> Result<Vec<Sample>, Error> {
    let graded = problem.cases.iter().filter(|case| case.is_sample);
    let mut names: BTreeSet<String> = graded.map(|case| case.name.clone()).collect();
    let folder = problem.root.join("data/sample");
    if folder.is_dir() {
        for file in files::walk_within(&folder, &problem.root, Links::Inside, |name| {
            name.ends_with(".files")
        })? {
            let stems = STAND_INS
                .iter()
                .filter_map(|ending| file.name.strip_suffix(ending)?.strip_suffix('.'));
            names.extend(stems.map(|stem| format!("sample/{stem}")));
        }
    }
    Ok(names.into_iter().map(|name| sample(problem, name)).collect())
}

fn sample(problem: &Problem, name: String) -> Sample {
    let first =
        |endings: &[&str]| endings.iter().find_map(|ending| stand_in(&problem.root, &name, ending));
    let interaction = first(&["interaction"]);
    // An interactor's input is its secret, even in a sample.
    let is_plain = interaction.is_none() && !problem.checker.is_interactive();
    let own = problem.cases.iter().find(|case| case.name == name && is_plain);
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
        None => pair(&["in.statement", "in.download"], &["ans.statement", "out", "ans.download"]),
    };
    Sample { output: first(&["out"]), name, shown, downloads }
}

/// Whether other files stand in for those of the sample with this name.
pub(super) fn has_stand_ins(root: &Path, name: &str) -> bool {
    STAND_INS.iter().any(|ending| stand_in(root, name, ending).is_some())
}

fn stand_in(root: &Path, name: &str, ending: &str) -> Option<PathBuf> {
    Some(root.join(format!("data/{name}.{ending}"))).filter(|path| path.is_file())
}
