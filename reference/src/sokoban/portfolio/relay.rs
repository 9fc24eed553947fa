//! Lets searches take turns on any number of cores, with the same outcome.
//!
//! Each search has a thread, its *lane*, which runs only during its turns. A turn is a count of
//! positions, and all that a lane learns comes with a turn. Several turns are planned ahead and may
//! run at once, but their news is handed out in the order of the plan. So nothing that anybody sees
//! depends on which turn ran when.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use super::seat::{End, News, Seat, Turn};
use crate::Limit;
use crate::budget::Meter;

/// The auditor's search is recursive.
const STACK_BYTES: usize = 4 << 20;

pub struct Relay<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    meter: &'env Meter<'env>,
    cores: usize,
    /// `None` once dismissed.
    lanes: Vec<Option<Lane<'scope>>>,
    plan: VecDeque<Slot>,
    /// Each lane's news comes with its number.
    outbox: Sender<(usize, News)>,
    inbox: Receiver<(usize, News)>,
}

struct Lane<'scope> {
    turns: Sender<Turn>,
    thread: ScopedJoinHandle<'scope, ()>,
    is_running: bool,
    has_ended: bool,
}

struct Slot {
    lane: usize,
    /// `None` once it has begun.
    turn: Option<Turn>,
    news: Option<News>,
}

impl<'scope, 'env> Relay<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, meter: &'env Meter<'env>, cores: usize) -> Self {
        let (outbox, inbox) = channel();
        Self { scope, meter, cores, lanes: Vec::new(), plan: VecDeque::new(), outbox, inbox }
    }

    /// Gives the lane's number. The search begins with its first turn.
    pub fn add(
        &mut self,
        search: impl FnOnce(&Seat<'_>) -> End + Send + 'scope,
    ) -> Result<usize, Limit> {
        let (number, meter, news) = (self.lanes.len(), self.meter, self.outbox.clone());
        let (turns, given) = channel();
        let run = move || {
            if let Some(seat) = Seat::take(number, meter, given, news) {
                seat.leave(search(&seat));
            }
        };
        let thread = Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(self.scope, run)
            .map_err(|_| Limit::Memory)?;
        self.lanes.push(Some(Lane { turns, thread, is_running: false, has_ended: false }));
        Ok(number)
    }

    /// Ends a lane, waits until its memory is free, and forgets its planned turns.
    pub fn dismiss(&mut self, number: usize) {
        self.plan.retain(|slot| slot.lane != number);
        if let Some(Lane { turns, thread, .. }) = self.lanes[number].take() {
            drop(turns);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }

    pub fn planned(&self) -> usize {
        self.plan.len()
    }

    pub fn plan(&mut self, lane: usize, turn: Turn) {
        self.plan.push_back(Slot { lane, turn: Some(turn), news: None });
    }

    /// The news of the first planned turn. If it tells of an end, the lane must be dismissed.
    pub fn next_news(&mut self) -> Option<(usize, News)> {
        while self.plan.front()?.news.is_none() {
            self.begin_turns();
            let (number, news) = self.inbox.recv().expect("the relay holds a sender");
            let Some(lane) = &mut self.lanes[number] else { continue };
            (lane.is_running, lane.has_ended) = (false, news.end.is_some());
            let slot = self.plan.iter_mut().find(|slot| slot.lane == number && slot.news.is_none());
            slot.expect("a lane runs only in its turn").news = Some(news);
        }
        self.plan.pop_front().and_then(|slot| Some((slot.lane, slot.news?)))
    }

    fn begin_turns(&mut self) {
        let mut running = self.lanes.iter().flatten().filter(|lane| lane.is_running).count();
        for slot in &mut self.plan {
            if let Some(lane) = &mut self.lanes[slot.lane]
                && running < self.cores
                && !(lane.is_running || lane.has_ended)
                && let Some(turn) = slot.turn.take()
            {
                lane.turns.send(turn).expect("a lane waits until it has told of its end");
                (lane.is_running, running) = (true, running + 1);
            }
        }
    }
}
