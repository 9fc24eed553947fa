//! Which lanes run in each phase of a search, and what share of the turns and the memory they get.

use gridjudge_puzzles::sokoban::Metric;

use super::lanes::{IMPROVERS, Role, Task};
use crate::sokoban::meet::{self, Patience};
use crate::sokoban::prove::Floor;
use crate::sokoban::waste;

/// Up to this many positions the prover gets half of the turns while no solution is known.
const EVEN_UNTIL: u64 = 600_000;
/// The improvers count as stalled after this many positions without a gain, or half of all theirs.
const STALL: u64 = 30_000;
/// The prover's share ranges from 1 : 8 to 8 : 1.
const ODDS: u64 = 8;
/// A lane is added only if every lane then has this much memory, and this much for each square.
const LEAST_BYTES: u64 = 16 << 20;
const BYTES_PER_SQUARE: u64 = 2000;
/// A box is near a goal within this many pushes.
const NEAR: usize = 6;
/// What an improver can use.
const IMPROVER_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The prover alone, for long enough to settle most small levels.
    Opening,
    Finding,
    /// A solution is known, and the improvers may yet shorten it.
    Improving,
    /// The lanes that can prove it.
    Proving,
    /// The prover with all of the memory, which it had lacked.
    Alone,
}

/// What the shares depend on.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// Of all lanes together.
    pub positions: u64,
    pub lower_bound: u64,
    /// Of the best solution.
    pub cost: Option<u64>,
    /// The improvers' positions: in all, and at their last gain.
    pub improving: u64,
    pub gained_at: u64,
    /// Set once they have gone without a gain for a while. Until then, two would undo each other.
    pub has_slowed: bool,
}

impl Standing {
    pub fn note_improving(&mut self, positions: u64, has_gained: bool) {
        self.improving += positions;
        self.has_slowed |= self.improving - self.gained_at > STALL;
        if has_gained {
            self.gained_at = self.improving;
        }
    }
}

/// Whether the boxes start near goals. The work is then to rearrange them more than to fetch them,
/// which suits a search from both ends, and leaves the auditor little to go on.
pub fn is_local(floor: &Floor) -> bool {
    let boxes = &floor.maze.start[1..];
    floor.maze.pushes_needed(boxes).is_some_and(|pushes| pushes as usize <= NEAR * boxes.len())
}

impl Task<'_> {
    /// The lanes of a phase with the bytes for each, the most needed first.
    pub fn roles(&self, phase: Phase) -> Vec<(Role, u64)> {
        let improvers = |numbers: std::ops::Range<u64>| numbers.map(Role::Improver);
        // Its bound is of use only where walking is free.
        let thrift = (self.prices.walk == 0 && waste::suits(self.board)).then_some(Role::Thrift);
        let mut roles = match phase {
            Phase::Opening | Phase::Alone => vec![Role::Prover],
            Phase::Finding => {
                let mut roles = vec![Role::Features(0), Role::Prover];
                if meet::suits(self.board) {
                    roles.extend([Patience::Lasting, Patience::Restless].map(Role::Meeting));
                }
                let is_worthwhile = !self.is_local && waste::suits(self.board);
                roles.extend(thrift.or(is_worthwhile.then_some(Role::Thrift)));
                roles.push(Role::Features(1));
                roles
            }
            Phase::Improving => improvers(0..1)
                .chain([Role::Prover])
                .chain(thrift)
                .chain(improvers(1..IMPROVERS))
                .collect(),
            Phase::Proving => [Role::Prover].into_iter().chain(thrift).collect(),
        };
        let least = LEAST_BYTES + BYTES_PER_SQUARE * self.board.size as u64;
        roles.truncate((self.memory / least).clamp(1, 8) as usize);
        // A lane that may outlast a phase has the same bytes in all, and the prover gets the rest.
        let even = self.memory / roles.len() as u64;
        let bytes = |role| match role {
            Role::Prover => 0,
            Role::Improver(_) => even.min(IMPROVER_BYTES),
            Role::Thrift => self.memory / 6,
            _ => even,
        };
        let rest = self.memory - roles.iter().map(|&role| bytes(role)).sum::<u64>();
        roles
            .into_iter()
            .map(|role| (role, if role == Role::Prover { rest } else { bytes(role) }))
            .collect()
    }

    /// A lane's turns, in proportion to the others'.
    pub fn share(&self, role: Role, standing: &Standing) -> u64 {
        let is_for_pushes = self.aim.metric() == Metric::Pushes;
        match (role, standing.cost) {
            (Role::Prover, None) if standing.positions < EVEN_UNTIL => 2 * ODDS,
            (Role::Prover, None) => 1,
            (Role::Prover, Some(cost)) => {
                let idle = standing.improving - standing.gained_at;
                let has_stalled = idle > STALL.max(standing.improving / 2);
                let is_proof_near = 4 * standing.lower_bound >= 3 * cost;
                2 * ODDS.pow(u32::from(has_stalled) + u32::from(is_proof_near))
            }
            (Role::Features(_), _) if self.is_local => 3,
            (Role::Features(_), _) => 6,
            (Role::Meeting(_), _) if self.is_local => 5,
            (Role::Meeting(_), _) => 1,
            (Role::Thrift, None) if !is_for_pushes => 3,
            (Role::Thrift, _) => 2 * ODDS,
            (Role::Improver(_), _) if standing.has_slowed => 2 * ODDS / IMPROVERS,
            (Role::Improver(0), _) => 2 * ODDS,
            (Role::Improver(_), _) => 0,
        }
    }
}
