//! Recovers a solution from the few layers that were kept.
//!
//! A position at depth `d` is exactly `d - m` moves from some position of the milestone at depth
//! `m`. A small search outwards from it finds that one, and the way there.

use super::layer::Layer;
use crate::Limit;
use crate::klotski::space::{Key, Space};
use crate::klotski::spending::Spending;

/// How many keys of a milestone are read between two looks at the clock.
const STRETCH: usize = 1 << 16;

/// The least of the solved positions that are one move from a layer.
pub fn least_goal<S: Space<N>, const N: usize>(
    space: &mut S,
    layer: &Layer<'_, N>,
    spending: &Spending<'_>,
) -> Result<Option<Key<N>>, Limit> {
    let mut goals = Vec::new();
    for parents in layer.chunks(space.batch_size()) {
        space.expand(parents, Some(0), &mut goals);
        goals.sort_unstable();
        goals.truncate(1);
        spending.check_time()?;
    }
    Ok(goals.pop())
}

/// The positions that lead to a position at a depth, without the start and with that position.
/// The milestones are in the order of their depths, from 0.
pub fn line_to<S: Space<N>, const N: usize>(
    space: &mut S,
    (mut depth, mut end): (u32, Key<N>),
    milestones: Vec<(u32, Layer<'_, N>)>,
    spending: &Spending<'_>,
) -> Result<Vec<Key<N>>, Limit> {
    let mut line = vec![end; depth as usize + 1];
    let mut neighbours = Vec::new();
    for (milestone_depth, milestone) in milestones.into_iter().rev() {
        let mut reservation = spending.quota.reserve();
        let mut rings = vec![vec![end]];
        for _ in milestone_depth..depth {
            let held: usize = rings.iter().map(Vec::capacity).sum();
            // A vector that grows holds its old and its new memory at once.
            let hold = |keys: usize| reservation.raise_to((held + 3 * keys) * size_of::<Key<N>>());
            rings.push(next_ring(space, &rings, hold, spending)?);
        }
        let outermost = rings.pop().expect("there is always the innermost ring");
        end = least_shared(&outermost, &milestone, spending)?;
        depth = milestone_depth;
        line[depth as usize] = end;
        for (index, ring) in (depth as usize + 1..).zip(rings[1..].iter().rev()) {
            neighbours.clear();
            space.expand(&[line[index - 1]], None, &mut neighbours);
            let inner = neighbours.iter().filter(|key| ring.binary_search(key).is_ok()).min();
            line[index] = *inner.expect("a position of a ring has a neighbour in the ring before");
        }
    }
    line.remove(0);
    Ok(line)
}

/// The positions one move further out than the last ring, sorted.
fn next_ring<S: Space<N>, const N: usize>(
    space: &mut S,
    rings: &[Vec<Key<N>>],
    mut hold: impl FnMut(usize) -> Result<(), Limit>,
    spending: &Spending<'_>,
) -> Result<Vec<Key<N>>, Limit> {
    let mut ring = Vec::new();
    for parents in rings[rings.len() - 1].chunks(space.batch_size()) {
        space.expand(parents, None, &mut ring);
        hold(ring.capacity())?;
        spending.check_time()?;
    }
    ring.sort_unstable();
    ring.dedup();
    ring.retain(|key| rings.iter().rev().take(2).all(|inner| inner.binary_search(key).is_err()));
    Ok(ring)
}

fn least_shared<const N: usize>(
    ring: &[Key<N>],
    milestone: &Layer<'_, N>,
    spending: &Spending<'_>,
) -> Result<Key<N>, Limit> {
    // Nearly all of the milestone is turned away by one bit of this filter.
    let mut filter = vec![0_u64; ring.len()];
    let bit_of = |key: &Key<N>| key.slot(64 * ring.len());
    ring.iter().map(bit_of).for_each(|bit| filter[bit / 64] |= 1 << (bit % 64));
    let is_shared = |key: &&Key<N>| {
        let bit = bit_of(key);
        filter[bit / 64] >> (bit % 64) & 1 != 0 && ring.binary_search(key).is_ok()
    };
    let mut least = None;
    for keys in milestone.chunks(STRETCH) {
        least = keys.iter().filter(is_shared).chain(least).min();
        spending.check_time()?;
    }
    Ok(*least.expect("every position descends from one in each earlier layer"))
}
