//! Sokoban: wasted steps, fatal steps, and vectors with rows and columns swapped.

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::picture::{Mark, Remark};
use gridjudge_puzzles::playback::Playback;
use gridjudge_puzzles::sokoban::{Collection, Cursor, Metric, Recording, Strides, notation_of};
use gridjudge_puzzles::variant::Author;

use super::aim::Aim;
use super::deadlock::{Deadlock, DeadlockKind};
use super::hint::{best_step, search};
use crate::explain::bisect::Boundary;
use crate::explain::waste::{self, Analysis, BestMove, OptimalPart};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Effort, Hint};
use crate::{Defect, Outcome};

/// Run-length counts can make a short output a long solution, which then gets no feedback.
const MAX_STEPS: u64 = 1_000_000;

pub fn explain(
    recording: &Recording<'_>,
    metric: Metric,
    mut effort: Effort,
) -> Result<Explanation, Defect> {
    let mut found = Explanation::default();
    let start = recording.playback();
    let optimal_part =
        waste::explain(&metric, start.clone(), start.length(), &mut effort, &mut found)?;
    match optimal_part {
        _ if recording.replay.game.is_solved() => {}
        OptimalPart::Hopeless => {}
        OptimalPart::Unknown => explain_loss(start, false, &mut effort, &mut found)?,
        OptimalPart::Optimal(position) => explain_loss(position, true, &mut effort, &mut found)?,
    }
    if let Some(Strides { right, down }) = recording.swapped {
        let gist = "the vector would have worked with rows and columns swapped";
        let rows = recording.level().cody_rows();
        // What was played is not what was meant, so its faults would only mislead.
        found.sentences = vec![format!(
            "With rows and columns swapped, the vector solves the level: it has {right} for a step \
             right and {down} for a step down, in place of {rows} and 1."
        )];
        found.gist = Some(gist.to_owned());
    }
    Ok(found)
}

fn explain_loss(
    from: Cursor<'_>,
    is_known_solvable: bool,
    effort: &mut Effort,
    found: &mut Explanation,
) -> Result<(), Defect> {
    let (first, end) = (from.played(), from.length());
    // A simple deadlock takes no search, and the step that makes it is mostly the fatal one.
    let simple = Boundary { good: from.clone(), bad: None }
        .narrowed(end, |position| Ok(Some(Deadlock::find(&position.game).is_none())))?;
    let mut is_solvable = |position: &Cursor<'_>| {
        Ok(match search(&position.game, Aim::Any, effort)?.outcome {
            Outcome::GaveUp(_) => None,
            outcome => Some(outcome != Outcome::Unsolvable),
        })
    };
    let boundary = Boundary { good: from, bad: simple.bad }.narrowed(end, &mut is_solvable)?;
    let Some(lost) = boundary.bad else {
        if boundary.good.played() == end && end > first {
            found.sentences.push("The level can still be solved from the last position.".into());
        }
        return Ok(());
    };
    let was_solvable = is_known_solvable
        || boundary.good.played() > first
        || is_solvable(&boundary.good)? == Some(true);
    found.first_fatal_move = boundary.exact().filter(|_| was_solvable);
    let deadlock = Deadlock::find(&boundary.good.after(lost).game);
    let (when, text) = match found.first_fatal_move {
        Some(_) => ("", format!("step {lost} is fatal")),
        None => (" at the latest", format!("lost by step {lost}")),
    };
    let why = deadlock
        .as_ref()
        .map_or_else(|| "a full search from there finds no solution".to_owned(), reason);
    found
        .sentences
        .push(format!("After step {lost}{when}, the level can no longer be solved: {why}."));
    found.stuck_boxes = deadlock.map(|deadlock| deadlock.boxes).unwrap_or_default();
    found.gist = Some(text.clone());
    let marks = found.stuck_boxes.iter().copied().map(Mark::Stuck).collect();
    found.remarks.push(Remark { after: lost, text, marks });
    Ok(())
}

fn reason(Deadlock { kind, boxes }: &Deadlock) -> String {
    let places = boxes.iter().map(|at| format!("row {}, column {}", at.y + 1, at.x + 1));
    let places = places.collect::<Vec<_>>().join(" and ");
    match kind {
        DeadlockKind::Corner => format!("the box at {places} is stuck in a corner"),
        DeadlockKind::Pair => format!("the boxes at {places} are stuck as a pair on a wall"),
        DeadlockKind::Block => format!("the boxes at {places} are stuck in a 2 by 2 block"),
        DeadlockKind::DeadSquare => format!("no pushes can take the box at {places} to a goal"),
    }
}

impl<'a> Analysis<Cursor<'a>> for Metric {
    type Move = Direction;
    const NOUN: &'static str = "step";

    fn metric(&self) -> &'static str {
        self.name()
    }

    fn spent(&self, position: &Cursor<'a>) -> u64 {
        position.game.cost(*self)
    }

    fn hint(&self, position: &Cursor<'a>, effort: &mut Effort) -> Result<Hint<Direction>, Defect> {
        best_step(&position.game, *self, effort)
    }

    fn advice(&self, position: &Cursor<'a>, &next: &Direction) -> BestMove {
        let route = vec![position.game.player(), position.game.player().step(next)];
        let pushes = position.game.squares()[route[1]].boxed;
        let letter = if pushes { next.letter() } else { next.letter().to_ascii_lowercase() };
        let words = format!("{} {next}", if pushes { "push" } else { "walk" });
        BestMove { notation: letter.into(), words, route }
    }
}

pub(super) fn feedback(case: &FailedCase<'_>) -> Option<Feedback> {
    let collection = Collection::parse(case.input).ok()?;
    let owed = (case.author == Author::Program).then_some(notation_of(case.variant));
    let recording = Recording::read(collection.only_level().ok()?, case.output, owed).ok()?;
    if recording.replay.game.moves() > MAX_STEPS {
        return None;
    }
    let explanation = explain(&recording, Metric::ALL[case.metric], Feedback::EFFORT).ok()?;
    Some(Feedback::new("the submitted steps", &recording, explanation))
}
