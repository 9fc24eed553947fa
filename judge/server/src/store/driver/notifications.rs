//! How a server learns of what other processes store.

use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::time::{sleep, timeout};

use super::{Database, Pools};
use crate::model::Result;
use crate::store::sql;

const CHANNEL: &str = "gridjudge";
const SQLITE_CHECK: Duration = Duration::from_millis(400);
/// A connection may have died without a word, or a server before it could notify.
const SILENCE: Duration = Duration::from_secs(20);

impl Database {
    /// Sends up to 8,000 bytes to all who listen. SQLite's listeners notice a change by themselves.
    pub async fn notify(&self, text: &str) -> Result<()> {
        if self.is_postgres() {
            self.run(sql!("SELECT pg_notify($1, $2)", CHANNEL, text)).await?;
        }
        Ok(())
    }

    /// Passes on each notification, and `None` whenever anything may have changed, until it fails.
    pub async fn listen(&self, heard: impl Fn(Option<&str>)) -> Result<()> {
        match &self.0 {
            Pools::Postgres(pool) => {
                let mut listener = PgListener::connect_with(pool).await?;
                listener.listen(CHANNEL).await?;
                heard(None);
                loop {
                    let notification =
                        timeout(SILENCE, listener.try_recv()).await.unwrap_or(Ok(None))?;
                    heard(notification.as_ref().map(|notification| notification.payload()));
                }
            }
            Pools::Sqlite { writer, .. } => {
                let mut known = None;
                loop {
                    // It changes with the commits of all connections but the one that asks.
                    let version: i64 =
                        sqlx::query_scalar("PRAGMA data_version").fetch_one(writer).await?;
                    if known.replace(version) != Some(version) {
                        heard(None);
                    }
                    sleep(SQLITE_CHECK).await;
                }
            }
        }
    }
}
