//! Moves on a field of up to 64 squares, for a whole batch of positions at a time.
//!
//! Each stage runs over the batch before the next begins: unpack the keys, and then for each kind
//! find the tiles that can move, flood-fill their travels, and write the children's keys.

use multiversion::multiversion;

use super::key::{Bits, Key};
use super::lanes::{LANES, Lanes, Tagged, for_each_bit};
use super::masks::{Masks, bitboard};
use super::planes::{Notation, Plane, Planes};
use super::{Puzzle, Sightings, Space};
use crate::klotski::layout::{GOAL_TILE, Place};

const GROUPS: usize = 16;
const BATCH: usize = GROUPS * LANES;

/// One bitboard for each position of a batch.
type Boards = [Lanes; GROUPS];

#[derive(Clone)]
pub struct Bitboards<'a, const N: usize> {
    puzzle: &'a Puzzle,
    planes: &'a Planes,
    kinds: Vec<Masks<'a, N>>,
    floor: u64,
    batch_size: usize,
    /// For each kind, the places of its tiles.
    places: Vec<Boards>,
    empty: Box<Boards>,
    /// The keys of the parents' mirror images.
    images: Box<[Key<N>; BATCH]>,
    estimates: Box<[u32; BATCH]>,
    queue: Vec<Tagged>,
    movers: Vec<Movers>,
}

/// Tiles that can move, one in each lane.
#[derive(Clone)]
struct Movers {
    from: Lanes,
    /// The empty squares and the tile's own.
    room: Lanes,
    /// The parent's index times 64, plus the tile's place.
    tags: [u32; LANES],
}

#[inline(always)]
fn untagged(tag: u32) -> (usize, usize) {
    (tag as usize / 64 % BATCH, tag as usize % 64)
}

