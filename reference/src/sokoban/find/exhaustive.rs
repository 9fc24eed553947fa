//! The plain search that settles a level once the clever ones have run out of moves.
//!
//! It compares whole positions, and skips only those in which a box is frozen off the goals or
//! could reach no goal on an empty board. So when it fails, there is no solution.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::freeze::keep_frozen;
use super::position::Move;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::{Board, Push, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::table::Table;

/// The pushes of a solution, or `None` if there is none.
pub fn run(
    board: &Board,
    workspace: &mut Workspace<'_>,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Push>>, Limit> {
    let Workspace { position, trial, deadlocks, .. } = workspace;
    let alive = &deadlocks.bare_terrain(Sense::Push).alive;
    if board.starts.iter().any(|&square| !alive.has(square.into())) {
        return Ok(None);
    }
    // Each position is its boxes in order, and then the player.
    let length = board.starts.len() + 1;
    let mut squares = [&board.starts[..], &[board.player as u16]].concat();
    let mut links = vec![(0, Push::new(0, 0))];
    let mut seen = Table::<usize>::default();
    let (mut number, mut held, mut stack) = (0, 0, Vec::new());
    while number < links.len() {
        let (boxes, player) = squares[number * length..][..length].split_at(length - 1);
        clock.tick(position.set(board, boxes.iter().copied(), player[0].into()))?;
        if position.box_set == board.goal_set {
            let earlier = |&number: &usize| Some(links[number].0);
            let path = std::iter::successors(Some(number), earlier).take_while(|&at| at != 0);
            let mut pushes = Vec::from_iter(path.map(|number| links[number].1));
            pushes.reverse();
            return Ok(Some(pushes));
        }
        for &from in &position.boxes {
            for side in ones(board.sides_in(from.into(), &position.reach)) {
                let push = Push::new(from.into(), opposite(side));
                let to = push.target(board);
                if !alive.has(to) || position.box_set.has(to) {
                    continue;
                }
                let step = Move { from, to: to as u16, side: side as u8 };
                clock.tick(trial.set_after(board, &position.boxes, step))?;
                let mut child = Vec::from_iter(trial.box_set.iter().map(|square| square as u16));
                child.push(trial.player as u16);
                clock.tick(keep_frozen(board, alive, &mut trial.box_set, &mut stack))?;
                let hash = FixedState::default().hash_one(&child);
                let is_known =
                    seen.get(hash).is_some_and(|at| squares[at * length..][..length] == child);
                if !is_known && trial.box_set.is_within(&board.goal_set) {
                    seen.insert(hash, links.len());
                    links.push((number, push));
                    squares.extend(child);
                    clock.hold(
                        &mut held,
                        2 * squares.capacity() + 16 * links.capacity() + seen.bytes(),
                    )?;
                }
            }
        }
        number += 1;
    }
    Ok(None)
}
