//! What every request and reply goes through: size limits, safety headers, the log, and one form
//! for all errors.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::Semaphore;
use tower_http::csrf::ProtectionError;

use super::visitor::{Peer, SignedIn};
use super::{App, Reply};
use crate::model::{SiteError, TooLarge, TooSlow, invalid, too_often};

/// A text of 1 MiB grows as it is escaped for a form or for JSON.
const MAX_BODY: usize = 4 << 20;
/// A refused body is read this far, since a client that is still sending does not read the reply.
const MAX_DISCARDED: usize = 128 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(120);
/// Bodies of up to this size are always taken; larger ones share the budget.
const SMALL_BODY: usize = 64 << 10;
const BUDGET: usize = 512 << 20;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub async fn supervise(site: App, peer: Extension<Peer>, request: Request, next: Next) -> Response {
    let (start, method, path) =
        (Instant::now(), request.method().clone(), request.uri().path().to_owned());
    // In a task of its own, the work outlives a client that hangs up, and a panic ends only it.
    let handled = tokio::spawn(next.run(request)).await;
    let mut response = handled.unwrap_or_else(|panic| SiteError::from(panic).into_response());
    // A browser's Back button shows even a `no-cache` page again, to whoever sits there by then.
    let caching = if path.starts_with("/assets/") { "no-cache" } else { "no-store" };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    let (status, took) = (response.status(), start.elapsed());
    site.metrics.responded(status.as_u16(), took);
    let user = response.extensions().get::<SignedIn>().map(|user| &*user.0);
    let (status, ms, address) = (status.as_u16(), took.as_micros() as f64 / 1000.0, peer.address);
    match response.extensions().get::<SiteError>().filter(|error| error.is_own_fault()) {
        Some(error) => {
            tracing::error!(%method, path, status, ms, user, %address, cause = %error, "request")
        }
        None if !method.is_safe() => {
            tracing::info!(%method, path, status, ms, user, %address, "request")
        }
        None => tracing::debug!(%method, path, status, ms, user, %address, "request"),
    }
    response
}

/// Turns the framework's own refusals into a [`SiteError`].
pub async fn explain_refusals(request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    let kind = response.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    if !response.status().is_client_error()
        || !kind.is_none_or(|kind| kind.starts_with("text/plain"))
    {
        return response;
    }
    let (parts, body) = response.into_parts();
    let text = to_bytes(body, SMALL_BODY).await.unwrap_or_default();
    let message = match parts.status {
        _ if parts.extensions.get::<ProtectionError>().is_some() => {
            "a request from another site is refused".into()
        }
        StatusCode::METHOD_NOT_ALLOWED => "this address does not take that method".into(),
        _ => String::from_utf8_lossy(&text).into_owned(),
    };
    (parts.status, invalid(message)).into_response()
}

/// The bytes of large bodies that may be in memory at once.
pub struct BodyBudget(Semaphore);

impl Default for BodyBudget {
    fn default() -> Self {
        Self(Semaphore::new(BUDGET))
    }
}

pub async fn read_body(budget: State<Arc<BodyBudget>>, request: Request, next: Next) -> Reply {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let limit = MAX_BODY >> 20;
    let too_large =
        || TooLarge.because(format!("the request is larger than the limit of {limit} MiB"));
    let stated = request.body().size_hint().lower();
    let awaits_leave = request.headers().contains_key(header::EXPECT);
    if stated > if awaits_leave { MAX_BODY } else { MAX_DISCARDED } as u64 {
        return Err(too_large());
    }
    let (parts, body) = request.into_parts();
    let (mut chunks, mut bytes, mut shares, mut length) =
        (body.into_data_stream(), Vec::new(), Vec::new(), 0);
    let read = async {
        while let Some(chunk) = chunks.next().await.filter(|_| length <= MAX_DISCARDED) {
            let chunk = chunk.map_err(|_| invalid("the request broke off"))?;
            length += chunk.len();
            if length > MAX_BODY {
                continue;
            }
            if length > SMALL_BODY {
                let share = budget.0.0.try_acquire_many(chunk.len() as u32);
                let busy = |_| too_often("too many large requests are under way", 5);
                shares.push(share.map_err(busy)?);
            }
            bytes.extend_from_slice(&chunk);
        }
        if length > MAX_BODY { Err(too_large()) } else { Ok(()) }
    };
    let slow = |_| TooSlow.because("the request took too long to arrive");
    tokio::time::timeout(BODY_PATIENCE, read).await.map_err(slow)??;
    Ok(next.run(Request::from_parts(parts, Body::from(bytes))).await)
}
