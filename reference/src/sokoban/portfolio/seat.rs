//! A search's own side of the relay: it waits for its turns, and tells what it found in them.

use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Solution;

use crate::budget::Meter;
use crate::{Budget, Limit};

#[derive(Clone)]
pub struct Turn {
    pub positions: u64,
    /// The bytes that the lane may hold.
    pub memory: u64,
    /// The best solution when the turn was planned.
    pub best: Option<Arc<Solution>>,
}

#[derive(Default)]
pub struct News {
    pub positions: u64,
    pub steps: Option<Vec<Direction>>,
    pub lower_bound: u64,
    pub end: Option<End>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// The aim is reached, or there is no solution.
    Settled,
    /// It has nothing more to try, or has met a limit.
    Retired,
}

pub struct Seat<'a> {
    number: usize,
    meter: &'a Meter<'a>,
    /// Only the lane's own thread takes the lock, which a budget's callback needs to be `Sync`.
    state: Mutex<State>,
}

struct State {
    turns: Receiver<Turn>,
    relay: Sender<(usize, News)>,
    turn: Turn,
    news: News,
    /// What the search had counted at its last check.
    counted: u64,
}

impl<'a> Seat<'a> {
    /// Waits for the first turn, which may never come.
    pub fn take(
        number: usize,
        meter: &'a Meter<'a>,
        turns: Receiver<Turn>,
        relay: Sender<(usize, News)>,
    ) -> Option<Self> {
        let turn = turns.recv().ok()?;
        let state = State { turns, relay, turn, news: News::default(), counted: 0 };
        Some(Self { number, meter, state: Mutex::new(state) })
    }

    /// Runs a search on a budget whose checks wait for the lane's turns.
    pub fn search<R>(&self, search: impl FnOnce(&Budget<'_>) -> R) -> R {
        self.state().counted = 0;
        let on_check = |positions| self.check(positions);
        search(&Budget {
            memory: Some(self.turn().memory),
            on_check: Some(&on_check),
            ..Budget::default()
        })
    }

    pub fn turn(&self) -> Turn {
        self.state().turn.clone()
    }

    pub fn found(&self, steps: Vec<Direction>) {
        self.state().news.steps = Some(steps);
    }

    pub fn proved(&self, lower_bound: u64) {
        self.state().news.lower_bound = lower_bound;
    }

    pub fn leave(&self, end: End) {
        self.state().news.end = Some(end);
    }

    /// Takes in the search's own count of positions, and tells whether the turn is over.
    pub fn count(&self, positions: u64) -> bool {
        let mut state = self.state();
        state.news.positions += positions.saturating_sub(state.counted);
        state.counted = positions;
        state.news.positions >= state.turn.positions
    }

    pub fn check(&self, positions: u64) -> Result<(), Limit> {
        let is_over = self.count(positions);
        self.meter.check_time()?;
        if is_over { self.pause() } else { Ok(()) }
    }

    /// Ends the turn, and waits for the next.
    pub fn pause(&self) -> Result<(), Limit> {
        let mut state = self.state();
        let news = std::mem::take(&mut state.news);
        state.relay.send((self.number, news)).map_err(|_| Limit::Stop)?;
        state.turn = state.turns.recv().map_err(|_| Limit::Stop)?;
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Seat<'_> {
    /// Also after a panic, so that the relay does not wait for ever.
    fn drop(&mut self) {
        let mut state = self.state();
        let mut news = std::mem::take(&mut state.news);
        news.end.get_or_insert(End::Retired);
        // Nobody listens to a lane that was dismissed.
        let _ = state.relay.send((self.number, news));
    }
}
