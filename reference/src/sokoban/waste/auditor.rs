//! Shows that a position must waste more than an allowance, and names the boxes to blame.
//!
//! Call the *debt* of some boxes the least waste with which the player gets them all to goals, if
//! each vanishes there and the board has no others. Leave the other boxes out of a solution, and
//! its steps stay legal. So in every solution those boxes' own pushes waste at least their debt.
//! It follows that more boxes never have less debt, and that the debts of boxes in separate sets
//! add up. Each [`Conflict`] is a lower bound on a debt, which holds wherever its boxes stand again
//! and the player is in the same region between them.
//!
//! The search is depth first. A push without waste lowers the potential, so no way returns to a
//! position with its allowance unspent. Only blamed boxes are pushed, which spares it the orders
//! in which unrelated boxes could move.

use super::blame::Blame;
use super::conflicts::{Conflict, Conflicts};
use super::delivery::Deliveries;
use super::tariff::{ENDLESS, Tariff};
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, mix};
use crate::sokoban::ground::board::{Board, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::table::Table;

/// A search this deep takes its allowance to be enough, which only weakens the bound, and keeps
/// it well within a lane's stack.
const MOST_DEPTH: usize = 600;

pub struct Auditor<'a> {
    board: &'a Board,
    pub tariff: Tariff,
    conflicts: Conflicts,
    /// By a position's hash, an allowance that was enough. A collision only weakens a bound.
    enough: Table<u32>,
    deliveries: Deliveries,
    held: usize,
    /// The clock's work at which the present audit gives up.
    deadline: u64,
}

pub enum Audit {
    /// No solution from the position wastes less than this, which exceeds the allowance.
    Overdrawn(u32),
    /// The boxes can be freed within the allowance. Packing them may yet take more.
    Passed,
    Unfinished,
}

/// A position to be refuted.
struct Case {
    boxes: Bits,
    player: usize,
    allowance: u32,
    /// The box that moved last, which is the first suspect.
    moved: Option<usize>,
    depth: usize,
}

impl<'a> Auditor<'a> {
    pub fn new(board: &'a Board, tariff: Tariff) -> Self {
        let (conflicts, deliveries) = (Conflicts::new(), Deliveries::new(board));
        Self {
            board,
            tariff,
            conflicts,
            enough: Table::default(),
            deliveries,
            held: 0,
            deadline: 0,
        }
    }

    /// Takes about `work` at most. What it has learnt by then shortens the next audit.
    pub fn audit(
        &mut self,
        (boxes, player, moved): (&Bits, usize, Option<usize>),
        allowance: u32,
        work: u64,
        clock: &mut Clock<'_>,
    ) -> Result<Audit, Limit> {
        self.deadline = clock.work().saturating_add(work);
        let case = Case { boxes: boxes.clone(), player, allowance, moved, depth: 0 };
        Ok(match self.refute(case, clock)? {
            Some(conflict) => Audit::Overdrawn(conflict.waste),
            None if clock.work() < self.deadline => Audit::Passed,
            None => Audit::Unfinished,
        })
    }

    /// Some of the boxes, whose debt exceeds the allowance.
    fn refute(&mut self, mut case: Case, clock: &mut Clock<'_>) -> Result<Option<Conflict>, Limit> {
        let (board, Case { player, allowance, moved, depth, .. }) = (self.board, &case);
        let (player, allowance, moved, depth) = (*player, *allowance, *moved, *depth + 1);
        case.boxes.subtract(&board.goal_set);
        let (known, work) = self.conflicts.gather(&case.boxes, player, allowance);
        clock.tick(work)?;
        if known.waste > allowance {
            return Ok(Some(known));
        }
        if clock.work() >= self.deadline {
            return Ok(None);
        }
        let reach = self.deliveries.make((board, &self.tariff), &mut case.boxes, player, clock)?;
        let hash = case.boxes.hash(mix(reach.first().unwrap_or(0) as u64));
        let is_enough = self.enough.get(hash).is_some_and(|enough| enough <= allowance);
        let is_at_hand =
            |&square: &usize| case.boxes.has(square) && board.sides_in(square, &reach) != 0;
        let first =
            moved.into_iter().chain(known.boxes.iter()).chain(case.boxes.iter()).find(is_at_hand);
        let Some(first) = first.filter(|_| !is_enough && depth < MOST_DEPTH) else {
            return Ok(None);
        };
        if known.waste > 0 {
            // The other boxes alone may overdraw what the known conflicts leave.
            let mut boxes = case.boxes.clone();
            boxes.subtract(&known.boxes);
            let rest = Case { boxes, player, allowance: allowance - known.waste, moved, depth };
            if let Some(mut conflict) = self.refute(rest, clock)? {
                conflict.join(&known);
                return Ok(Some(conflict));
            }
        }
        let conflict = self.blame(&case, &reach, first, clock)?;
        match &conflict {
            Some(conflict) => self.conflicts.add(conflict, board.reach(&conflict.boxes, player)),
            None if clock.work() < self.deadline => self.enough.insert(hash, allowance),
            None => {}
        }
        clock.hold(&mut self.held, self.conflicts.bytes() + self.enough.bytes())?;
        Ok(conflict)
    }

    /// Finds a reason against each push of the first box, and of the boxes in those reasons.
    fn blame(
        &mut self,
        case: &Case,
        reach: &Bits,
        first: usize,
        clock: &mut Clock<'_>,
    ) -> Result<Option<Conflict>, Limit> {
        let (board, mut blame) = (self.board, Blame::new(self.board, first));
        loop {
            let from = blame.take_pending();
            let mut reasons = Conflict { boxes: board.set_of(&[from as u16]), waste: ENDLESS };
            let mut sides = [0, 1, 2, 3].map(|side| (self.tariff.waste(from, side), side));
            sides.sort_unstable();
            for (waste, side) in sides.into_iter().filter(|&(waste, _)| waste < ENDLESS) {
                let (stand, to) = (board.next(from, side), board.next(from, opposite(side)));
                let blocker = |boxes: &Bits| [stand, to].into_iter().find(|&at| boxes.has(at));
                if waste > case.allowance && blocker(&reasons.boxes).is_none() {
                    reasons.waste = reasons.waste.min(waste);
                } else if let Some(square) =
                    blocker(&reasons.boxes).or(blocker(&blame.boxes)).or(blocker(&case.boxes))
                {
                    reasons.boxes.add(square);
                } else if !reach.has(stand) {
                    clock.tick(8 * board.sweep())?;
                    reasons.boxes.unite(&blame.barrier(board, &case.boxes, reach, stand));
                } else {
                    let mut boxes = case.boxes.clone();
                    boxes.remove(from);
                    boxes.add(to);
                    let (allowance, depth) = (case.allowance - waste, case.depth + 1);
                    let after = Case { boxes, player: from, allowance, moved: Some(to), depth };
                    let Some(mut found) = self.refute(after, clock)? else { return Ok(None) };
                    if !found.boxes.has(to) && found.waste > case.allowance {
                        // Those boxes have not moved, and the player has only walked between them.
                        return Ok(Some(found));
                    }
                    found.boxes.remove(to);
                    reasons.boxes.unite(&found.boxes);
                    reasons.waste = reasons.waste.min(waste + found.waste);
                }
                blame.add(&reasons.boxes);
            }
            clock.tick(2 * board.sweep() + blame.boxes.len())?;
            if let Some(conflict) = blame.settle(from, reasons) {
                return Ok(Some(conflict));
            }
        }
    }
}
