//! The event feed, as a stream of lines.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::time::{Instant, sleep};

use super::Caller;
use crate::model::Result;
use crate::services::Site;
use crate::services::contests::clics::Cursor;
use crate::web::{App, Name, Reply, UNBUFFERED};

/// It looks by the clock, so that no pause tells of a hidden verdict.
const TICK: Duration = Duration::from_millis(300);
/// An empty line keeps the connection open. The caller's login is checked again as often.
const HEARTBEAT: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
pub struct Wish {
    since_token: Option<String>,
    /// `false` ends the reply with what has happened so far.
    stream: Option<bool>,
}

struct Reader {
    site: Arc<Site>,
    contest: String,
    caller: Caller,
    cursor: Cursor,
    checked_at: Instant,
}

pub async fn stream(
    State(site): App,
    caller: Caller,
    contest: Name,
    Query(wish): Query<Wish>,
) -> Reply {
    let cursor = wish.since_token.as_deref().map(Cursor::after).transpose()?.unwrap_or_default();
    let mut reader =
        Reader { site, contest: contest.0, caller, cursor, checked_at: Instant::now() };
    // A proxy may hold the headers back until there is some body.
    let first = Some(reader.lines().await?)
        .filter(|lines| !lines.is_empty() || wish.stream == Some(false))
        .unwrap_or_else(|| "\n".to_owned());
    let later = stream::unfold(reader, |mut reader| async { Some((reader.wait().await?, reader)) });
    let all = stream::iter([first]).chain(later.take(if wish.stream == Some(false) {
        0
    } else {
        usize::MAX
    }));
    Ok((
        UNBUFFERED,
        [(header::CONTENT_TYPE, "application/x-ndjson")],
        Body::from_stream(all.map(Ok::<_, Infallible>)),
    )
        .into_response())
}

impl Reader {
    async fn lines(&mut self) -> Result<String> {
        let seat = self.site.seat(&self.contest, self.caller.user.as_ref())?;
        self.site.feed_after(&seat, &mut self.cursor).await
    }

    /// `None` ends the stream. The client then comes again with its last token.
    async fn wait(&mut self) -> Option<String> {
        while !self.site.signals.is_closed() {
            sleep(TICK).await;
            if self.checked_at.elapsed() > HEARTBEAT {
                let user = self.site.user_with(&self.caller.credentials).await.ok()?;
                self.checked_at = Instant::now();
                return (user == self.caller.user).then(|| "\n".to_owned());
            }
            match self.lines().await.ok()? {
                lines if lines.is_empty() => {}
                lines => return Some(lines),
            }
        }
        None
    }
}
