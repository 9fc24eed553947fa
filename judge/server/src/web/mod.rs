//! HTTP: the pages, the API, and what guards them both.

mod api;
mod assets;
mod clics;
mod connections;
mod errors;
mod fields;
mod guard;
mod once;
mod pages;
mod visitor;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::io::AsyncReadExt;
use tower_http::csrf::CsrfLayer;

pub use self::connections::listen;
pub use self::pages::PAGES;
pub use self::visitor::Proxy;
use crate::model::{Result, invalid, links};
use crate::services::{Site, metrics};

type App = State<Arc<Site>>;
type Reply = Result<Response>;
/// The one name in a route's path.
type Name = axum::extract::Path<String>;

/// A file that a browser saves under this name.
fn download(name: &str, contents: impl Into<Vec<u8>>) -> Response {
    download_body(name, contents.into().into())
}

fn download_body(name: &str, contents: Body) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", links::escaped(name));
    let headers = [
        (header::CONTENT_TYPE, assets::media_type(name)),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    (headers, contents).into_response()
}

/// It is read as it is sent.
fn file_body(file: impl Into<tokio::fs::File>) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(file.into(), |mut file| async move {
        let mut chunk = Vec::with_capacity(64 << 10);
        file.read_buf(&mut chunk).await.map(|read| (read > 0).then_some((chunk, file)))
    }))
}

fn require_event_stream(headers: &axum::http::HeaderMap) -> Result<()> {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    match accepted.is_some_and(|types| types.contains("text/event-stream")) {
        true => Ok(()),
        false => Err(invalid("this is a stream; ask for it with `Accept: text/event-stream`")),
    }
}

/// nginx would hold a stream back until its buffer is full.
const UNBUFFERED: [(&str, &str); 1] = [("x-accel-buffering", "no")];

/// The same address with one value of its query replaced.
fn with_query(uri: &axum::http::Uri, key: &str, value: impl std::fmt::Display) -> String {
    let pairs = uri.query().unwrap_or_default().split('&');
    let kept = pairs.filter(|pair| !pair.is_empty() && pair.split('=').next() != Some(key));
    let kept = String::from_iter(kept.map(|pair| format!("{pair}&")));
    format!("{}?{kept}{key}={value}", uri.path())
}

async fn health(site: App) -> Result<impl IntoResponse> {
    site.check_health().await.map(|()| axum::Json(serde_json::json!({ "status": "ok" })))
}

async fn metrics(site: App) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], site.render_metrics().await)
}

/// A request passes the layers from the last to the first.
pub fn router(site: Arc<Site>, trusted_proxies: Vec<Proxy>) -> Router {
    let guarded = |router: Router<Arc<Site>>| {
        router
            .layer(DefaultBodyLimit::disable())
            .layer(CsrfLayer::new())
            .layer(from_fn_with_state(Arc::new(guard::BodyBudget::default()), guard::read_body))
            .layer(from_fn(guard::explain_refusals))
    };
    let forms = pages::routes().layer(from_fn_with_state(site.clone(), once::act_once));
    let pages = guarded(forms).layer(from_fn_with_state(site.clone(), pages::show_errors));
    Router::new()
        .merge(guarded(api::routes()))
        .merge(guarded(clics::routes()).layer(from_fn(clics::explain_errors)))
        .merge(pages)
        .layer(from_fn_with_state(site.clone(), visitor::identify))
        .route("/assets/{*name}", get(assets::serve))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .layer(from_fn_with_state(site.clone(), guard::supervise))
        .layer(from_fn_with_state(Arc::from(trusted_proxies), visitor::locate))
        .with_state(site)
}
