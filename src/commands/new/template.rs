//! The problems that `new` starts from.

use clap::ValueEnum;
use gridjudge_base::Error;
use gridjudge_reference::Builtin;
use include_dir::{Dir, include_dir};

use super::Draft;
use crate::bundled;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/commands/new/templates");

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Template {
    /// One right output for each input
    Plain,
    /// Several right outputs, and a program that judges them
    Checker,
    /// A program that talks with the submission
    Interactive,
    /// Boards, answered by the fewest moves
    Klotski,
    /// Boards, answered by move lists
    KlotskiMoves,
    /// XSB levels, answered in LURD
    Sokoban,
    /// Digit maps, answered by a vector
    SokobanCody,
}

impl Template {
    /// For a puzzle it is also the name of the checker, and of the bundled problem.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no template is hidden").get_name().to_owned()
    }

    pub fn puzzle(self) -> Option<&'static str> {
        Builtin::named(&self.name()).map(|builtin| builtin.puzzle)
    }

    /// Writes all but the generated inputs and the answers.
    pub fn write(self, draft: &Draft, seed: Option<u64>) -> Result<(), Error> {
        let (name, salt) = (self.name(), seed.map(salt_line).unwrap_or_default());
        if let Some(puzzle) = self.puzzle() {
            let challenge = text(&format!("puzzles/{puzzle}-challenge.yaml"));
            self.write_puzzle(draft, &(salt + challenge + secret_cases(puzzle)))?;
            let examples = ["data/sample", "submissions/accepted", "submissions/wrong_answer"];
            return examples.iter().try_for_each(|part| bundled::copy(&name, part, &draft.root));
        }
        let own = TEMPLATES.get_dir(&name).expect("every other template has a folder");
        bundled::extract(own, own.path(), &draft.root)?;
        draft
            .write("gridjudge.yaml", text(&format!("{name}/gridjudge.yaml")).to_owned() + &salt)?;
        self.describe(draft, text(&format!("{name}/statement/problem.en.md")))
    }

    /// Writes a puzzle problem without cases. `more` ends its `gridjudge.yaml`.
    pub fn write_puzzle(self, draft: &Draft, more: &str) -> Result<(), Error> {
        let (name, puzzle) = (self.name(), self.puzzle().expect("it is a puzzle's template"));
        let settings = format!("version: 1\nreference: builtin:{puzzle}\nchecker: {name}\n{more}");
        draft.write("gridjudge.yaml", settings)?;
        let parts = [format!("puzzles/{puzzle}-rules.md"), format!("puzzles/{name}.md")];
        self.describe(draft, parts.map(|part| text(&part)).concat().as_str())
    }

    fn describe(self, draft: &Draft, statement: &str) -> Result<(), Error> {
        // A JSON string is a YAML one, whatever the folder is called.
        let (title, uuid) = (serde_json::json!(draft.name), uuid::Uuid::new_v4());
        let kind = if self == Self::Interactive { "interactive" } else { "pass-fail" };
        let seconds = if self.puzzle().is_some() { 10 } else { 2 };
        let metadata = format!(
            "problem_format_version: 2025-09\ntype: {kind}\nname: {title}\nuuid: {uuid}\n\
             limits:\n  time_limit: {seconds}\n  memory: 1024\n"
        );
        draft.write("problem.yaml", metadata)?;
        draft.write("statement/problem.en.md", statement)
    }
}

/// A `generate` list that stays within the bounds of the bundled problems' statements.
pub fn secret_cases(puzzle: &str) -> &'static str {
    text(&format!("puzzles/{puzzle}.yaml"))
}

pub fn salt_line(seed: u64) -> String {
    format!("salt: {seed}\n")
}

fn text(path: &str) -> &'static str {
    TEMPLATES.get_file(path).and_then(|file| file.contents_utf8()).expect("the file is embedded")
}
