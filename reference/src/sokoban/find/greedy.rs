//! On a huge board, listing all the moves of a position takes too long. This finds one good move.

use super::position::Move;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;

/// A move of a stray box to the nearest empty goal that closes nothing and loses nothing, for
/// `workspace.position`. The boxes with the fewest ways to go are tried first.
pub fn delivery(
    board: &Board,
    workspace: &mut Workspace<'_>,
    clock: &mut Clock<'_>,
) -> Result<Option<Move>, Limit> {
    let Workspace { position, trial, obstacles, mover, deadlocks, .. } = workspace;
    let boxes = &position.boxes;
    obstacles.place(board, boxes);
    clock.tick(4 * boxes.len())?;
    let choices =
        |index: usize| deadlocks.bare_terrain(Sense::Push).all_targets_from(boxes[index].into());
    let mut strays =
        Vec::from_iter((0..boxes.len()).filter(|&index| !board.goal_set.has(boxes[index].into())));
    strays.sort_by_key(|&index| ones(choices(index)).count());
    for index in strays {
        let from = boxes[index];
        let sides = board.sides_in(from.into(), &position.reach);
        let work = obstacles.lift(board, index);
        let terrain = deadlocks.bare_terrain(Sense::Push);
        let stop = mover.seek(board, obstacles, terrain, (from, sides), |stop| {
            stop.pieces == 1 && board.goal_set.has(stop.square.into())
        });
        obstacles.put_back(board, index);
        clock.tick(work + 2 * mover.stops.len())?;
        let Some(step) = stop.map(|stop| Move { from, to: stop.square, side: stop.side }) else {
            continue;
        };
        clock.tick(trial.set_after(board, boxes, step))?;
        if !deadlocks.judge_run(board, Sense::Push, trial, Some(step.to), clock)? {
            return Ok(Some(step));
        }
    }
    Ok(None)
}
