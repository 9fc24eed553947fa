//! The stream of server-sent events that live pages follow.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, sse};
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout};
use utoipa_axum::routes;

use crate::model::User;
use crate::system::signals::Event;
use crate::web::api::Routes;
use crate::web::{App, Reply, UNBUFFERED, require_event_stream};

/// A page that hears nothing for much longer takes its connection for dead.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// Connecting again has the token checked again.
const LIFETIME: Duration = Duration::from_secs(60);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(events))
}

/// Server-sent events, each a list of what may have changed: submissions' ids, `workers`, `anything` or `nothing`
#[utoipa::path(get, path = "/events", security(("token" = [])),
    responses((status = 200, body = String, content_type = "text/event-stream")))]
async fn events(State(site): App, user: User, headers: HeaderMap) -> Reply {
    require_event_stream(&headers)?;
    let (receiver, end) = (site.signals.authored_events.subscribe(), Instant::now() + LIFETIME);
    let later =
        stream::unfold((site, user, receiver), move |(site, user, mut receiver)| async move {
            if site.signals.is_closed() || Instant::now() >= end {
                return None;
            }
            let events = timeout(HEARTBEAT, site.events_for(&user, &mut receiver)).await;
            Some((events.unwrap_or_default(), (site, user, receiver)))
        });
    // Something may have changed between a page's making and its connecting.
    let all = stream::iter([vec![Event::Anything]]).chain(later);
    let all = all.map(|events| Ok::<_, Infallible>(sse::Event::default().data(words(&events))));
    Ok((UNBUFFERED, sse::Sse::new(all)).into_response())
}

fn words(events: &[Event]) -> String {
    let word = |event: &Event| match event {
        Event::Submission(id) => id.to_string(),
        Event::Workers => "workers".to_owned(),
        Event::Anything => "anything".to_owned(),
    };
    if events.is_empty() {
        "nothing".to_owned()
    } else {
        Vec::from_iter(events.iter().map(word)).join(" ")
    }
}
