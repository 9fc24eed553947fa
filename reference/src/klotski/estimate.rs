//! A lower bound on the cost that remains: what each tile would need if it were alone.
//!
//! The goal tile must get to the goal, and every other tile must get off the goal's squares. A move
//! moves one tile, so these costs add up, and it changes their sum by at most 1.

use std::collections::VecDeque;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::Metric;

use super::layout::{GOAL_TILE, Kind, Layout, Place};

/// The need of a tile that the walls keep from where it must go.
const NEVER: u16 = u16::MAX;

pub struct Estimate {
    /// For each kind and place, the cost that a tile there needs.
    pub needs: Vec<Vec<u16>>,
}

impl Estimate {
    pub fn new(layout: &Layout) -> Self {
        let goal = usize::from(layout.goal);
        let mut reserved = vec![false; layout.area()];
        layout.kinds[GOAL_TILE].squares.iter().for_each(|square| reserved[goal + square] = true);
        let needs = layout.kinds.iter().enumerate().map(|(number, kind)| {
            distances(layout, kind, |place| match number {
                GOAL_TILE => place == goal,
                _ => kind.squares.iter().all(|square| !reserved[place + square]),
            })
        });
        Self { needs: needs.collect() }
    }

    pub fn need(&self, layout: &Layout, tile: usize, place: Place) -> u32 {
        self.needs[layout.kind_of[tile]][usize::from(place)].into()
    }

    /// What all tiles need. It is 0 for solved positions and no others.
    pub fn total(&self, layout: &Layout, position: &[Place]) -> u32 {
        position.iter().enumerate().map(|(tile, &place)| self.need(layout, tile, place)).sum()
    }

    /// Whether the walls alone rule out a solution.
    pub fn is_hopeless(&self, layout: &Layout) -> bool {
        let mut places = layout.start.iter().enumerate();
        places.any(|(tile, &place)| self.need(layout, tile, place) == u32::from(NEVER))
    }
}

/// The cost from each place to the nearest target, on a field with nothing but its walls.
fn distances(layout: &Layout, kind: &Kind, is_target: impl Fn(usize) -> bool) -> Vec<u16> {
    let mut distances = vec![NEVER; layout.area()];
    let mut queue = VecDeque::new();
    for place in (0..layout.area()).filter(|&place| kind.fits[place] && is_target(place)) {
        distances[place] = 0;
        queue.push_back(place as Place);
    }
    let stretch = if layout.metric == Metric::Slides { usize::MAX } else { 1 };
    while let Some(from) = queue.pop_front() {
        let distance = match layout.metric {
            Metric::Moves => 1,
            Metric::Slides | Metric::Steps => distances[usize::from(from)] + 1,
        };
        for direction in Direction::ALL {
            let onward = |&place: &Place| layout.step(kind, place, direction);
            for to in std::iter::successors(onward(&from), onward).take(stretch) {
                if distances[usize::from(to)] == NEVER {
                    distances[usize::from(to)] = distance;
                    queue.push_back(to);
                }
            }
        }
    }
    distances
}
