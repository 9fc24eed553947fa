use gridjudge_base::text::{self, ParseError};

use super::{Level, StoredLevel, StoredSolution, digit_map, slc, sok};

/// The levels of one file, in any notation. There is at least one.
#[derive(Clone, Debug)]
pub struct Collection {
    pub levels: Vec<StoredLevel>,
    pub(super) format: Format,
}

#[derive(Clone, Debug)]
pub(super) enum Format {
    Text,
    Slc(slc::Document),
    DigitMaps,
}

impl Collection {
    /// Reads XSB, .sok, SLC or digit maps, whichever the content shows.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let start = text.trim_start();
        let (levels, format) =
            if start.starts_with("<?xml") || (start.starts_with('<') && text.contains("<L>")) {
                let document = slc::parse(text)?;
                (document.levels(), Format::Slc(document))
            } else {
                Some((sok::parse(text), Format::Text))
                    .filter(|(found, _)| !found.is_empty())
                    .unwrap_or_else(|| (digit_map::parse(text), Format::DigitMaps))
            };
        if levels.is_empty() {
            let cause = "no Sokoban level found, neither in XSB or SLC nor as a digit map";
            return Err(text::nothing_found(text, cause));
        }
        Ok(Self { levels, format })
    }

    /// Reads a text as a collection only if it has a playable level with a solution under it.
    pub fn with_solutions(text: &str) -> Option<Self> {
        let is_solved = |stored: &StoredLevel| stored.level.is_ok() && !stored.solutions.is_empty();
        Self::parse(text).ok().filter(|collection| collection.levels.iter().any(is_solved))
    }

    /// The level of a file that must hold exactly one.
    pub fn only_level(&self) -> Result<&Level, ParseError> {
        let level = self.levels[0].level.as_ref().map_err(Clone::clone)?;
        match self.levels.get(1) {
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
            |stored: &&StoredLevel| stored.level.as_ref().is_ok_and(|own| own.plays_like(level));
        self.levels.iter().filter(matches).flat_map(|stored| &stored.solutions)
    }
}
