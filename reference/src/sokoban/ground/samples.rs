//! Seeded small boards, and a plain search that knows all of their positions.

use std::collections::{BTreeMap, VecDeque};

use gridjudge_puzzles::sokoban::Collection;

use super::bits::{Random, ones};
use super::board::{Board, opposite};
use super::sense::Sense;

/// The boxes in order, and the first square to which the player can walk.
pub type State = (Vec<u16>, usize);

/// A room with a wall on about every fifth square, and the boxes on their goals.
pub fn random_board(width: usize, height: usize, boxes: usize, random: &mut Random) -> Board {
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

/// Each single push or pull: from where, to where, and what it leads to.
pub fn neighbours(board: &Board, sense: Sense, (boxes, player): &State) -> Vec<(u16, u16, State)> {
    let reach = board.reach(&board.set_of(boxes), *player);
    let is_free = |square| board.floor.has(square) && !boxes.contains(&(square as u16));
    let mut neighbours = Vec::new();
    for &from in boxes {
        for side in ones(board.sides_in(from.into(), &reach)) {
            let to =
                board.next(from.into(), if sense == Sense::Push { opposite(side) } else { side });
            let player = board.next(to, side);
            if is_free(if sense == Sense::Push { to } else { player }) {
                let mut boxes = Vec::from_iter(boxes.iter().copied().filter(|&at| at != from));
                boxes.push(to as u16);
                boxes.sort_unstable();
                let player = board.reach(&board.set_of(&boxes), player).first().unwrap();
                neighbours.push((from, to as u16, (boxes, player)));
            }
        }
    }
    neighbours
}

/// All that can be reached from the boxes on their goals, with the fewest pushes or pulls.
pub fn reachable(board: &Board, sense: Sense) -> BTreeMap<State, usize> {
    let roots = board.regions(&board.goals).into_iter();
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

/// Makes a position the board's start.
pub fn start_at(board: &mut Board, (boxes, player): &State) {
    (board.starts, board.start_set, board.player) = (boxes.clone(), board.set_of(boxes), *player);
}

/// Boards that start as far from their goals as can be, each with the fewest pushes from every
/// position that has a solution.
pub fn solved_boards(count: usize) -> impl Iterator<Item = (Board, BTreeMap<State, usize>)> {
    let mut random = Random(1982);
    (0..count).map(move |_| {
        let mut board = random_board(5 + random.below(3), 5, 2 + random.below(3), &mut random);
        let depths = reachable(&board, Sense::Pull);
        start_at(&mut board, depths.iter().max_by_key(|(_, depth)| **depth).unwrap().0);
        (board, depths)
    })
}
