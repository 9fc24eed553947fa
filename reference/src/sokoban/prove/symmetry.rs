//! The turns and reflections that leave the floor, the goals and the starting boxes as they are.
//!
//! Such a map turns a solution into an equally cheap one for the mapped start, which differs from
//! the true start only in the player's square. So the searches set out from all those starts at
//! once, and then need only one of every position's images.

use gridjudge_puzzles::grid::{Grid, Point};

use crate::sokoban::maze::{Maze, WALL};

/// A map of the squares onto themselves. It keeps [`WALL`] in place.
pub struct Symmetry {
    images: Vec<u16>,
    originals: Vec<u16>,
}

impl Symmetry {
    pub fn image(&self, square: u16) -> u16 {
        self.images[usize::from(square)]
    }

    pub fn original(&self, square: u16) -> u16 {
        self.originals[usize::from(square)]
    }
}

/// All of them, the identity first.
pub fn symmetries(maze: &Maze) -> Vec<Symmetry> {
    let points = || (1..maze.size() as u16).map(|square| maze.point(square));
    let corner = |pick: fn(i32, i32) -> i32| {
        let outer = |a: Point, b: Point| Point { x: pick(a.x, b.x), y: pick(a.y, b.y) };
        points().reduce(outer).expect("the player has a square")
    };
    let (first, last) = (corner(i32::min), corner(i32::max));
    let span = last - first;
    let mut plan = Grid::filled(span.x as usize + 1, span.y as usize + 1, WALL);
    points().zip(1..).for_each(|(point, square)| plan[point - first] = square);
    let has_box = |square| maze.start[1..].binary_search(&square).is_ok();
    let kind = |square| (square == WALL, maze.is_goal(square), has_box(square));
    let keeps_all = |turned: &Grid<u16>| {
        turned.width() == plan.width() && plan.points().all(|at| kind(plan[at]) == kind(turned[at]))
    };
    let symmetry = |turned: Grid<u16>| {
        let (mut images, mut originals) = (vec![WALL; maze.size()], vec![WALL; maze.size()]);
        for at in plan.points() {
            images[usize::from(plan[at])] = turned[at];
            originals[usize::from(turned[at])] = plan[at];
        }
        Symmetry { images, originals }
    };
    plan.images().filter(keeps_all).map(symmetry).collect()
}
