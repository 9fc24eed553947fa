//! Each advisor recommends one move, which the search then follows at no cost.

use std::collections::BTreeMap;

use super::features::{Child, Features};
use super::guide::Guide;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::table::Table;

/// How many of its best moves an advisor tries before it recommends none.
const TRIES: usize = 3;
/// When the maps of distances take this much, they are forgotten.
const MAP_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Advisors {
    /// Indices into the children.
    pub advice: Vec<usize>,
    /// The children found to be lost or known.
    rejected: Vec<usize>,
    /// The walks from a square, on the bare board.
    maps: BTreeMap<u16, Vec<u16>>,
    candidates: Vec<(u64, usize)>,
}

/// What an advisor looks at.
pub struct Case<'a> {
    pub board: &'a Board,
    pub guide: &'a Guide,
    pub own: Child,
    pub seen: &'a Table<u32>,
}

impl Advisors {
    pub fn bytes(&self, board: &Board) -> usize {
        self.maps.len() * (2 * board.size + 64)
    }

    pub fn consult(
        &mut self,
        case: &Case<'_>,
        workspace: &mut Workspace<'_>,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        self.advice.clear();
        self.rejected.clear();
        clock.tick(workspace.children.len())?;
        let own = case.own.features;
        let features: [fn(Features) -> u16; 5] =
            [|f| f.unpacked, |f| f.regions, |f| f.loops.into(), |f| f.hot.into(), |f| f.late];
        for feature in features.into_iter().filter(|feature| feature(own) > 0) {
            self.gather(case, workspace, |child| {
                (feature(child.features) < feature(own)).then_some(child.score)
            });
            self.recommend(case, workspace, false, clock)?;
        }
        if own.regions > 1 {
            self.explore(case, workspace, clock)?;
        }
        let Some(plan) = &case.guide.plan else { return Ok(()) };
        let can_pack =
            self.advice.iter().any(|&at| workspace.children[at].features.unpacked < own.unpacked);
        let next = plan.next_square(plan.len() - usize::from(own.unpacked)).filter(|_| !can_pack);
        let urgent = plan.most_urgent(&workspace.position.boxes).filter(|_| own.late > 0);
        for focus in [next, urgent].into_iter().flatten() {
            self.clear_around(case, workspace, focus, clock)?;
        }
        Ok(())
    }

    /// The best move that lets the player into a corral, even if it closes another.
    fn explore(
        &mut self,
        case: &Case<'_>,
        workspace: &mut Workspace<'_>,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let (mut last, mut borders) = (0, false);
        self.gather(case, workspace, |child| {
            if child.step.from != last {
                last = child.step.from;
                borders = case.board.sides_in(last.into(), &workspace.position.closed) != 0;
            }
            borders.then_some(child.score)
        });
        self.recommend(case, workspace, true, clock)
    }

    /// The move that takes the box nearest to `focus` farthest from it, and closes nothing.
    fn clear_around(
        &mut self,
        case: &Case<'_>,
        workspace: &mut Workspace<'_>,
        focus: u16,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let (board, own) = (case.board, case.own.features);
        if self.bytes(board) > MAP_BYTES {
            self.maps.clear();
        }
        if !self.maps.contains_key(&focus) {
            clock.tick(board.size)?;
        }
        let mut maps = std::mem::take(&mut self.maps);
        let map = maps.entry(focus).or_insert_with(|| board.distances(&board.floor, &[focus]));
        self.gather(case, workspace, |&Child { features, step, .. }| {
            let (from, to) = (map[usize::from(step.from)], map[usize::from(step.to)]);
            let harmless = features.regions <= own.regions
                && features.loops <= own.loops
                && features.late <= own.late;
            (harmless && to > from).then_some(u64::from(from) << 16 | u64::from(!to))
        });
        self.maps = maps;
        self.recommend(case, workspace, false, clock)
    }

    /// Lists the moves that undo no packing and that `rank` accepts.
    fn gather(
        &mut self,
        case: &Case<'_>,
        workspace: &Workspace<'_>,
        mut rank: impl FnMut(&Child) -> Option<u64>,
    ) {
        self.candidates.clear();
        for (index, child) in workspace.children.iter().enumerate() {
            if let Some(rank) = rank(child)
                && child.features.unpacked <= case.own.features.unpacked
            {
                self.candidates.push((rank, index));
            }
        }
    }

    /// Recommends the first candidate that leads to a new position which is not lost.
    fn recommend(
        &mut self,
        case: &Case<'_>,
        workspace: &mut Workspace<'_>,
        must_open: bool,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let Workspace { position, trial, children, deadlocks, ration, .. } = workspace;
        for _ in 0..if must_open { 2 * TRIES } else { TRIES } {
            let best = (0..self.candidates.len()).min_by_key(|&place| self.candidates[place]);
            let Some((_, index)) = best.map(|place| self.candidates.swap_remove(place)) else {
                break;
            };
            if self.advice.contains(&index) {
                break;
            }
            if self.rejected.contains(&index) {
                continue;
            }
            let Child { step, waste, features, .. } = children[index];
            clock.tick(trial.set_after(case.board, &position.boxes, step))?;
            if must_open && !trial.reach.meets(&position.closed) {
                continue;
            }
            if case.seen.get(trial.hash()).is_some() {
                self.rejected.push(index);
                break;
            } else if deadlocks.judge_run(
                case.board,
                case.guide.sense,
                trial,
                Some(step.to),
                clock,
            )? || case.guide.rejects(&deadlocks.frozen, features)
                || ration
                    .as_mut()
                    .map_or(Ok(false), |ration| ration.is_overdrawn(trial, (step, waste), clock))?
            {
                self.rejected.push(index);
            } else {
                self.advice.push(index);
                break;
            }
        }
        Ok(())
    }
}
