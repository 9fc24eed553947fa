//! The Contest API of CLICS, at `/api/contests`.

mod feed;
mod reads;
mod writes;

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use data_encoding::BASE64;

use super::visitor::{Visitor, authorization};
use crate::model::{Result, SignedOut, SiteError, User, invalid};
use crate::services::contests::Seat;
use crate::services::contests::clics::api_information;
use crate::services::{Credentials, Site};

pub fn routes() -> Router<Arc<Site>> {
    let information = || get(async || Json(api_information()));
    Router::new()
        .route("/api", information())
        .route("/api/", information())
        .route("/api/contests", get(reads::contests))
        .route("/api/contests/", get(reads::contests))
        .route("/api/contests/{contest}", get(reads::contest).patch(writes::change_contest))
        .route("/api/contests/{contest}/", get(reads::contest))
        .route("/api/contests/{contest}/event-feed", get(feed::stream))
        .route("/api/contests/{contest}/package", get(reads::package))
        .route("/api/contests/{contest}/{kind}", get(reads::endpoint).post(writes::post))
        .route("/api/contests/{contest}/{kind}/", get(reads::endpoint))
        .route("/api/contests/{contest}/{kind}/{id}", get(reads::element))
        .route("/api/contests/{contest}/{kind}/{id}/files", get(reads::files))
}

/// Gives errors the standard's form, and lets any site's scripts read what the public may.
pub async fn explain_errors(request: Request, next: Next) -> Response {
    let (mut parts, body) = next.run(request).await.into_parts();
    parts.headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    if parts.status == StatusCode::UNAUTHORIZED {
        parts.headers.insert(
            header::WWW_AUTHENTICATE,
            HeaderValue::from_static(r#"Basic realm="gridjudge", charset="UTF-8""#),
        );
    }
    let Some(error) = parts.extensions.get::<SiteError>() else {
        return Response::from_parts(parts, body);
    };
    let body = Json(
        serde_json::json!({ "code": parts.status.as_u16(), "message": error.public_message() }),
    );
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, body).into_response()
}

/// Only here do HTTP Basic logins count: before the pages they may be a proxy's own.
struct Caller {
    credentials: Credentials,
    user: Option<User>,
}

/// The caller's seat in the route's contest.
struct Seated(Seat);

impl FromRequestParts<Arc<Site>> for Caller {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Visitor { peer, user, token } = Visitor::from_request_parts(parts, site).await?;
        let stated = authorization(&parts.headers);
        let Some((_, encoded)) = stated.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))
        else {
            return match user {
                None if stated.is_some() => {
                    Err(SignedOut.because("the token is unknown or has expired"))
                }
                user => Ok(Self {
                    credentials: token.map_or(Credentials::None, Credentials::Token),
                    user,
                }),
            };
        };
        let login = BASE64.decode(encoded.trim().as_bytes()).unwrap_or_default();
        let login = String::from_utf8_lossy(&login);
        let (name, password) = login
            .split_once(':')
            .ok_or_else(|| SignedOut.because("a Basic login is NAME:PASSWORD in Base64"))?;
        let credentials = Credentials::Password {
            from: peer.address,
            name: name.to_owned(),
            password: password.to_owned(),
        };
        Ok(Self { user: site.user_with(&credentials).await?, credentials })
    }
}

impl FromRequestParts<Arc<Site>> for Seated {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Path(names) =
            Path::<Vec<String>>::from_request_parts(parts, site).await.map_err(invalid)?;
        site.seat(&names[0], Caller::from_request_parts(parts, site).await?.user.as_ref()).map(Self)
    }
}
