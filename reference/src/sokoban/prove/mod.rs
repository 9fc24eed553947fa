//! The proving search: the cheapest solution in any metric, or a proof that there is none.

mod bound;
mod floor;
mod freeze;
mod groups;
mod key;
mod matching;
mod queue;
mod search;
mod symmetry;
mod table;
mod tally;
mod trace;
mod walk;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Metric};

use self::bound::Bound;
pub(super) use self::floor::Floor;
use self::floor::{Prices, Sense};
use self::groups::Groups;
use self::search::Search;
use self::tally::Tally;
use super::Aim;
use crate::budget::Meter;
use crate::memory::Ledger;
use crate::{Budget, Limit, Outcome, Progress, Report};

/// How many positions one search takes before the sizes of the queues are compared again.
const TURN: usize = 8;

/// The proving search alone.
pub(super) fn run(level: &Level, aim: Aim, budget: &Budget<'_>) -> Report<Vec<Direction>> {
    let (floor, ledger, meter) = (Floor::new(level), Ledger::new(budget.memory), Meter::start(budget));
    let mut prover = Prover::new(&floor, aim, &ledger, &meter);
    let ended = prover.advance(u64::MAX);
    let outcome = match (prover.take_solution(), ended) {
        (Some(steps), Ok(_)) if aim != Aim::Any => Outcome::Optimal(steps),
        (Some(steps), _) => Outcome::Solved(steps),
        (None, Ok(_)) => Outcome::Unsolvable,
        (None, Err(limit)) => Outcome::GaveUp(limit),
    };
    let Progress { positions, lower_bound, .. } = *prover.progress();
    Report { outcome, lower_bound, positions: positions.max(1) }
}

/// A proving search that can pause, and hear of solutions from elsewhere.
pub(super) struct Prover<'a> {
    floor: &'a Floor,
    aim: Aim,
    ledger: &'a Ledger,
    tally: Tally<'a>,
    /// `None` before the first step, and once the search has ended.
    search: Option<Search<'a>>,
    ended: Option<Result<(), Limit>>,
    solution: Option<Vec<Direction>>,
    steps_taken: u64,
}

impl<'a> Prover<'a> {
    pub fn new(floor: &'a Floor, aim: Aim, ledger: &'a Ledger, meter: &'a Meter<'a>) -> Self {
        let tally = Tally::new(meter, floor.maze.size() + floor.goals.len().pow(2));
        Self { floor, aim, ledger, tally, search: None, ended: None, solution: None, steps_taken: 0 }
    }

    /// Others add the positions that they spend, and lower `best` when they find a solution.
    pub fn progress(&mut self) -> &mut Progress {
        &mut self.tally.progress
    }

    /// A solution that the search has found since this was last asked.
    pub fn take_solution(&mut self) -> Option<Vec<Direction>> {
        self.solution.take()
    }

    /// Searches until the count of positions passes `pause`, and tells whether it is done: the best
    /// solution is optimal, or there is none, or for [`Aim::Any`] one is found. After that, or after
    /// a limit, its memory is free and it gives the same answer again.
    pub fn advance(&mut self, pause: u64) -> Result<bool, Limit> {
        if self.ended.is_none() {
            self.ended = self.search_until(pause).map(|is_done| is_done.then_some(())).transpose();
            if let Some(search) = &mut self.search
                && let Some(meeting) = search.meeting.take()
            {
                self.solution = Some(search.steps_through(&meeting));
            }
            self.search.take_if(|_| self.ended.is_some());
        }
        self.ended.transpose().map(|ended| ended.is_some())
    }

