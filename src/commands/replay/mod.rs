//! `replay`: plays solutions by the plain rules, and counts.

pub mod album;
mod animate;
mod extras;
mod klotski;
mod sokoban;
mod source;

use gridjudge_puzzles::contest::Flaw;
use gridjudge_reference::explain::Explanation;
use serde_json::{Value, json};

use crate::failure::{Failure, Status};
use crate::terminal::{self, BAD, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge replay klotski boards.txt moves.txt
  gridjudge replay sokoban levels.xsb solution.txt --level 3 --claim 41/13
  gridjudge replay sokoban collection.sok       the solutions stored in the file
  gridjudge replay sokoban level.xsb solution.txt --explain --picture why.html
  echo '[5]' | gridjudge replay sokoban map.txt -";

#[derive(clap::Subcommand)]
pub enum Puzzle {
    /// Replay move lists, and count moves, slides and steps
    #[command(after_help = EXAMPLES)]
    Klotski(klotski::Arguments),
    /// Replay LURD or a Cody vector, and count moves and pushes
    #[command(after_help = EXAMPLES)]
    Sokoban(sokoban::Arguments),
}

impl Puzzle {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        match self {
            Self::Klotski(arguments) => arguments.run(json),
            Self::Sokoban(arguments) => arguments.run(json),
        }
    }
}

/// What the replay of one solution showed.
struct Finding {
    level: usize,
    /// `board 2` or `level 3 (Title)`.
    heading: String,
    illegal_step: Option<u64>,
    reached_goal: bool,
    flaw: Option<Flaw>,
    /// The counts, for people.
    summary: String,
    note: Option<String>,
    /// The puzzle's own JSON fields.
    fields: Value,
}

impl Finding {
    fn message(&self) -> String {
        self.flaw
            .as_ref()
            .map_or_else(|| format!("solved in {}", self.summary), |flaw| flaw.message.clone())
    }

    fn print(&self, explanation: Option<&Explanation>) {
        let (heading, message) = (terminal::plain(&self.heading), terminal::plain(&self.message()));
        let style = if self.flaw.is_some() { BAD } else { GOOD };
        terminal::print(format_args!("{} {message}", paint(style, format!("{heading}:"))));
        if let Some(flaw) = self.flaw.as_ref().filter(|flaw| !flaw.picture.is_empty()) {
            terminal::print(terminal::indented(&flaw.picture, 4));
        }
        for sentence in explanation.iter().flat_map(|explanation| &explanation.sentences) {
            terminal::print(format_args!("  {sentence}"));
        }
        if let Some(note) = &self.note {
            terminal::note(&format!("{}: {note}", self.heading));
        }
    }

    fn print_json(&self, explanation: Option<&Explanation>) {
        let status = match (self.illegal_step, self.reached_goal) {
            (Some(_), _) => "illegal",
            (None, true) => "solved",
            (None, false) => "unsolved",
        };
        let mut object = json!({
            "level": self.level,
            "status": status,
            "valid": self.flaw.is_none(),
            "step": self.illegal_step,
            "message": self.message(),
            "note": self.note,
            "board": self.flaw.as_ref().map(|flaw| &flaw.picture).filter(|board| !board.is_empty()),
        });
        let explained = explanation.map(explanation_fields).unwrap_or_default();
        for (name, value) in
            [&self.fields, &explained].into_iter().flat_map(Value::as_object).flatten()
        {
            object[name] = value.clone();
        }
        terminal::print_json(&object);
    }
}

fn explanation_fields(explanation: &Explanation) -> Value {
    let stuck_boxes = explanation.stuck_boxes.iter();
    let stuck_boxes = stuck_boxes.map(|at| json!({ "row": at.y + 1, "column": at.x + 1 }));
    json!({
        "optimum": explanation.optimum,
        "first_wasted_move": explanation.first_wasted_move,
        "best_move": explanation.best_move,
        "first_fatal_move": explanation.first_fatal_move,
        "stuck_boxes": Value::from_iter(stuck_boxes),
        "explanation": explanation.sentences.join("\n"),
    })
}
