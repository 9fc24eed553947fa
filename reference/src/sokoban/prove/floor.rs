//! A level as both searches see it: one pushes from the start, one pulls from the goals.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Claim, Level, Metric, Solution};

use super::symmetry::{Symmetry, symmetries};
use super::walk::Walk;
use crate::sokoban::ground::matching::{Matching, NEVER};
use crate::sokoban::maze::{Maze, WALL};

/// Which way time runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Push,
    Pull,
}

impl Sense {
    pub const BOTH: [Self; 2] = [Self::Push, Self::Pull];

    pub fn reversed(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// One box moved by one square.
#[derive(Clone, Copy)]
pub struct Shift {
    pub from: u16,
    pub to: u16,
    /// The player's square before.
    pub stand: u16,
    /// The player's square afterwards.
    pub player: u16,
    /// Where that lies, seen from the moved box.
    pub side: Direction,
}

impl Shift {
    pub fn new(maze: &Maze, sense: Sense, from: u16, direction: Direction) -> Self {
        let (to, back) = (maze.next(from, direction), direction.opposite());
        match sense {
            Sense::Push => {
                Self { from, to, stand: maze.next(from, back), player: from, side: back }
            }
            Sense::Pull => {
                Self { from, to, stand: to, player: maze.next(to, direction), side: direction }
            }
        }
    }

    /// Whether the walls allow it.
    pub fn fits(&self) -> bool {
        ![self.to, self.stand, self.player].contains(&WALL)
    }
}

/// What a step costs.
#[derive(Clone, Copy)]
pub struct Prices {
    pub walk: u32,
    /// Never 0, and never less than a walk.
    pub push: u32,
}

impl Prices {
    pub fn of(metric: Metric) -> Self {
        Self { walk: metric.cost(1, 0) as u32, push: metric.cost(1, 1) as u32 }
    }

    /// Prices for the tie-break among the solutions that are as cheap as `best`, which is optimal
    /// in moves or pushes. One more of those then costs more than all that `best` pays for the
    /// other count. So a cheapest solution ties with `best`, and has the least of the other count.
    /// `None` if the bounds could overflow.
    pub fn breaking_ties(metric: Metric, best: &Solution, floor: &Floor) -> Option<Self> {
        let Claim { moves, pushes } = best.counts();
        let (walk, push) = match metric {
            Metric::Pushes => (1, moves - pushes + 1),
            _ => (pushes + 1, pushes + 2),
        };
        // A lone box's way has fewer shifts than the floor has squares, at twice the price or less.
        let shifts = (2 * floor.maze.size() * floor.goals.len()) as u64;
        (push.saturating_mul(shifts.max(moves)) < NEVER.into())
            .then_some(Self { walk: walk as u32, push: push as u32 })
    }

    pub fn cost(self, solution: &Solution) -> u64 {
        let Claim { moves, pushes } = solution.counts();
        u64::from(self.walk) * (moves - pushes) + u64::from(self.push) * pushes
    }
}

pub struct Floor {
    pub maze: Maze,
    pub goals: Vec<u16>,
    /// The squares that a lone box can both come to from a start and leave for a goal. Other boxes
    /// are only ever in the way, so no solution takes a box anywhere else.
    pub live: Vec<u16>,
    /// Each square's place in `live`, or [`Floor::DEAD`].
    places: Vec<u16>,
    /// The identity first.
    pub symmetries: Vec<Symmetry>,
}

impl Floor {
    const DEAD: u16 = u16::MAX;

    pub fn new(level: &Level) -> Self {
        let maze = Maze::new(level);
        let squares = || 1..maze.size() as u16;
        let goals = Vec::from_iter(squares().filter(|&square| maze.is_goal(square)));
        let pushed = spread(&maze, Sense::Push, &maze.start[1..]);
        let pulled = spread(&maze, Sense::Pull, &goals);
        let is_live = |&square: &u16| pushed[usize::from(square)] && pulled[usize::from(square)];
        let live = Vec::from_iter(squares().filter(is_live));
        let mut places = vec![Self::DEAD; maze.size()];
        live.iter().zip(0..).for_each(|(&square, place)| places[usize::from(square)] = place);
        Self { symmetries: symmetries(&maze), maze, goals, live, places }
    }

    pub fn player(&self) -> u16 {
        self.maze.start[0]
    }

    /// Where the boxes stand when a search sets out.
    pub fn origin(&self, sense: Sense) -> &[u16] {
        match sense {
            Sense::Push => &self.maze.start[1..],
            Sense::Pull => &self.goals,
        }
    }

    pub fn is_live(&self, square: u16) -> bool {
        self.places[usize::from(square)] != Self::DEAD
    }

    /// A live square's number among the live ones. It keeps their order.
    pub fn place(&self, square: u16) -> usize {
        self.places[usize::from(square)].into()
    }

    /// On a chessboard every push changes one box's colour, so all solutions agree in whether their
    /// number of pushes is odd.
    pub fn has_odd_pushes(&self) -> bool {
        let ends = Sense::BOTH.into_iter().flat_map(|sense| self.origin(sense));
        let points = ends.map(|&square| self.maze.point(square));
        points.filter(|point| (point.x + point.y) % 2 == 1).count() % 2 == 1
    }

    /// About how many squares one position takes to look at.
    pub fn work_per_position(&self) -> usize {
        self.maze.size() + self.goals.len() * self.goals.len().min(Matching::MAX_TARGETS)
    }

    /// Whether the start alone shows that there is no solution.
    pub fn starts_lost(&self) -> bool {
        let mut ends = Sense::BOTH.into_iter().flat_map(|sense| self.origin(sense));
        self.maze.starts_stuck() || ends.any(|&square| !self.is_live(square))
    }

    /// Visits every shift of one box onto a live square, with the walk that leads up to it.
    #[inline(always)]
    pub fn shifts(
        &self,
        sense: Sense,
        from: u16,
        walk: &Walk<'_>,
        mut visit: impl FnMut(Shift, u32),
    ) {
        for direction in Direction::ALL {
            let shift = Shift::new(&self.maze, sense, from, direction);
            let entered = if sense == Sense::Push { shift.to } else { shift.player };
            let distance = walk.distance(shift.stand);
            if distance.is_some() & walk.is_free(entered) & self.is_live(shift.to) {
                visit(shift, distance.unwrap_or(0));
            }
        }
    }
}

/// The squares that a lone box can get to from any of `sources`.
fn spread(maze: &Maze, sense: Sense, sources: &[u16]) -> Vec<bool> {
    let mut reached = vec![false; maze.size()];
    let mut pending = sources.to_vec();
    while let Some(from) = pending.pop() {
        if !std::mem::replace(&mut reached[usize::from(from)], true) {
            let shifts = Direction::ALL.map(|direction| Shift::new(maze, sense, from, direction));
            pending.extend(shifts.iter().filter(|shift| shift.fits()).map(|shift| shift.to));
        }
    }
    reached
}
