//! Searches that use nothing but the replay's rules, and prune nothing.

use std::collections::{BTreeMap, HashSet};

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::{klotski, sokoban};

/// What it costs to solve the level from this position.
pub fn sokoban_cost(start: &sokoban::Game, metric: sokoban::Metric) -> Option<u64> {
    let step = |game: &sokoban::Game, direction| {
        let mut next = game.clone();
        next.step(direction).ok().map(|_| (next.cost(metric) - start.cost(metric), next))
    };
    let next = |game: &_| Direction::ALL.iter().filter_map(|&way| step(game, way)).collect();
    cheapest(start.clone(), sokoban::Game::draw, sokoban::Game::is_solved, next)
}

/// The least of one count from the start, and the least of the other with so few.
pub fn sokoban_counts(
    level: &sokoban::Level,
    [first, second]: [sokoban::Metric; 2],
) -> Option<(u64, u64)> {
    let step = |game: &sokoban::Game, direction| {
        let mut next = game.clone();
        next.step(direction).ok().map(|_| (next.cost(first) << 32 | next.cost(second), next))
    };
    let next = |game: &_| Direction::ALL.iter().filter_map(|&way| step(game, way)).collect();
    let both =
        cheapest(sokoban::Game::new(level), sokoban::Game::draw, sokoban::Game::is_solved, next)?;
    Some((both >> 32, both & 0xffff_ffff))
}

/// The optimum of a board.
pub fn klotski_cost(board: &klotski::Board, metric: klotski::Metric) -> Option<u64> {
    let next = |game: &_| klotski_moves(game).into_iter().map(|(_, to)| (to.cost(metric), to));
    let (draw, is_solved) = (klotski::Game::draw, klotski::Game::is_solved);
    cheapest(klotski::Game::new(board), draw, is_solved, |game| next(game).collect())
}

/// The least that a game costs in all. The rules count its next move, which may go on with the last.
pub fn klotski_total(game: &klotski::Game<'_>, metric: klotski::Metric) -> Option<u64> {
    let total = |game: &klotski::Game<'_>| {
        Some(game.cost(metric) + klotski_cost(&game.position(), metric)?)
    };
    let anew = total(game)?;
    let next = klotski_moves(game).into_iter().map(|(_, next)| next);
    let going_on =
        next.filter(|next| next.cost(klotski::Metric::Moves) == game.cost(klotski::Metric::Moves));
    going_on.filter_map(|next| total(&next)).chain([anew]).min()
}

/// Every legal move as a line of a move list, with the position that it makes.
pub fn klotski_moves<'a>(game: &klotski::Game<'a>) -> Vec<(String, klotski::Game<'a>)> {
    let mut moves = Vec::new();
    for tile in game.board().tiles() {
        let can_step = |&direction: &Direction| game.clone().step(tile.name, direction).is_ok();
        let is_free = Direction::ALL.iter().any(can_step);
        for to in game.board().squares().points().filter(|_| is_free) {
            let mut next = game.clone();
            if next.travel(tile.name, to).is_ok() {
                moves.push((format!("{} {} {}", char::from(tile.name), to.x, to.y), next));
            }
        }
    }
    moves
}

/// `next` gives each game with its cost from the start.
fn cheapest<G>(
    start: G,
    draw: impl Fn(&G) -> String,
    is_solved: impl Fn(&G) -> bool,
    next: impl Fn(&G) -> Vec<(u64, G)>,
) -> Option<u64> {
    let mut open = BTreeMap::from([(0, vec![start])]);
    let mut seen = HashSet::new();
    while let Some((cost, games)) = open.pop_first() {
        for game in games.into_iter().filter(|game| seen.insert(draw(game))) {
            if is_solved(&game) {
                return Some(cost);
            }
            next(&game)
                .into_iter()
                .for_each(|(cost, game)| open.entry(cost).or_default().push(game));
        }
    }
    None
}
