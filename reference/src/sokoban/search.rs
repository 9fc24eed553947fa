//! A* over pushes. An edge is a shortest walk and one push, so walking is priced exactly.
//!
//! Where walking is free (the `pushes` metric, or any solution), all the player's squares within
//! one region are one position. Under the other metrics that would lose the optimum.

use std::collections::BTreeMap;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Level;

use super::Aim;
use super::maze::{Maze, WALL};
use super::walk::Walk;
use crate::budget::Meter;
use crate::store::Store;
use crate::{Budget, Outcome, Progress, Report};

/// The cheapest known way to a position.
#[derive(Clone, Copy)]
struct Arrival {
    cost: u32,
    parent: u32,
    /// Where the pushed box stood.
    from: u16,
    direction: Direction,
    expanded: bool,
}

struct Search<'a> {
    maze: &'a Maze,
    aim: Aim,
    walk_cost: u32,
    push_cost: u32,
    store: Store,
    arrivals: Vec<Arrival>,
    /// Positions to expand, by priority. The newest goes first, being nearest to the goal.
    open: BTreeMap<u32, Vec<u32>>,
    /// Finds the region of a new position.
    region: Walk<'a>,
}

pub(super) fn run(level: &Level, aim: Aim, budget: &Budget<'_>) -> Report<Vec<Direction>> {
    let maze = Maze::new(level);
    let Some(needed) = maze.pushes_needed(&maze.start[1..]).filter(|_| !maze.starts_stuck()) else {
        return Report { outcome: Outcome::Unsolvable, lower_bound: 0, positions: 1 };
    };
    let (walk_cost, push_cost) = match aim {
        Aim::Best(metric) => (metric.cost(1, 0) as u32, metric.cost(1, 1) as u32),
        Aim::Any => (0, 1),
    };
    let mut search = Search {
        maze: &maze,
        aim,
        walk_cost,
        push_cost,
        store: Store::new(maze.start.len()),
        arrivals: Vec::new(),
        open: BTreeMap::new(),
        region: Walk::new(&maze),
    };
    let start =
        Arrival { cost: 0, parent: 0, from: WALL, direction: Direction::Left, expanded: false };
    search.offer(&mut maze.start.clone(), start, needed);
    let mut lower_bound = aim.metric().cost(needed.into(), needed.into());
    let outcome = search.run(&mut Meter::start(budget), &mut lower_bound);
    Report { outcome, lower_bound, positions: search.store.len() as u64 }
}

impl Search<'_> {
    fn run(&mut self, meter: &mut Meter<'_>, lower_bound: &mut u64) -> Outcome<Vec<Direction>> {
        let mut walk = Walk::new(self.maze);
        let mut position = self.maze.start.clone();
        while let Some((priority, number)) = self.next_open() {
            if self.aim != Aim::Any {
                *lower_bound = priority.into();
            }
            position.copy_from_slice(self.store.get(number));
            if self.maze.pushes_needed(&position[1..]) == Some(0) {
                let steps = self.steps_to(number, &mut walk);
                return if self.aim == Aim::Any {
                    Outcome::Solved(steps)
                } else {
                    Outcome::Optimal(steps)
                };
            }
            let progress =
                Progress { positions: self.store.len() as u64, lower_bound: *lower_bound };
            let bytes = self.store.peak_bytes(size_of::<Arrival>() + 2 * size_of::<u32>());
            if let Err(limit) = meter.check(progress, bytes) {
                return Outcome::GaveUp(limit);
            }
            walk.explore(&position);
            self.expand(number, &position, &walk);
        }
        Outcome::Unsolvable
    }

    fn next_open(&mut self) -> Option<(u32, u32)> {
        loop {
            let mut bucket = self.open.first_entry()?;
            match bucket.get_mut().pop() {
                None => drop(bucket.remove()),
                Some(number) if self.arrivals[number as usize].expanded => {}
                Some(number) => {
                    self.arrivals[number as usize].expanded = true;
                    return Some((*bucket.key(), number));
                }
            }
        }
    }

    fn expand(&mut self, parent: u32, position: &[u16], walk: &Walk<'_>) {
        let mut next = position.to_vec();
        for (slot, &from) in position.iter().enumerate().skip(1) {
            for direction in Direction::ALL {
                let to = self.maze.next(from, direction);
                let behind = self.maze.next(from, direction.opposite());
                let Some(distance) = walk.distance(behind) else { continue };
                let has_box = |square| square == to || (square != from && walk.has_box(square));
                if to == WALL || walk.has_box(to) || self.maze.is_frozen(to, has_box) {
                    continue;
                }
                next.copy_from_slice(position);
                (next[0], next[slot]) = (from, to);
                let Some(needed) = self.maze.pushes_needed(&next[1..]) else { continue };
                next[1..].sort_unstable();
                let cost = self.arrivals[parent as usize].cost
                    + distance * self.walk_cost
                    + self.push_cost;
                self.offer(
                    &mut next,
                    Arrival { cost, parent, from, direction, expanded: false },
                    needed,
                );
            }
        }
    }

    fn offer(&mut self, position: &mut [u16], arrival: Arrival, pushes_needed: u32) {
        if self.walk_cost == 0 {
            self.region.explore(position);
            position[0] = self.region.first_square();
        }
        let (number, is_new) = self.store.insert(position);
        match self.arrivals.get_mut(number as usize) {
            _ if is_new => self.arrivals.push(arrival),
            Some(known) if !known.expanded && arrival.cost < known.cost => *known = arrival,
            _ => return,
        }
        let priority = match self.aim {
            Aim::Best(_) => arrival.cost + pushes_needed * self.push_cost,
            // Greed finds a solution sooner, and proves nothing about its cost.
            Aim::Any => arrival.cost / 8 + pushes_needed,
        };
        self.open.entry(priority).or_default().push(number);
    }

    fn steps_to(&self, last: u32, walk: &mut Walk<'_>) -> Vec<Direction> {
        let parent = |&number: &u32| Some(self.arrivals[number as usize].parent);
        let line: Vec<u32> =
            std::iter::successors(Some(last), parent).take_while(|&n| n != 0).collect();
        let mut steps = Vec::new();
        let mut player = self.maze.start[0];
        for &number in line.iter().rev() {
            let Arrival { parent, from, direction, .. } = self.arrivals[number as usize];
            let mut before = self.store.get(parent).to_vec();
            before[0] = std::mem::replace(&mut player, from);
            walk.explore(&before);
            steps.extend(walk.path_to(self.maze.next(from, direction.opposite())));
            steps.push(direction);
        }
        steps
    }
}
