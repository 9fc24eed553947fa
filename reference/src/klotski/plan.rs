//! Chooses the keys and the searches for a board.
//!
//! Every choice is made from the board and from counts of positions, never from the clock, the
//! threads or the memory, so the same board always gets the same solution.

use gridjudge_puzzles::klotski::{Board, Metric, Move};

use super::guided;
use super::layers::{self, End, Scope};
use super::layout::Layout;
use super::mirror::Mirror;
use super::space::{Bitboards, Instance, Key, Listed, PlaceList, Planes, Space};
use super::spending::Spending;
use super::travel::{Field, Shift};
use crate::{Budget, Limit, Outcome, Report};

/// The empty squares from which a board gets all of [`Plan::first_dive`]. On a crowded one, going
/// depth first seldom succeeds, and the layers often finish in less time than it would take.
const ROOMY: usize = 10;

/// How boards are searched. The default is the fastest; the others let tests reach every search
/// with small boards. All give the same costs.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Whether small fields get the bitboard move generator.
    pub bitboards: bool,
    /// Whether that uses only the instructions that every processor has.
    pub portable: bool,
    /// A board counts as open if a shallow layer would have more children than this.
    pub explosive_children: u64,
    /// The work, in squares looked at, of the first depth-first search of an open board. It is
    /// halved for each empty square that the board has fewer than ten.
    pub first_dive: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { bitboards: true, portable: false, explosive_children: 200_000, first_dive: 1 << 26 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keys {
    /// As bitboards, or else as lists of places.
    pub bitboards: bool,
    pub words: usize,
    /// Whether a position shares its key with its mirror image.
    pub mirrored: bool,
}

impl Plan {
    pub fn keys(self, board: &Board) -> Keys {
        let layout = Layout::new(board, Metric::Moves);
        let planes = self.planes(&layout);
        Keys {
            bitboards: planes.is_some(),
            words: planes.map_or_else(|| PlaceList::new(&layout).words, |planes| planes.words),
            mirrored: Mirror::find(&layout).is_some(),
        }
    }

    fn planes(self, layout: &Layout) -> Option<Planes> {
        Planes::new(layout).filter(|planes| self.bitboards && planes.words <= 3)
    }

    pub(super) fn run(
        self,
        board: &Board,
        metric: Metric,
        budget: &Budget<'_>,
    ) -> Report<Vec<Move>> {
        let spending = Spending::new(budget);
        let instance = Instance::new(board, metric);
        let outcome = match self.with_shortest_keys(&instance, &spending) {
            Ok(Some(shifts)) => {
                // An impossible shift cuts the list short, and the replay reports that.
                let mut field = Field::new(&instance.layout);
                Outcome::Optimal(shifts.into_iter().map_while(|shift| field.play(shift)).collect())
            }
            Ok(None) => Outcome::Unsolvable,
            Err(limit) => Outcome::GaveUp(limit),
        };
        Report {
            outcome,
            lower_bound: spending.lower_bound().into(),
            positions: spending.positions(),
        }
    }

    fn with_shortest_keys(self, instance: &Instance, spending: &Spending<'_>) -> Found {
        if let Some(planes) = &self.planes(&instance.layout) {
            let portable = self.portable;
            return match planes.words {
                1 => {
                    self.search(instance, Bitboards::<1>::new(instance, planes, portable), spending)
                }
                2 => {
                    self.search(instance, Bitboards::<2>::new(instance, planes, portable), spending)
                }
                _ => {
                    self.search(instance, Bitboards::<3>::new(instance, planes, portable), spending)
                }
            };
        }
        let list = PlaceList::new(&instance.layout);
        let space = Listed::new(instance, &list);
        match list.words {
            1 => self.search::<_, 1>(instance, space, spending),
            2 => self.search::<_, 2>(instance, space, spending),
            3 => self.search::<_, 3>(instance, space, spending),
            6 => self.search::<_, 6>(instance, space, spending),
            _ => self.search::<_, 11>(instance, space, spending),
        }
    }

    fn search<S: Space<N>, const N: usize>(
        self,
        instance: &Instance,
        mut space: S,
        spending: &Spending<'_>,
    ) -> Found {
        let Instance { layout, estimate, .. } = instance;
        let needed = estimate.total(layout, &layout.start);
        if needed == 0 || estimate.is_hopeless(layout) {
            spending.count(1);
            return Ok((needed == 0).then(Vec::new));
        }
        spending.prove(needed);
        let start = space.key(&layout.start);
        let mut scope =
            Scope::UnlessExplosive { depth: 2 * needed + 4, children: self.explosive_children };
        let (mut stride, mut last_size) = (1, 0);
        loop {
            let before = spending.positions();
            match layers::search(&mut space, start, scope, spending)? {
                End::Solved(line) => return Ok(Some(shifts_along(instance, &space, &line))),
                End::Exhausted => return Ok(None),
                End::OutOfScope => {}
            }
            let size = spending.positions() - before;
            let mut work = self.first_dive >> ROOMY.saturating_sub(layout.empty_squares());
            if let Scope::Within(cost) = scope {
                spending.prove(cost + 1);
                // Repeating a search is cheap only while each is far larger than the last.
                stride = if size < 2 * last_size { 2 * stride } else { stride };
                (work, last_size) = (size, size);
            }
            if let Some(shifts) = guided::search(instance, &space, work, spending)? {
                return Ok(Some(shifts));
            }
            scope = Scope::Within(spending.lower_bound() + stride - 1);
        }
    }
}

/// A cheapest solution, or `None` if there is none.
type Found = Result<Option<Vec<Shift>>, Limit>;

/// Plays through the keys from the real start, which tells twins and mirror images apart again.
fn shifts_along<S: Space<N>, const N: usize>(
    instance: &Instance,
    space: &S,
    line: &[Key<N>],
) -> Vec<Shift> {
    let mut field = Field::new(&instance.layout);
    let mut trial = instance.layout.start.clone();
    let shift_to = |&key: &Key<N>| {
        (0..trial.len()).find_map(|tile| {
            let reached = field.destinations(tile).find(|&place| {
                trial[tile] = place;
                space.key(&trial) == key
            });
            trial[tile] = reached.unwrap_or(field.position()[tile]);
            field.put(tile, trial[tile]);
            Some((tile, reached?))
        })
    };
    line.iter().map_while(shift_to).collect()
}
