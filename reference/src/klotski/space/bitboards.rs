//! Moves on a field of up to 64 squares, for a whole batch of positions at a time.
//!
//! Each stage runs over the batch before the next begins: unpack the keys, and then for each kind
//! find the tiles that can move, flood-fill their travels, and write the children's keys.

#[cfg(target_arch = "x86_64")]
use super::filter::Avx2;
use super::filter::{Filter, Portable};
use super::key::{Bits, Key};
use super::lanes::{LANES, Lanes};
use super::masks::{Masks, bitboard};
use super::planes::{Notation, Plane, Planes};
use super::queue::Queue;
use super::{Instance, Sightings, Space};
use crate::klotski::layout::{GOAL_TILE, Place};

const GROUPS: usize = 32;
const BATCH: usize = GROUPS * LANES;

/// One bitboard for each position of a batch.
type Boards = [Lanes; GROUPS];

/// Each position's index in a batch.
static INDEXES: Boards = {
    let (mut indexes, mut index) = ([Lanes::ZERO; GROUPS], 0);
    while index < BATCH {
        indexes[index / LANES].0[index % LANES] = index as u64;
        index += 1;
    }
    indexes
};

#[derive(Clone)]
pub struct Bitboards<'a, const N: usize> {
    instance: &'a Instance,
    planes: &'a Planes,
    kinds: Vec<Masks<'a, N>>,
    floor: u64,
    /// Whether to use only the instructions that every processor has.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    portable: bool,
    batch_size: usize,
    /// For each kind, the places of its tiles.
    places: Vec<Boards>,
    empty: Box<Boards>,
    /// The keys of the parents' mirror images.
    images: Box<[Key<N>; BATCH]>,
    estimates: Box<[u32; BATCH]>,
    movable: Box<Boards>,
    /// For the tiles of one kind that can move: the destinations, the place and the parent's index.
    travels: Queue,
}

#[inline(always)]
fn lowest(bits: u64) -> usize {
    bits.trailing_zeros() as usize % 64
}

impl<'a, const N: usize> Bitboards<'a, N> {
    pub fn new(instance: &'a Instance, planes: &'a Planes, portable: bool) -> Self {
        let layout = &instance.layout;
        let batch_size = instance.batch_size::<N>().clamp(LANES, BATCH) / LANES * LANES;
        // Each destination of a tile covers an empty square, in one of as many ways as it has squares.
        let travels = layout.kinds.iter().map(|kind| {
            kind.tiles.len() * layout.area().min(kind.squares.len() * layout.empty_squares())
        });
        Self {
            instance,
            planes,
            kinds: (0..layout.kinds.len()).map(|kind| Masks::new(instance, planes, kind)).collect(),
            floor: bitboard(layout.floor.iter().copied()),
            portable,
            batch_size,
            places: vec![[Lanes::ZERO; GROUPS]; layout.kinds.len()],
            empty: Box::new([Lanes::ZERO; GROUPS]),
            images: Box::new([Key::VACANT; BATCH]),
            estimates: Box::new([0; BATCH]),
            movable: Box::new([Lanes::ZERO; GROUPS]),
            travels: Queue::new(batch_size * travels.fold(1, usize::max)),
        }
    }

    /// Fills in `places` and `empty`.
    #[inline(always)]
    fn unpack(&mut self, parents: &[Key<N>]) {
        let planes = &mut [Lanes::ZERO; Planes::MAX][..self.planes.planes.len()];
        for (group, keys) in parents.chunks(LANES).enumerate() {
            let mut words = [Lanes::ZERO; N];
            for (lane, key) in keys.iter().enumerate() {
                (0..N).for_each(|word| words[word].0[lane] = key.0[word]);
            }
            let read = |bits: Bits| words[bits.word].map(|word| word >> bits.shift & bits.mask);
            for (plane, &Plane { low, high }) in planes.iter_mut().zip(&self.planes.planes) {
                *plane = read(low);
                if let Some(high) = high {
                    *plane = *plane | read(high).advanced(low.count() as usize);
                }
            }
            let mut empty = Lanes([self.floor; LANES]);
            for (masks, boards) in self.kinds.iter().zip(&mut self.places) {
                let mut places = Lanes([u64::MAX; LANES]);
                match masks.notation {
                    Notation::Place(bits) => places = read(bits).map(|place| 1 << (place % 64)),
                    Notation::Digits(number) => {
                        for (digit, &plane) in planes.iter().enumerate() {
                            let unless_set = (number as u64 >> digit & 1).wrapping_sub(1);
                            places = places & (plane ^ unless_set);
                        }
                    }
                }
                boards[group] = places;
                empty = empty ^ masks.covered(places);
            }
            self.empty[group] = empty;
        }
    }

    /// Fills in `travels`. Until the flood fill, a row has the empty squares in its second word.
    #[inline(always)]
    fn find_travels(&mut self, filter: impl Filter, kind: usize, parents: usize) {
        let masks = &self.kinds[kind];
        for group in 0..parents.div_ceil(LANES) {
            self.movable[group] = masks.movable(self.places[kind][group], self.empty[group]);
        }
        self.travels.refill(filter, [&*self.movable, &*self.empty, &INDEXES], parents);
        if masks.kind.tiles.len() > 1 {
            self.travels.split(filter);
        }
        for (first, second) in self.travels.groups() {
            let from = first.map(|movable| movable & movable.wrapping_neg());
            let room = *second | masks.covered(from);
            (*first, *second) = (masks.destinations(self.instance.layout.metric, from, room), from);
        }
    }

