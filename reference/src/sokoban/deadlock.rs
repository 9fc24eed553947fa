//! The simple reasons why a position is lost. No step can undo one of them.

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::sokoban::Game;

use super::maze::Maze;

/// Boxes that will never all stand on goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadlock {
    pub kind: DeadlockKind,
    /// In reading order.
    pub boxes: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadlockKind {
    /// A box off a goal, with walls on two sides that meet.
    Corner,
    /// Two boxes side by side against a wall, not both on goals.
    Pair,
    /// Three or four boxes that fill 2 by 2 squares, with a wall for any fourth.
    Block,
    /// A box that could reach no goal even if it were alone.
    DeadSquare,
}

impl Deadlock {
    /// The simplest deadlock of a position. A position without one may be lost all the same.
    pub fn find(game: &Game) -> Option<Self> {
        let squares = game.squares();
        let is_wall = |point| squares.get(point).is_some_and(|square| square.wall);
        let has_box = |point| squares.get(point).is_some_and(|square| square.boxed);
        let astray = squares.points().filter(|&point| has_box(point) && !squares[point].goal);
        let blocks: Vec<[Point; 4]> = astray.flat_map(blocks_around).collect();
        if let Some(block) = blocks.iter().find(|block| is_wall(block[1]) && is_wall(block[2])) {
            return Some(Self { kind: DeadlockKind::Corner, boxes: vec![block[0]] });
        }
        let is_full = |block: &&[Point; 4]| block.iter().all(|&at| is_wall(at) || has_box(at));
        if let Some(block) = blocks.iter().find(is_full) {
            let mut boxes: Vec<Point> = block.iter().copied().filter(|&at| has_box(at)).collect();
            boxes.sort_by_key(|point| (point.y, point.x));
            let kind = if boxes.len() == 2 { DeadlockKind::Pair } else { DeadlockKind::Block };
            return Some(Self { kind, boxes });
        }
        let maze = Maze::new(&game.position());
        let dead = maze.start[1..].iter().find(|&&square| maze.pushes_needed(&[square]).is_none());
        dead.map(|&square| Self { kind: DeadlockKind::DeadSquare, boxes: vec![maze.point(square)] })
    }
}

/// The four blocks that hold a square: itself, two neighbours, and the square across.
fn blocks_around(square: Point) -> [[Point; 4]; 4] {
    Direction::ALL.map(|one| {
        let other = one.clockwise();
        [square, square.step(one), square.step(other), square.step(one).step(other)]
    })
}
