//! Klotski: wasted moves, and counts that are in the wrong metric.

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::klotski::{
    Board, COUNTS, Cursor, Metric, Move, Reader, Replay, parse_boards,
};
use gridjudge_puzzles::playback::Playback;
use gridjudge_puzzles::variant::{Announced, Variant};

use super::hint::{best_move, best_new_move, search};
use crate::explain::waste::{self, Analysis, BestMove};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Effort, Hint};
use crate::{Defect, Outcome};

const METRICS: &str = "A move is one tile's whole travel, round any corners. \
                       A slide is one straight stretch, and a step one square.";

/// Explains a move list that was read by a recording reader.
pub fn explain(
    replay: &Replay<'_>,
    metric: Metric,
    mut effort: Effort,
) -> Result<Explanation, Defect> {
    let mut found = Explanation::default();
    let moves = replay.game.cost(Metric::Moves);
    // A move that turns illegal on its way is not a move.
    let whole_moves = replay.illegal.as_ref().map_or(moves, |illegal| illegal.step - 1);
    waste::explain(&metric, replay.playback(), whole_moves, &mut effort, &mut found)?;
    if let (Some(Announced::Count(count)), None) = (replay.announced, &replay.illegal)
        && count != moves
    {
        let is_count = |metric: &&Metric| replay.game.cost(**metric) == count;
        let clause = match Metric::ALL.iter().find(is_count) {
            _ if moves == 0 => optimum_in(replay.game.board(), count, metric, &mut effort)?,
            other => other.map(|other| format!("{count} is the list's length in {}", other.name())),
        };
        found.sentences.extend(clause.as_ref().map(|clause| format!("{clause}.")));
        found.gist = clause.or(found.gist);
    }
    Ok(found)
}

/// A clause that names the metrics, besides the one `asked` for, in which `count` is the optimum.
fn optimum_in(
    board: &Board,
    count: u64,
    asked: Metric,
    effort: &mut Effort,
) -> Result<Option<String>, Defect> {
    let mut names = Vec::new();
    for &metric in Metric::ALL.iter().filter(|&&metric| metric != asked) {
        let outcome = search(board, metric, effort)?.outcome;
        if matches!(outcome, Outcome::Optimal(best) if best.cost == count) {
            names.push(metric.name());
        }
    }
    let metrics = Some(names.join(" and in ")).filter(|names| !names.is_empty());
    Ok(metrics.map(|metrics| format!("{count} is this board's optimum in {metrics}")))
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
        // Only the last move can still be lengthened: another tile's has ended each of the others.
        match position.played() == position.length() {
            true => best_move(&position.game, *self, effort),
            false => best_new_move(&position.game, *self, effort),
        }
    }

    fn advice(&self, position: &Cursor<'a>, next: &Move) -> BestMove {
        let tile = position.game.board().tile_named(next.tile).expect("a hint names a tile");
        let mut route = vec![position.game.places()[tile]];
        next.path.iter().for_each(|&direction| route.push(route[route.len() - 1].step(direction)));
        BestMove { notation: next.to_string(), words: next.to_string(), route }
    }
}

/// A count has no moves to show, so the film is of a best solution.
pub(super) fn feedback_on_counts(case: &FailedCase<'_>) -> Option<Feedback> {
    let (boards, metric) = (parse_boards(case.input).ok()?, Metric::ALL[case.metric]);
    let posed = COUNTS.pose(case.input, case.metric).ok()?;
    let given = posed.replay(&mut Scanner::new(case.output), case.author).ok()?;
    let index = given.iter().zip(case.best).position(|(one, best)| one.cost() != best.cost())?;
    let (board, mut effort) = (&boards[index], Feedback::EFFORT);
    let gist = match given[index].cost() {
        Some(count) => optimum_in(board, count, metric, &mut effort).ok()?,
        None => None,
    };
    let outcome = search(board, metric, &mut effort).ok()?.outcome;
    let (title, moves) = match outcome.solution() {
        Some(best) => (format!("board {}: a best solution", index + 1), &best.moves[..]),
        None => (format!("board {}", index + 1), &[][..]),
    };
    let sentences = Vec::from_iter(gist.as_ref().map(|_| METRICS.to_owned()));
    let explanation = Explanation { gist, sentences, ..Explanation::default() };
    Some(Feedback::new(&title, &Replay::of_moves(board, moves), explanation))
}

pub(super) fn feedback_on_moves(case: &FailedCase<'_>) -> Option<Feedback> {
    let (boards, metric) = (parse_boards(case.input).ok()?, Metric::ALL[case.metric]);
    let reader = Reader::recording(case.author);
    let replays = reader.all(&boards, &mut Scanner::new(case.output)).ok()?;
    let index = case.first_wrong(&replays)?;
    let explanation = explain(&replays[index], metric, Feedback::EFFORT).ok()?;
    Some(Feedback::new(&format!("board {}", index + 1), &replays[index], explanation))
}
