//! The tests that a position must pass before it is searched.

use super::corral::Corrals;
use super::freeze::keep_frozen;
use super::position::Position;
use super::terrain::{Terrain, can_match};
use crate::Limit;
use crate::sokoban::ground::bits::Bits;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::obstacles::Obstacles;
use crate::sokoban::ground::sense::Sense;
use crate::sokoban::ground::table::Table;

/// When the terrains for sets of frozen boxes take this much, they are forgotten.
const TERRAIN_BYTES: usize = 16 << 20;

pub struct Deadlocks {
    /// The frozen boxes of the position last examined.
    pub frozen: Bits,
    /// The bare board for pushes, the bare board for pulls, then boards with frozen boxes.
    terrains: Vec<Terrain>,
    terrain_of_frozen: Table<usize>,
    current: usize,
    held: usize,
    corrals: Corrals,
    obstacles: Obstacles,
    stack: Vec<usize>,
}

impl Deadlocks {
    pub fn new(board: &Board, clock: &mut Clock<'_>) -> Result<Self, Limit> {
        let mut obstacles = Obstacles::new(board);
        let mut terrains = Vec::new();
        for sense in [Sense::Push, Sense::Pull] {
            let targets = sense.targets(board);
            terrains.push(Terrain::new(board, &mut obstacles, sense, (targets, &[]), clock)?);
        }
        Ok(Self {
            frozen: board.empty_set(),
            terrains,
            terrain_of_frozen: Table::default(),
            current: 0,
            held: 0,
            corrals: Corrals::new(board),
            obstacles,
            stack: Vec::new(),
        })
    }

    pub fn bare_terrain(&self, sense: Sense) -> &Terrain {
        &self.terrains[sense as usize]
    }

    /// The terrain of the position last examined, with its frozen boxes as walls.
    pub fn terrain(&self) -> &Terrain {
        &self.terrains[self.current]
    }

    /// Whether the position is lost. `moved` is the box that may have closed a corral.
    pub fn judge_run(
        &mut self,
        board: &Board,
        sense: Sense,
        position: &Position,
        moved: Option<u16>,
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        self.current = sense as usize;
        self.frozen.clear();
        if sense == Sense::Push {
            self.frozen.unite(&position.box_set);
            let alive = &self.terrains[0].alive;
            clock.tick(keep_frozen(board, alive, &mut self.frozen, &mut self.stack))?;
            if !self.frozen.is_within(&board.goal_set) {
                return Ok(true);
            }
            if !self.frozen.is_empty() {
                self.current = self.terrain_around_frozen(board, clock)?;
            }
        }
        clock.tick(board.sweep() + position.boxes.len())?;
        let loose = position.boxes.iter().map(|&at| at.into()).filter(|&at| !self.frozen.has(at));
        let mut choices = loose.map(|square| self.terrain().targets_of(board, position, square));
        let matched = match board.goals.len() {
            ..=64 => can_match(choices),
            _ => choices.all(|targets| targets != 0),
        };
        match moved {
            Some(moved) if matched && sense == Sense::Push => {
                let known = (&self.terrains[0].alive, &self.frozen);
                self.corrals.is_lost(board, position, known, moved.into(), clock)
            }
            _ => Ok(!matched),
        }
    }

    fn terrain_around_frozen(
        &mut self,
        board: &Board,
        clock: &mut Clock<'_>,
    ) -> Result<usize, Limit> {
        let hash = self.frozen.hash(0);
        if let Some(known) = self.terrain_of_frozen.get(hash) {
            return Ok(known);
        }
        if self.held > TERRAIN_BYTES {
            self.terrains.truncate(2);
            self.terrain_of_frozen = Table::default();
        }
        let index = self.terrains.len();
        clock.hold(&mut self.held, (index - 1) * Terrain::bytes(board))?;
        let fixed = Vec::from_iter(self.frozen.iter().map(|square| square as u16));
        let squares = (&board.goals[..], &fixed[..]);
        self.terrains.push(Terrain::new(board, &mut self.obstacles, Sense::Push, squares, clock)?);
        self.terrain_of_frozen.insert(hash, index);
        Ok(index)
    }
}
