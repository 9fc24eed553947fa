//! The problems that `new` starts from.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_reference::Builtin;
use include_dir::{Dir, include_dir};

use super::draft::{Draft, extract};

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/new/templates");

#[derive(Clone, Copy)]
pub enum Template {
    Plain,
    Checker,
    Interactive,
    Puzzle(Builtin),
}

impl Template {
    /// In the order of the help.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Plain, Self::Checker, Self::Interactive]
            .into_iter()
            .chain(Builtin::all().map(Self::Puzzle))
    }

    /// For a puzzle it is also the name of the checker, and of the bundled problem.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Checker => "checker",
            Self::Interactive => "interactive",
            Self::Puzzle(builtin) => builtin.name(),
        }
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Plain => "One right output for each input",
            Self::Checker => "Several right outputs, and a program that judges them",
            Self::Interactive => "A program that talks with the submission",
            Self::Puzzle(builtin) => builtin.variant.about(),
        }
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
