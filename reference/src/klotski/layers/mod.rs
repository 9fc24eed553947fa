//! Breadth-first search that keeps the last three layers, and a few earlier ones as milestones.
//!
//! The order within a layer depends on the threads. Nothing that leaves this module does: counts
//! are taken of whole layers, and wherever a position is chosen, it is the one with the least key.

mod buckets;
mod layer;
mod pool;
mod table;
mod trace;
mod worker;

use self::layer::{Layer, Window};
use self::pool::Pool;
use super::space::{Key, Space};
use super::spending::Spending;
use crate::Limit;

/// How far to search.
#[derive(Clone, Copy)]
pub enum Scope {
    /// To the end, unless within this depth a layer would have more children than that.
    UnlessExplosive { depth: u32, children: u64 },
    /// Only through positions whose depth and estimate add up to no more than this cost.
    Within(u32),
}

/// How a search ended.
pub enum End<const N: usize> {
    /// The positions of a cheapest solution, after the start.
    Solved(Vec<Key<N>>),
    /// Every position that can be reached has been seen.
    Exhausted,
    /// There is no solution in the scope.
    OutOfScope,
}

/// Searches from a start that is not solved, and whose estimate is within the scope.
pub fn search<S: Space<N>, const N: usize>(
    space: &mut S,
    start: Key<N>,
    scope: Scope,
    spending: &Spending<'_>,
) -> Result<End<N>, Limit> {
    let mut pool = Pool::new(space, spending);
    let mut window =
        Window { current: Layer::of_one(&spending.quota, start)?, ..Window::default() };
    spending.count(1);
    let mut milestones: Vec<(u32, Layer<'_, N>)> = Vec::new();
    let (mut depth, mut branching, mut cut) = (0, 1, false);
    let goal = loop {
        spending.prove(depth + 1);
        let size = window.current.len() as u64;
        let allowance = match scope {
            Scope::Within(cost) => Some(cost - (depth + 1)),
            Scope::UnlessExplosive { depth: shallow, children } => {
                if depth <= shallow && size * branching > children {
                    return Ok(End::OutOfScope);
                }
                None
            }
        };
        let expansion = match pool.advance(&mut window, allowance, (size * branching) as usize) {
            Ok(expansion) if !expansion.sightings.goal => expansion,
            // Which of the two comes first is chance, so in both cases the whole layer decides.
            Ok(_) | Err(Limit::Positions) => {
                break trace::least_goal(space, &window.current, spending)?
                    .ok_or(Limit::Positions)?;
            }
            Err(limit) => return Err(limit),
        };
        spending.count(window.next.len() as u64);
        cut |= expansion.sightings.cut;
        if window.next.len() == 0 {
            return Ok(if cut { End::OutOfScope } else { End::Exhausted });
        }
        branching = expansion.children.div_ceil(size);
        // Tracing back ignores the allowance, so a search with one says nothing of that branching.
        let span = if allowance.is_some() { 1 } else { size.ilog(branching.max(2)) };
        let retired = window.slide();
        if depth > 0 && milestones.last().is_none_or(|(last, _)| depth > last + span) {
            milestones.push((depth - 1, retired));
        }
        depth += 1;
    };
    drop((pool, window.next));
    milestones.extend(depth.checked_sub(1).map(|depth| (depth, window.previous)));
    milestones.push((depth, window.current));
    trace::line_to(space, (depth + 1, goal), milestones, spending).map(End::Solved)
}
