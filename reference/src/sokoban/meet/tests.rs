//! The rules and the search, against the true costs of all positions of small levels.

use super::rules::Rules;
use super::set::Set;
use super::*;
use crate::Budget;
use crate::sokoban::ground::samples::{neighbours, random_board, solved_boards, start_at};
use crate::sokoban::ground::sense::Sense;

#[test]
fn no_solvable_position_is_frozen_and_a_fence_leaves_a_push_that_brings_the_end_nearer() {
    let (mut narrowed, mut frozen) = (0, 0);
    for (board, depths) in solved_boards(150) {
        let rules = Rules::<2>::new(&board, Sense::Push);
        let is_stuck =
            |boxes: &[u16]| (rules.frozen(Set::of(&board.set_of(boxes))) & !rules.targets).any();
        for (state, &depth) in depths.iter().filter(|(_, depth)| **depth > 0) {
            assert!(!is_stuck(&state.0), "{state:?}");
            let boxes = Set::of(&board.set_of(&state.0));
            let movable =
                rules.worth_moving(boxes, (rules.floor & !boxes).flood(state.1, board.stride));
            let pushes = neighbours(&board, Sense::Push, state);
            let mut allowed = pushes.iter().filter(|push| movable.has(push.0.into()));
            assert!(allowed.any(|push| depths.get(&push.2) == Some(&(depth - 1))), "{state:?}");
            narrowed += usize::from(movable != boxes);
            frozen += pushes.iter().filter(|push| is_stuck(&push.2.0)).count();
        }
    }
    assert!(narrowed > 1000 && frozen > 1000, "{narrowed}, {frozen}");
}

#[test]
fn it_finds_a_solution_exactly_where_there_is_one() {
    let (budget, mut counts) = (Budget::default(), [0, 0]);
    for (mut board, depths) in solved_boards(100) {
        let sampled = depths.keys().step_by(depths.len() / 5 + 1);
        let starts =
            Vec::from_iter(sampled.flat_map(|state| neighbours(&board, Sense::Push, state)));
        for (seed, (_, _, start)) in (0..).zip(starts) {
            start_at(&mut board, &start);
            let steps = run(&board, Patience::Lasting, seed, &mut Clock::start(&budget)).unwrap();
            assert_eq!(steps.is_some(), depths.contains_key(&start), "{start:?}");
            counts[usize::from(steps.is_some())] += 1;
            let Some(steps) = steps else { continue };
            let (mut boxes, mut player) = (board.start_set.clone(), board.player);
            for step in steps {
                player = board.next(player, step as usize);
                if boxes.has(player) {
                    boxes.remove(player);
                    boxes.add(board.next(player, step as usize));
                }
                assert!(board.floor.has(player) && boxes.is_within(&board.floor));
            }
            assert_eq!(boxes, board.goal_set);
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn a_flood_across_words_reaches_what_the_boards_does() {
    let mut random = Random(1982);
    for width in 3..=40 {
        let board = random_board(width, 6, width / 2, &mut random);
        let open = Set::<6>::of(&board.floor) & !Set::of(&board.goal_set);
        let reach = Set::of(&board.reach(&board.goal_set, board.player));
        assert!(open.flood(board.player, board.stride) == reach, "{width}");
    }
}
