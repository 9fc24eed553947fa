//! A solution as its pushes, with the shortest walks between them.

use std::ops::Range;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Metric;

use crate::Limit;
use crate::sokoban::find::bits::mix;
use crate::sokoban::find::board::{Board, Push};
use crate::sokoban::find::clock::Clock;
use crate::sokoban::find::table::Table;
use crate::sokoban::find::walk::{Walker, map_of};

/// What a push costs where a walking step costs 1.
#[derive(Clone, Copy)]
pub struct Prices {
    pub push: u32,
}

impl Prices {
    pub fn of(metric: Metric) -> Self {
        let push = match metric {
            Metric::MovesAndPushes => 2,
            Metric::Moves => 1,
            // Walking is free, but a tidy solution is easier to shorten and to read.
            Metric::Pushes => 256,
        };
        Self { push }
    }
}

pub struct Line {
    pub pushes: Vec<Push>,
    /// The steps walked before each push.
    pub walks: Vec<u16>,
}

impl Line {
    /// Takes a legal solution, and cuts out whatever leads back to an earlier position.
    pub fn of_steps(
        board: &Board,
        steps: &[Direction],
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        let (mut boxes, mut player) = (board.set_of(&board.starts), board.player);
        let (mut pushes, mut hashes) = (Vec::new(), Vec::new());
        let (mut places, mut held) = (Table::<usize>::default(), 0);
        for &direction in steps {
            if boxes == board.goal_set {
                break;
            }
            clock.tick(1 + board.sweep() / 8)?;
            player = board.next(player, direction as usize);
            if boxes.has(player) {
                let push = Push::new(player, direction as usize);
                boxes.remove(player);
                boxes.add(push.target(board));
                let hash = boxes.hash(mix(player as u64));
                if let Some(place) = places.get(hash).filter(|&at| hashes.get(at) == Some(&hash)) {
                    pushes.truncate(place + 1);
                    hashes.truncate(place + 1);
                } else {
                    places.insert(hash, pushes.len());
                    pushes.push(push);
                    hashes.push(hash);
                    clock.hold(&mut held, places.bytes() + 12 * hashes.capacity())?;
                }
            }
        }
        clock.hold(&mut held, 32 * pushes.len())?;
        let walks =
            walker.lengths(board, map_of(board, &board.starts), board.player, &pushes, clock)?;
        Ok(Self { pushes, walks })
    }

    pub fn cost(&self, metric: Metric) -> u64 {
        let pushes = self.pushes.len() as u64;
        metric.cost(pushes + self.walks.iter().copied().map(u64::from).sum::<u64>(), pushes)
    }

    /// Of these pushes, with the walks before, between and after them.
    pub fn price(&self, prices: Prices, range: Range<usize>) -> u64 {
        let walks = self.walks[range.start..].iter().take(range.len() + 1);
        walks.copied().map(u64::from).sum::<u64>() + u64::from(prices.push) * range.len() as u64
    }
}
