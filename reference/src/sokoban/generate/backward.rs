//! Dijkstra's search backwards from every solved position, by walking and pulling. The cost at
//! which it first meets a position is that position's optimum.

use std::ops::RangeInclusive;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Metric};

use super::room::Room;
use crate::generate::Made;
use crate::generate::attempt::Survey;
use crate::generate::deadline::{Deadline, Stopped};
use crate::sokoban::maze::{Maze, WALL};
use crate::store::Store;

/// The search ends here. What it has proved by then stands.
const MAX_POSITIONS: usize = 2_000_000;
/// The same for arrangements of the boxes times squares of floor, which take a byte each.
const MAX_SLOTS: usize = 24 << 20;

/// What building a room counts as, in positions.
const SETUP_WORK: usize = 5000;

/// A position, and what the way from it to the goal is like.
#[derive(Clone, Copy)]
struct Visit {
    /// A number in the store of the boxes' arrangements.
    arrangement: u32,
    player: u16,
    /// Where the box that is pushed next stands, and which way it was pulled there.
    last_pull: (u16, Direction),
    walks: u16,
    pushes: u16,
    /// How often the next push is of another box, or of the same box in another direction.
    switches: u16,
    turns: u16,
}

struct Search<'a> {
    maze: &'a Maze,
    arrangements: Store,
    /// For each arrangement and square: whether a box is there, or the player has been.
    slots: Vec<Slot>,
    /// For each arrangement, its part of the quality.
    handicaps: Vec<i32>,
    /// The visits that cost 0, 1 and 2 more than the one at hand.
    waiting: [Vec<Visit>; 3],
    walk_cost: usize,
    push_cost: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    New,
    Visited,
    Blocked,
}

pub fn survey(
    room: &Room,
    metric: Metric,
    wanted: RangeInclusive<u32>,
    deadline: &Deadline,
) -> Result<Survey<Level>, Stopped> {
    let maze = Maze::new(&room.solved());
    let mut search = Search::new(&maze, metric);
    let (mut cost, mut depth, mut positions) = (0, 0, 0);
    let mut best: Option<(i32, u32, Visit)> = None;
    let mut boxes = Vec::new();
    while cost <= *wanted.end() && positions < MAX_POSITIONS && search.slots.len() < MAX_SLOTS {
        let Some(visit) = search.waiting[0].pop() else {
            if search.waiting.iter().all(Vec::is_empty) {
                break;
            }
            search.waiting.rotate_left(1);
            cost += 1;
            continue;
        };
        let slot = search.slot(visit.arrangement, visit.player);
        if search.slots[slot] != Slot::New {
            continue;
        }
        search.slots[slot] = Slot::Visited;
        (depth, positions) = (cost, positions + 1);
        deadline.tick(positions)?;
        let quality = search.quality(&visit);
        if cost >= *wanted.start() && best.is_none_or(|(best, ..)| quality > best) {
            best = Some((quality, cost, visit));
        }
        search.expand(visit, &mut boxes);
    }
    let choice = best.map(|(_, cost, visit)| {
        let boxes = search.arrangements.get(visit.arrangement).iter();
        let boxes = Vec::from_iter(boxes.map(|&square| maze.point(square)));
        Made { board: room.level(&boxes, maze.point(visit.player)), cost }
    });
    let quality = best.map_or(0, |(quality, ..)| quality);
    Ok(Survey { depth, choice, quality, work: positions + SETUP_WORK })
}

impl<'a> Search<'a> {
    fn new(maze: &'a Maze, metric: Metric) -> Self {
        let goals = &maze.start[1..];
        let mut search = Self {
            maze,
            arrangements: Store::new(goals.len()),
            slots: Vec::new(),
            handicaps: Vec::new(),
            waiting: Default::default(),
            walk_cost: metric.cost(1, 0) as usize,
            push_cost: metric.cost(1, 1) as usize,
        };
        let arrangement = search.number(goals);
        search.waiting[0].extend((1..maze.size() as u16).map(|player| Visit {
            arrangement,
            player,
            last_pull: (WALL, Direction::Left),
            walks: 0,
            pushes: 0,
            switches: 0,
            turns: 0,
        }));
        search
    }

    /// Rewards changes of box and of direction, and pushes beyond those that each box would need
    /// alone, which are the boxes getting in each other's way. Walks and idle boxes count against.
    fn quality(&self, visit: &Visit) -> i32 {
        let [walks, pushes, switches, turns] =
            [visit.walks, visit.pushes, visit.switches, visit.turns].map(i32::from);
        8 * switches + 5 * turns + 3 * pushes - walks - self.handicaps[visit.arrangement as usize]
    }

    fn number(&mut self, boxes: &[u16]) -> u32 {
        let (arrangement, is_new) = self.arrangements.insert(boxes);
        if is_new {
            self.slots.resize(self.slots.len() + self.maze.size(), Slot::New);
            for &square in boxes.iter().chain([&WALL]) {
                let slot = self.slot(arrangement, square);
                self.slots[slot] = Slot::Blocked;
            }
            let alone = |&square: &u16| self.maze.pushes_needed(&[square]).unwrap_or(0) as i32;
            let handicap = |pushes| if pushes == 0 { 25 } else { 3 * pushes };
            self.handicaps.push(boxes.iter().map(alone).map(handicap).sum());
        }
        arrangement
    }

    fn slot(&self, arrangement: u32, square: u16) -> usize {
        arrangement as usize * self.maze.size() + usize::from(square)
    }

    /// `boxes` is scratch memory.
    fn expand(&mut self, visit: Visit, boxes: &mut Vec<u16>) {
        for direction in Direction::ALL {
            let player = self.maze.next(visit.player, direction);
            match self.slots[self.slot(visit.arrangement, player)] {
                Slot::Blocked => continue,
                Slot::Visited => {}
                Slot::New => {
                    let walks = visit.walks.saturating_add(1);
                    self.waiting[self.walk_cost].push(Visit { player, walks, ..visit });
                }
            }
            let behind = self.maze.next(visit.player, direction.opposite());
            if behind == WALL || self.slots[self.slot(visit.arrangement, behind)] != Slot::Blocked {
                continue;
            }
            boxes.clear();
            let before = self.arrangements.get(visit.arrangement).iter();
            boxes.extend(before.map(|&at| if at == behind { visit.player } else { at }));
            boxes.sort_unstable();
            let (last_box, last_direction) = visit.last_pull;
            let pulled = Visit {
                arrangement: self.number(boxes),
                player,
                last_pull: (visit.player, direction),
                walks: visit.walks,
                pushes: visit.pushes.saturating_add(1),
                switches: visit.switches.saturating_add((last_box != behind).into()),
                turns: (visit.turns)
                    .saturating_add((last_box == behind && last_direction != direction).into()),
            };
            self.waiting[self.push_cost].push(pulled);
        }
    }
}
