use gridjudge_base::text::{self, ParseError, Scanner};

use super::solution::PLACEHOLDERS;
use super::{Level, Recording, Replay, digit_map, replay, slc, sok};

/// The levels of one file, in any notation. There is at least one.
#[derive(Clone, Debug)]
pub struct Collection {
    /// In the order of the file.
    pub puzzles: Vec<Puzzle>,
}

/// A level with what the file says about it.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// Where its board starts.
    pub line: usize,
    /// Its title, if the file gives one.
    pub title: Option<String>,
    /// A faulty level leaves the others of its file usable.
    pub level: Result<Level, ParseError>,
    /// Solutions and saved games, not yet replayed.
    pub solutions: Vec<StoredSolution>,
}

/// A block of moves in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredSolution {
    /// Where it starts.
    pub line: usize,
    /// The moves as written.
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

impl Collection {
    /// Reads XSB, .sok, SLC or digit maps, whichever the content shows.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let start = text.trim_start();
        let puzzles =
            if start.starts_with("<?xml") || (start.starts_with('<') && text.contains("<L>")) {
                slc::parse(text)?
            } else {
                Some(sok::parse(text))
                    .filter(|found| !found.is_empty())
                    .unwrap_or_else(|| digit_map::parse(text))
            };
        if puzzles.is_empty() {
            let cause = "no Sokoban level found, neither in XSB or SLC nor as a digit map";
            return Err(text::nothing_found(text, cause));
        }
        Ok(Self { puzzles })
    }

    /// Reads a text as a collection only if it has a playable level with a solution under it.
    pub fn with_solutions(text: &str) -> Option<Self> {
        let is_solved = |puzzle: &Puzzle| puzzle.level.is_ok() && !puzzle.solutions.is_empty();
        Self::parse(text).ok().filter(|collection| collection.puzzles.iter().any(is_solved))
    }

    /// The level of a file that must hold exactly one.
    pub fn only_level(&self) -> Result<&Level, ParseError> {
        let level = self.puzzles[0].level.as_ref().map_err(Clone::clone)?;
        match self.puzzles.get(1) {
            Some(second) => Err(ParseError::new(
                second.line,
                None,
                "",
                "a second level starts here, but a case holds one",
            )),
            None => Ok(level),
        }
    }

    /// The solutions stored with any board that plays like `level`.
    pub fn solutions_for(&self, level: &Level) -> impl Iterator<Item = &StoredSolution> {
        let matches =
            |puzzle: &&Puzzle| puzzle.level.as_ref().is_ok_and(|own| own.plays_like(level));
        self.puzzles.iter().filter(matches).flat_map(|puzzle| &puzzle.solutions)
    }
}
