//! A best step in a game that is under way.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Game, Metric, Solution};

use super::aim::Aim;
use super::solver::{prove, solve};
use crate::hint::{Advice, Effort, Hint, in_words};
use crate::{Defect, Report};

/// A hint stops here even if it has not come to a push.
const MAX_HINTED_STEPS: usize = 40;

pub fn best_step(
    game: &Game,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Hint<Direction>, Defect> {
    Ok(Hint::of(search(game, Aim::Best(metric), effort)?, |solution| solution.steps().next()))
}

pub(super) fn search(
    game: &Game,
    aim: Aim,
    effort: &mut Effort,
) -> Result<Report<Solution>, Defect> {
    let squares = game.squares().width() * game.squares().height();
    effort.spend(squares, |budget| match aim {
        Aim::Any => solve(&game.position(), aim, budget),
        _ => prove(&game.position(), aim, budget),
    })
}

/// Follows best steps from `first` up to a push, as far as the effort lasts.
pub(super) fn way_to_a_push(
    mut game: Game,
    metric: Metric,
    first: Direction,
    effort: &mut Effort,
) -> Advice {
    let (mut walk, mut step) = (Vec::new(), first);
    let push = loop {
        if game.step(step) == Ok(true) {
            break Some(step);
        }
        walk.push(step);
        match best_step(&game, metric, effort) {
            Ok(Hint::Best { next, .. }) if walk.len() < MAX_HINTED_STEPS => step = next,
            _ => break None,
        }
    };
    let sentence = match (&walk[..], push) {
        ([], _) => format!("Push {first}."),
        (_, Some(push)) => format!("Walk {}, and push {push}.", in_words(&walk)),
        (_, None) => format!("Walk {}.", in_words(&walk)),
    };
    let path = walk.into_iter().chain(push).map(Direction::letter).collect();
    Advice { tile: None, path, sentence }
}
