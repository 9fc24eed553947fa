//! The solutions in `sol`, and what their `@check-` comments promise.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, files, text};

use super::{plan, programs};
use crate::Verdict::{self, AC, RTE, TLE, WA};
use crate::formats::paths;
use crate::model::example::matches;
use crate::{Example, Expectation};

const MARK: &str = "@check-";

/// Those that make the answers.
pub(super) fn official(root: &Path) -> Vec<PathBuf> {
    plan::programs(&root.join("sol"), &["solution", "soluzione"])
}

/// `scopes` has each subtask's name with a pattern for its cases.
pub(super) fn read(root: &Path, scopes: &[(String, String)]) -> Result<Vec<Example>, Error> {
    let official = official(root);
    let is_other = |path: &PathBuf| {
        let stem = paths::stem(path);
        path.is_file()
            && programs::languages_of(path).is_some()
            && !(official.contains(path) || programs::is_library(path))
            && !(programs::HARNESSES.contains(&&*stem) || stem.starts_with("template"))
    };
    let others =
        files::children(&root.join("sol")).unwrap_or_default().into_iter().filter(is_other);
    let mut examples = Vec::from_iter(official.iter().map(|path| Example {
        expectations: vec![Expectation::of_verdicts(&[AC], &[])],
        ..Example::new("accepted", path.clone())
    }));
    for path in others {
        examples
            .push(Example { expectations: checks(&path, scopes)?, ..Example::new("other", path) });
    }
    Ok(examples)
}

fn checks(path: &Path, scopes: &[(String, String)]) -> Result<Vec<Expectation>, Error> {
    let mut expectations = Vec::new();
    for line in text::lines(&paths::source_text(path)) {
        let Some((_, check)) = line.text.split_once(MARK) else { continue };
        let (result, patterns) = check.split_once(':').unwrap_or((check, ""));
        let (permitted, required): (&[Verdict], &[Verdict]) = match result {
            "accepted" | "partial-score" => (&[AC], &[]),
            "wrong-answer" => (&[], &[WA]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => (&[], &[TLE]),
            "memory-limit-exceeded" | "runtime-error" => (&[], &[RTE]),
            "zero" => (&[], &[WA, TLE, RTE]),
            _ => return Err(line.error(format!("unknown check `{MARK}{result}`")).in_file(path)),
        };
        let is_meant =
            |name: &str| patterns.split_whitespace().any(|pattern| matches(pattern, name));
        expectations.extend(scopes.iter().filter(|(name, _)| is_meant(name)).map(|(_, scope)| {
            Expectation {
                scope: Some(scope.clone()),
                ..Expectation::of_verdicts(permitted, required)
            }
        }));
    }
    Ok(expectations)
}
