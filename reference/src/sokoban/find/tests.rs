//! The pruning and the shortcuts, against plain searches on small random boards.

use super::position::Position;
use super::workspace::Workspace;
use crate::Budget;
use crate::sokoban::ground::bits::Random;
use crate::sokoban::ground::board::{Board, FAR};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::samples::{State, neighbours, random_board, reachable};
use crate::sokoban::ground::sense::Sense;

fn position_of(board: &Board, (boxes, player): &State) -> Position {
    let mut position = Position::new(board);
    position.set(board, boxes.iter().copied(), *player);
    position
}

fn for_small_boards(
    count: usize,
    mut check: impl FnMut(&Board, &mut Workspace<'_>, &mut Clock<'_>),
) {
    let (mut random, budget) = (Random(1978), Budget::default());
    for _ in 0..count {
        let board = random_board(5 + random.below(2), 5, 3 + random.below(3), &mut random);
        let mut clock = Clock::start(&budget);
        check(&board, &mut Workspace::new(&board, &mut clock).unwrap(), &mut clock);
    }
}

#[test]
fn no_deadlock_test_rejects_a_solvable_position() {
    let (mut by_corral, mut by_others) = (0, 0);
    for_small_boards(400, |board, workspace, clock| {
        let solvable = reachable(board, Sense::Pull);
        for (_, to, state) in
            solvable.keys().flat_map(|state| neighbours(board, Sense::Push, state))
        {
            let position = position_of(board, &state);
            let [plainly_lost, lost] = [None, Some(to)].map(|moved| {
                workspace.deadlocks.judge_run(board, Sense::Push, &position, moved, clock).unwrap()
            });
            assert!(!(plainly_lost || lost) || !solvable.contains_key(&state), "{state:?}");
            by_corral += usize::from(lost && !plainly_lost);
            by_others += usize::from(plainly_lost);
        }
    });
    assert!(by_corral > 1000 && by_others > 1000, "{by_corral}, {by_others}");
}

#[test]
fn the_backward_search_rejects_no_position_that_the_start_leads_to() {
    for_small_boards(60, |board, workspace, clock| {
        for state in reachable(board, Sense::Push).keys() {
            let position = position_of(board, state);
            let lost = workspace.deadlocks.judge_run(board, Sense::Pull, &position, None, clock);
            assert_eq!(lost, Ok(false), "{state:?}");
        }
    });
}

#[test]
fn a_fence_leaves_a_push_that_brings_the_end_nearer() {
    let mut narrowed = 0;
    for_small_boards(400, |board, workspace, clock| {
        let depths = reachable(board, Sense::Pull);
        for (state, &depth) in depths.iter().filter(|(_, depth)| **depth > 0) {
            let position = position_of(board, state);
            workspace.deadlocks.judge_run(board, Sense::Push, &position, None, clock).unwrap();
            let mut loose = position.box_set.clone();
            loose.subtract(&workspace.deadlocks.frozen);
            workspace.fences.choose(board, &position, &loose, &workspace.deadlocks.terrain().alive);
            let helps = |(from, _, next): &(u16, u16, State)| {
                workspace.fences.movable.has((*from).into())
                    && depths.get(next) == Some(&(depth - 1))
            };
            assert!(neighbours(board, Sense::Push, state).iter().any(helps), "{state:?}");
            narrowed += usize::from(workspace.fences.movable != loose);
        }
    });
    assert!(narrowed > 1000, "{narrowed}");
}

#[test]
fn islands_tell_how_a_box_cuts_the_floor() {
    for_small_boards(200, |board, workspace, _| {
        workspace.obstacles.place(board, &board.goals);
        workspace.obstacles.link();
        for square in board.floor.iter().filter(|&square| !board.goal_set.has(square)) {
            let split = workspace.obstacles.split(board, square);
            let boxes = [&board.goals[..], &[square as u16]].concat();
            let after = board.regions(&boxes).len();
            assert_eq!(after + 1, board.regions(&board.goals).len() + usize::from(split.pieces));
            for side in (0..4).filter(|&side| workspace.obstacles.is_free(board.next(square, side)))
            {
                let position = position_of(board, &(boxes.clone(), board.next(square, side)));
                assert_eq!(split.groups[side], board.sides_in(square, &position.reach));
            }
        }
    });
}

#[test]
fn a_flood_reaches_what_a_walk_does_at_every_width() {
    let mut random = Random(1978);
    for width in 2..=253 {
        let board = random_board(width, 7, width.div_ceil(3), &mut random);
        let mut open = board.floor.clone();
        open.subtract(&board.goal_set);
        let distances = board.distances(&open, &[board.player as u16]);
        let walked = (0..board.size).filter(|&square| distances[square] != FAR);
        let flooded = position_of(&board, &(board.goals.clone(), board.player)).reach;
        assert!(walked.eq(flooded.iter()), "{width}");
    }
}
