//! Splits the pushes of every solution into a part that the start decides, and waste.
//!
//! Give each goal any reward. A box's *potential* is the least, over the goals, of the pushes that
//! it would need alone less that goal's reward. This depends on the sides of the box to which the
//! player could walk on an empty floor, and only a push of that box changes those. A push *wastes*
//! 1 less the potential that it takes away, which is never below 0. So a solution's pushes are its
//! waste, plus the potentials at the start, less those at the end. At the end each goal has a box,
//! whose potential is at most minus that goal's reward.
//!
//! So every solution has at least `base + waste` pushes, whatever the rewards are. With those of the
//! cheapest matching of boxes and goals, `base` is that matching's cost.

use std::collections::VecDeque;

use crate::Limit;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::{Board, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::matching::{Matching, NEVER};
use crate::sokoban::ground::obstacles::Obstacles;

/// The waste of what no solution does.
pub const ENDLESS: u32 = 1 << 20;

pub struct Tariff {
    pub base: u64,
    /// For each square, and each side of it from which the player pushes.
    wastes: Vec<[u32; 4]>,
}

impl Tariff {
    /// `None` if the boxes cannot all get to goals, which another search then proves.
    pub fn new(board: &Board, clock: &mut Clock<'_>) -> Result<Option<Self>, Limit> {
        clock.reserve((96 + 16 * board.goals.len()) * board.size)?;
        let mut bare = Obstacles::new(board);
        bare.link();
        let mut groups = vec![[0; 4]; board.size];
        board.floor.iter().for_each(|square| groups[square] = bare.split(board, square).groups);
        let mut distances = Vec::new();
        for &goal in &board.goals {
            clock.tick(4 * board.size)?;
            distances.push(lone_pushes(board, &groups, goal.into()));
        }
        let sides = Vec::from_iter(board.starts.iter().map(|&at| side_of_player(board, at.into())));
        let starts = || board.starts.iter().zip(&sides).map(|(&at, &side)| (usize::from(at), side));
        let costs = starts().flat_map(|(at, side)| distances.iter().map(move |to| to[at][side]));
        clock.tick(board.goals.len().pow(3) / 4)?;
        let Some(rewards) = rewards(board, &Vec::from_iter(costs)) else { return Ok(None) };
        let potential = |square: usize, side: usize| {
            let goals = distances.iter().zip(&rewards).filter(|(to, _)| to[square][side] < NEVER);
            goals.map(|(to, reward)| i64::from(to[square][side]) - reward).min()
        };
        let mut wastes = vec![[ENDLESS; 4]; board.size];
        for square in board.floor.iter() {
            for side in ones(board.sides_in(square, &board.floor)) {
                let after = potential(board.next(square, opposite(side)), side);
                if let (Some(before), Some(after)) = (potential(square, side), after) {
                    wastes[square][side] = (1 + after - before).min(ENDLESS.into()) as u32;
                }
            }
        }
        let potentials: Option<i64> = starts().map(|(at, side)| potential(at, side)).sum();
        let base = potentials.map(|sum| sum + rewards.iter().sum::<i64>());
        Ok(base.and_then(|base| base.try_into().ok()).map(|base| Self { base, wastes }))
    }

    /// Of a push from this side of a box on this square.
    #[inline]
    pub fn waste(&self, square: usize, side: usize) -> u32 {
        self.wastes[square][side]
    }
}

/// The fewest pushes of a lone box to a goal, from each square with the player on each side.
fn lone_pushes(board: &Board, groups: &[[u8; 4]], goal: usize) -> Vec<[u32; 4]> {
    let mut pushes = vec![[NEVER; 4]; board.size];
    pushes[goal] = [0; 4];
    let mut queue = VecDeque::from_iter((0..4).map(|side| (goal, side)));
    while let Some((square, side)) = queue.pop_front() {
        let from = board.next(square, side);
        if board.floor.has(from)
            && board.floor.has(board.next(from, side))
            && pushes[from][side] == NEVER
        {
            for other in ones(groups[from][side]) {
                pushes[from][other] = pushes[square][side] + 1;
                queue.push_back((from, other));
            }
        }
    }
    pushes
}

/// A side of a lone box to which the player can walk from the start.
fn side_of_player(board: &Board, square: usize) -> usize {
    let reach = board.reach(&board.set_of(&[square as u16]), board.player);
    ones(board.sides_in(square, &reach)).next().expect("the floor is in one piece")
}

/// Rewards under which the cheapest matching gives each box a goal that is best for it. Those in
/// the middle of their range make most changes of goal wasteful. `costs` has a row for each box.
fn rewards(board: &Board, costs: &[u32]) -> Option<Vec<i64>> {
    let count = board.goals.len();
    // The matching knows a box by a row of its table, and keeps row 0 for none.
    let table = [&vec![NEVER; count], costs].concat();
    let mut matching = Matching::new(count, count + 1);
    matching.cost(&table, &Vec::from_iter(1..=count as u16))?;
    let colour = |goal: usize| {
        let square = usize::from(board.goals[goal]);
        ((square / board.stride + square % board.stride) % 2) as i64
    };
    // How far one goal's reward may exceed another's, in pairs of pushes so that waste is even.
    let far = (count * board.size) as i64;
    let mut room = Vec::from_iter(matching.holders().iter().enumerate().map(|(own, &holder)| {
        let cost =
            |goal: usize| i64::from(table[usize::from(holder) * count + goal]) - colour(goal);
        Vec::from_iter((0..count).map(|other| ((cost(other) - cost(own)) / 2).min(far)))
    }));
    for via in 0..count {
        for from in 0..count {
            for to in 0..count {
                room[from][to] = room[from][to].min(room[from][via] + room[via][to]);
            }
        }
    }
    let middle = |goal: usize| {
        let ends: i64 = (0..count).map(|other| room[other][goal] - room[goal][other]).sum();
        2 * ends.div_euclid(2 * count as i64) + colour(goal)
    };
    Some((0..count).map(middle).collect())
}
