//! Where one tile can go at a cost of 1, square by square, on a field of any size.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::{Metric, Move};

use super::layout::{Layout, Place};

/// A tile's number and the place where it ends.
pub type Shift = (usize, Place);

/// The tiles of one position, laid out on the field.
#[derive(Clone)]
pub struct Field<'a> {
    layout: &'a Layout,
    position: Vec<Place>,
    /// For each square, the bit of the tile that covers it.
    owners: Vec<u64>,
    stops: Vec<Stop>,
    /// For each place, whether it is among the stops.
    visited: Vec<bool>,
}

/// A place on a tile's way.
#[derive(Clone, Copy)]
struct Stop {
    place: Place,
    /// The index of the stop before.
    previous: u16,
    heading: Direction,
}

impl<'a> Field<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut field = Self {
            layout,
            position: layout.start.clone(),
            owners: vec![0; layout.area()],
            stops: Vec::new(),
            visited: vec![false; layout.area()],
        };
        (0..layout.start.len()).for_each(|tile| field.toggle(tile));
        field
    }

    pub fn position(&self) -> &[Place] {
        &self.position
    }

    /// Moves a tile without asking whether it can. Tiles may overlap in between two calls.
    pub fn put(&mut self, tile: usize, place: Place) {
        if self.position[tile] != place {
            self.toggle(tile);
            self.position[tile] = place;
            self.toggle(tile);
        }
    }

    fn toggle(&mut self, tile: usize) {
        let place = usize::from(self.position[tile]);
        for square in &self.layout.kind(tile).squares {
            self.owners[place + square] ^= 1 << tile;
        }
    }

    /// The bits of the tiles on some squares, which are given as offsets from a place.
    pub fn tiles_on(&self, place: Place, offsets: &[isize]) -> u64 {
        let owner = |&offset| self.owners[usize::from(place).wrapping_add_signed(offset)];
        offsets.iter().map(owner).fold(0, |tiles, owner| tiles | owner)
    }

    /// The places that a tile reaches at a cost of 1, nearest first.
    pub fn destinations(&mut self, tile: usize) -> impl Iterator<Item = Place> + use<'_> {
        let (layout, kind) = (self.layout, self.layout.kind(tile));
        for stop in self.stops.drain(..) {
            self.visited[usize::from(stop.place)] = false;
        }
        self.visit(Stop { place: self.position[tile], previous: 0, heading: Direction::Left });
        let mut index = 0;
        while let Some(&Stop { place: from, heading: arrived, .. }) = self.stops.get(index) {
            for heading in Direction::ALL {
                let is_free_of_cost = match layout.metric {
                    Metric::Moves => true,
                    Metric::Slides => heading == arrived,
                    Metric::Steps => false,
                };
                if (index == 0 || is_free_of_cost)
                    && let Some(place) = layout.step(kind, from, heading)
                    && self.tiles_on(from, &kind.fronts[heading as usize]) & !(1 << tile) == 0
                    && !self.visited[usize::from(place)]
                {
                    self.visit(Stop { place, previous: index as u16, heading });
                }
            }
            index += 1;
        }
        self.stops[1..].iter().map(|stop| stop.place)
    }

    fn visit(&mut self, stop: Stop) {
        self.visited[usize::from(stop.place)] = true;
        self.stops.push(stop);
    }

    /// Makes a shift, and spells it out. Gives `None` if it takes more than a cost of 1.
    pub fn play(&mut self, (tile, to): Shift) -> Option<Move> {
        let mut index = 1 + self.destinations(tile).position(|place| place == to)?;
        let mut path = Vec::new();
        while index != 0 {
            path.push(self.stops[index].heading);
            index = self.stops[index].previous.into();
        }
        path.reverse();
        self.put(tile, to);
        Some(Move { tile: self.layout.names[tile], path })
    }
}
