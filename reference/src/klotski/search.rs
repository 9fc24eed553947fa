//! Breadth-first search. Tiles of one shape, the goal tile aside, are interchangeable, so a
//! position is the tiles' places, sorted within each shape.

use std::ops::Range;

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::klotski::{Board, Metric, Move, WALL};

use crate::budget::Meter;
use crate::store::Store;
use crate::{Budget, Outcome, Progress, Report};

/// The board inside a ring of wall, with squares as indices.
struct Layout {
    walls: Vec<bool>,
    strides: [isize; 4],
    /// For each slot of a position: the tile's squares, and the slots of its twins.
    slots: Vec<(Vec<isize>, Range<usize>)>,
    /// The places and names at the start, with the goal tile first.
    start: Vec<(u16, u8)>,
    goal: u16,
    metric: Metric,
}

/// A place that a tile reaches, with the index of the place before it and the step between.
type Reached = (u16, usize, Direction);

pub(super) fn run(board: &Board, metric: Metric, budget: &Budget<'_>) -> Report<Vec<Move>> {
    let layout = Layout::new(board, metric);
    let mut position: Vec<u16> = layout.start.iter().map(|&(place, _)| place).collect();
    let mut store = Store::new(position.len());
    store.insert(&position);
    let mut parents = vec![0];
    let mut meter = Meter::start(budget);
    let mut found = (position[0] == layout.goal).then_some(0);
    let (mut depth, mut layer_end) = (0, 0);
    let mut current = 0;
    let outcome = loop {
        if let Some(last) = found {
            break Outcome::Optimal(layout.moves_to(last, &store, &parents));
        }
        if current == store.len() {
            break Outcome::Unsolvable;
        }
        if current == layer_end {
            (depth, layer_end) = (depth + 1, store.len());
        }
        let progress = Progress { positions: store.len() as u64, lower_bound: depth };
        if let Err(limit) = meter.check(progress, store.peak_bytes(size_of::<u32>())) {
            break Outcome::GaveUp(limit);
        }
        position.copy_from_slice(store.get(current as u32));
        layout.successors(&position, |next, _, _| {
            if let (number, true) = store.insert(next) {
                parents.push(current as u32);
                found = found.or((next[0] == layout.goal).then_some(number));
            }
        });
        current += 1;
    };
    Report { outcome, lower_bound: depth, positions: store.len() as u64 }
}

impl Layout {
    fn new(board: &Board, metric: Metric) -> Self {
        let squares = board.squares();
        let width = squares.width() as isize + 2;
        let offset = |point: Point| point.y as isize * width + point.x as isize;
        let index = |point: Point| (offset(point) + width + 1) as u16;
        let mut walls = vec![true; width as usize * (squares.height() + 2)];
        for point in squares.points() {
            walls[usize::from(index(point))] = squares[point] == WALL;
        }
        let mut tiles: Vec<_> = (board.tiles().iter().enumerate())
            .map(|(number, tile)| {
                let shape: Vec<isize> = tile.shape.iter().map(|&point| offset(point)).collect();
                ((number != board.goal_tile(), shape), index(tile.place), tile.name)
            })
            .collect();
        tiles.sort();
        let mut slots = Vec::new();
        for twins in tiles.chunk_by(|a, b| a.0 == b.0) {
            let range = slots.len()..slots.len() + twins.len();
            slots.extend(twins.iter().map(|((_, shape), ..)| (shape.clone(), range.clone())));
        }
        let start = tiles.iter().map(|&(_, place, name)| (place, name)).collect();
        let strides = [-1, -width, 1, width];
        Self { walls, strides, slots, start, goal: index(board.goal()), metric }
    }

    /// Visits each position that costs 1 more, with the moved slot and the places on its way.
    fn successors(&self, position: &[u16], mut visit: impl FnMut(&[u16], usize, &[Reached])) {
        let mut blocked = self.walls.clone();
        let cover = |blocked: &mut [bool], slot: usize, value: bool| {
            for offset in &self.slots[slot].0 {
                blocked[(position[slot] as isize + offset) as usize] = value;
            }
        };
        (0..position.len()).for_each(|slot| cover(&mut blocked, slot, true));
        let mut next = position.to_vec();
        let mut reached = Vec::new();
        for (slot, (shape, twins)) in self.slots.iter().enumerate() {
            cover(&mut blocked, slot, false);
            self.reach(position[slot], shape, &blocked, &mut reached);
            cover(&mut blocked, slot, true);
            for end in 1..reached.len() {
                next[slot] = reached[end].0;
                next[twins.clone()].sort_unstable();
                visit(&next, slot, &reached[..=end]);
                next[twins.clone()].copy_from_slice(&position[twins.clone()]);
            }
        }
    }

    fn reach(&self, from: u16, shape: &[isize], blocked: &[bool], reached: &mut Vec<Reached>) {
        reached.clear();
        reached.push((from, 0, Direction::Left));
        let mut index = 0;
        while let Some(&(place, _, heading)) = reached.get(index) {
            for direction in Direction::ALL {
                let allowed = match self.metric {
                    Metric::Moves => true,
                    Metric::Slides => index == 0 || direction == heading,
                    Metric::Steps => index == 0,
                };
                let to = place as isize + self.strides[direction as usize];
                if allowed
                    && shape.iter().all(|offset| !blocked[(to + offset) as usize])
                    && reached.iter().all(|known| known.0 != to as u16)
                {
                    reached.push((to as u16, index, direction));
                }
            }
            index += 1;
        }
    }

    fn moves_to(&self, last: u32, store: &Store, parents: &[u32]) -> Vec<Move> {
        let parent = |&number: &u32| (number != 0).then(|| parents[number as usize]);
        let line: Vec<u32> = std::iter::successors(Some(last), parent).collect();
        let mut names = self.start.clone();
        let mut moves = Vec::new();
        for pair in line.windows(2).rev() {
            let (before, mut wanted) = (store.get(pair[1]), Some(store.get(pair[0])));
            self.successors(before, |next, slot, reached| {
                if wanted.take_if(|wanted| *wanted == next).is_none() {
                    return;
                }
                let back = |&index: &usize| Some(reached[index].1).filter(|&earlier| earlier != 0);
                let way = std::iter::successors(Some(reached.len() - 1), back);
                let mut path: Vec<Direction> = way.map(|index| reached[index].2).collect();
                path.reverse();
                let named = names.iter_mut().find(|(place, _)| *place == before[slot]);
                let (place, tile) = named.expect("every place of a position has a tile");
                *place = reached[reached.len() - 1].0;
                moves.push(Move { tile: *tile, path });
            });
        }
        moves
    }
}
