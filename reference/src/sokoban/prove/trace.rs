//! From the place where the searches met back to both ends. The table holds no parents: the way is
//! found again from the costs.

use gridjudge_puzzles::grid::Direction;

use super::floor::{Sense, Shift};
use super::key::move_box;
use super::search::{Meeting, Search};
use super::table::Visit;
use super::walk::ANYWHERE;

impl Search<'_> {
    /// The steps of a solution that costs no more than the meeting did.
    pub fn steps_through(&mut self, meeting: &Meeting) -> Vec<Direction> {
        let floor = self.floor;
        let (pulls, first) = self.retrace(&meeting.boxes, meeting.visits[0]);
        let (pushes, _) = self.retrace(&meeting.boxes, meeting.visits[1]);
        let mut turns = floor.symmetries.iter();
        let turn = turns.find(|turn| turn.image(first) == floor.player()).expect("it is a start");
        let before = pulls.iter().rev().map(|pull| [pull.player, pull.to, pull.from]);
        let after = pushes.iter().map(|push| [push.stand, push.from, push.to]);
        let (mut player, mut boxes) = (floor.player(), floor.origin(Sense::Push).to_vec());
        let mut steps = Vec::new();
        for [stand, from, to] in before.chain(after).map(|push| push.map(|at| turn.image(at))) {
            self.walk.explore(player, &boxes);
            steps.extend(self.walk.path_to(stand));
            steps.extend(Direction::ALL.into_iter().find(|&way| floor.maze.next(from, way) == to));
            move_box(&mut boxes, from, to);
            player = from;
        }
        steps
    }

    /// The shifts that undo a visit's way, and the player's square at its origin.
    fn retrace(&mut self, boxes: &[u16], mut visit: Visit) -> (Vec<Shift>, u16) {
        let (mut boxes, mut shifts) = (boxes.to_vec(), Vec::new());
        while visit.cost > 0 {
            let undone = Direction::ALL.into_iter().find_map(|side| self.undo(&boxes, visit, side));
            let (shift, earlier) =
                undone.expect("a visit was offered by one that is no dearer now");
            move_box(&mut boxes, shift.from, shift.to);
            shifts.push(shift);
            visit = earlier;
        }
        (shifts, visit.player)
    }

    /// The visit from which a shift of the box on that side of the player led to this one.
    fn undo(&mut self, boxes: &[u16], visit: Visit, side: Direction) -> Option<(Shift, Visit)> {
        let floor = self.floor;
        let direction = if visit.sense == Sense::Push { side.opposite() } else { side };
        let from = floor.maze.next(visit.player, side);
        let shift = Shift::new(&floor.maze, visit.sense.reversed(), from, direction);
        let entered = if visit.sense == Sense::Push { shift.player } else { shift.to };
        let is_legal = shift.fits() && boxes.contains(&from) && !boxes.contains(&entered);
        if !is_legal || !floor.is_live(shift.to) {
            return None;
        }
        let (mut boxes, mut key) = (boxes.to_vec(), vec![0; self.keys.words()]);
        move_box(&mut boxes, shift.from, shift.to);
        self.keys.hold(&boxes);
        let turn = &floor.symmetries[self.keys.least(None, &mut key).trailing_zeros() as usize];
        self.walk.explore(shift.player, &boxes);
        let mut found = None;
        self.table.scan(&key, |slot| {
            let earlier = Visit { player: turn.original(slot.visit().player), ..slot.visit() };
            let distance = if earlier.player == ANYWHERE {
                Some(0)
            } else {
                self.walk.distance(earlier.player)
            };
            let leads_here = |distance| {
                earlier.cost + distance * self.prices.walk + self.prices.push <= visit.cost
            };
            // The least of them, since the order of the slots is an accident.
            let is_first = |(_, other): (Shift, Visit)| {
                (earlier.cost, earlier.player) < (other.cost, other.player)
            };
            if earlier.sense == visit.sense
                && distance.is_some_and(leads_here)
                && found.is_none_or(is_first)
            {
                found = Some((shift, earlier));
            }
        });
        found
    }
}
