//! Lists a position's macro moves with the features of the positions that they lead to.

use super::features::{Child, Features};
use super::moves::Stop;
use super::plan::Plan;
use super::position::Move;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, Random, mix};
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;

/// On a huge board, only the better half of this many moves is kept.
const MOST_CHILDREN: usize = 1 << 14;

pub struct Guide {
    pub sense: Sense,
    pub plan: Option<Plan>,
    pub targets: Bits,
    /// What a box on each square adds to the last tie-break.
    leanings: Vec<u8>,
}

impl Guide {
    pub fn new(board: &Board, sense: Sense, plan: Option<Plan>, random: &mut Random) -> Self {
        let targets = sense.targets(board);
        let outwards = plan.is_some() && random.below(2) == 0;
        let (seed, noise) = (random.0, random.pick(&[1, 2, 4]));
        let lean = |(square, &distance): (usize, &u16)| {
            let distance = distance.min(100) as u8;
            (if outwards { 100 - distance } else { distance })
                + (mix(seed ^ square as u64) % noise) as u8
        };
        let leanings =
            board.distances(&board.floor, targets).iter().enumerate().map(lean).collect();
        Self { sense, plan, targets: board.set_of(targets), leanings }
    }

    /// Whether the plan has no use for a position with these frozen boxes and features.
    pub fn rejects(&self, frozen: &Bits, features: Features) -> bool {
        let stage = |plan: &Plan| plan.len() - usize::from(features.unpacked);
        self.plan.as_ref().is_some_and(|plan| plan.is_overtaken(stage(plan), frozen))
    }

    /// Fills `workspace.children` for `workspace.position`, which was the last to be examined and has
    /// this many regions. Returns the position itself as a child, unless it has no move.
    pub fn list(
        &mut self,
        board: &Board,
        workspace: &mut Workspace<'_>,
        regions: u16,
        clock: &mut Clock<'_>,
    ) -> Result<Option<Child>, Limit> {
        let Workspace {
            position,
            trial,
            children,
            obstacles,
            mover,
            deadlocks,
            fences,
            hotspots,
            ration,
        } = workspace;
        let (boxes, terrain) = (&position.boxes, deadlocks.terrain());
        let hotspots = &mut hotspots[self.sense as usize];
        let loose = &mut trial.box_set;
        loose.set_difference(&position.box_set, &deadlocks.frozen);
        let movable = if self.sense == Sense::Push {
            clock.tick(fences.choose(board, position, loose, &terrain.alive))?;
            &fences.movable
        } else {
            &*loose
        };
        obstacles.place(board, boxes);
        clock.tick(hotspots.survey(boxes) + 4 * boxes.len())?;
        if let Some(plan) = &mut self.plan {
            plan.survey(boxes, &position.box_set);
        }
        let is_stray = |square: u16| u16::from(!self.targets.has(square.into()));
        let strays: u16 = boxes.iter().map(|&square| is_stray(square)).sum();
        let leaning_of = |square: u16| usize::from(self.leanings[usize::from(square)]);
        let leaning: usize = boxes.iter().map(|&square| leaning_of(square)).sum();
        let mut own = None;
        children.clear();
        for (index, &from) in boxes.iter().enumerate() {
            let sides = board.sides_in(from.into(), &position.reach);
            let can_step = |side| {
                let to = self.sense.step(board, obstacles, from.into(), side);
                to.is_some_and(|to| terrain.targets_from(to, side) != 0)
            };
            if !movable.has(from.into()) || !crate::sokoban::ground::bits::ones(sides).any(can_step)
            {
                continue;
            }
            let work = obstacles.lift(board, index);
            mover.explore(board, obstacles, terrain, from, sides);
            hotspots.lift(boxes, index);
            if let Some(plan) = &mut self.plan {
                plan.lift(from);
            }
            let child_at = |stop: &Stop| {
                let (unpacked, late) = match &self.plan {
                    Some(plan) => {
                        let (stage, late) = plan.progress(stop.square.into());
                        ((plan.len() - stage) as u16, late)
                    }
                    None => (strays - is_stray(from) + is_stray(stop.square), 0),
                };
                let features = Features {
                    unpacked,
                    regions: regions + u16::from(stop.pieces) - u16::from(mover.stops[0].pieces),
                    late,
                    loops: (obstacles.loops + usize::from(stop.loops)).min(255) as u8,
                    hot: hotspots.count(stop.square.into()),
                };
                let score = features.score(leaning - leaning_of(from) + leaning_of(stop.square));
                Child {
                    score,
                    features,
                    step: Move { from, to: stop.square, side: stop.side },
                    waste: 0,
                }
            };
            let is_sound = |stop: &&Stop| {
                self.sense == Sense::Pull
                    || !obstacles.makes_dead_block(board, stop.square.into(), &self.targets)
            };
            own = own.or_else(|| Some(child_at(&mover.stops[0])));
            if let Some(ration) = ration {
                ration.price(&mover.stops);
                let stops = mover.stops.iter().zip(&ration.wastes).skip(1);
                let stops =
                    stops.filter(|(stop, waste)| **waste <= ration.left.into() && is_sound(stop));
                children.extend(
                    stops.map(|(stop, &waste)| Child { waste: waste as u16, ..child_at(stop) }),
                );
            } else {
                children.extend(mover.stops[1..].iter().filter(is_sound).map(child_at));
            }
            obstacles.put_back(board, index);
            if children.len() > MOST_CHILDREN {
                children.select_nth_unstable_by_key(MOST_CHILDREN / 2, Child::rank);
                children.truncate(MOST_CHILDREN / 2);
            }
            clock.tick(work + boxes.len() / 2 + 4 * mover.stops.len())?;
        }
        Ok(own)
    }
}
