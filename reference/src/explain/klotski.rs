//! Klotski: wasted moves, and counts that are in the wrong metric.

use gridjudge_puzzles::klotski::{Announced, Board, Cursor, Metric, Move, Replay};

use super::Explanation;
use super::waste::{self, Advice, Tutor};
use crate::hint::{self, Effort, Hint};
use crate::{Defect, Outcome};

/// Explains a move list that was read by a recording reader.
pub fn klotski(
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
pub(super) fn optimum_in(
    board: &Board,
    count: u64,
    asked: Metric,
    effort: &mut Effort,
) -> Result<Option<String>, Defect> {
    let mut names = Vec::new();
    for &metric in Metric::ALL.iter().filter(|&&metric| metric != asked) {
        let outcome = effort.klotski(board, metric)?.outcome;
        if matches!(outcome, Outcome::Optimal(best) if best.cost == count) {
            names.push(metric.name());
        }
    }
    let metrics = Some(names.join(" and in ")).filter(|names| !names.is_empty());
    Ok(metrics.map(|metrics| format!("{count} is this board's optimum in {metrics}")))
}

impl<'a> Tutor<Cursor<'a>> for Metric {
    type Move = Move;
    const NOUN: &'static str = "move";

    fn metric(&self) -> &'static str {
        self.name()
    }

    fn spent(&self, position: &Cursor<'a>) -> u64 {
        position.game.cost(*self)
    }

    fn hint(&self, position: &Cursor<'a>, effort: &mut Effort) -> Result<Hint<Move>, Defect> {
        hint::klotski(&position.game, *self, effort)
    }

    fn advice(&self, position: &Cursor<'a>, next: &Move) -> Advice {
        let tile = position.game.board().tile_named(next.tile).expect("a hint names a tile");
        let mut route = vec![position.game.places()[tile]];
        next.path.iter().for_each(|&direction| route.push(route[route.len() - 1].step(direction)));
        Advice { notation: next.to_string(), words: next.to_string(), route }
    }
}
