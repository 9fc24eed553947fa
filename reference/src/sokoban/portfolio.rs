//! The three searches on one thread. The finding search runs until there is a solution, and then
//! the improver; each lends the proving search its share of the turns as it goes.
//!
//! Turns are counted in positions. So a limit only cuts short a run that is the same everywhere.

use std::sync::Mutex;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Solution};

use super::prove::{Floor, Prover};
use super::{Aim, find, improve};
use crate::budget::Meter;
use crate::memory::{Quota, Reservation};
use crate::{Budget, Defect, Limit, Outcome, Progress, Report};

/// What the prover may spend before the others start. It settles most small levels.
const HEAD_START: u64 = 30_000;
/// The least that it spends at a time, so that its tables stay in the processor's cache.
const TURN: u64 = 8_000;
/// Up to this many positions it gets half of the turns while no solution is known.
const EVEN_UNTIL: u64 = 600_000;
/// The improver counts as stalled after this many positions without a gain, or half of all of its.
const STALL: u64 = 30_000;
/// The shares range from 1 : 8 to 8 : 1.
const ODDS: u64 = 8;
/// The prover's positions count double at this many squares of work, triple at twice that.
const PLAIN_WORK: usize = 512;

pub(super) fn run(
    level: &Level,
    aim: Aim,
    start: Option<&Solution>,
    budget: &Budget<'_>,
) -> Result<Report<Solution>, Defect> {
    let (floor, quota) = (Floor::new(level), Quota::new(budget.memory));
    let meter = Meter::start(budget);
    let mut portfolio = Portfolio {
        level,
        aim,
        budget,
        quota: &quota,
        prover: Prover::new(&floor, aim, &quota, &meter),
        weight: (1 + floor.work_per_position() / PLAIN_WORK) as u64,
        credit: 0,
        has_room: true,
        partner: None,
        best: None,
        end: None,
    };
    start.into_iter().for_each(|solution| portfolio.offer(&Vec::from_iter(solution.steps())));
    portfolio.prove(HEAD_START / portfolio.weight);
    let was_cramped_alone = !portfolio.has_room;
    if portfolio.end.is_none() && portfolio.best.is_none() {
        portfolio.seek_solution();
    }
    let mut improved = None;
    while portfolio.end.is_none() && portfolio.best_cost() != improved {
        improved = portfolio.shorten_solution();
    }
    if portfolio.end.is_none() && !was_cramped_alone {
        portfolio.prove(u64::MAX);
    }
    portfolio.report()
}

struct Portfolio<'a> {
    level: &'a Level,
    aim: Aim,
    budget: &'a Budget<'a>,
    quota: &'a Quota,
    prover: Prover<'a>,
    /// How many of a partner's positions take as long as one of the prover's.
    weight: u64,
    /// The partners' positions that the prover may still match, times [`ODDS`].
    credit: i64,
    /// Unset once the prover has run out of memory. It then waits until it is alone.
    has_room: bool,
    partner: Option<Partner<'a>>,
    best: Option<Solution>,
    end: Option<End>,
}

/// The finding search or the improver, while it runs.
struct Partner<'a> {
    positions: u64,
    /// For the improver: its positions at its last gain.
    gained_at: Option<u64>,
    memory: Reservation<'a>,
}

enum End {
    /// The aim is reached, or there is no solution.
    Done,
    Limit(Limit),
    Defect(Defect),
}

