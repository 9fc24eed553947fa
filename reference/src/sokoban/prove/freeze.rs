//! Boxes that hold each other in place.
//!
//! A box cannot be the first of a set to move along an axis if, on that axis, it has a wall or
//! another box of the set beside it, or dead squares on both sides. If that holds for both axes of
//! every box in the set, none ever moves, and the position is lost unless all stand on goals. Blocks
//! of 2 by 2 and pairs along a wall are the smallest cases.

use super::floor::{Floor, Shift};
use super::walk::Walk;
use crate::sokoban::maze::WALL;

/// Only so many boxes are looked at. The others count as gone, which can only free a box.
const MAX_BOXES: usize = 24;

/// Whether a push leaves a box stuck off its goal. `walk` knows the position before the push.
pub fn freezes(floor: &Floor, walk: &Walk<'_>, push: Shift) -> bool {
    let has_box = |square| square == push.to || (square != push.from && walk.has_box(square));
    if !is_held(floor, push.to, has_box) {
        return false;
    }
    let (mut set, mut count, mut done) = ([push.to; MAX_BOXES], 1, 0);
    while done < count {
        for next in floor.maze.around(set[done]) {
            let is_new = count < MAX_BOXES && has_box(next) && !set[..count].contains(&next);
            if is_new && is_held(floor, next, has_box) {
                (set[count], count) = (next, count + 1);
            }
        }
        done += 1;
    }
    loop {
        let held = &set[..count];
        match held.iter().position(|&square| !is_held(floor, square, |at| held.contains(&at))) {
            Some(0) => return false,
            Some(loose) => (set[loose], count) = (set[count - 1], count - 1),
            None => return held.iter().any(|&square| !floor.maze.is_goal(square)),
        }
    }
}

fn is_held(floor: &Floor, square: u16, has_box: impl Fn(u16) -> bool) -> bool {
    let [left, up, right, down] = floor.maze.around(square);
    let blocks = |side| (side == WALL) | has_box(side);
    let holds =
        |one, other| blocks(one) | blocks(other) | !(floor.is_live(one) | floor.is_live(other));
    holds(left, right) & holds(up, down)
}
