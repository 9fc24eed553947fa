//! Every position that a tiling can reach, as a graph. Each move can be undone, so the distance
//! from the solved positions is the optimum.

use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::klotski::Metric;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::field::{Field, Place};
use super::tiling::Tiling;
use crate::generate::deadline::{Deadline, Stopped};

/// A tiling with more moves between its positions is dropped.
const MAX_MOVES: usize = 400_000;
/// So is one whose layers hold more positions than this on average. Where tiles move that
/// freely no way is long, and it shows after a few layers.
const MAX_BREADTH: usize = 1000;

pub struct Component {
    field: Field,
    /// For each position, the place of each tile.
    places: Vec<Place>,
    /// The positions one move from position `n` are `neighbours[first[n]..first[n + 1]]`.
    first: Vec<u32>,
    neighbours: Vec<u32>,
}

/// Positions by their distance from a goal.
pub struct Layers {
    positions: Vec<u32>,
    /// Where each layer starts in `positions`, and where the last ends.
    starts: Vec<usize>,
}

impl Component {
    /// `None` if it is too large.
    pub fn explore(
        tiling: &Tiling,
        metric: Metric,
        deadline: &Deadline,
    ) -> Result<Option<Self>, Stopped> {
        let mut field = Field::new(tiling, metric);
        let (mut places, tiles) = (field.places().to_vec(), field.places().len());
        let mut keys = vec![field.key()];
        let mut numbers = HashTable::new();
        numbers.insert_unique(keys[0], 0_u32, |_| keys[0]);
        let (mut first, mut neighbours, mut moves) = (vec![0], Vec::new(), Vec::new());
        let (mut layers, mut layer_end) = (1, 1);
        while let Some(&key) = keys.get(first.len() - 1) {
            if first.len() > layer_end {
                (layers, layer_end) = (layers + 1, keys.len());
            }
            if neighbours.len() > MAX_MOVES || keys.len() > layers * MAX_BREADTH {
                return Ok(None);
            }
            deadline.tick(first.len())?;
            field.arrange(&places[(first.len() - 1) * tiles..][..tiles]);
            field.list_moves(&mut moves);
            for &(tile, to) in &moves {
                let child = field.key_after(key, tile, to);
                let key_of = |number: &u32| keys[*number as usize];
                neighbours.push(
                    match numbers.entry(child, |known| key_of(known) == child, key_of) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(entry) => {
                            let number = keys.len();
                            keys.push(child);
                            places.extend_from_slice(field.places());
                            places[number * tiles + tile] = to;
                            *entry.insert(number as u32).get()
                        }
                    },
                );
            }
            first.push(neighbours.len() as u32);
        }
        Ok(Some(Self { field, places, first, neighbours }))
    }

    /// The places that the goal tile can reach, in reading order.
    pub fn goal_places(&self) -> Vec<Point> {
        let mut is_reached = vec![false; self.field.size()];
        self.goal_tile_places().for_each(|place| is_reached[usize::from(place)] = true);
        let places = (0..).zip(is_reached).filter(|(_, is_reached)| *is_reached);
        places.map(|(place, _)| self.field.point(place)).collect()
    }

    pub fn layers_from(&self, goal: Point) -> Layers {
        let goal = self.field.place(goal);
        let mut is_met = Vec::from_iter(self.goal_tile_places().map(|place| place == goal));
        let mut positions =
            Vec::from_iter((0..).zip(&is_met).filter(|met| *met.1).map(|met| met.0));
        let mut starts = vec![0];
        while let Some(&start) = starts.last().filter(|&&start| start < positions.len()) {
            starts.push(positions.len());
            for index in start..positions.len() {
                let position = positions[index] as usize;
                let moves = self.first[position] as usize..self.first[position + 1] as usize;
                for &next in &self.neighbours[moves] {
                    if !std::mem::replace(&mut is_met[next as usize], true) {
                        positions.push(next);
                    }
                }
            }
        }
        Layers { positions, starts }
    }

    /// The number of the tile on each square.
    pub fn squares(&self, position: u32) -> Grid<u8> {
        let (mut field, tiles) = (self.field.clone(), self.field.places().len());
        field.arrange(&self.places[position as usize * tiles..][..tiles]);
        field.squares()
    }

    fn goal_tile_places(&self) -> impl Iterator<Item = Place> {
        self.places.iter().copied().step_by(self.field.places().len())
    }
}

impl Layers {
    pub fn depth(&self) -> u32 {
        self.starts.len() as u32 - 2
    }

    pub fn at(&self, distance: u32) -> &[u32] {
        &self.positions[self.starts[distance as usize]..self.starts[distance as usize + 1]]
    }
}
