//! Moves on a field of any size. A key lists the tiles' places, sorted within each kind.

use std::ops::Range;

use super::key::{Bits, Key, Packer};
use super::{Instance, Sightings, Space};
use crate::klotski::layout::{GOAL_TILE, Layout, Place};
use crate::klotski::mirror::Mirror;
use crate::klotski::travel::Field;

/// Where each tile's place stands in a key.
pub struct PlaceList {
    tiles: Vec<Bits>,
    pub words: usize,
}

impl PlaceList {
    /// The key lengths that the searches are compiled for. The last holds 62 tiles on 1024 squares.
    const WORDS: [usize; 5] = [1, 2, 3, 6, 11];

    pub fn new(layout: &Layout) -> Self {
        let mut packer = Packer::new();
        let tiles = layout.start.iter().map(|_| packer.take(layout.place_bits())).collect();
        let words = Self::WORDS.into_iter().find(|&words| words >= packer.words());
        Self { tiles, words: words.expect("the parser limits tiles and squares") }
    }

    /// Sorts a position within each kind, and gives its key.
    fn pack<const N: usize>(&self, layout: &Layout, position: &mut [Place]) -> Key<N> {
        layout.kinds.iter().for_each(|kind| position[kind.tiles.clone()].sort_unstable());
        let mut key = Key::BLANK;
        for (bits, &place) in self.tiles.iter().zip(&*position) {
            bits.write(&mut key, place.into());
        }
        key
    }

    /// The key after one of some twins has moved, with the twins still sorted.
    fn moved<const N: usize>(
        &self,
        mut key: Key<N>,
        twins: &Range<usize>,
        from: Place,
        to: Place,
    ) -> Key<N> {
        let (twins, from, to) = (&self.tiles[twins.clone()], u64::from(from), u64::from(to));
        let mut gap = twins.partition_point(|bits| bits.read(key) < from);
        loop {
            let neighbour = if to < from { gap.wrapping_sub(1) } else { gap + 1 };
            match twins.get(neighbour).map(|bits| bits.read(key)) {
                Some(passed) if (passed < to) == (from < to) => twins[gap].write(&mut key, passed),
                _ => break,
            }
            gap = neighbour;
        }
        twins[gap].write(&mut key, to);
        key
    }
}

#[derive(Clone)]
pub struct Listed<'a> {
    instance: &'a Instance,
    list: &'a PlaceList,
    field: Field<'a>,
}

impl<'a> Listed<'a> {
    pub fn new(instance: &'a Instance, list: &'a PlaceList) -> Self {
        Self { instance, list, field: Field::new(&instance.layout) }
    }

    fn image<const N: usize>(&self, mirror: &Mirror, position: &[Place]) -> Key<N> {
        let layout = &self.instance.layout;
        let mut image = [0; u64::BITS as usize];
        for (number, kind) in layout.kinds.iter().enumerate() {
            let images = layout.kinds[mirror.kinds[number]].tiles.clone();
            for (tile, other) in kind.tiles.clone().zip(images) {
                image[other] = mirror.places[number][usize::from(position[tile])];
            }
        }
        self.list.pack(layout, &mut image)
    }

    fn expand_one<const N: usize>(
        &mut self,
        parent: Key<N>,
        allowance: u32,
        children: &mut Vec<Key<N>>,
    ) -> Sightings {
        let (Instance { layout, estimate, mirror }, list) = (self.instance, self.list);
        for (tile, bits) in list.tiles.iter().enumerate() {
            self.field.put(tile, bits.read(parent) as Place);
        }
        let total = estimate.total(layout, self.field.position());
        let image =
            mirror.as_ref().map(|mirror| (mirror, self.image(mirror, self.field.position())));
        let mut sightings = Sightings::default();
        for (tile, &kind) in layout.kind_of.iter().enumerate() {
            let from = self.field.position()[tile];
            let others = total - estimate.need(layout, tile, from);
            if others > allowance {
                sightings.cut = true;
                continue;
            }
            for to in self.field.destinations(tile) {
                if others + estimate.need(layout, tile, to) > allowance {
                    sightings.cut = true;
                    continue;
                }
                sightings.goal |= tile == GOAL_TILE && to == layout.goal;
                let child = list.moved(parent, &layout.kinds[kind].tiles, from, to);
                children.push(image.map_or(child, |(mirror, image)| {
                    let twins = &layout.kinds[mirror.kinds[kind]].tiles;
                    let [from, to] = [from, to].map(|at| mirror.places[kind][usize::from(at)]);
                    child.lesser(list.moved(image, twins, from, to))
                }));
            }
        }
        sightings
    }
}

impl<const N: usize> Space<N> for Listed<'_> {
    fn key(&self, position: &[Place]) -> Key<N> {
        let key = self.list.pack(&self.instance.layout, &mut position.to_vec());
        self.instance.mirror.as_ref().map_or(key, |mirror| key.lesser(self.image(mirror, position)))
    }

    fn batch_size(&self) -> usize {
        self.instance.batch_size::<N>()
    }

    fn expand(
        &mut self,
        parents: &[Key<N>],
        allowance: Option<u32>,
        children: &mut Vec<Key<N>>,
    ) -> Sightings {
        let mut sightings = Sightings::default();
        for &parent in parents {
            sightings |= self.expand_one(parent, allowance.unwrap_or(u32::MAX), children);
        }
        sightings
    }
}
