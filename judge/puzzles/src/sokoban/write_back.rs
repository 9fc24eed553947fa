//! A collection's file, with solutions added.

use super::collection::Format;
use super::{Claim, Collection, Notation, Solution, slc};
use crate::insert;

pub struct Addition<'a> {
    /// The level's.
    pub index: usize,
    pub solution: &'a Solution,
    /// Who found it and what is known of it: ASCII, and no colon, which would make it a note.
    pub remark: String,
}

impl Addition<'_> {
    /// JSoko takes moves for a solution only under a line with that word.
    pub(super) fn entry(&self) -> String {
        let (Claim { moves, pushes }, remark) = (self.solution.counts(), &self.remark);
        format!("Solution {moves}/{pushes} ({remark})\n{}", self.solution.write(Notation::Lurd))
    }
}

impl Collection {
    /// Whether the file has no place for solutions, and so is written back as a .sok.
    pub fn needs_converting(&self) -> bool {
        matches!(self.format, Format::Slc(_))
    }

    /// The file that this was read from, whose bytes are `saved`, with each solution under its
    /// level's notes. The additions are in the order of their levels.
    pub fn write_back(&self, saved: &[u8], additions: &[Addition<'_>]) -> Vec<u8> {
        let insert = |write: &dyn Fn(&Addition<'_>, bool) -> String| {
            let lines = additions.iter().map(|addition| {
                let level = &self.levels[addition.index];
                (level.last_line, write(addition, level.touches_next))
            });
            insert::below_lines(saved, &Vec::from_iter(lines))
        };
        match &self.format {
            Format::Slc(document) => slc::to_sok(document, additions).into_bytes(),
            Format::Text => insert(&|addition, touches_next| {
                format!("\n{}\n{}", addition.entry(), if touches_next { "\n" } else { "" })
            }),
            // As a comment it is still MATLAB, even inside the matrix.
            Format::DigitMaps => insert(&|addition, _| {
                format!("% Moves={}", addition.solution.write(Notation::Cody))
            }),
        }
    }
}
