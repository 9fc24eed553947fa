//! The event feed. For each audience a server logs how the objects that it may see have changed, so
//! that neither a token nor a pause tells of what it may not see.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Weak};

use gridjudge_contest::Phase;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::objects::{COLLECTIONS, Objects, contest_object};
use crate::model::{Result, SetId, UserId, invalid};
use crate::services::Site;
use crate::services::contests::{ContestState, Seat};
use crate::system::secrets;

/// Those outside the contest share a log.
type Audience = (SetId, Option<UserId>);
/// An object's kind and its id.
type Key = (&'static str, Option<String>);

#[derive(Default)]
pub struct Feeds(Mutex<HashMap<Audience, Arc<tokio::sync::Mutex<Log>>>>);

struct Log {
    /// Another server's log, or that of before a restart, has other events.
    epoch: i64,
    lines: Vec<String>,
    /// The hash of each object as it was last sent.
    sent: HashMap<Key, u64>,
    /// What that was made of.
    source: (Weak<ContestState>, Phase),
}

/// How far a client has read.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    epoch: i64,
    lines: usize,
}

impl Cursor {
    pub fn after(token: &str) -> Result<Self> {
        let read = || {
            token.split_once('-').and_then(|(epoch, lines)| {
                Some(Self { epoch: epoch.parse().ok()?, lines: lines.parse().ok()? })
            })
        };
        read()
            .ok_or_else(|| invalid("this is no token of the feed; ask again without `since_token`"))
    }
}

impl Site {
    /// The lines after the cursor, which moves on. For one of another log, that is every object.
    pub async fn feed_after(&self, seat: &Seat, cursor: &mut Cursor) -> Result<String> {
        let user = seat.user.as_ref().filter(|_| seat.is_jury() || seat.team().is_some());
        let audience = (seat.set.id.clone(), user.map(|user| user.id));
        let log = self
            .feeds
            .0
            .lock()
            .entry(audience)
            .or_insert_with(|| Arc::new(Log::new().into()))
            .clone();
        let mut log = log.lock().await;
        // The seat is taken under the lock, so that the log never follows an older state than it has.
        let seat =
            &Seat { user: user.cloned(), ..self.seat(&seat.contest.id, seat.user.as_ref())? };
        if !log.is_of(&self.contest_state(seat).await?, seat) {
            let objects = self.objects(seat).await?;
            block_in_place(|| log.follow(&objects));
        }
        let from = if cursor.epoch == log.epoch { cursor.lines } else { 0 };
        let lines = log
            .lines
            .get(from..)
            .ok_or_else(|| invalid("the feed has not come as far as this token"))?
            .concat();
        *cursor = Cursor { epoch: log.epoch, lines: log.lines.len() };
        Ok(lines)
    }
}

impl Objects<'_> {
    /// Nothing may follow the state that says that the contest is over, and no submission may come before its start.
    pub(super) fn in_feed_order(&self) -> Vec<(Key, Value)> {
        let mut all = vec![(("contest", None), contest_object(self.seat))];
        for (kind, _) in COLLECTIONS {
            if kind == "submissions" && !self.seat.is_over() {
                all.push((("state", None), self.contest_state()));
            }
            let keyed = |object: Value| ((kind, object["id"].as_str().map(str::to_owned)), object);
            all.extend(self.collection(kind).into_iter().flatten().map(keyed));
        }
        all.extend(self.seat.is_over().then(|| (("state", None), self.contest_state())));
        all
    }
}

impl Log {
    fn new() -> Self {
        Self {
            epoch: secrets::random_number(),
            lines: Vec::new(),
            sent: HashMap::new(),
            source: (Weak::new(), Phase::Waiting),
        }
    }

    fn is_of(&self, state: &Arc<ContestState>, seat: &Seat) -> bool {
        self.source.0.as_ptr() == Arc::as_ptr(state) && self.source.1 == seat.phase()
    }

    fn follow(&mut self, objects: &Objects<'_>) {
        let mut earlier = std::mem::take(&mut self.sent);
        for (key, object) in objects.in_feed_order() {
            let mut hasher = DefaultHasher::new();
            object.hash(&mut hasher);
            if earlier.remove(&key) != Some(hasher.finish()) {
                self.push(&key, &object);
            }
            self.sent.insert(key, hasher.finish());
        }
        // An object goes before those that it refers to.
        let mut deleted = Vec::from_iter(earlier.into_keys());
        deleted.sort_by_key(|key| {
            (COLLECTIONS.iter().rev().position(|(kind, _)| *kind == key.0), key.1.clone())
        });
        deleted.iter().for_each(|key| self.push(key, &Value::Null));
        self.source = (Arc::downgrade(&objects.state), objects.seat.phase());
    }

    fn push(&mut self, (kind, id): &Key, data: &Value) {
        let token = format!("{}-{}", self.epoch, self.lines.len() + 1);
        self.lines
            .push(format!("{}\n", json!({ "type": kind, "id": id, "data": data, "token": token })));
    }
}