    fn search_until(&mut self, pause: u64) -> Result<bool, Limit> {
        if self.search.is_none() && self.set_out()? {
            return Ok(true);
        }
        let Self { floor, aim, tally, search: Some(search), .. } = self else { return Ok(true) };
        if *aim != Aim::Any {
            search.ceiling = search.ceiling.min(tally.progress.best.unwrap_or(u64::MAX));
        }
        let policy = tune("P", 0.0) as u32; let factor = tune("LESSON", 1.0);
        let parity = push_parity(floor);
        let mut lesson = Groups::next_effort(floor, search.groups.as_ref());
        loop {
            let lowest = search.queues[0].lowest().zip(search.queues[1].lowest());
            let mut bound = lowest.map_or(u64::MAX, |(a, b)| ((a + b).max(0) as u64).div_ceil(2));
            if search.prices.walk == 0 {
                bound = bound.saturating_add((bound ^ parity) & 1);
            }
            let (progress, best) = (&mut tally.progress, Some(search.ceiling).filter(|&cost| cost < u64::MAX));
            if let Some(bound) = Some(bound.min(search.ceiling)).filter(|&bound| bound < u64::MAX) {
                let bound = if *aim == Aim::Any { aim.metric().cost(bound, bound) } else { bound };
                progress.lower_bound = progress.lower_bound.max(bound);
            }
            let is_done = match aim {
                Aim::Any => best.is_some() || lowest.is_none(),
                Aim::Best(_) => {
                    progress.best = best;
                    lowest.is_none() || progress.lower_bound >= search.ceiling
                }
            };
            if is_done || progress.positions > pause {
                return Ok(is_done);
            }
            if lesson.is_some_and(|effort| effort as f64 <= self.steps_taken as f64 * factor) {
                search.groups = Some(Groups::learn(floor, self.ledger, search.groups.as_ref(), tally)?);
                if tune("V", 0.0) > 0.0 { eprintln!("  groups {} est {:?} effort {} at {}", search.groups.as_ref().unwrap().size, lesson, search.groups.as_ref().unwrap().effort, self.steps_taken); }
                lesson = Groups::next_effort(floor, search.groups.as_ref());
            }
            let sense = Sense::BOTH[usize::from(if policy == 0 { search.queues[1].len < search.queues[0].len } else if policy == 1 { self.steps_taken / 8 % 2 == 0 } else { search.queues[1].top() < search.queues[0].top() })];
            for _ in 0..TURN {
                search.step(sense, tally)?;
            }
            self.steps_taken += TURN as u64;
        }
    }

    /// Takes the first bound and the first steps. Tells whether the start settles the matter.
    fn set_out(&mut self) -> Result<bool, Limit> {
        let (floor, progress) = (self.floor, &mut self.tally.progress);
        if floor.starts_lost() {
            return Ok(true);
        }
        let start = floor.origin(Sense::Push);
        if start == floor.goals {
            (self.solution, progress.best) = (Some(Vec::new()), Some(0));
            return Ok(true);
        }
        let mut first = Bound::new(floor, Sense::Push, Prices::of(self.aim.metric()));
        let Some(of_boxes) = first.of_boxes(start) else { return Ok(true) };
        progress.lower_bound = first.with_player(of_boxes, floor.player()).max(1) as u64;
        // Any solution will do, so walking may as well be free.
        let prices = Prices::of(if self.aim == Aim::Any { Metric::Pushes } else { self.aim.metric() });
        let pushes = if self.aim == Aim::Any { Bound::new(floor, Sense::Push, prices) } else { first };
        let bounds = [pushes, Bound::new(floor, Sense::Pull, prices)];
        let search = self.search.insert(Search::new(floor, prices, bounds, self.ledger)?);
        search.ceiling = progress.best.filter(|_| self.aim != Aim::Any).unwrap_or(u64::MAX);
        search.set_out(&mut self.tally).map(|()| false)
    }
}

/// On a chessboard every push changes one box's colour, so all solutions agree in whether their
/// number of pushes is odd.
fn push_parity(floor: &Floor) -> u64 {
    let ends = Sense::BOTH.into_iter().flat_map(|sense| floor.origin(sense));
    ends.map(|&square| floor.maze.point(square)).map(|at| (at.x + at.y) as u64).sum::<u64>() % 2
}

pub fn tune(name: &'static str, default: f64) -> f64 {
    thread_local!(static T: std::cell::RefCell<Vec<(&'static str, f64)>> = Default::default());
    T.with_borrow_mut(|t| {
        if let Some(x) = t.iter().find(|x| x.0 == name) { return x.1; }
        let v = std::env::var(name).map_or(default, |v| v.parse().unwrap());
        t.push((name, v));
        v
    })
}
