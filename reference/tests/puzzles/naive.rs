//! Searches that use nothing but the replay's rules, and prune nothing.

use std::collections::{BTreeMap, HashSet};

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban;

/// What it costs to solve the level from this position.
pub fn sokoban_cost(start: &sokoban::Game, metric: sokoban::Metric) -> Option<u64> {
    let mut open = BTreeMap::from([(start.cost(metric), vec![start.clone()])]);
    let mut seen = HashSet::new();
    while let Some((cost, games)) = open.pop_first() {
        for game in games.into_iter().filter(|game| seen.insert(game.draw())) {
            if game.is_solved() {
                return Some(cost - start.cost(metric));
            }
            for direction in Direction::ALL {
                let mut next = game.clone();
                if next.step(direction).is_ok() {
                    open.entry(next.cost(metric)).or_default().push(next);
                }
            }
        }
    }
    None
}
