//! What never changes in a level: its floor as a graph, and what that says about boxes.

use std::collections::VecDeque;

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::sokoban::Level;

/// Square 0 stands for every wall, and is its own neighbour.
pub(crate) const WALL: u16 = 0;

pub(crate) struct Maze {
    neighbours: Vec<[u16; 4]>,
    /// Where each square after [`WALL`] lies.
    floor: Vec<Point>,
    is_goal: Vec<bool>,
    /// The fewest pushes from each square to any goal, if a lone box can get to one.
    pushes_to_goal: Vec<Option<u32>>,
    /// The player's square, then the boxes' in order.
    pub start: Vec<u16>,
    /// Outside the player's reach, a box lacks its goal or a goal its box.
    has_stranded_piece: bool,
}

impl Maze {
    pub fn new(level: &Level) -> Self {
        let (squares, interior) = (level.squares(), level.interior());
        let floor: Vec<_> = squares.points().filter(|&point| interior[point]).collect();
        let mut numbers = Grid::filled(squares.width(), squares.height(), WALL);
        for (&point, number) in floor.iter().zip(1..) {
            numbers[point] = number;
        }
        let mut maze = Self {
            neighbours: vec![[WALL; 4]],
            floor: Vec::new(),
            is_goal: vec![false],
            pushes_to_goal: Vec::new(),
            start: vec![numbers[level.player()]],
            has_stranded_piece: (squares.points())
                .any(|point| !interior[point] && squares[point].boxed != squares[point].goal),
        };
        for &point in &floor {
            maze.neighbours.push(Direction::ALL.map(|direction| numbers[point.step(direction)]));
            maze.is_goal.push(squares[point].goal);
            maze.start.extend(squares[point].boxed.then_some(numbers[point]));
        }
        maze.floor = floor;
        maze.pushes_to_goal = maze.pull_from_goals();
        maze
    }

    /// The number of squares, [`WALL`] included.
    pub fn size(&self) -> usize {
        self.neighbours.len()
    }

    pub fn point(&self, square: u16) -> Point {
        self.floor[usize::from(square) - 1]
    }

    pub fn next(&self, square: u16, direction: Direction) -> u16 {
        self.neighbours[usize::from(square)][direction as usize]
    }

    /// The neighbours, in the order of [`Direction::ALL`].
    pub fn around(&self, square: u16) -> [u16; 4] {
        self.neighbours[usize::from(square)]
    }

    pub fn is_goal(&self, square: u16) -> bool {
        self.is_goal[usize::from(square)]
    }

    /// At least this many pushes remain; `None` if a box can reach no goal.
    pub fn pushes_needed(&self, boxes: &[u16]) -> Option<u32> {
        boxes.iter().map(|&square| self.pushes_to_goal[usize::from(square)]).sum()
    }

    /// Whether the box on `square` completes a 2 by 2 block of boxes and walls, none of which can
    /// ever move, with a box in it off its goal.
    fn is_frozen(&self, square: u16, has_box: impl Fn(u16) -> bool) -> bool {
        Direction::ALL.into_iter().any(|one| {
            let other = one.clockwise();
            let (first, second) = (self.next(square, one), self.next(square, other));
            // Between two walls this is a wall too, rightly: a cornered box cannot move.
            let across = self.next(first, other).max(self.next(second, one));
            let block = [square, first, second, across];
            block.iter().all(|&part| part == WALL || has_box(part))
                && block.iter().any(|&part| part != WALL && !self.is_goal[usize::from(part)])
        })
    }

    /// Whether some box can never move to a goal, as the level stands.
    pub fn starts_stuck(&self) -> bool {
        let boxes = &self.start[1..];
        let has_box = |square| boxes.binary_search(&square).is_ok();
        self.has_stranded_piece || boxes.iter().any(|&square| self.is_frozen(square, has_box))
    }

    fn pull_from_goals(&self) -> Vec<Option<u32>> {
        let mut pushes: Vec<Option<u32>> =
            self.is_goal.iter().map(|&goal| goal.then_some(0)).collect();
        let goals = (0..self.size()).filter(|&square| self.is_goal[square]);
        let mut queue: VecDeque<(u16, u32)> = goals.map(|goal| (goal as u16, 0)).collect();
        while let Some((square, distance)) = queue.pop_front() {
            for direction in Direction::ALL {
                let from = self.next(square, direction);
                if self.next(from, direction) != WALL && pushes[usize::from(from)].is_none() {
                    pushes[usize::from(from)] = Some(distance + 1);
                    queue.push_back((from, distance + 1));
                }
            }
        }
        pushes
    }
}
