//! The title, the statement and the samples.

use std::path::PathBuf;

use gridjudge_base::{Content, Digest, files};

use crate::formats::paths;
use crate::formats::xml::Element;
use crate::{Problem, Sample};

pub(super) fn describe(xml: &Element, problem: &mut Problem) {
    let names = xml.all("names/name");
    let title = in_english(&names).and_then(|name| name.get("value"));
    problem.material.title = title.unwrap_or_default().to_owned();
    problem.material.public_folders = &["statements"];
    let path_of = |statement: &Element| paths::existing(&problem.root, statement.get("path")?).ok();
    // The HTML and the PDF lie in hidden folders, which are no part of a problem.
    let mut statements = xml.all("statements/statement");
    statements
        .retain(|statement| path_of(statement).is_some_and(|path| files::extension(path) == "tex"));
    let statement = in_english(&statements).and_then(path_of);
    let folder = statement.as_deref().map(|path| files::folder_of(path).to_owned());
    problem.material.statements.extend(statement);

    let is_interactive = problem.checker.is_interactive();
    for (number, case) in (1..).zip(problem.cases.iter_mut().filter(|case| case.is_sample)) {
        let example = |ending: &str| {
            let path = folder.as_ref()?.join(format!("example.{number:02}{ending}"));
            (path.is_file() && files::lies_in(&path, &problem.root)).then_some(path)
        };
        let digest = |path: &PathBuf| Digest::of(&Content::Saved(path.clone())).ok();
        // A setter may show other texts than the test's own, which then stay secret.
        let (input, answer) = (example(""), example(".a"));
        case.is_public = is_interactive
            || input.as_ref().is_none_or(|shown| digest(shown) == digest(&case.input));
        let own = |path: &PathBuf| Some(path.clone()).filter(|_| !is_interactive);
        let parts = [("in", input.or(own(&case.input))), ("ans", answer.or(own(&case.answer)))];
        let shown =
            Vec::from_iter(parts.into_iter().filter_map(|(kind, path)| Some((kind, path?))));
        let name = format!("sample/{}", case.name.rsplit('/').next().unwrap_or_default());
        problem.material.samples.push(Sample {
            name,
            downloads: shown.clone(),
            shown,
            output: None,
        });
    }
}

fn in_english<'x>(elements: &[&'x Element]) -> Option<&'x Element> {
    let english = elements.iter().find(|element| element.get("language") == Some("english"));
    english.or(elements.first()).copied()
}
