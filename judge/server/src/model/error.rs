//! Why a request or a command was not carried out.

use std::fmt::Display;

use gridjudge_base::{Error, Fault};

pub use self::ErrorKind::*;

pub type Result<T, E = SiteError> = std::result::Result<T, E>;

/// It becomes an HTTP status in `web::errors`, and an exit status by way of [`Error`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SiteError {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    SignedOut,
    Forbidden,
    NotFound,
    Conflict,
    TooLarge,
    TooSlow,
    /// It may be tried again after this many seconds.
    TooOften(u64),
    Internal,
    /// The database or the queue failed, and may come back.
    Unavailable,
}

impl ErrorKind {
    pub fn because(self, message: impl Display) -> SiteError {
        SiteError { kind: self, message: message.to_string() }
    }
}

pub fn invalid(message: impl Display) -> SiteError {
    Invalid.because(message)
}

pub fn internal(message: impl Display) -> SiteError {
    Internal.because(message)
}

pub fn too_often(what: impl Display, seconds: u64) -> SiteError {
    TooOften(seconds).because(format!("{what}; try again in {seconds} s"))
}

impl SiteError {
    /// Whether the site failed, and not the person who asked.
    pub(crate) fn is_own_fault(&self) -> bool {
        matches!(self.kind, Internal | Unavailable)
    }
}

impl From<serde_json::Error> for SiteError {
    fn from(error: serde_json::Error) -> Self {
        internal(format!("a stored value cannot be read: {error}"))
    }
}

impl From<tokio::task::JoinError> for SiteError {
    fn from(error: tokio::task::JoinError) -> Self {
        internal(error)
    }
}

impl From<Error> for SiteError {
    fn from(error: Error) -> Self {
        if error.fault == Fault::Judge { internal(error) } else { invalid(error) }
    }
}

impl From<SiteError> for Error {
    fn from(error: SiteError) -> Self {
        if error.is_own_fault() { Self::judge(error) } else { Self::input(error) }
    }
}
