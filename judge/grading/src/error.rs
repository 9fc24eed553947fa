use std::fmt::Display;
use std::path::Path;

/// Why work could not be done. Neither kind is ever a contestant's verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The call or one of the user's files is wrong.
    #[error("{0}")]
    Input(String),
    /// The judge itself failed.
    #[error("{0}")]
    Judge(String),
}

impl Error {
    /// Something is wrong with one of the user's files.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    /// The judge could not use one of its own files.
    pub fn own_file(path: &Path, cause: impl Display) -> Self {
        Self::Judge(format!("{}: {cause}", path.display()))
    }
}

impl From<gridjudge_sandbox::Error> for Error {
    fn from(error: gridjudge_sandbox::Error) -> Self {
        Self::Judge(format!("the sandbox failed: {error}"))
    }
}
