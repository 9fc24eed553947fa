//! A solution as its pushes, with the shortest walks between them.

use std::ops::Range;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Metric;

use crate::Limit;
use crate::sokoban::Aim;
use crate::sokoban::ground::bits::mix;
use crate::sokoban::ground::board::{Board, Push};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::table::Table;
use crate::sokoban::ground::walk::{Walker, map_of};

/// What a step costs.
#[derive(Clone, Copy)]
pub struct Prices {
    pub walk: u32,
    pub push: u32,
}

impl Prices {
    /// The other count has a small price too, so that it breaks ties.
    pub fn of(metric: Metric) -> Self {
        let (walk, push) = match metric {
            Metric::MovesAndPushes => (1, 2),
            Metric::Moves => (64, 65),
            Metric::Pushes => (1, 256),
        };
        Self { walk, push }
    }

    /// Of so many steps of walking.
    pub fn walking(self, steps: impl Into<i32>) -> i32 {
        self.walk as i32 * steps.into()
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
        (clock, held): (&mut Clock<'_>, &mut usize),
    ) -> Result<Self, Limit> {
        let (mut boxes, mut player) = (board.set_of(&board.starts), board.player);
        let (mut pushes, mut hashes) = (Vec::new(), Vec::new());
        let mut places = Table::<usize>::default();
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
                    clock.hold(held, places.bytes() + 12 * hashes.capacity())?;
                }
            }
        }
        clock.hold(held, 32 * pushes.len())?;
        let walks =
            walker.lengths(board, map_of(board, &board.starts), board.player, &pushes, clock)?;
        Ok(Self { pushes, walks })
    }

    pub fn rank(&self, aim: Aim) -> (u64, u64) {
        let pushes = self.pushes.len() as u64;
        aim.rank_counts(pushes + self.walks.iter().copied().map(u64::from).sum::<u64>(), pushes)
    }

    /// Of these pushes, with the walks before, between and after them.
    pub fn price(&self, prices: Prices, range: Range<usize>) -> u64 {
        let walks = self.walks[range.start..].iter().take(range.len() + 1);
        u64::from(prices.walk) * walks.copied().map(u64::from).sum::<u64>()
            + u64::from(prices.push) * range.len() as u64
    }
}
