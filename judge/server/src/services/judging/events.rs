//! Takes word of a change to other servers and to live pages. Each step runs once for a whole
//! server, however many pages are open.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::model::{Result, User};
use crate::services::Site;
use crate::store::in_time;
use crate::system::secrets;
use crate::system::signals::{AuthoredEvent, Event, Receiver};

const RETRY: Duration = Duration::from_secs(1);
/// Under load, the events of this long share one statement.
const GATHERING: Duration = Duration::from_millis(25);

/// Runs for as long as the server does.
pub async fn relay(site: Arc<Site>) {
    let own_id = secrets::random_number();
    tokio::join!(tell_servers(&site, own_id), hear_servers(&site, own_id), find_authors(&site));
}

async fn tell_servers(site: &Site, own_id: i64) {
    let mut events = site.signals.own_events.subscribe();
    loop {
        let text = serde_json::json!([own_id, events.next(|_| true).await]).to_string();
        // A failure cuts the listeners off too, and they then look at everything again.
        if let Err(error) = in_time(site.database.notify(&text)).await {
            tracing::debug!(failure = %error, "other servers were not told of a change");
        }
        sleep(GATHERING).await;
    }
}

async fn hear_servers(site: &Site, own_id: i64) {
    let heard = |text: Option<&str>| match text
        .and_then(|text| serde_json::from_str::<(i64, Vec<Event>)>(text).ok())
    {
        Some((sender, _)) if sender == own_id => {}
        Some((_, events)) => events.into_iter().for_each(|event| site.signals.events.send(event)),
        None => site.signals.events.send(Event::Anything),
    };
    while !site.signals.is_closed() {
        if let Err(error) = site.database.listen(heard).await {
            tracing::debug!(failure = %error, "other servers cannot be heard");
        }
        site.signals.events.send(Event::Anything);
        sleep(RETRY).await;
    }
}

async fn find_authors(site: &Site) {
    let (mut events, pages) = (site.signals.events.subscribe(), &site.signals.authored_events);
    loop {
        let batch = events.next(|_| pages.has_receivers()).await;
        let authored = in_time(with_authors(site, batch)).await;
        for event in authored.unwrap_or_else(|_| vec![AuthoredEvent::default()]) {
            pages.send(event);
        }
        sleep(GATHERING).await;
    }
}

async fn with_authors(site: &Site, events: Vec<Event>) -> Result<Vec<AuthoredEvent>> {
    let (mut ids, mut authored) = (Vec::new(), Vec::new());
    for event in events {
        match event {
            Event::Submission(id) => ids.push(id),
            _ => authored.push(AuthoredEvent { event, author: None }),
        }
    }
    if !ids.is_empty() {
        for (id, author) in site.database.authors(&ids).await? {
            authored.push(AuthoredEvent { event: Event::Submission(id), author: Some(author) });
        }
    }
    Ok(authored)
}

impl Site {
    /// The next events that a viewer may know of: those of their own submissions, or as an administrator all.
    /// A jury hears of the workers, by which its rejudges get on.
    pub async fn events_for(
        &self,
        viewer: &User,
        events: &mut Receiver<AuthoredEvent>,
    ) -> Vec<Event> {
        let is_theirs = |authored: &AuthoredEvent| {
            viewer.is_admin
                || (authored.event == Event::Workers
                    && viewer.contests.iter().any(|own| own.is_jury))
                || authored.event == Event::Anything
                || authored.author == Some(viewer.id)
        };
        events.next(is_theirs).await.into_iter().map(|authored| authored.event).collect()
    }
}
