//! The one place where an error becomes an HTTP status, and words for a visitor.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::model::{ErrorKind, SiteError};

impl SiteError {
    /// The site's own errors can name secret files and quote answers, so only its log gets them.
    pub(super) fn public_message(&self) -> &str {
        match self.kind {
            ErrorKind::Unavailable => {
                "the site cannot use its database just now; try again in a moment"
            }
            ErrorKind::Internal => {
                "the site failed, through no fault of yours; its log tells the host why"
            }
            _ => &self.message,
        }
    }

    /// Makes `response` the reply that tells of this error.
    pub(super) fn mark(self, mut response: Response) -> Response {
        let (status, retry_after) = match self.kind {
            ErrorKind::Invalid => (StatusCode::BAD_REQUEST, None),
            ErrorKind::SignedOut => (StatusCode::UNAUTHORIZED, None),
            ErrorKind::Forbidden => (StatusCode::FORBIDDEN, None),
            ErrorKind::NotFound => (StatusCode::NOT_FOUND, None),
            ErrorKind::Conflict => (StatusCode::CONFLICT, None),
            ErrorKind::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, None),
            ErrorKind::TooSlow => (StatusCode::REQUEST_TIMEOUT, None),
            ErrorKind::TooOften(seconds) => (StatusCode::TOO_MANY_REQUESTS, Some(seconds)),
            ErrorKind::Internal => (StatusCode::INTERNAL_SERVER_ERROR, None),
            ErrorKind::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, Some(5)),
        };
        *response.status_mut() = status;
        response.headers_mut().extend(retry_after.map(|time| (header::RETRY_AFTER, time.into())));
        response.extensions_mut().insert(self);
        response
    }
}

impl IntoResponse for SiteError {
    fn into_response(self) -> Response {
        let scheme = [(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))];
        let body = Json(serde_json::json!({ "error": self.public_message() }));
        let response = ((self.kind == ErrorKind::SignedOut).then_some(scheme), body);
        self.mark(response.into_response())
    }
}
