//! A sharper lower bound than the estimate, from the tiles that lie in the goal tile's way.
//!
//! In any solution the goal tile takes some route, and each tile that now lies on that route moves
//! at least once. So the cheapest route, with a toll of 1 for each tile that it touches, costs no
//! more than a solution. Tiles on the goal pay their need instead, which is at least 1.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::Metric;

use crate::klotski::layout::{GOAL_TILE, Place};
use crate::klotski::space::Instance;
use crate::klotski::travel::Field;

/// Finding the cheapest route is NP-hard. After this much work for each square, a route is assumed to exist.
const WORK_FOR_A_SQUARE: u64 = 512;

pub struct Router<'a> {
    instance: &'a Instance,
    /// For each place, the routes there that no earlier one was as good as.
    arrivals: Vec<Vec<Route>>,
    visited: Vec<Place>,
    /// Routes to go on from, by how much they exceed the estimate.
    pending: Vec<Vec<Route>>,
    /// Steps tried and routes compared, so far.
    pub work: u64,
}

#[derive(Clone, Copy)]
struct Route {
    end: Place,
    /// What the goal tile's own travel costs, beyond the 1 that all of it costs in moves.
    length: u32,
    /// A bit for each tile that it has touched or need not pay for.
    tiles: u64,
}

impl<'a> Router<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let arrivals = vec![Vec::new(); instance.layout.area()];
        Self { instance, arrivals, visited: Vec::new(), pending: Vec::new(), work: 0 }
    }

    /// The bits of the tiles in the way on a cheapest route, or `None` if it is proved that no
    /// route is within the allowance. A lifted tile counts as absent.
    pub fn obstacles(
        &mut self,
        field: &Field<'_>,
        lifted: Option<usize>,
        allowance: u32,
    ) -> Option<u64> {
        let Instance { layout, estimate, .. } = self.instance;
        let (mut slack, mut paid) = (allowance, 1 << GOAL_TILE);
        for (tile, &place) in field.position().iter().enumerate() {
            let is_lifted = lifted == Some(tile);
            let need = if is_lifted { 0 } else { estimate.need(layout, tile, place) };
            slack = slack.checked_sub(need)?;
            paid |= u64::from(is_lifted || need > 0) << tile;
        }
        self.work += field.position().len() as u64;
        self.visited.drain(..).for_each(|place| self.arrivals[usize::from(place)].clear());
        self.pending.iter_mut().for_each(Vec::clear);
        self.pending.resize(slack as usize + 1, Vec::new());
        let start = Route { end: field.position()[GOAL_TILE], length: 0, tiles: paid };
        self.offer(start, start);
        let time_limit = self.work + WORK_FOR_A_SQUARE * layout.area() as u64;
        for excess in 0..self.pending.len() {
            while let Some(route) = self.pending[excess].pop() {
                if route.end == layout.goal || self.work > time_limit {
                    return Some(route.tiles & !(1 << GOAL_TILE));
                }
                self.extend(field, route, start);
            }
        }
        None
    }

    fn extend(&mut self, field: &Field<'_>, from: Route, start: Route) {
        let layout = &self.instance.layout;
        let kind = &layout.kinds[GOAL_TILE];
        let length = from.length + u32::from(layout.metric != Metric::Moves);
        for direction in Direction::ALL {
            let mut route = from;
            while let Some(end) = layout.step(kind, route.end, direction) {
                let touched = field.tiles_on(route.end, &kind.fronts[direction as usize]);
                route = Route { end, length, tiles: route.tiles | touched };
                self.offer(route, start);
                if layout.metric != Metric::Slides {
                    break;
                }
            }
        }
    }

    /// The least that a route can cost once it is complete, up to a constant. It never falls as
    /// the route grows.
    fn prospect(&self, route: Route) -> u32 {
        let Instance { layout, estimate, .. } = self.instance;
        let ahead = match layout.metric {
            Metric::Moves => 0,
            Metric::Slides | Metric::Steps => estimate.need(layout, GOAL_TILE, route.end),
        };
        route.length + ahead + route.tiles.count_ones()
    }

    fn offer(&mut self, route: Route, start: Route) {
        self.work += 1;
        let excess = self.prospect(route) - self.prospect(start);
        let Some(pending) = self.pending.get_mut(excess as usize) else { return };
        let arrivals = &mut self.arrivals[usize::from(route.end)];
        self.work += arrivals.len() as u64;
        let is_as_good =
            |other: &Route| other.length <= route.length && other.tiles & !route.tiles == 0;
        if !arrivals.iter().any(is_as_good) {
            if arrivals.is_empty() {
                self.visited.push(route.end);
            }
            arrivals.push(route);
            pending.push(route);
        }
    }
}
