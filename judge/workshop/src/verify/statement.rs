//! The title and the statement.

use gridjudge_base::{Content, files};
use gridjudge_problem::{Problem, statement};
use pulldown_cmark::{Event, Parser, Tag};

use super::Audit;

pub(super) fn audit(problem: &Problem, audit: &mut Audit) {
    let statements = &problem.material.statements;
    if statements.is_empty() {
        audit
            .warnings
            .push("there is no statement; write one in statement/problem.en.md".to_owned());
    }
    match statement::flaws(problem) {
        Ok(flaws) => audit.warnings.extend(flaws.iter().map(ToString::to_string)),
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
