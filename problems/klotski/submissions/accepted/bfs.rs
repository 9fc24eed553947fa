//! Breadth-first search over bitboards. Tiles of one shape, the goal tile aside, are
//! interchangeable, so a position is one set of places for each shape.

use std::collections::HashSet;

/// Rows are this far apart, which leaves a column of wall between them.
const STRIDE: usize = 8;

struct Board {
    floor: u128,
    /// Each shape as squares from its place. The goal tile's comes first.
    shapes: Vec<u128>,
    start: Vec<u128>,
    goal: u128,
}

fn read_board<'a>(words: &mut impl Iterator<Item = &'a str>) -> Board {
    let header: Vec<&str> = words.take(11).collect();
    let number = |index: usize| header[index].parse::<usize>().unwrap();
    let square = |x: usize, y: usize| 1_u128 << ((y + 1) * STRIDE + x);
    let mut floor = 0;
    let mut tiles = vec![(header[6].chars().next().unwrap(), 0_u128)];
    for (y, row) in words.take(number(3)).enumerate() {
        for (x, symbol) in row.chars().enumerate().filter(|(_, symbol)| *symbol != '#') {
            floor |= square(x, y);
            match tiles.iter_mut().find(|(name, _)| *name == symbol) {
                Some((_, squares)) => *squares |= square(x, y),
                None if symbol != '.' => tiles.push((symbol, square(x, y))),
                None => {}
            }
        }
    }
    let (mut shapes, mut start) = (Vec::new(), Vec::new());
    for (_, squares) in &tiles {
        let place = squares.trailing_zeros();
        let twin = (1..shapes.len()).find(|&kind| shapes[kind] == squares >> place);
        if twin.is_none() {
            shapes.push(squares >> place);
            start.push(0);
        }
        start[twin.unwrap_or(shapes.len() - 1)] |= 1 << place;
    }
    Board { floor, shapes, start, goal: square(number(8), number(10)) }
}

fn bits(mut set: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Every position that one move leads to.
fn successors(board: &Board, position: &[u128]) -> Vec<Vec<u128>> {
    let mut empty = board.floor;
    for (shape, places) in board.shapes.iter().zip(position) {
        bits(*places).for_each(|place| empty ^= shape << place);
    }
    let mut found = Vec::new();
    for (kind, shape) in board.shapes.iter().enumerate() {
        for place in bits(position[kind]) {
            let free = empty | shape << place;
            let fits = bits(*shape).fold(u128::MAX, |fits, offset| fits & free >> offset);
            let (mut reached, mut before) = (1_u128 << place, 0);
            while reached != before {
                before = reached;
                reached |= (before << 1 | before >> 1 | before << STRIDE | before >> STRIDE) & fits;
            }
            for target in bits(reached ^ 1 << place) {
                let mut next = position.to_vec();
                next[kind] ^= 1 << place | 1 << target;
                found.push(next);
            }
        }
    }
    found
}

fn fewest_moves(board: &Board) -> i32 {
    let mut seen = HashSet::from([board.start.clone()]);
    let mut layer = vec![board.start.clone()];
    let mut moves = 0;
    while !layer.is_empty() {
        if layer.iter().any(|position| position[0] == board.goal) {
            return moves;
        }
        let next = layer.iter().flat_map(|position| successors(board, position));
        layer = next.filter(|position| seen.insert(position.clone())).collect();
        moves += 1;
    }
    -1
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let count: usize = words.next().unwrap().parse().unwrap();
    let answers: Vec<String> =
        (0..count).map(|_| fewest_moves(&read_board(&mut words)).to_string()).collect();
    println!("{}", answers.join(" "));
}
