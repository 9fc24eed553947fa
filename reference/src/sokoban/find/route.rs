//! Turns macro moves into single pushes.

use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::board::{Board, Push, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;

/// The box on `from` is pushed to `to`, after which the player can walk to `player`.
#[derive(Clone, Copy)]
pub struct Leg {
    pub from: u16,
    pub to: u16,
    pub player: u16,
}

/// `None` if the legs are no solution, which takes two positions with the same hash.
pub fn pushes(
    board: &Board,
    workspace: &mut Workspace<'_>,
    legs: &[Leg],
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Push>>, Limit> {
    let Workspace { position, obstacles, mover, deadlocks, .. } = workspace;
    let mut boxes = board.starts.clone();
    position.set(board, boxes.iter().copied(), board.player);
    let mut pushes = Vec::new();
    for leg in legs {
        let Some(index) = boxes.iter().position(|&at| at == leg.from) else { return Ok(None) };
        obstacles.place(board, &boxes);
        let work = obstacles.lift(board, index);
        let sides = board.sides_in(leg.from.into(), &position.reach);
        mover.explore(board, obstacles, deadlocks.bare_terrain(Sense::Push), leg.from, sides);
        obstacles.put_back(board, index);
        boxes[index] = leg.to;
        clock.tick(work + mover.stops.len())?;
        clock.tick(position.set(board, boxes.iter().copied(), leg.player.into()))?;
        let sides = board.sides_in(leg.to.into(), &position.reach);
        let last = mover.stops.iter().position(|at| at.square == leg.to && at.sides & sides != 0);
        let Some(mut place) = last else { return Ok(None) };
        let first = pushes.len();
        while place != 0 {
            let stop = mover.stops[place];
            place = stop.previous as usize;
            pushes.push(Push::new(mover.stops[place].square.into(), opposite(stop.side.into())));
        }
        pushes[first..].reverse();
    }
    Ok((position.box_set == board.goal_set).then_some(pushes))
}
