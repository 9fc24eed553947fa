//! The rules for one kind of tile, as operations on bitboards.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::Metric;

use super::Instance;
use super::key::Key;
use super::lanes::Lanes;
use super::planes::{Notation, Planes};
use crate::klotski::layout::Kind;

#[derive(Clone)]
pub struct Masks<'a, const N: usize> {
    pub kind: &'a Kind,
    pub notation: Notation,
    /// For each direction, the places from which the walls allow a step.
    exits: [u64; 4],
    width: usize,
    /// For each place, what a tile there adds to the key.
    pub codes: [Key<N>; 64],
    /// For each place, what a tile there adds to the key of the mirror image.
    pub image_codes: [Key<N>; 64],
    /// For each place, what a tile there adds to the estimate.
    pub needs: &'a [u16],
    /// For each need, the places that need no more.
    pub needing_at_most: [u64; 64],
}

/// The bitboard of the squares that are marked.
pub fn bitboard(marks: impl Iterator<Item = bool>) -> u64 {
    marks.enumerate().fold(0, |bits, (square, marked)| bits | u64::from(marked) << square)
}

impl<'a, const N: usize> Masks<'a, N> {
    pub fn new(instance: &'a Instance, planes: &Planes, number: usize) -> Self {
        let (kind, needs) = (&instance.layout.kinds[number], &instance.estimate.needs[number]);
        let (mut codes, mut image_codes) = ([Key::VACANT; 64], [Key::VACANT; 64]);
        for place in (0..kind.fits.len()).filter(|&place| kind.fits[place]) {
            codes[place] = planes.code(number, place);
            if let Some(mirror) = &instance.mirror {
                let image = mirror.places[number][place];
                image_codes[place] = planes.code(mirror.kinds[number], image.into());
            }
        }
        Self {
            kind,
            notation: planes.kinds[number],
            exits: Direction::ALL
                .map(|way| bitboard(kind.exits.iter().map(|exits| exits[way as usize]))),
            width: instance.layout.width,
            codes,
            image_codes,
            needs,
            needing_at_most: std::array::from_fn(|most| {
                bitboard(needs.iter().map(|&need| usize::from(need) <= most))
            }),
        }
    }

    /// The squares under tiles at these places.
    #[inline(always)]
    pub fn covered(&self, places: Lanes) -> Lanes {
        let mut covered = places;
        for &square in &self.kind.squares[1..] {
            covered = covered | places.advanced(square);
        }
        covered
    }

    /// Those of the tiles at these places that can take a step.
    #[inline(always)]
    pub fn movable(&self, places: Lanes, empty: Lanes) -> Lanes {
        let mut movable = Lanes::ZERO;
        for (front, &exits) in self.kind.fronts.iter().zip(&self.exits) {
            let mut unblocked = places & exits;
            for &square in front {
                unblocked = match square < 0 {
                    true => unblocked & empty.advanced(square.unsigned_abs()),
                    false => unblocked & empty.withdrawn(square.unsigned_abs()),
                };
            }
            movable = movable | unblocked;
        }
        movable
    }

    /// The places that one tile reaches at a cost of 1. `room` is the empty squares and its own.
    #[inline(always)]
    pub fn destinations(&self, metric: Metric, from: Lanes, room: Lanes) -> Lanes {
        // Places where the tile would wrap round the field's edge are in here, but no exit leads
        // to them.
        let mut unvisited = room ^ from;
        for &square in &self.kind.squares[1..] {
            unvisited = unvisited & room.withdrawn(square);
        }
        let open = unvisited;
        match metric {
            Metric::Steps => return self.neighbours(from) & open,
            Metric::Slides => {
                for direction in Direction::ALL {
                    let mut front = from;
                    while !front.is_zero() {
                        front = self.stepped(front, direction) & unvisited;
                        unvisited = unvisited ^ front;
                    }
                }
            }
            Metric::Moves => {
                let mut front = from;
                while !front.is_zero() {
                    front = self.neighbours(front) & unvisited;
                    unvisited = unvisited ^ front;
                }
            }
        }
        open ^ unvisited
    }

    #[inline(always)]
    fn stepped(&self, places: Lanes, direction: Direction) -> Lanes {
        let leaving = places & self.exits[direction as usize];
        match direction {
            Direction::Left => leaving.withdrawn(1),
            Direction::Up => leaving.withdrawn(self.width),
            Direction::Right => leaving.advanced(1),
            Direction::Down => leaving.advanced(self.width),
        }
    }

    #[inline(always)]
    fn neighbours(&self, places: Lanes) -> Lanes {
        self.stepped(places, Direction::Left)
            | self.stepped(places, Direction::Up)
            | self.stepped(places, Direction::Right)
            | self.stepped(places, Direction::Down)
    }
}