impl<'a, const N: usize> Bitboards<'a, N> {
    pub fn new(puzzle: &'a Puzzle, planes: &'a Planes) -> Self {
        let layout = &puzzle.layout;
        let batch_size = puzzle.batch_size::<N>().clamp(LANES, BATCH) / LANES * LANES;
        let twins = layout.kinds.iter().map(|kind| kind.tiles.len()).fold(1, usize::max);
        let idle = Movers { from: Lanes::ZERO, room: Lanes::ZERO, tags: [0; LANES] };
        // Each destination of a tile covers an empty square, in one of as many ways as it has squares.
        let travels = layout.kinds.iter().map(|kind| {
            kind.tiles.len() * layout.area().min(kind.squares.len() * layout.empty_squares())
        });
        Self {
            puzzle,
            planes,
            kinds: (0..layout.kinds.len()).map(|kind| Masks::new(puzzle, planes, kind)).collect(),
            floor: bitboard(layout.floor.iter().copied()),
            batch_size,
            places: vec![[Lanes::ZERO; GROUPS]; layout.kinds.len()],
            empty: Box::new([Lanes::ZERO; GROUPS]),
            images: Box::new([Key::VACANT; BATCH]),
            estimates: Box::new([0; BATCH]),
            queue: vec![Tagged::default(); batch_size * travels.fold(1, usize::max) + 1],
            movers: vec![idle; batch_size * twins / LANES + 1],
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
                    *plane = *plane | read(high).advanced(low.count() as isize);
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

    /// Lists the tiles of a kind that can move, and gives their number.
    #[inline(always)]
    fn find_movers(&mut self, kind: usize, parents: usize) -> usize {
        let (masks, queue, movers) = (&self.kinds[kind], &mut self.queue[..], &mut self.movers[..]);
        let mut queued = 0;
        for group in 0..parents.div_ceil(LANES) {
            let movable = masks.movable(self.places[kind][group], self.empty[group]);
            for (parent, &bits) in (group * LANES..parents).zip(&movable.0) {
                queue[queued] = Tagged { bits, tag: parent as u32 };
                queued += usize::from(bits != 0);
            }
        }
        let (empty, footprint) = (&*self.empty, masks.footprint);
        let mut count = 0;
        for_each_bit(queue, queued, |parent, place| {
            let (movers, lane) = (&mut movers[count / LANES], count % LANES);
            let empty = empty[parent as usize / LANES % GROUPS].0[parent as usize % LANES];
            movers.from.0[lane] = 1 << place;
            movers.room.0[lane] = empty | footprint << place;
            movers.tags[lane] = parent * 64 + place as u32;
            count += 1;
        });
        count
    }

    /// Queues each mover's destinations, and gives the queue's length.
    #[inline(always)]
    fn queue_travels(&mut self, kind: usize, count: usize) -> usize {
        let (masks, queue) = (&self.kinds[kind], &mut self.queue[..]);
        for (movers, travels) in self.movers.iter().zip(queue[..count].chunks_mut(LANES)) {
            let reached = masks.destinations(self.puzzle.layout.metric, movers.from, movers.room);
            for (travel, (&bits, &tag)) in
                travels.iter_mut().zip(reached.0.iter().zip(&movers.tags))
            {
                *travel = Tagged { bits, tag };
            }
        }
        count
    }

    /// Drops the destinations that exceed the allowance, and gives the queue's new length.
    #[inline(always)]
    fn cut_travels(&mut self, kind: usize, count: usize, allowance: u32, cut: &mut bool) -> usize {
        let masks = &self.kinds[kind];
        let mut kept = 0;
        for index in 0..count {
            let Tagged { bits, tag } = self.queue[index];
            let (parent, from) = untagged(tag);
            let others = self.estimates[parent] - u32::from(masks.needs[from]);
            let allowed = masks.needing_at_most[allowance.saturating_sub(others).min(63) as usize]
                * u64::from(others <= allowance);
            *cut |= bits & !allowed != 0;
            self.queue[kept] = Tagged { bits: bits & allowed, tag };
            kept += usize::from(bits & allowed != 0);
        }
        kept
    }

    #[inline(always)]
    fn write_children(
        &mut self,
        kind: usize,
        count: usize,
        parents: &[Key<N>],
        children: &mut Vec<Key<N>>,
    ) {
        let (Masks { codes, image_codes, .. }, images) = (&self.kinds[kind], &*self.images);
        let travels = self.queue[..count].iter().map(|travel| travel.bits.count_ones() as usize);
        let mut written = children.len();
        children.resize(written + travels.sum::<usize>(), Key::VACANT);
        let (children, mirrored) = (&mut children[..], self.puzzle.mirror.is_some());
        for_each_bit(&mut self.queue, count, |tag, to| {
            let (parent, from) = untagged(tag);
            let mut child = parents[parent] ^ codes[from] ^ codes[to];
            if mirrored {
                child = child.lesser(images[parent] ^ image_codes[from] ^ image_codes[to]);
            }
            children[written] = child;
            written += 1;
        });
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
                *value = add(*value, bits.trailing_zeros() as usize % 64);
            }
            places = places.map(|bits| bits & bits.wrapping_sub(1));
        }
    }
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512cd+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt",
))]
fn expand<const N: usize>(
    space: &mut Bitboards<'_, N>,
    parents: &[Key<N>],
    allowance: Option<u32>,
    children: &mut Vec<Key<N>>,
) -> Sightings {
    space.unpack(parents);
    let (images, estimates) =
        (&mut space.images[..parents.len()], &mut space.estimates[..parents.len()]);
    images.fill(Key::BLANK);
    estimates.fill(0);
    for (masks, places) in space.kinds.iter().zip(&space.places) {
        let tiles = masks.kind.tiles.len();
        if space.puzzle.mirror.is_some() {
            fold_tiles(places, tiles, images, |image, place| image ^ masks.image_codes[place]);
        }
        if allowance.is_some() {
            fold_tiles(places, tiles, estimates, |sum, place| sum + u32::from(masks.needs[place]));
        }
    }
    let mut sightings = Sightings::default();
    for kind in 0..space.kinds.len() {
        let movers = space.find_movers(kind, parents.len());
        let mut travels = space.queue_travels(kind, movers);
        if let Some(allowance) = allowance {
            travels = space.cut_travels(kind, travels, allowance, &mut sightings.cut);
        }
        if kind == GOAL_TILE {
            let reached = space.queue[..travels].iter().fold(0, |all, travel| all | travel.bits);
            sightings.goal = reached >> space.puzzle.layout.goal & 1 != 0;
        }
        space.write_children(kind, travels, parents, children);
    }
    sightings
}

impl<const N: usize> Space<N> for Bitboards<'_, N> {
    fn key(&self, position: &[Place]) -> Key<N> {
        let (mut key, mut image) = (Key::BLANK, Key::BLANK);
        for (&kind, &place) in self.puzzle.layout.kind_of.iter().zip(position) {
            key = key ^ self.kinds[kind].codes[usize::from(place)];
            image = image ^ self.kinds[kind].image_codes[usize::from(place)];
        }
        if self.puzzle.mirror.is_some() { key.lesser(image) } else { key }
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
        expand(self, parents, allowance, children)
    }
}
