//! Dijkstra's search over single steps, which never pushes a box where it can reach no goal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

const WALL: u8 = b'1';
const GOALS: &[u8] = b"357";
const PLAYERS: &[u8] = b"47";
const BOXES: &[u8] = b"25";

/// The player's square, and the boxes' in order.
type Position = (usize, Vec<usize>);

/// The steps of a cheapest solution: an index into `strides`, and whether it pushes.
fn solve(squares: &[u8], strides: [isize; 4]) -> Vec<(usize, bool)> {
    let with = |symbols: &[u8]| -> Vec<usize> {
        (0..squares.len()).filter(|&at| symbols.contains(&squares[at])).collect()
    };
    let is_floor = |at: usize| squares.get(at).is_some_and(|&symbol| symbol != WALL);
    let goals = with(GOALS);
    let mut live = goals.clone();
    let mut index = 0;
    while let Some(&at) = live.get(index) {
        for stride in strides {
            let from = at.wrapping_add_signed(stride);
            if is_floor(from) && is_floor(from.wrapping_add_signed(stride)) && !live.contains(&from)
            {
                live.push(from);
            }
        }
        index += 1;
    }

    let mut queue = BinaryHeap::from([Reverse((0, (with(PLAYERS)[0], with(BOXES)), None))]);
    let mut arrivals: HashMap<Position, Option<(Position, usize)>> = HashMap::new();
    loop {
        let Reverse((cost, position, arrival)) = queue.pop().expect("every level has a solution");
        if arrivals.contains_key(&position) {
            continue;
        }
        arrivals.insert(position.clone(), arrival);
        if position.1 == goals {
            let mut steps = Vec::new();
            let mut later = &position;
            while let Some((earlier, direction)) = &arrivals[later] {
                steps.insert(0, (*direction, earlier.1 != later.1));
                later = earlier;
            }
            return steps;
        }
        for (direction, stride) in strides.into_iter().enumerate() {
            let (player, mut boxes) = (position.0.wrapping_add_signed(stride), position.1.clone());
            let pushed = boxes.iter().position(|&at| at == player);
            if let Some(pushed) = pushed {
                let beyond = player.wrapping_add_signed(stride);
                if !live.contains(&beyond) || boxes.contains(&beyond) {
                    continue;
                }
                boxes[pushed] = beyond;
                boxes.sort_unstable();
            }
            let next = (player, boxes);
            if is_floor(player) && !arrivals.contains_key(&next) {
                let cost = cost + 1 + usize::from(pushed.is_some());
                queue.push(Reverse((cost, next, Some((position.clone(), direction)))));
            }
        }
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let width = input.lines().map(str::len).max().unwrap();
    let squares: Vec<u8> =
        input.lines().flat_map(|row| format!("{row:width$}").into_bytes()).collect();
    let steps = solve(&squares, [-1, -(width as isize), 1, width as isize]);
    let rows = input.lines().count() as isize;
    let offsets: Vec<String> =
        steps.iter().map(|&(direction, _)| [-rows, -1, rows, 1][direction].to_string()).collect();
    println!("[{}]", offsets.join(" "));
}
