//! Keeps a forward search to the solutions that waste no more than an allowance.

use super::moves::Stop;
use super::position::{Move, Position};
use crate::Limit;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::waste::{Audit, Auditor};

/// A position whose audit takes longer passes.
const AUDIT_WORK: u64 = 100_000;

pub struct Ration<'a> {
    pub auditor: Auditor<'a>,
    /// What the position in hand may still waste.
    pub left: u16,
    /// The waste on the way to each stop of one box.
    pub wastes: Vec<u32>,
}

impl<'a> Ration<'a> {
    pub fn new(auditor: Auditor<'a>) -> Self {
        Self { auditor, left: 0, wastes: Vec::new() }
    }

    pub fn price(&mut self, stops: &[Stop]) {
        self.wastes.clear();
        self.wastes.push(0);
        for stop in &stops[1..] {
            let previous = stop.previous as usize;
            let waste = self.auditor.tariff.waste(stops[previous].square.into(), stop.side.into());
            self.wastes.push(self.wastes[previous].saturating_add(waste));
        }
    }

    /// Whether the position that a move from the one in hand has led to needs more than is left.
    pub fn is_overdrawn(
        &mut self,
        position: &Position,
        (step, waste): (Move, u16),
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        let at = (&position.box_set, position.player, Some(step.to.into()));
        let audit = self.auditor.audit(at, (self.left - waste).into(), AUDIT_WORK, clock)?;
        Ok(matches!(audit, Audit::Overdrawn(_)))
    }
}
