//! Which program or solver makes a problem's expected answers.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use gridjudge_reference::Builtin;

use super::checker::Checker;

#[derive(Clone)]
pub enum Reference {
    Builtin(Builtin),
    /// A source file, a folder of them or a Cargo project.
    Program(PathBuf),
    /// There is none, and the answers come with the inputs.
    Absent,
}

impl Reference {
    /// Reads `builtin:NAME`, or a path relative to `base`.
    pub fn named(name: &str, base: &Path) -> Result<Self, Error> {
        let Some(name) = name.strip_prefix("builtin:").map(str::trim) else {
            return Ok(Self::Program(base.join(name)));
        };
        let known = || Vec::from_iter(Builtin::all().map(Builtin::name));
        Builtin::named(name)
            .map(Self::Builtin)
            .ok_or_else(|| Error::input(unknown("built-in solver", name, &known())))
    }

    /// One solver serves all of its puzzle's variants, and the checker says which is wanted.
    pub fn for_checker(self, checker: &Checker) -> Result<Self, Error> {
        match (self, checker) {
            (Self::Builtin(builtin), Checker::Puzzle(own))
                if own.builtin.puzzle.name != builtin.puzzle.name =>
            {
                Err(Error::input(format!(
                    "builtin:{} cannot answer for the checker `{}`",
                    builtin.name(),
                    own.builtin.name()
                )))
            }
            (Self::Builtin(_), Checker::Puzzle(own)) => Ok(Self::Builtin(own.builtin)),
            (reference, _) => Ok(reference),
        }
    }
}
