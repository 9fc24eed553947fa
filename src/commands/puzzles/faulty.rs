//! A board or a solution that cannot be read, while the others of its file go on.

use gridjudge_reference::Puzzle;
use gridjudge_reference::puzzle::Faulty;
use serde_json::{Value, json};

use crate::status::Status;
use crate::terminal;

/// Prints the error. Under `--json` it also prints a line that has the command's own `fields`.
pub fn report(puzzle: &Puzzle, faulty: &Faulty<'_>, fields: Option<Value>) -> Status {
    let Faulty { number, title, error } = faulty;
    if let Some(Value::Object(fields)) = fields {
        let mut object = json!({ "level": number, "title": title, "status": "invalid", "message": error.headline() });
        fields.into_iter().for_each(|(name, value)| object[name] = value);
        terminal::print_json(&object);
    }
    terminal::fail(&error.clone().about(format_args!("{} {number}", puzzle.noun)))
}
