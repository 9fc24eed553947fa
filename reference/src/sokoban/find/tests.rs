//! The pruning and the shortcuts, against plain searches on small random boards.

use std::collections::{BTreeMap, VecDeque};

use gridjudge_puzzles::sokoban::Collection;

use super::bits::{Random, ones};
use super::board::{Board, FAR, opposite};
use super::clock::Clock;
use super::position::{Position, regions};
use super::sense::Sense;
use super::workspace::Workspace;
use crate::Budget;

/// The boxes in order, and the first square to which the player can walk.
type State = (Vec<u16>, usize);

/// A room with a wall on about every fifth square, and the boxes on their goals.
fn random_board(width: usize, height: usize, boxes: usize, random: &mut Random) -> Board {
    let mut squares = Vec::from_iter((0..width * height).map(|_| random.pick(b"#    ")));
    for _ in 0..boxes {
        squares[random.below(width * height - 1)] = b'*';
    }
    let player = std::iter::repeat_with(|| random.below(width * height));
    let player = player.into_iter().find(|&square| squares[square] != b'*').unwrap();
    squares[player] = b'@';
    let wall = "#".repeat(width + 2);
    let rows = squares.chunks(width).map(|row| format!("#{}#\n", str::from_utf8(row).unwrap()));
    let text = format!("{wall}\n{}{wall}\n", String::from_iter(rows));
    Board::new(Collection::parse(&text).unwrap().only_level().unwrap()).unwrap()
}

fn position_of(board: &Board, (boxes, player): &State) -> Position {
    let mut position = Position::new(board);
    position.set(board, boxes.iter().copied(), *player);
    position
}

/// Each single push or pull: from where, to where, and what it leads to.
fn neighbours(board: &Board, sense: Sense, state: &State) -> Vec<(u16, u16, State)> {
    let position = position_of(board, state);
    let is_free = |square| board.floor.has(square) && !position.box_set.has(square);
    let mut neighbours = Vec::new();
    for &from in &state.0 {
        for side in ones(board.sides_in(from.into(), &position.reach)) {
            let to =
                board.next(from.into(), if sense == Sense::Push { opposite(side) } else { side });
            let player = board.next(to, side);
            if is_free(if sense == Sense::Push { to } else { player }) {
                let mut boxes = Vec::from_iter(state.0.iter().copied().filter(|&at| at != from));
                boxes.push(to as u16);
                boxes.sort_unstable();
                let player = position_of(board, &(boxes.clone(), player)).player;
                neighbours.push((from, to as u16, (boxes, player)));
            }
        }
    }
    neighbours
}

/// All that can be reached from the boxes on their goals, with the fewest pushes or pulls.
fn reachable(board: &Board, sense: Sense) -> BTreeMap<State, usize> {
    let roots = regions(board, &board.goals).into_iter();
    let mut queue = VecDeque::from_iter(roots.map(|player| ((board.goals.clone(), player), 0)));
    let mut depths = BTreeMap::from_iter(queue.iter().cloned());
    while let Some((state, depth)) = queue.pop_front() {
        for (_, _, next) in neighbours(board, sense, &state) {
            depths.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, depth + 1));
                depth + 1
            });
        }
    }
    depths
}

fn for_small_boards(count: usize, mut check: impl FnMut(&Board, &mut Workspace, &mut Clock<'_>)) {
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
            let after = regions(board, &boxes).len();
            assert_eq!(after + 1, regions(board, &board.goals).len() + usize::from(split.pieces));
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
