//! Levels for the tests.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Level;
use proptest::collection::vec;
use proptest::prelude::*;

pub use crate::small::level as parse;

pub fn steps(letters: &str) -> Vec<Direction> {
    letters.bytes().map(|letter| Direction::from_letter(letter).unwrap()).collect()
}

/// A room with walls round it, and what `symbol` gives for each column and row inside.
pub fn room(width: usize, height: usize, symbol: impl Fn(usize, usize) -> char) -> Level {
    let row = |y| format!("#{}#/", String::from_iter((0..width).map(|x| symbol(x, y))));
    let wall = "#".repeat(width + 2);
    parse(&format!("{wall}/{}{wall}", String::from_iter((0..height).map(row))))
}

/// Tiny levels, of which many have no solution. The boxes start off the outer walls.
pub fn arbitrary() -> impl Strategy<Value = Level> {
    let squares = Just(Vec::from_iter(0..20_usize)).prop_shuffle();
    (squares, 0..4_usize).prop_map(|(mut squares, walls)| {
        let is_inner = |at: usize| (1..4).contains(&(at % 5)) && (1..3).contains(&(at / 5));
        let boxes = Vec::from_iter(squares.extract_if(.., |at| is_inner(*at)).take(2));
        let placed = Vec::from_iter(boxes.into_iter().chain(squares).zip("$$..@###".chars()));
        let on = |at| placed[..5 + walls].iter().find(|place| place.0 == at);
        room(5, 4, |x, y| on(5 * y + x).map_or(' ', |place| place.1))
    })
}

/// A square room with a rambling solution, made by pulling the boxes off their goals at random.
pub fn scrambled(side: usize, boxes: usize) -> impl Strategy<Value = (Level, Vec<Direction>)> {
    let squares = Just(Vec::from_iter(0..side * side)).prop_shuffle();
    let wander = vec((0..4_usize, any::<bool>()), 0..12 * side * side);
    (squares, wander).prop_map(move |(squares, wander)| {
        let (goals, rest) = squares.split_at(boxes);
        let (walls, mut player) = (&rest[1..side * side / 6], rest[0]);
        let next = |at: usize, way: usize| {
            let (x, y) = (at % side, at / side);
            let (x, y) =
                [(x.wrapping_sub(1), y), (x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1)][way];
            (x < side && y < side).then(|| y * side + x)
        };
        let (mut boxes, mut solution) = (goals.to_vec(), Vec::new());
        for (way, pulls) in wander {
            let is_free = |to: &usize| !walls.contains(to) && !boxes.contains(to);
            let Some(to) = next(player, way).filter(is_free) else { continue };
            let behind = boxes.iter_mut().find(|at| Some(**at) == next(player, way ^ 2));
            behind.into_iter().filter(|_| pulls).for_each(|at| *at = player);
            player = to;
            solution.push(Direction::ALL[way ^ 2]);
        }
        solution.reverse();
        let level = room(side, side, |x, y| match y * side + x {
            at if walls.contains(&at) => '#',
            at => {
                let symbols = if goals.contains(&at) { ['.', '*', '+'] } else { [' ', '$', '@'] };
                symbols[usize::from(boxes.contains(&at)) + 2 * usize::from(at == player)]
            }
        });
        (level, solution)
    })
}
