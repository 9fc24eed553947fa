//! Which program or solver makes a problem's expected answers.

use std::path::{Path, PathBuf};

use gridjudge_reference::builtin::Builtin;

use super::{Problem, settings};
use crate::checker::Checker;
use crate::language::Languages;
use crate::{Error, files};

/// What makes a problem's expected answers.
#[derive(Clone)]
pub enum Reference {
    /// One of gridjudge's solvers.
    Builtin(&'static Builtin),
    /// A source file, a folder of them or a Cargo project.
    Program(PathBuf),
}

impl Problem {
    /// The entries of `submissions/accepted`.
    pub fn accepted_submissions(&self) -> Vec<PathBuf> {
        files::children(&self.root.join("submissions/accepted")).unwrap_or_default()
    }

    /// Whether `gridjudge.yaml` names a reference.
    pub fn states_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// The stated reference, or else the first accepted submission in a known language, or else
    /// the puzzle's solver.
    pub fn reference(&self, languages: &Languages) -> Result<Reference, Error> {
        if let Some(stated) = &self.reference {
            return self.reference_named(stated, &self.root);
        }
        let is_source = |file: &files::Found| languages.is_source(file);
        let is_known =
            |path: &PathBuf| self.files_of(path).is_ok_and(|found| found.iter().any(is_source));
        match (self.accepted_submissions().into_iter().find(is_known), &self.checker) {
            (Some(first), _) => Ok(Reference::Program(first)),
            (None, Checker::Puzzle(puzzle)) => Ok(Reference::Builtin(puzzle.builtin)),
            (None, _) => Err(Error::in_file(
                &self.root,
                "no reference solver: name one with --reference or in gridjudge.yaml, or put one in submissions/accepted",
            )),
        }
    }

    /// Reads `builtin:NAME`, or a path relative to `base`.
    pub fn reference_named(&self, name: &str, base: &Path) -> Result<Reference, Error> {
        let Some(builtin) = settings::builtin_reference(name).map_err(Error::Input)? else {
            return Ok(Reference::Program(base.join(name)));
        };
        match &self.checker {
            // One solver serves all of its puzzle's formats, and the checker says which is wanted.
            Checker::Puzzle(own) if own.builtin.puzzle == builtin.puzzle => {
                Ok(Reference::Builtin(own.builtin))
            }
            Checker::Puzzle(own) => {
                let checker = own.builtin.contest.name();
                Err(Error::in_file(
                    &self.root,
                    format!("{name} cannot answer for the checker `{checker}`"),
                ))
            }
            _ => Ok(Reference::Builtin(builtin)),
        }
    }
}
