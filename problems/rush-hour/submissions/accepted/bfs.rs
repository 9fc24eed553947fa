//! Breadth-first search over boards as arrays of their 36 squares.

use std::collections::{HashMap, VecDeque};

type Board = [u8; 36];
/// A car, and how far it goes to the right or down.
type Move = (char, i32);

fn slides(board: &Board) -> Vec<(Move, Board)> {
    let mut slides = Vec::new();
    for car in b'A'..=b'Z' {
        let Some(first) = board.iter().position(|&square| square == car) else { continue };
        let last = board.iter().rposition(|&square| square == car).unwrap();
        let stride = if board[first + 1] == car { 1 } else { 6 };
        for (sign, front, back) in [(-1, first, last), (1, last, first)] {
            let mut after = *board;
            for distance in 1.. {
                let entered = front as i32 + sign * stride * distance;
                let left = back as i32 + sign * stride * (distance - 1);
                let is_in_lane = stride == 6 || entered / 6 == first as i32 / 6;
                if !(0..36).contains(&entered) || !is_in_lane || after[entered as usize] != b'o' {
                    break;
                }
                after.swap(entered as usize, left as usize);
                slides.push(((car as char, sign * distance), after));
            }
        }
    }
    slides
}

fn solve(start: Board) -> Option<Vec<String>> {
    let mut came_from: HashMap<Board, Option<(Move, Board)>> = HashMap::from([(start, None)]);
    let mut queue = VecDeque::from([start]);
    while let Some(mut board) = queue.pop_front() {
        if board[17] == b'A' {
            let mut moves = Vec::new();
            while let Some(((car, distance), before)) = came_from[&board] {
                moves.insert(0, format!("{car}{distance:+}"));
                board = before;
            }
            return Some(moves);
        }
        for (slide, after) in slides(&board) {
            came_from.entry(after).or_insert_with(|| {
                queue.push_back(after);
                Some((slide, board))
            });
        }
    }
    None
}

fn main() {
    for line in std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace() {
        match solve(line.as_bytes().try_into().unwrap()) {
            Some(moves) => println!("{}\n{}", moves.len(), moves.join(" ")),
            None => println!("-1"),
        }
    }
}
