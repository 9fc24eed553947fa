//! Counts the boxes that stand in another box's way to some target.

use super::terrain::Terrain;
use crate::Limit;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::obstacles::Obstacles;

/// The tables grow with the square of the floor, so a larger board does without.
const MOST_SQUARES: usize = 500;

pub struct Hotspots {
    /// For each square, the squares that a box on it cuts off from a target.
    victims: Vec<Vec<u16>>,
    /// The same pairs, the other way round.
    blockers: Vec<Vec<u16>>,
    /// For each square, bit `i % 64` for each box `i` that a box on it would block.
    boxes_blocked: Vec<u64>,
    /// And for each box that would block it.
    boxes_blocking: Vec<u64>,
    /// The hot boxes once one is lifted, and all but that one.
    hot: u64,
    standing: u64,
}

impl Hotspots {
    pub fn none(board: &Board) -> Self {
        Self {
            victims: Vec::new(),
            blockers: Vec::new(),
            boxes_blocked: vec![0; board.size],
            boxes_blocking: vec![0; board.size],
            hot: 0,
            standing: 0,
        }
    }

    pub fn new(
        board: &Board,
        obstacles: &mut Obstacles,
        bare: &Terrain,
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        let mut hotspots = Self::none(board);
        let targets = bare.sense.targets(board);
        let mut squares = bare.alive.clone();
        squares.subtract(&board.set_of(targets));
        if squares.len() > MOST_SQUARES || board.size > 8 * MOST_SQUARES {
            return Ok(hotspots);
        }
        clock.reserve(8 * squares.len().pow(2) + 48 * board.size)?;
        hotspots.victims.resize(board.size, Vec::new());
        hotspots.blockers.resize(board.size, Vec::new());
        for blocker in squares.iter() {
            let cut =
                Terrain::new(board, obstacles, bare.sense, (targets, &[blocker as u16]), clock)?;
            for victim in squares.iter().filter(|&victim| victim != blocker) {
                if cut.all_targets_from(victim) != bare.all_targets_from(victim) {
                    hotspots.victims[blocker].push(victim as u16);
                    hotspots.blockers[victim].push(blocker as u16);
                }
            }
        }
        Ok(hotspots)
    }

    /// Takes in a position, and returns the work done.
    pub fn survey(&mut self, boxes: &[u16]) -> usize {
        if self.victims.is_empty() {
            return 0;
        }
        let mut work = 0;
        for (pairs, masks) in
            [(&self.victims, &mut self.boxes_blocking), (&self.blockers, &mut self.boxes_blocked)]
        {
            masks.fill(0);
            for (index, &square) in boxes.iter().enumerate() {
                let others = &pairs[usize::from(square)];
                others.iter().for_each(|&other| masks[usize::from(other)] |= 1 << (index % 64));
                work += others.len() + 8;
            }
        }
        work / 8
    }

    pub fn lift(&mut self, boxes: &[u16], lifted: usize) {
        self.standing = !(1 << (lifted % 64));
        let others = boxes.iter().filter(|&&square| square != boxes[lifted]);
        self.hot = others.fold(0, |hot, &square| hot | self.boxes_blocking[usize::from(square)]);
    }

    /// With the lifted box on `square`.
    #[inline]
    pub fn count(&self, square: usize) -> u8 {
        let hot = (self.hot | self.boxes_blocking[square]) & self.standing;
        hot.count_ones() as u8 + u8::from(self.boxes_blocked[square] & self.standing != 0)
    }
}
