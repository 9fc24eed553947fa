//! The proving search: the cheapest solution in any metric, or a proof that there is none.

mod bound;
mod floor;
mod freeze;
mod groups;
mod key;
mod queue;
mod search;
mod spending;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod walk;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Metric};

use self::bound::Bound;
use self::floor::Sense;
pub(super) use self::floor::{Floor, Prices};
use self::groups::Groups;
use self::search::Search;
use self::spending::Spending;
use super::Aim;
use crate::budget::Meter;
use crate::memory::Quota;
use crate::{Budget, Limit, Outcome, Progress, Report};

/// How many positions one end takes before the ends are compared again.
const TURN: u64 = 8;

/// The proving search alone.
pub(super) fn run(level: &Level, aim: Aim, budget: &Budget<'_>) -> Report<Vec<Direction>> {
    let (floor, quota) = (Floor::new(level), Quota::new(budget.memory));
    let meter = Meter::start(budget);
    let mut prover = Prover::new(&floor, aim, &quota, &meter);
    let ended = prover.advance(u64::MAX);
    let outcome = match (prover.take_solution(), ended) {
        (Some(steps), Ok(_)) if aim != Aim::Any => Outcome::Optimal(steps),
        (Some(steps), _) => Outcome::Solved(steps),
        (None, Ok(_)) => Outcome::Unsolvable,
        (None, Err(limit)) => Outcome::GaveUp(limit),
    };
    let Progress { positions, lower_bound } = prover.progress();
    Report { outcome, lower_bound, positions: positions.max(1) }
}

/// A proving search that can pause, and be told the costs of solutions found elsewhere.
pub(super) struct Prover<'a> {
    floor: &'a Floor,
    aim: Aim,
    prices: Prices,
    quota: &'a Quota,
    spending: Spending<'a>,
    /// `None` until it sets out, and once it has ended.
    search: Option<Search<'a>>,
    /// The cost of the best solution that it has heard of.
    ceiling: u64,
    solution: Option<Vec<Direction>>,
    steps_taken: u64,
}

impl<'a> Prover<'a> {
    pub fn new(floor: &'a Floor, aim: Aim, quota: &'a Quota, meter: &'a Meter<'a>) -> Self {
        let spending = Spending::new(meter, floor.work_per_position());
        let (search, solution) = (None, None);
        let prices = Prices::of(aim.metric());
        Self {
            floor,
            aim,
            prices,
            quota,
            spending,
            search,
            ceiling: u64::MAX,
            solution,
            steps_taken: 0,
        }
    }

    /// Puts other prices in the place of the metric's, for its costs and bounds too.
    pub fn priced(self, prices: Prices) -> Self {
        Self { prices, ..self }
    }

    pub fn progress(&self) -> Progress {
        self.spending.progress
    }

    /// From now on only cheaper solutions are sought. Not for [`Aim::Any`], which is then done.
    pub fn set_ceiling(&mut self, cost: u64) {
        self.ceiling = self.ceiling.min(cost);
    }

    /// A solution that the search has found since this was last asked.
    pub fn take_solution(&mut self) -> Option<Vec<Direction>> {
        self.solution.take()
    }

    /// Searches about this many further positions, and tells whether it is done: the best solution
    /// is optimal, or there is none, or for [`Aim::Any`] one is found. After a limit it has
    /// forgotten its positions, since the last of them may be half expanded.
    pub fn advance(&mut self, positions: u64) -> Result<bool, Limit> {
        let ended = self.search_until(self.spending.progress.positions.saturating_add(positions));
        if let Some(search) = &mut self.search
            && let Some(meeting) = search.meeting.take()
        {
            self.solution = Some(search.steps_through(&meeting));
        }
        if ended != Ok(false) {
            (self.search, self.steps_taken) = (None, 0);
        }
        ended
    }

    fn search_until(&mut self, pause: u64) -> Result<bool, Limit> {
        if self.search.is_none() && self.set_out()? {
            return Ok(true);
        }
        let Self { floor, aim, spending, search, .. } = self;
        let search = search.as_mut().expect("it has set out");
        search.ceiling = search.ceiling.min(self.ceiling);
        let parity = (search.prices.walk == 0).then(|| u64::from(floor.has_odd_pushes()));
        let mut lesson = Groups::next_effort(floor, search.groups.as_ref());
        loop {
            let open =
                search.lower_bound().map(|bound| bound + parity.map_or(0, |odd| (bound ^ odd) & 1));
            let found = Some(search.ceiling).filter(|&cost| cost < u64::MAX);
            let Some(mut bound) = open.into_iter().chain(found).min() else { return Ok(true) };
            if *aim == Aim::Any {
                bound = aim.metric().cost(bound, bound);
            }
            spending.progress.lower_bound = spending.progress.lower_bound.max(bound);
            if found.is_some_and(|cost| *aim == Aim::Any || cost <= spending.progress.lower_bound) {
                return Ok(true);
            }
            if spending.progress.positions > pause {
                return Ok(false);
            }
            // A table is made once the search has taken as long as the table will.
            if lesson.is_some_and(|effort| effort <= self.steps_taken) {
                search.groups =
                    Some(Groups::learn(floor, self.quota, search.groups.as_ref(), spending)?);
                lesson = Groups::next_effort(floor, search.groups.as_ref());
            }
            let sense = search.narrower_end();
            (0..TURN).try_for_each(|_| search.step(sense, spending))?;
            self.steps_taken += TURN;
        }
    }

    /// Takes the first bound and the first steps. Tells whether the start settles the matter.
    fn set_out(&mut self) -> Result<bool, Limit> {
        let (floor, progress) = (self.floor, &mut self.spending.progress);
        if floor.starts_lost() {
            return Ok(true);
        }
        let start = floor.origin(Sense::Push);
        if start == floor.goals {
            self.solution = Some(Vec::new());
            return Ok(true);
        }
        let mut prices = self.prices;
        let mut ahead = Bound::new(floor, Sense::Push, prices);
        let Some(of_boxes) = ahead.of_boxes(start) else { return Ok(true) };
        let first = ahead.with_player(of_boxes, floor.player()).max(1) as u64;
        progress.lower_bound = progress.lower_bound.max(first);
        if self.aim == Aim::Any {
            // Any solution will do, so walking may as well be free.
            prices = Prices::of(Metric::Pushes);
            ahead = Bound::new(floor, Sense::Push, prices);
        }
        let bounds = [ahead, Bound::new(floor, Sense::Pull, prices)];
        let search = self.search.insert(Search::new(floor, prices, bounds, self.quota)?);
        search.ceiling = self.ceiling;
        search.set_out(&mut self.spending).map(|()| false)
    }
}
