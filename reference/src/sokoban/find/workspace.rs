//! The tables and the scratch space that all the searches of one level share.

use super::deadlock::Deadlocks;
use super::features::Child;
use super::fence::Fences;
use super::hotspots::Hotspots;
use super::moves::Mover;
use super::position::Position;
use super::ration::Ration;
use crate::Limit;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::obstacles::Obstacles;
use crate::sokoban::ground::sense::Sense;

pub struct Workspace<'a> {
    /// Only for searches that must not waste pushes.
    pub ration: Option<Ration<'a>>,
    pub position: Position,
    /// For a look at a child of `position`.
    pub trial: Position,
    pub children: Vec<Child>,
    pub obstacles: Obstacles,
    pub mover: Mover,
    pub deadlocks: Deadlocks,
    pub fences: Fences,
    /// For each sense.
    pub hotspots: [Hotspots; 2],
}

impl Workspace<'_> {
    pub fn new(board: &Board, clock: &mut Clock<'_>) -> Result<Self, Limit> {
        // All the tables with an entry for each square, a guide's and a plan's included.
        clock.reserve(400 * board.size)?;
        let deadlocks = Deadlocks::new(board, clock)?;
        let mut obstacles = Obstacles::new(board);
        let forward =
            Hotspots::new(board, &mut obstacles, deadlocks.bare_terrain(Sense::Push), clock)?;
        Ok(Self {
            ration: None,
            position: Position::new(board),
            trial: Position::new(board),
            children: Vec::new(),
            obstacles,
            mover: Mover::new(board),
            deadlocks,
            fences: Fences::new(board),
            hotspots: [forward, Hotspots::none(board)],
        })
    }
}
