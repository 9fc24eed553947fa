//! Why a request or a command was not carried out.

use std::fmt::Display;

use axum::http::StatusCode;
use gridjudge_base::{Error, Fault};

/// The result of anything that a site does.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// A status, and a cause for the person who asked.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(crate) status: StatusCode,
    /// With a status of 500 or more it is for the host's log, and visitors get other words.
    pub(crate) message: String,
    /// In seconds.
    pub(crate) retry_after: Option<u64>,
}

impl Failure {
    pub(crate) fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), retry_after: None }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(crate) fn unauthorized(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, message)
    }

    pub(crate) fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub(crate) fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub(crate) fn conflict(message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub(crate) fn too_many(what: impl Display, seconds: u64) -> Self {
        let message = format!("{what}; try again in {seconds} s");
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, message) }
    }

    pub(crate) fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    /// The database or the queue failed, and may come back.
    pub(crate) fn unavailable(message: impl Display) -> Self {
        Self { retry_after: Some(5), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, message) }
    }

    /// Whether the site failed, and not the person who asked.
    pub fn is_own_fault(&self) -> bool {
        self.status.is_server_error()
    }

    /// What a visitor may read. The site's own errors can name secret files and quote answers.
    pub(crate) fn public_message(&self) -> &str {
        match self.status {
            StatusCode::SERVICE_UNAVAILABLE => {
                "the site cannot use its database just now; try again in a moment"
            }
            _ if self.is_own_fault() => {
                "the site failed, through no fault of yours; its log tells the host why"
            }
            _ => &self.message,
        }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        Self::unavailable(format!("the database failed: {error}"))
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(format!("a stored value cannot be read: {error}"))
    }
}

impl From<tokio::task::JoinError> for Failure {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.fault {
            Fault::Judge => Self::internal(error),
            _ => Self::invalid(error),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        if failure.is_own_fault() { Self::judge(failure) } else { Self::input(failure) }
    }
}
