//! HTTP: the pages, the API, and what guards them both.

mod api;
mod assets;
mod connections;
mod guard;
pub mod links;
mod monitoring;
mod pages;
mod visitor;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tower_http::csrf::CsrfLayer;

pub use self::connections::listen;
pub use self::visitor::Proxy;
use crate::site::Site;

type App = State<Arc<Site>>;

/// A file that a browser saves under this name.
fn download(name: &str, text: String) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", links::escaped(name));
    let headers = [
        (header::CONTENT_TYPE, assets::media_type(name)),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    (headers, text).into_response()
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
    let pages =
        guarded(pages::routes()).layer(from_fn_with_state(site.clone(), pages::show_failures));
    Router::new()
        .merge(guarded(api::routes()))
        .merge(pages)
        .layer(from_fn_with_state(site.clone(), visitor::identify))
        .route("/assets/{*name}", get(assets::serve))
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .layer(from_fn_with_state(site.clone(), guard::oversee))
        .layer(from_fn_with_state(Arc::from(trusted_proxies), visitor::locate))
        .with_state(site)
}
