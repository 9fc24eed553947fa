//! The title and the statement.

use gridjudge_grading::{Content, Problem, files, statement};
use pulldown_cmark::{Event, Parser, Tag};

use super::Audit;

pub(super) fn audit(problem: &Problem, audit: &mut Audit) {
    let statements = problem.statements();
    if statements.is_empty() {
        audit
            .warnings
            .push("there is no statement; write one in statement/problem.en.md".to_owned());
    }
    let stated = problem.metadata().unwrap_or_default();
    let missing =
        ["name", "uuid"].into_iter().filter(|key| !problem.is_legacy && !stated.contains_key(*key));
    audit.warnings.extend(
        missing.map(|key| format!("problem.yaml has no `{key}`, which its version requires")),
    );
    match statement::flaws(problem) {
        Ok(flaws) => audit.warnings.extend(flaws),
        Err(error) => audit.errors.push(error.to_string()),
    }
    for path in statements.iter().filter(|path| files::extension(path) != "pdf") {
        let text = Content::Raw(path.clone()).text().unwrap_or_default();
        if text.trim().is_empty() {
            audit.errors.push(format!("{}: the statement is empty", path.display()));
        }
        for event in Parser::new(&text).filter(|_| files::extension(path) == "md") {
            if let Event::Start(Tag::Image { dest_url, .. }) = event
                && !files::folder_of(path).join(&*dest_url).is_file()
            {
                audit
                    .errors
                    .push(format!("{}: the picture {dest_url} is not beside it", path.display()));
            }
        }
    }
}
