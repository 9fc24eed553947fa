//! Iterative deepening, for open boards: they have countless positions, and countless cheapest
//! solutions, of which going depth first finds one without listing the rest.

mod route;
mod visits;

use self::route::Router;
use self::visits::Visits;
use super::layout::{GOAL_TILE, Place};
use super::space::{Instance, Space};
use super::spending::Spending;
use super::travel::{Field, Shift};
use crate::Limit;

/// The dearest solution that is looked for, since each unit of cost is a frame on the stack.
const MAX_COST: u32 = 1024;
/// The work that a position counts for, besides its routes and travels.
const WORK_FOR_A_POSITION: u64 = 16;

/// Raises the lower bound one at a time, until a solution meets it or the work is used up.
pub fn search<S: Space<N>, const N: usize>(
    instance: &Instance,
    space: &S,
    work: u64,
    spending: &Spending<'_>,
) -> Result<Option<Vec<Shift>>, Limit> {
    let mut dive = Dive {
        instance,
        space,
        spending,
        field: Field::new(&instance.layout),
        router: Router::new(instance),
        tried: Visits::new(&spending.quota),
        shifts: Vec::new(),
        work_limit: work,
    };
    for cost in spending.lower_bound()..=MAX_COST {
        match dive.explore(cost) {
            Ok(()) => spending.prove(cost + 1),
            Err(Stop::Solved) => return Ok(Some(dive.shifts)),
            Err(Stop::OutOfWork) => break,
            Err(Stop::Limit(limit)) => return Err(limit),
        }
    }
    Ok(None)
}

struct Dive<'a, S, const N: usize> {
    instance: &'a Instance,
    space: &'a S,
    spending: &'a Spending<'a>,
    field: Field<'a>,
    router: Router<'a>,
    /// The greatest allowance with which each position has been entered.
    tried: Visits<'a, N>,
    /// The way from the start to the field's position.
    shifts: Vec<Shift>,
    work_limit: u64,
}

enum Stop {
    Solved,
    OutOfWork,
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl<S: Space<N>, const N: usize> Dive<'_, S, N> {
    /// Tries every way on from the field's position that might cost no more than the allowance.
    fn explore(&mut self, allowance: u32) -> Result<(), Stop> {
        let layout = &self.instance.layout;
        if self.field.position()[GOAL_TILE] == layout.goal {
            return Err(Stop::Solved);
        }
        if !self.enter(allowance)? {
            return Ok(());
        }
        let Some(obstacles) = self.router.obstacles(&self.field, None, allowance) else {
            return Ok(());
        };
        let tiles = 0..layout.start.len();
        let is_obstacle = |tile: &usize| obstacles >> tile & 1 != 0;
        for tile in tiles.clone().filter(is_obstacle).chain([GOAL_TILE]) {
            self.try_tile(tile, allowance - 1)?;
        }
        for tile in tiles.filter(|tile| *tile != GOAL_TILE && !is_obstacle(tile)) {
            // If taking a tile off the board does not help enough, no move of it does.
            if self.router.obstacles(&self.field, Some(tile), allowance - 1).is_some() {
                self.try_tile(tile, allowance - 1)?;
            }
        }
        Ok(())
    }

    /// Moves a tile to each of its destinations in turn, and goes on with the allowance.
    fn try_tile(&mut self, tile: usize, allowance: u32) -> Result<(), Stop> {
        let Instance { layout, estimate, .. } = self.instance;
        let need = |place| estimate.need(layout, tile, place);
        let from = self.field.position()[tile];
        let others = estimate.total(layout, self.field.position()) - need(from);
        let mut places: Vec<Place> = self.field.destinations(tile).collect();
        self.router.work += 4 * (1 + places.len() as u64);
        places.retain(|&place| others + need(place) <= allowance);
        places.sort_by_key(|&place| need(place));
        for to in places {
            self.field.put(tile, to);
            self.shifts.push((tile, to));
            self.explore(allowance)?;
            self.shifts.pop();
        }
        self.field.put(tile, from);
        Ok(())
    }

    /// Whether the position is new, or has more allowance than ever before.
    fn enter(&mut self, allowance: u32) -> Result<bool, Stop> {
        self.router.work += WORK_FOR_A_POSITION;
        if self.router.work > self.work_limit {
            return Err(Stop::OutOfWork);
        }
        let most = self.tried.entry(self.space.key(self.field.position()))?;
        if allowance <= u32::from(*most) {
            return Ok(false);
        }
        self.spending.count((*most == 0).into());
        *most = allowance as u16;
        self.spending.check(0)?;
        Ok(true)
    }
}