    /// Drops the destinations that exceed the allowance, and tells whether there were any.
    #[inline(always)]
    fn cut_travels(&mut self, kind: usize, allowance: u32) -> bool {
        let (masks, mut cut) = (&self.kinds[kind], false);
        self.travels.narrow(|[destinations, from, parent]| {
            let others = self.estimates[parent as usize] - u32::from(masks.needs[lowest(from)]);
            let allowed = masks.needing_at_most[allowance.saturating_sub(others).min(63) as usize]
                * u64::from(others <= allowance);
            cut |= destinations & !allowed != 0;
            destinations & allowed
        });
        cut
    }

    #[inline(always)]
    fn write_children(&self, kind: usize, parents: &[Key<N>], children: &mut Vec<Key<N>>) {
        let (Masks { codes, image_codes, .. }, images) = (&self.kinds[kind], &*self.images);
        let moved = |keys: &[Key<N>], codes: &[Key<N>; 64], [to, from, parent]: [u64; 3]| {
            keys[parent as usize] ^ codes[lowest(from)] ^ codes[lowest(to)]
        };
        // `extend` would be compiled apart, without the instructions that were chosen for this.
        let written = children.len();
        children.resize(written + self.travels.len(), Key::VACANT);
        let rows = children[written..].iter_mut().zip(self.travels.rows());
        if self.instance.mirror.is_some() {
            for (child, row) in rows {
                *child = moved(parents, codes, row).lesser(moved(images, image_codes, row));
            }
        } else {
            for (child, row) in rows {
                *child = moved(parents, codes, row);
            }
        }
    }

    #[inline(always)]
    fn expand_with(
        &mut self,
        filter: impl Filter,
        parents: &[Key<N>],
        allowance: Option<u32>,
        children: &mut Vec<Key<N>>,
    ) -> Sightings {
        self.unpack(parents);
        let (images, estimates) =
            (&mut self.images[..parents.len()], &mut self.estimates[..parents.len()]);
        if self.instance.mirror.is_some() {
            images.fill(Key::BLANK);
            for (masks, places) in self.kinds.iter().zip(&self.places) {
                let add = |image, place: usize| image ^ masks.image_codes[place];
                fold_tiles(places, masks.kind.tiles.len(), images, add);
            }
        }
        if allowance.is_some() {
            estimates.fill(0);
            for (masks, places) in self.kinds.iter().zip(&self.places) {
                let add = |sum, place: usize| sum + u32::from(masks.needs[place]);
                fold_tiles(places, masks.kind.tiles.len(), estimates, add);
            }
        }
        let mut sightings = Sightings::default();
        for kind in 0..self.kinds.len() {
            self.find_travels(filter, kind, parents.len());
            if let Some(allowance) = allowance {
                sightings.cut |= self.cut_travels(kind, allowance);
            }
            if kind == GOAL_TILE {
                let reached = self.travels.rows().fold(0, |all, [places, ..]| all | places);
                sightings.goal = reached >> self.instance.layout.goal & 1 != 0;
            }
            self.travels.split(filter);
            self.write_children(kind, parents, children);
        }
        sightings
    }

    /// All stages are inlined here, and so compiled once more with these instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn expand_with_avx2(
        &mut self,
        filter: Avx2,
        parents: &[Key<N>],
        allowance: Option<u32>,
        children: &mut Vec<Key<N>>,
    ) -> Sightings {
        self.expand_with(filter, parents, allowance, children)
    }
}

/// Folds every tile of a kind into a value for each position.
#[inline(always)]
fn fold_tiles<T: Copy>(
    places: &Boards,
    tiles: usize,
    values: &mut [T],
    add: impl Fn(T, usize) -> T,
) {
    for (mut places, values) in places.iter().copied().zip(values.chunks_mut(LANES)) {
        for _ in 0..tiles {
            for (value, bits) in values.iter_mut().zip(&places.0) {
                *value = add(*value, lowest(*bits));
            }
            places = places.map(|bits| bits & bits.wrapping_sub(1));
        }
    }
}

impl<const N: usize> Space<N> for Bitboards<'_, N> {
    fn key(&self, position: &[Place]) -> Key<N> {
        let (mut key, mut image) = (Key::BLANK, Key::BLANK);
        for (&kind, &place) in self.instance.layout.kind_of.iter().zip(position) {
            key = key ^ self.kinds[kind].codes[usize::from(place)];
            image = image ^ self.kinds[kind].image_codes[usize::from(place)];
        }
        if self.instance.mirror.is_some() { key.lesser(image) } else { key }
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn expand(
        &mut self,
        parents: &[Key<N>],
        allowance: Option<u32>,
        children: &mut Vec<Key<N>>,
    ) -> Sightings {
        #[cfg(target_arch = "x86_64")]
        if let Some(filter) = Avx2::detect().filter(|_| !self.portable) {
            // SAFETY: `detect` has found every feature that this function is compiled with.
            return unsafe { self.expand_with_avx2(filter, parents, allowance, children) };
        }
        self.expand_with(Portable, parents, allowance, children)
    }
}
