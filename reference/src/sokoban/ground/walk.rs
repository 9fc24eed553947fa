//! Shortest walks, and the steps that a list of pushes stands for.

use gridjudge_puzzles::grid::Direction;

use super::board::{Board, FAR, Push};
use super::clock::Clock;
use crate::Limit;

/// Marks a wall or a box in a map of distances, where an open square is [`FAR`].
pub const BLOCKED: u16 = FAR - 1;

/// A map on which nothing has been walked yet.
pub fn map_of(board: &Board, boxes: &[u16]) -> Vec<u16> {
    let mut map = vec![BLOCKED; board.size];
    board.floor.iter().for_each(|square| map[square] = FAR);
    boxes.iter().for_each(|&square| map[usize::from(square)] = BLOCKED);
    map
}

impl Push {
    /// Moves its box on a map.
    pub fn make(self, board: &Board, map: &mut [u16]) {
        (map[usize::from(self.square)], map[self.target(board)]) = (FAR, BLOCKED);
    }
}

pub struct Walker {
    /// The distances of the last walk.
    pub distances: Vec<u16>,
    queue: Vec<u16>,
    /// Squares looked at since this was last taken.
    work: usize,
}

impl Walker {
    pub fn new(board: &Board) -> Self {
        Self { distances: vec![FAR; board.size], queue: vec![0; board.size + 1], work: 0 }
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Finds the distances from `start` on `map`, until all of `wanted` have one.
    pub fn walk(&mut self, board: &Board, map: &[u16], start: usize, wanted: &[u16]) {
        self.walk_while(board, map, start, wanted, |distance| distance == FAR);
    }

    #[inline]
    fn walk_while(
        &mut self,
        board: &Board,
        map: &[u16],
        start: usize,
        wanted: &[u16],
        lacks: impl Fn(u16) -> bool,
    ) {
        let (distances, queue) = (&mut self.distances[..], &mut self.queue[..]);
        distances.copy_from_slice(map);
        distances[start] = 0;
        queue[0] = start as u16;
        let (mut done, mut end) = (0, 1);
        for &square in wanted {
            while lacks(distances[usize::from(square)]) && done < end {
                let here = usize::from(queue[done]);
                done += 1;
                let further = distances[here] + 1;
                // Written without branches, which the processor could not predict.
                for next in [here - 1, here + 1, here - board.stride, here + board.stride] {
                    let known = distances[next];
                    distances[next] = if known == FAR { further } else { known };
                    queue[end] = next as u16;
                    end += usize::from(known == FAR);
                }
            }
        }
        self.work += 2 + done / 2 + board.size / 128;
    }

    /// Finds all the distances from `start` on `map`.
    pub fn walk_everywhere(&mut self, board: &Board, map: &[u16], start: usize) {
        self.walk_while(board, map, start, &[0], |_| true);
    }

    /// The length of the shortest walk, if there is one.
    pub fn between(&mut self, board: &Board, map: &[u16], from: usize, to: usize) -> Option<u16> {
        if from == to {
            return Some(0);
        }
        self.walk(board, map, from, &[to as u16]);
        Some(self.distances[to]).filter(|&distance| distance < BLOCKED)
    }

    /// Appends the steps of a shortest walk, which must exist.
    pub fn append_walk(
        &mut self,
        board: &Board,
        map: &[u16],
        (mut here, to): (usize, usize),
        steps: &mut Vec<Direction>,
    ) {
        let length = self.between(board, map, to, here).expect("a search has made this walk");
        for left in (0..length).rev() {
            let side = (0..4).find(|&side| self.distances[board.next(here, side)] == left);
            let side = side.expect("a square with a distance has a nearer neighbour");
            steps.push(Direction::ALL[side]);
            here = board.next(here, side);
        }
    }

    /// The length of the walk before each of these legal pushes.
    pub fn lengths(
        &mut self,
        board: &Board,
        mut map: Vec<u16>,
        mut player: usize,
        pushes: &[Push],
        clock: &mut Clock<'_>,
    ) -> Result<Vec<u16>, Limit> {
        let mut lengths = Vec::with_capacity(pushes.len());
        for push in pushes {
            let length = self.between(board, &map, player, push.stand(board));
            lengths.push(length.expect("a search has made this walk"));
            push.make(board, &mut map);
            player = push.square.into();
            clock.tick(1 + self.take_work())?;
        }
        Ok(lengths)
    }

    /// The steps that make these legal pushes from the start.
    pub fn spell(
        &mut self,
        board: &Board,
        pushes: &[Push],
        clock: &mut Clock<'_>,
    ) -> Result<Vec<Direction>, Limit> {
        let (mut map, mut player) = (map_of(board, &board.starts), board.player);
        let mut steps = Vec::new();
        for push in pushes {
            self.append_walk(board, &map, (player, push.stand(board)), &mut steps);
            steps.push(push.direction());
            push.make(board, &mut map);
            player = push.square.into();
            clock.tick(1 + self.take_work())?;
        }
        Ok(steps)
    }
}
