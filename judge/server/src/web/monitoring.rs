//! The routes for load balancers and for Prometheus.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::App;
use crate::store::within;
use crate::{Result, metrics};

/// Other requests wait longer for a database that restarts, and longer than these callers do.
const PATIENCE: Duration = Duration::from_secs(3);

/// Without NATS a site still takes submissions, so only the database counts.
pub async fn health(State(site): App) -> Result<impl IntoResponse> {
    within(PATIENCE, site.database.setting(""))
        .await
        .map(|_| Json(serde_json::json!({ "status": "ok" })))
}

pub async fn metrics(State(site): App) -> impl IntoResponse {
    let queue = within(PATIENCE, site.queue_state()).await.ok();
    let text = site.metrics.render(queue.as_ref(), site.catalog.shelf().faults.len());
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], text)
}