impl Portfolio<'_> {
    fn best_cost(&self) -> Option<u64> {
        self.best.as_ref().map(|best| best.cost(self.aim.metric()))
    }

    /// Replays a solution, and keeps it if it is the best so far.
    fn offer(&mut self, steps: &[Direction]) {
        let solution = match Solution::checked(self.level, steps) {
            Ok(solution) => solution,
            Err(flaw) => return self.end = Some(End::Defect(Defect(flaw.message))),
        };
        let cost = solution.cost(self.aim.metric());
        if self.best_cost().is_some_and(|best| best <= cost) {
            return;
        }
        self.best = Some(solution);
        self.budget.better.inspect(|tell| tell(cost));
        self.prover.set_ceiling(cost);
        if self.aim == Aim::Any || cost <= self.prover.progress().lower_bound {
            self.end.get_or_insert(End::Done);
        }
    }

    fn prove(&mut self, positions: u64) {
        if self.end.is_some() {
            return;
        }
        let ended = self.prover.advance(positions);
        self.prover.take_solution().inspect(|steps| self.offer(steps));
        match ended {
            Ok(false) => {}
            Ok(true) => _ = self.end.get_or_insert(End::Done),
            Err(Limit::Memory) => self.has_room = false,
            Err(limit) => _ = self.end.get_or_insert(End::Limit(limit)),
        }
    }

    fn seek_solution(&mut self) {
        let level = self.level;
        match self.beside(None, |budget, _| find::run(level, budget)).outcome {
            Outcome::Optimal(steps) | Outcome::Solved(steps) => self.offer(&steps),
            Outcome::Unsolvable => _ = self.end.get_or_insert(End::Done),
            Outcome::GaveUp(_) => {}
        }
    }

    /// Gives the cost that the improver reached, which the prover may have beaten meanwhile.
    fn shorten_solution(&mut self) -> Option<u64> {
        let (level, metric, mut reached) = (self.level, self.aim.metric(), self.best_cost());
        let steps = Vec::from_iter(self.best.as_ref()?.steps());
        self.beside(Some(0), |budget, portfolio| {
            improve::run(level, &steps, metric, budget, |steps| {
                let mut portfolio = portfolio.lock().expect("one thread has it");
                let before = portfolio.best_cost();
                portfolio.offer(steps);
                if portfolio.best_cost() < before {
                    reached = portfolio.best_cost();
                }
                portfolio.partner.iter_mut().for_each(|own| own.gained_at = Some(own.positions));
            })
        });
        reached
    }

    /// Runs a partner on a budget that has no limits but those which [`Self::on_check`] checks.
    fn beside<R>(
        &mut self,
        gained_at: Option<u64>,
        search: impl FnOnce(&Budget<'_>, &Mutex<&mut Self>) -> R,
    ) -> R {
        self.partner = Some(Partner { positions: 0, gained_at, memory: self.quota.reserve() });
        let (memory, portfolio) = (self.budget.memory, Mutex::new(&mut *self));
        let on_check = |positions, bytes| {
            portfolio.lock().expect("one thread has it").on_check(positions, bytes)
        };
        let result =
            search(&Budget { memory, on_check: Some(&on_check), ..Budget::default() }, &portfolio);
        self.partner = None;
        result
    }

    fn on_check(&mut self, positions: u64, bytes: usize) -> Result<(), Limit> {
        let partner = self.partner.as_mut().expect("a partner is calling");
        let is_finder = partner.gained_at.is_none();
        let spent = positions.saturating_sub(std::mem::replace(&mut partner.positions, positions));
        // A solution is worth more than a bound, so the prover makes way.
        partner.memory = self.quota.reserve();
        if partner.memory.raise_to(bytes).is_err() {
            self.prover.forget();
            self.has_room = false;
            partner.memory.raise_to(bytes)?;
        }
        if let Err(limit) = self.prover.charge(spent) {
            self.end.get_or_insert(End::Limit(limit));
        }
        self.credit += (spent * self.share()) as i64;
        if self.has_room && self.credit >= (TURN * ODDS) as i64 {
            let before = self.prover.progress().positions;
            self.prove(self.credit as u64 / ODDS / self.weight);
            self.credit -=
                ((self.prover.progress().positions - before) * ODDS * self.weight) as i64;
        }
        let is_over = self.end.is_some() || (is_finder && self.best.is_some());
        if is_over { Err(Limit::Stop) } else { Ok(()) }
    }

    /// The prover's positions for every [`ODDS`] of its partner's.
    fn share(&self) -> u64 {
        let (Some(best), Some(Partner { positions, gained_at: Some(gained_at), .. })) =
            (self.best_cost(), &self.partner)
        else {
            return if self.prover.progress().positions < EVEN_UNTIL { ODDS } else { 1 };
        };
        let has_stalled = positions - gained_at > STALL.max(positions / 2);
        let is_proof_near = 4 * self.prover.progress().lower_bound >= 3 * best;
        ODDS.pow(u32::from(has_stalled) + u32::from(is_proof_near))
    }

    fn report(self) -> Result<Report<Solution>, Defect> {
        let Progress { positions, lower_bound } = self.prover.progress();
        let is_proved = self.aim != Aim::Any && self.best_cost() == Some(lower_bound);
        let outcome = match (self.best, self.end) {
            (_, Some(End::Defect(defect))) => return Err(defect),
            (Some(best), _) if is_proved => Outcome::Optimal(best),
            (Some(_), Some(End::Done)) if self.aim != Aim::Any => {
                return Err(Defect(format!("it contradicts a proof, at a bound of {lower_bound}")));
            }
            (Some(best), _) => Outcome::Solved(best),
            (None, Some(End::Done)) => Outcome::Unsolvable,
            (None, Some(End::Limit(limit))) => Outcome::GaveUp(limit),
            (None, None) => Outcome::GaveUp(Limit::Memory),
        };
        Report { outcome, lower_bound, positions: positions.max(1) }.verified(|solution| {
            let cost = solution.cost(self.aim.metric());
            Ok((solution, cost))
        })
    }
}
