//! Which targets a lone box can reach from each square, and whether all boxes can have one each.

use std::collections::VecDeque;

use super::position::Position;
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, ones};
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::obstacles::Obstacles;
use crate::sokoban::ground::sense::Sense;

pub struct Terrain {
    pub sense: Sense,
    /// For each square and side of the player, bit `i % 64` for each target `i` in reach.
    targets: Vec<[u64; 4]>,
    /// The squares from which some target is in reach.
    pub alive: Bits,
}

impl Terrain {
    /// The boxes on `fixed` count as walls. This replaces the boxes of `obstacles`.
    pub fn new(
        board: &Board,
        obstacles: &mut Obstacles,
        sense: Sense,
        (targets, fixed): (&[u16], &[u16]),
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        obstacles.place(board, fixed);
        clock.tick(obstacles.link() + fixed.len() + board.size / 4)?;
        let mut terrain =
            Self { sense, targets: vec![[0; 4]; board.size], alive: board.empty_set() };
        let mut queue = VecDeque::new();
        let mut queued = board.empty_set();
        for (index, square) in targets.iter().map(|&square| usize::from(square)).enumerate() {
            if obstacles.is_free(square) {
                terrain.targets[square] = [1 << (index % 64); 4];
                queue.push_back(square);
                queued.add(square);
            }
        }
        while let Some(square) = queue.pop_front() {
            clock.tick(3)?;
            queued.remove(square);
            terrain.alive.add(square);
            for side in (0..4).filter(|&side| obstacles.is_free(board.next(square, side))) {
                let reached = terrain.targets[square][side];
                if let Some(to) = sense.reversed().step(board, obstacles, square, side)
                    && reached & !terrain.targets[to][side] != 0
                {
                    for side in ones(obstacles.split(board, to).groups[side]) {
                        terrain.targets[to][side] |= reached;
                    }
                    if !queued.has(to) {
                        queued.add(to);
                        queue.push_back(to);
                    }
                }
            }
        }
        Ok(terrain)
    }

    pub fn bytes(board: &Board) -> usize {
        128 + 33 * board.size
    }

    #[inline]
    pub fn targets_from(&self, square: usize, side: usize) -> u64 {
        self.targets[square][side]
    }

    /// Wherever the player is.
    pub fn all_targets_from(&self, square: usize) -> u64 {
        self.targets[square].iter().fold(0, |all, targets| all | targets)
    }

    /// With the player where the position has it.
    pub fn targets_of(&self, board: &Board, position: &Position, square: usize) -> u64 {
        match ones(board.sides_in(square, &position.reach)).next() {
            Some(side) => self.targets_from(square, side),
            None => self.all_targets_from(square),
        }
    }
}

/// Whether each box can have a target of its own among its `choices`. Past 64 boxes the targets
/// share bits, so the caller must not ask.
pub fn can_match(choices: impl Iterator<Item = u64>) -> bool {
    let mut matching = Matching { holders: [0; 64], taken: 0, tried: 0 };
    choices.into_iter().all(|choices| {
        matching.tried = 0;
        matching.seat(choices)
    })
}

struct Matching {
    /// The choices of the box that holds each target.
    holders: [u64; 64],
    taken: u64,
    tried: u64,
}

impl Matching {
    fn seat(&mut self, choices: u64) -> bool {
        let target = ones(choices & !self.taken).next().or_else(|| {
            let untried = choices & !self.tried;
            self.tried |= untried;
            ones(untried).find(|&target| self.seat(self.holders[target]))
        });
        target
            .inspect(|&target| {
                self.holders[target] = choices;
                self.taken |= 1 << target;
            })
            .is_some()
    }
}
