//! The events that a contest's open pages follow: `news`, and for a scoreboard `board`.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, sse};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::time::{Instant, sleep};

use crate::model::{Result, User};
use crate::services::Site;
use crate::services::contests::{BoardChoice, News, Seat, Shown};
use crate::web::{App, Reply, UNBUFFERED, require_event_stream};

/// It looks by the clock and speaks only of what shows, so that no event's time tells of a hidden verdict.
const TICK: Duration = Duration::from_millis(300);
/// A virtual run's scoreboard is its viewer's alone, and so costs more.
const VIRTUAL_TICK: Duration = Duration::from_secs(2);
/// A page that hears nothing for much longer takes its connection for dead.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// Connecting again has the token checked again.
const LIFETIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub struct Wish {
    /// The tag of the scoreboard that the page shows, if it shows one.
    board: Option<u64>,
}

struct Watcher {
    site: Arc<Site>,
    contest: String,
    user: Option<User>,
    choice: BoardChoice,
    /// What the page has been told.
    tag: Option<u64>,
    shown: Option<Arc<Shown>>,
    news: Option<News>,
    pause: Duration,
}

pub async fn events(
    State(site): App,
    seat: Seat,
    Query(choice): Query<BoardChoice>,
    wish: Query<Wish>,
    headers: HeaderMap,
) -> Reply {
    require_event_stream(&headers)?;
    let (contest, end) = (seat.contest.id.clone(), Instant::now() + LIFETIME);
    let watcher = Watcher {
        site,
        contest,
        user: seat.user,
        choice,
        tag: wish.board,
        shown: None,
        news: None,
        pause: Duration::ZERO,
    };
    let batches = stream::unfold(watcher, move |mut watcher| async move {
        sleep(watcher.pause).await;
        let is_open = Instant::now() < end && !watcher.site.signals.is_closed();
        Some((stream::iter(watcher.look().await.ok().filter(|_| is_open)?), watcher))
    });
    let heartbeat = sse::KeepAlive::new()
        .interval(HEARTBEAT)
        .event(sse::Event::default().event("nothing").data("nothing"));
    Ok((
        UNBUFFERED,
        sse::Sse::new(batches.flatten().map(Ok::<_, Infallible>)).keep_alive(heartbeat),
    )
        .into_response())
}

impl Watcher {
    async fn look(&mut self) -> Result<Vec<sse::Event>> {
        let (seat, mut events) = (self.site.seat(&self.contest, self.user.as_ref())?, Vec::new());
        self.pause = if seat.virtual_run().is_some() { VIRTUAL_TICK } else { TICK };
        if let Some(tag) = self.tag {
            let shown = self.site.scoreboard(&seat, &self.choice).await?;
            if shown.tag() != tag {
                events.push(
                    sse::Event::default()
                        .event("board")
                        .id(shown.tag().to_string())
                        .data(&*shown.patch_from(self.shown.as_deref())),
                );
            }
            (self.tag, self.shown) = (Some(shown.tag()), Some(shown));
        }
        let state = self.site.contest_state(&seat).await?;
        let news = state.news(&seat, &self.site.virtual_entries(&seat, &state).await?);
        if self.news.as_ref() != Some(&news) {
            events.push(sse::Event::default().event("news").data(serde_json::to_string(&news)?));
            self.news = Some(news);
        }
        Ok(events)
    }
}
