//! What each kind of lane does with its turns.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Metric;

use super::seat::{End, Seat};
use crate::budget::Meter;
use crate::memory::Quota;
use crate::sokoban::Aim;
use crate::sokoban::find::{self, Thrift};
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::improve::{self, Team};
use crate::sokoban::meet::{self, Patience};
use crate::sokoban::prove::{Floor, Prices, Prover};
use crate::sokoban::waste::{Audit, Auditor, Tariff};
use crate::{Budget, Limit};

pub const IMPROVERS: u64 = 2;
/// The prover tells its bound and hears of solutions after this many positions.
const STRIDE: u64 = 500;
/// A search that fills its memory in fewer positions would do no better afresh.
const LEAST_RUN: u64 = 20_000;
/// The pushes above the bound that the thrifty search allows itself, one attempt after another.
const SLACKS: [u16; 8] = [0, 8, 0, 2, 0, 32, 0, 4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Prover,
    /// The numbers tell lanes of one kind apart.
    Features(u64),
    Meeting(Patience),
    Thrift,
    Improver(u64),
}

/// What all lanes know.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub floor: &'a Floor,
    pub board: &'a Board,
    pub aim: Aim,
    /// What is being proved: the aim's metric, or its tie-break.
    pub prices: Prices,
    /// The bytes for all lanes together.
    pub memory: u64,
    /// The limit on their positions together.
    pub positions: Option<u64>,
    /// Whether a limit of time or positions would end searches that start afresh for ever.
    pub has_end: bool,
    /// As [`super::shares::is_local`] finds.
    pub is_local: bool,
}

impl Task<'_> {
    pub fn run(self, role: Role, seat: &Seat<'_>) -> End {
        let ended = match role {
            Role::Prover => self.prove(seat),
            Role::Features(number) => self.afresh(seat, |attempt, clock| {
                let found = find::solve(self.board, attempt << 8 | number, clock)?;
                Ok(found.map_or(End::Settled, |steps| deliver(seat, steps)))
            }),
            Role::Meeting(patience) => self.afresh(seat, |attempt, clock| {
                let found = meet::run(self.board, patience, attempt, clock)?;
                Ok(found.map_or(End::Retired, |steps| deliver(seat, steps)))
            }),
            Role::Thrift => self.afresh(seat, |attempt, clock| self.save(seat, attempt, clock)),
            Role::Improver(number) => self.improve(seat, number),
        };
        // Its memory is its own affair, and the stage sees the other limits for itself.
        ended.unwrap_or(End::Retired)
    }

    /// Starts a search again, in another way, each time that it has filled its memory.
    fn afresh(
        self,
        seat: &Seat<'_>,
        search: impl Fn(u64, &mut Clock<'_>) -> Result<End, Limit>,
    ) -> Result<End, Limit> {
        let mut attempt = 0;
        loop {
            let (ended, positions) = seat.search(|budget| {
                let mut clock = Clock::start(budget);
                (search(attempt, &mut clock), clock.positions())
            });
            if ended != Err(Limit::Memory) || !self.has_end || positions < LEAST_RUN {
                return ended;
            }
            attempt += 1;
        }
    }

    fn prove(self, seat: &Seat<'_>) -> Result<End, Limit> {
        seat.search(|budget| {
            // It asks for its turns too seldom to keep a very small limit by them.
            let budget = Budget { positions: self.positions, ..*budget };
            let (quota, meter) = (Quota::new(Some(self.memory)), Meter::start(&budget));
            let mut prover = Prover::new(self.floor, self.aim, &quota, &meter).priced(self.prices);
            loop {
                let turn = seat.turn();
                let mut of_others = quota.reserve();
                of_others.raise_to((self.memory - turn.memory) as usize)?;
                turn.best.inspect(|best| prover.set_ceiling(self.prices.cost(best)));
                let is_settled = prover.advance(STRIDE.min(turn.positions));
                prover.take_solution().into_iter().for_each(|steps| seat.found(steps));
                seat.proved(prover.progress().lower_bound);
                if is_settled != Ok(false) {
                    seat.count(prover.progress().positions);
                    return is_settled.map(|_| End::Settled);
                }
                seat.check(prover.progress().positions)?;
            }
        })
    }

    /// Raises the bound on the pushes as far as the auditor can, and seeks solutions near it.
    fn save(self, seat: &Seat<'_>, seed: u64, clock: &mut Clock<'_>) -> Result<End, Limit> {
        let board = self.board;
        let Some(tariff) = Tariff::new(board, clock)? else { return Ok(End::Retired) };
        let (base, start) = (tariff.base, (&board.start_set, board.player, None));
        let mut thrift = Thrift::new(board, Auditor::new(board, tariff), seed, clock)?;
        let (mut waste, mut attempts) = (0, 0);
        // More waste than an allowance can hold means a deadlock, which the prover can show too.
        while let Ok(least) = u16::try_from(waste) {
            seat.proved((base + u64::from(waste)) * u64::from(self.prices.push));
            let (work, best) = (thrift.patience(), seat.turn().best);
            let mut slack = SLACKS[attempts % SLACKS.len()];
            match thrift.auditor().audit(start, waste, 2 * work, clock)? {
                Audit::Overdrawn(more) => {
                    waste = more;
                    continue;
                }
                Audit::Unfinished => slack += SLACKS[1],
                Audit::Passed => {}
            }
            let most =
                best.map_or(u64::MAX, |best| best.cost(Metric::Pushes).saturating_sub(base + 1));
            let allowance = least.saturating_add(slack).min(most.try_into().unwrap_or(u16::MAX));
            if let Some(steps) = thrift.attempt(allowance, clock)? {
                seat.found(steps);
                seat.pause()?;
            }
            attempts += 1;
        }
        Ok(End::Retired)
    }

    fn improve(self, seat: &Seat<'_>, number: u64) -> Result<End, Limit> {
        let Some(start) = seat.turn().best else { return Ok(End::Retired) };
        let rival = |record| {
            let best = seat.turn().best.filter(|best| self.aim.rank(best) < record)?;
            Some(best.steps().collect())
        };
        let better = &mut |steps: &[Direction]| seat.found(steps.to_vec());
        let team =
            Team { aim: self.aim, seed: number, size: IMPROVERS as usize, rival: &rival, better };
        seat.search(|budget| {
            improve::shorten(self.board, &start, team, &mut Clock::start(budget))
        })?;
        Ok(End::Retired)
    }
}

fn deliver(seat: &Seat<'_>, steps: Vec<Direction>) -> End {
    seat.found(steps);
    End::Retired
}
