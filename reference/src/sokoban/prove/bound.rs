//! The least that the rest of a search's way can cost, walking included.
//!
//! Call a square's *height* its walking distance to the nearest target, times the price of a walk.
//! Add to the price of every step the height that the player loses by it. The sum over a way then
//! grows by the first height less the last, whatever lies between. A step changes the height by at
//! most the price of a walk, so no step's new price is below 0, and the walks may be left out. What
//! remains is a price for each shift, in which a shift towards the targets also pays for the step
//! by which the player climbed. Each box needs at least its cheapest series of shifts to a target
//! of its own, as if it were alone.
//!
//! So the bound is the cheapest matching, less the player's height, plus the height at the end. No
//! step lowers it by more than the step's true price, which the search from both ends relies on.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use gridjudge_puzzles::grid::Direction;

use super::floor::{Floor, Prices, Sense, Shift};
use crate::sokoban::ground::matching::{Matching, NEVER};
use crate::sokoban::maze::WALL;

/// With more pairs of a square and a target, each box simply counts its nearest target.
const MAX_PAIRS: usize = 1 << 17;

pub struct Bound {
    /// For each square: the cost to each target, or without a matching to the nearest.
    costs: Vec<u32>,
    matching: Option<Matching>,
    heights: Vec<i32>,
    last_height: i32,
}

impl Bound {
    pub fn new(floor: &Floor, sense: Sense, prices: Prices) -> Self {
        let (targets, size) = (floor.origin(sense.reversed()), floor.maze.size());
        let heights = heights(floor, targets, prices.walk as i32);
        let last_height = match sense {
            // In the end there is a box on every goal, so the player is not.
            Sense::Push => prices.walk as i32,
            Sense::Pull => heights[usize::from(floor.player())],
        };
        let costs_to = |targets| lone_costs(floor, sense, prices, &heights, targets);
        if targets.len() > Matching::MAX_TARGETS || targets.len() * size > MAX_PAIRS {
            return Self { costs: costs_to(targets), matching: None, heights, last_height };
        }
        let mut costs = vec![NEVER; targets.len() * size];
        for (number, target) in targets.chunks(1).enumerate() {
            let column = costs[number..].iter_mut().step_by(targets.len());
            column.zip(costs_to(target)).for_each(|(entry, cost)| *entry = cost);
        }
        Self { costs, matching: Some(Matching::new(targets.len(), size)), heights, last_height }
    }

    /// The part that depends on the boxes; `None` if they cannot all get to targets.
    pub fn of_boxes(&mut self, boxes: &[u16]) -> Option<u32> {
        if let Some(matching) = &mut self.matching {
            return matching.cost(&self.costs, boxes);
        }
        boxes.iter().try_fold(0, |sum, &square| {
            let cost = self.costs[usize::from(square)];
            (cost < NEVER).then_some((sum + cost).min(NEVER))
        })
    }

    /// The whole bound, from [`Bound::of_boxes`]. It may be below 0.
    pub fn with_player(&self, of_boxes: u32, player: u16) -> i64 {
        i64::from(of_boxes) + i64::from(self.last_height - self.heights[usize::from(player)])
    }
}

fn heights(floor: &Floor, targets: &[u16], rise: i32) -> Vec<i32> {
    let mut heights = vec![None; floor.maze.size()];
    heights[usize::from(WALL)] = Some(0);
    let mut queue = VecDeque::from_iter(targets.iter().map(|&target| (target, 0)));
    while let Some((square, height)) = queue.pop_front() {
        if heights[usize::from(square)].is_none() {
            heights[usize::from(square)] = Some(height);
            queue.extend(floor.maze.around(square).map(|next| (next, height + rise)));
        }
    }
    heights.into_iter().map(|height| height.unwrap_or(0)).collect()
}

/// What a lone box costs from each square to the nearest of `targets`, at the changed prices.
fn lone_costs(
    floor: &Floor,
    sense: Sense,
    prices: Prices,
    heights: &[i32],
    targets: &[u16],
) -> Vec<u32> {
    let mut costs = vec![NEVER; floor.maze.size()];
    let mut queue = BinaryHeap::from_iter(targets.iter().map(|&target| Reverse((0, target))));
    while let Some(Reverse((cost, square))) = queue.pop() {
        if costs[usize::from(square)] != NEVER {
            continue;
        }
        costs[usize::from(square)] = cost;
        for direction in Direction::ALL {
            let undone = Shift::new(&floor.maze, sense.reversed(), square, direction);
            if undone.fits() && floor.is_live(undone.to) && costs[usize::from(undone.to)] == NEVER {
                let lost = heights[usize::from(undone.player)] - heights[usize::from(undone.stand)];
                queue.push(Reverse((cost + prices.push.strict_add_signed(lost), undone.to)));
            }
        }
    }
    costs
}
