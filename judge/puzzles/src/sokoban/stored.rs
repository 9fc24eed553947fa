//! Levels and solutions as a file stores them.

use gridjudge_base::text::{self, ParseError, Scanner};

use super::solution::{find_start, is_title, replay};
use super::{Claim, Level, Notation, Recording, reverse};

/// What `solve` prints for a level that it has no solution to.
const PLACEHOLDERS: [&str; 3] = ["-1", "?", "unsolvable"];

#[derive(Clone, Debug)]
pub struct StoredLevel {
    pub line: usize,
    /// That of its last row, note or solution.
    pub(super) last_line: usize,
    /// Whether no blank line follows that one, though the file goes on.
    pub(super) touches_next: bool,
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
    /// A saved game does not claim to solve its level.
    pub is_saved_game: bool,
}

impl StoredSolution {
    pub(super) fn new(line: usize, text: String) -> Self {
        Self { line, text, is_saved_game: false }
    }

    /// Replays it, and need not keep the steps. An error names the line in the file.
    pub fn replay<'a>(&self, level: &'a Level) -> Result<Recording<'a>, ParseError> {
        self.read(level, |text| {
            Ok(Recording::without_steps(level, replay(level, &mut Scanner::new(text))?))
        })
    }

    /// As [`Self::replay`], but keeps the steps.
    pub fn record<'a>(&self, level: &'a Level) -> Result<Recording<'a>, ParseError> {
        self.read(level, |text| Recording::read(level, text, None))
    }

    fn read<'a>(
        &self,
        level: &'a Level,
        forwards: impl FnOnce(&[u8]) -> Result<Recording<'a>, ParseError>,
    ) -> Result<Recording<'a>, ParseError> {
        let read = match self.reversed() {
            Some(mut moves) => reverse::read(level, &mut moves),
            None => forwards(self.text.as_bytes()),
        };
        read.map_err(|error| error.after_lines(self.line - 1))
    }

    /// Its moves, if they are in reverse mode.
    fn reversed(&self) -> Option<Scanner<'_>> {
        let mut text = Scanner::new(self.text.as_bytes());
        find_start(&mut text);
        reverse::opens(text.ahead()).then_some(text)
    }

    /// What it is worth as an answer that is handed in, in a notation that checkers read. An
    /// unfinished saved game is none.
    pub(super) fn as_answer(&self, level: &Level) -> Option<String> {
        let is_reversed = self.reversed().is_some();
        if !self.is_saved_game && !is_reversed {
            return Some(self.text.clone());
        }
        let solution = self.record(level).ok().and_then(|recording| recording.solution().ok());
        match solution {
            Some(solution) if is_reversed => Some(solution.write(Notation::Lurd)),
            None if self.is_saved_game => None,
            _ => Some(self.text.clone()),
        }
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
                None => solutions.push(StoredSolution::new(line.number, content.to_owned())),
            }
            after_gap = false;
        }
        (solutions.len() == count).then_some(solutions)
    })
}
