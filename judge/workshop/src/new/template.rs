//! The problems that `new` starts from.

use std::path::Path;

use gridjudge_base::{Error, files};
use gridjudge_problem::statement::STARTER_FOLDER;
use gridjudge_reference::Builtin;
use include_dir::{Dir, include_dir};

use super::draft::{Draft, extract};

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/new/templates");

/// The first is the default.
const FUNCTION_LANGUAGES: [&str; 4] = ["python", "java", "c", "cpp"];

#[derive(Clone, Copy)]
pub enum Template {
    Plain,
    Checker,
    Interactive,
    /// In the language with this id.
    Function(&'static str),
    /// A folder of problems with `contest.yaml`.
    Contest,
    Puzzle(Builtin),
}

impl Template {
    /// In the order of the help.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self::Plain,
            Self::Checker,
            Self::Interactive,
            Self::Function(FUNCTION_LANGUAGES[0]),
            Self::Contest,
        ]
        .into_iter()
        .chain(Builtin::all().map(Self::Puzzle))
    }

    /// For a puzzle it is also the name of the checker, and of the bundled problem.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Checker => "checker",
            Self::Interactive => "interactive",
            Self::Function(_) => "function",
            Self::Contest => "contest",
            Self::Puzzle(builtin) => builtin.name(),
        }
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Plain => "One right output for each input",
            Self::Checker => "Several right outputs, and a program that judges them",
            Self::Interactive => "A program that talks with the submission",
            Self::Function(_) => "Students write a function or a class, which a harness calls",
            Self::Contest => "A whole contest, with a first problem",
            Self::Puzzle(builtin) => builtin.variant.about(),
        }
    }

    /// The template for functions in the language with this id.
    pub fn function(language: &str) -> Result<Self, Error> {
        let known = FUNCTION_LANGUAGES.into_iter().find(|known| *known == language);
        let offered = FUNCTION_LANGUAGES.join(", ");
        known
            .map(Self::Function)
            .ok_or_else(|| Error::input(format!("the function template is for {offered}")))
    }

    /// Writes all but the generated inputs and the answers.
    pub(super) fn write(
        self,
        draft: &Draft,
        seed: Option<u64>,
        bundled: &Dir<'_>,
    ) -> Result<(), Error> {
        let (name, salt) = (self.name(), seed.map(salt_line).unwrap_or_default());
        if let Self::Puzzle(builtin) = self {
            let own = builtin.puzzle.template;
            write_puzzle(builtin, draft, &(salt + own.challenge + own.generate))?;
            let parts = ["data/sample", "submissions/accepted", "submissions/wrong_answer"];
            let mut folders =
                parts.iter().filter_map(|part| bundled.get_dir(format!("{name}/{part}")));
            return folders.try_for_each(|folder| extract(folder, Path::new(name), &draft.root));
        }
        if let Self::Function(language) = self {
            return write_function(language, draft);
        }
        let text = |file| {
            TEMPLATES
                .get_file(format!("{name}/{file}"))
                .and_then(|file| file.contents_utf8())
                .expect("the file is embedded")
        };
        extract(
            TEMPLATES.get_dir(name).expect("every other template has a folder"),
            Path::new(name),
            &draft.root,
        )?;
        draft.write("gridjudge.yaml", text("gridjudge.yaml").to_owned() + &salt)?;
        let kind = if let Self::Interactive = self { "interactive" } else { "pass-fail" };
        describe(draft, kind, 2, text("statement/problem.en.md"))
    }
}

/// Writes all but its first problem, and gives the place for that.
pub(super) fn write_contest(draft: &Draft) -> Result<Draft, Error> {
    let text = TEMPLATES
        .get_file("contest.yaml")
        .and_then(|file| file.contents_utf8())
        .expect("the file is embedded");
    draft
        .write("contest.yaml", text.replace("NAME", &serde_json::json!(draft.name).to_string()))?;
    let name = "largest".to_owned();
    Ok(Draft { root: draft.root.join(&name), name })
}

/// The starter file bears the problem's name, by which a homework's files are matched.
fn write_function(language: &str, draft: &Draft) -> Result<(), Error> {
    let cases = if language == "python" { "calls" } else { "numbers" };
    for part in ["common", cases, language].map(|part| Path::new("function").join(part)) {
        extract(TEMPLATES.get_dir(&part).expect("each part has a folder"), &part, &draft.root)?;
    }
    let starters =
        TEMPLATES.get_dir(format!("function/starters/{language}")).expect("each language has one");
    let starter = starters.files().next().expect("it holds the starter");
    let extension = files::extension(starter.path());
    let name = format!("{}.{extension}", draft.name);
    draft.write(&format!("{STARTER_FOLDER}/{name}"), starter.contents())?;
    let reference = format!("submissions/accepted/{}", files::name_of(starter.path()));
    draft.write("gridjudge.yaml", format!("version: 1\nreference: {reference}\n"))?;
    let statement =
        TEMPLATES.get_file("function/statement.md").and_then(|file| file.contents_utf8());
    describe(
        draft,
        "pass-fail",
        2,
        &statement.expect("the file is embedded").replace("STARTER", &name),
    )
}

/// Writes a puzzle problem without cases. `more` ends its `gridjudge.yaml`.
pub(super) fn write_puzzle(builtin: Builtin, draft: &Draft, more: &str) -> Result<(), Error> {
    let (name, puzzle) = (builtin.name(), builtin.puzzle);
    draft.write(
        "gridjudge.yaml",
        format!("version: 1\nreference: builtin:{}\nchecker: {name}\n{more}", puzzle.name),
    )?;
    let index = puzzle.variants.iter().position(|variant| variant.name() == name).unwrap_or(0);
    describe(
        draft,
        "pass-fail",
        10,
        &[puzzle.template.rules, puzzle.template.formats[index]].concat(),
    )
}

fn describe(draft: &Draft, kind: &str, seconds: u32, statement: &str) -> Result<(), Error> {
    // A JSON string is a YAML one, whatever the folder is called.
    let (title, uuid) = (serde_json::json!(draft.name), uuid::Uuid::new_v4());
    let metadata = format!(
        "problem_format_version: 2025-09\ntype: {kind}\nname: {title}\nuuid: {uuid}\n\
         limits:\n  time_limit: {seconds}\n  memory: 1024\n"
    );
    draft.write("problem.yaml", metadata)?;
    draft.write("statement/problem.en.md", statement)
}

pub(super) fn salt_line(seed: u64) -> String {
    format!("salt: {seed}\n")
}
