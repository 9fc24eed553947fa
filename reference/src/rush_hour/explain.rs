//! Rush Hour: best moves, wasted moves, and counts of squares in place of moves.

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::playback::Playback;
use gridjudge_puzzles::rush_hour::{
    Cursor, Game, Metric, Move, Replay, SIDE, parse_boards, replay_lists,
};
use gridjudge_puzzles::variant::Announced;

use super::solver::solve;
use crate::Defect;
use crate::explain::waste::{self, Analysis, BestMove};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Advice, Effort, Hint};

/// Explains a move list.
pub fn explain(
    replay: &Replay<'_>,
    metric: Metric,
    mut effort: Effort,
) -> Result<Explanation, Defect> {
    let (mut found, start) = (Explanation::default(), replay.playback());
    waste::explain(&metric, start.clone(), start.length(), &mut effort, &mut found)?;
    let steps = replay.game.cost(Metric::Steps);
    if replay.announced == Some(Announced::Count(steps)) && steps != start.length() {
        let clause = format!("{steps} is the list's length in steps");
        found.sentences.push(format!("{clause}. A slide of any distance is one move."));
        found.gist = Some(clause);
    }
    Ok(found)
}

/// A best move. It may lengthen the last slide, and then costs nothing.
pub(super) fn hint(
    replay: &Replay<'_>,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Hint<Advice>, Defect> {
    let (game, mut free) = (&replay.game, Vec::new());
    if let Some(last) = replay.moves.last().filter(|_| metric == Metric::Moves) {
        free.extend((1..SIDE as i16).map_while(|squares| {
            let (next, mut after) =
                (Move { distance: last.distance.signum() * squares, ..*last }, game.clone());
            after.play(next).ok().map(|()| (next, after))
        }));
    }
    let hint = best_move(game, metric, effort)?
        .or_going_on(free.clone(), |after| best_move(after, metric, effort))?;
    Ok(hint.map(|next| {
        let direction = next.direction(game.board().cars()[car_of(game, next)]);
        let path = vec![direction; next.distance.unsigned_abs().into()];
        match free.iter().any(|(own, _)| *own == next) {
            true => Advice::to_go_on(next.car, &path),
            false => Advice::to_move(next.car, &path),
        }
    }))
}

fn best_move(game: &Game<'_>, metric: Metric, effort: &mut Effort) -> Result<Hint<Move>, Defect> {
    let report = effort.spend(SIDE * SIDE, |budget| solve(&game.position(), metric, budget))?;
    Ok(Hint::of(report, |moves| moves.first().copied()))
}

fn car_of(game: &Game<'_>, next: Move) -> usize {
    game.board().car_named(next.car).expect("a hint names a car")
}

impl<'a> Analysis<Cursor<'a>> for Metric {
    type Move = Move;
    const NOUN: &'static str = "move";

    fn metric(&self) -> &'static str {
        self.name()
    }

    fn spent(&self, position: &Cursor<'a>) -> u64 {
        position.game.cost(*self)
    }

    fn hint(&self, position: &Cursor<'a>, effort: &mut Effort) -> Result<Hint<Move>, Defect> {
        best_move(&position.game, *self, effort)
    }

    fn advice(&self, Cursor { game, .. }: &Cursor<'a>, &next: &Move) -> BestMove {
        let route = game.way(car_of(game, next), next).collect();
        BestMove { notation: next.to_string(), words: next.to_string(), route }
    }
}

pub(super) fn feedback(case: &FailedCase<'_>) -> Option<Feedback> {
    let boards = parse_boards(case.input).ok()?.boards;
    let replays = replay_lists(&boards, &mut Scanner::new(case.output), case.author).ok()?;
    let index = case.first_wrong(&replays)?;
    let explanation = explain(&replays[index], Metric::ALL[case.metric], Feedback::EFFORT).ok()?;
    Some(Feedback::new(&format!("board {}", index + 1), &replays[index], explanation))
}
