//! Levels and solutions as a file stores them.

use gridjudge_base::text::{self, ParseError, Scanner};

use super::solution::{is_title, replay};
use super::{Claim, Level, Recording, Replay};

/// What `solve` prints for a level that it has no solution to.
const PLACEHOLDERS: [&str; 3] = ["-1", "?", "unsolvable"];

#[derive(Clone, Debug)]
pub struct StoredLevel {
    pub line: usize,
    pub title: Option<String>,
    /// A faulty level leaves the others of its file usable.
    pub level: Result<Level, ParseError>,
    /// Solutions and saved games, not yet replayed.
    pub solutions: Vec<StoredSolution>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredSolution {
    pub line: usize,
    pub text: String,
}

impl StoredSolution {
    /// Replays it. An error names the line in the file.
    pub fn replay(&self, level: &Level) -> Result<Replay, ParseError> {
        let replay = replay(level, &mut Scanner::new(self.text.as_bytes()));
        replay.map_err(|error| error.after_lines(self.line - 1))
    }

    /// As [`Self::replay`], but keeps the steps.
    pub fn record<'a>(&self, level: &'a Level) -> Result<Recording<'a>, ParseError> {
        let recording = Recording::read(level, self.text.as_bytes(), None);
        recording.map_err(|error| error.after_lines(self.line - 1))
    }

    /// Whether it is what a solver prints for a level that it has no solution to.
    pub fn is_placeholder(&self) -> bool {
        PLACEHOLDERS.contains(&self.text.as_str())
    }
}

/// Cuts a text without boards into `count` solutions: at claim lines, or else at blank lines, or
/// else at every line. Gives `None` if none of these yields `count`.
pub fn split_solutions(text: &str, count: usize) -> Option<Vec<StoredSolution>> {
    let at_claim = |line: &str, _| line.parse::<Claim>().is_ok() || PLACEHOLDERS.contains(&line);
    let rules: [fn(&str, bool) -> bool; 3] = [at_claim, |_, after_blank| after_blank, |_, _| true];
    rules.iter().find_map(|starts_solution| {
        let mut solutions: Vec<StoredSolution> = Vec::new();
        let mut after_gap = true;
        for line in text::lines(text) {
            let content = line.text.trim_start();
            if content.is_empty()
                || content.starts_with([';', '%', '#'])
                || (is_title(content.as_bytes()) && !PLACEHOLDERS.contains(&content))
            {
                after_gap = true;
                continue;
            }
            match solutions.last_mut().filter(|_| !starts_solution(content, after_gap)) {
                Some(solution) => solution.text.extend(["\n", content]),
                None => {
                    solutions.push(StoredSolution { line: line.number, text: content.to_owned() })
                }
            }
            after_gap = false;
        }
        (solutions.len() == count).then_some(solutions)
    })
}
