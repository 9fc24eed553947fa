//! Statements as the site shows them.

mod finding;
mod latex;
mod markdown;
mod safety;

use std::path::Path;

use gridjudge_base::{Error, files};
use gridjudge_problem::Problem;
use gridjudge_problem::statement::{self, Statement};
use tempfile::TempDir;

const MARKDOWN: &str = "statement/problem.en.md";
const LATEX: &str = "statement/problem.en.tex";

/// A problem called `two-sums`.
struct Folder(TempDir);

impl Folder {
    fn with(contents: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        contents.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn package(contents: &[(&str, &str)]) -> Self {
        Self::with(&[&[("data/secret/1.in", "1"), ("data/secret/1.ans", "42")], contents].concat())
    }

    fn plain(contents: &[(&str, &str)]) -> Self {
        Self::with(&[&[("1.in", "1"), ("1.ans", "42")], contents].concat())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        files::create(&self.0.path().join(name), bytes.as_ref()).unwrap();
    }

    fn problem(&self) -> Problem {
        gridjudge_problem::load(self.0.path(), "two-sums").unwrap()
    }

    fn render(&self) -> Result<Statement, Error> {
        statement::render(&self.problem(), &|name| format!("/f/{name}"))
    }

    fn html(&self) -> String {
        self.render().unwrap().html.replace(">\n", ">")
    }

    fn served(&self) -> Vec<String> {
        self.render().unwrap().files.into_iter().map(|(name, _)| name).collect()
    }

    fn flaws(&self) -> String {
        let flaws = statement::flaws(&self.problem()).unwrap();
        Vec::from_iter(flaws.iter().map(Error::to_string)).join("\n")
    }
}

#[track_caller]
fn converts(file: &str, cases: &[(&str, &str)]) {
    let folder = Folder::package(&[("statement/a.png", ""), ("statement/b.pdf", "")]);
    for (source, expected) in cases {
        folder.write(file, source);
        assert_eq!(folder.html(), *expected, "{source}");
    }
}

#[test]
fn the_bundled_statements_have_no_flaw() {
    let bundled = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../problems");
    for root in files::children(&bundled).unwrap().into_iter().filter(|path| path.is_dir()) {
        let problem = gridjudge_problem::load(&root, "p").unwrap();
        let html = statement::render(&problem, &str::to_owned).unwrap().html;
        assert!(html.starts_with("<p>") && html.contains("<h2>"), "{html}");
        assert_eq!(statement::flaws(&problem), Ok(Vec::new()));
    }
}
