//! The puzzle checkers. The best cost comes from replaying the stored answer, never from its numbers.

use std::io::Read;

use gridjudge_base::Error;
use gridjudge_problem::{PuzzleChecker, Verdict};
use gridjudge_puzzles::variant::{Entry, Flaw};
use gridjudge_reference::explain::{FailedCase, Feedback, MAX_OUTPUT_BYTES};

use super::compare::{NOTHING_PRINTED, is_blank};
use super::evidence::Evidence;
use crate::score::two_decimals;
use crate::{Costs, Judgement, Lesson};

pub(super) fn check(checker: &PuzzleChecker, evidence: &Evidence<'_>) -> Result<Judgement, Error> {
    let best = match checker.replay_answer(evidence.input, evidence.answer)? {
        Ok(best) => best,
        Err(Flaw { message, picture }) => {
            return Ok(wrong_answer_file(&message).with_detail(picture));
        }
    };
    let judgement = match checker.replay(evidence.input, evidence.output, evidence.author)? {
        Ok(given) => rank(checker, &given, &best, evidence.proved),
        Err(_) if is_blank(evidence.output).map_err(|cause| evidence.output.error(cause))? => {
            return Ok(Judgement::new(Verdict::WA, NOTHING_PRINTED));
        }
        Err(Flaw { message, picture }) => Judgement::new(Verdict::WA, message).with_detail(picture),
    };
    Ok(match judgement.verdict {
        Verdict::WA => with_feedback(judgement, feedback(checker, evidence, &best)),
        _ => judgement,
    })
}

/// The verdict is settled by now, and stands whether or not it can be explained.
fn feedback(checker: &PuzzleChecker, evidence: &Evidence<'_>, best: &[Entry]) -> Option<Feedback> {
    let mut output = Vec::new();
    evidence.output.open().ok()?.take(MAX_OUTPUT_BYTES + 1).read_to_end(&mut output).ok()?;
    (checker.builtin.puzzle.feedback)(&FailedCase {
        variant: checker.builtin.variant,
        input: &evidence.input.text().ok()?,
        metric: checker.metric,
        best,
        output: Some(&output[..]).filter(|output| output.len() as u64 <= MAX_OUTPUT_BYTES)?,
        author: evidence.author,
    })
}

/// Judges replayed answers against the best ones.
pub fn rank(checker: &PuzzleChecker, given: &[Entry], best: &[Entry], proved: bool) -> Judgement {
    let unit = checker.metric_name().replace('+', " + ");
    let shown = |cost: Option<u64>| {
        cost.map_or_else(|| "-1 (no solution)".to_owned(), |cost| cost.to_string())
    };
    let (mut wrong, mut record) = (None, None);
    let (mut spent, mut needed) = (0, 0);
    for (index, (entry, best)) in given.iter().zip(best).enumerate() {
        let board = if given.len() > 1 { format!("board {}: ", index + 1) } else { String::new() };
        let (found, expected) = (shown(entry.cost()), shown(best.cost()));
        let beats = best.cost().is_none_or(|best| entry.cost().is_some_and(|cost| cost < best));
        match entry {
            Entry::Replayed(_) if beats && proved => {
                let cause = format!(
                    "{board}a legal solution has {unit} = {found}, but {expected} is marked as proved"
                );
                return Judgement { costs: costs(given), ..wrong_answer_file(&cause) };
            }
            Entry::Replayed(_) if beats => {
                record.get_or_insert(format!(
                    "{board}a new record: {unit} = {found}, against the stored {expected}"
                ));
            }
            _ if entry.cost() == best.cost() => {}
            Entry::Replayed(_) if !checker.requires_optimal => {}
            Entry::Replayed(_) => {
                _ = wrong.get_or_insert(format!(
                    "{board}solved, but {unit} = {found}, and the best is {expected}"
                ))
            }
            _ => _ = wrong.get_or_insert(format!("{board}expected {expected}, found {found}")),
        }
        if let Entry::Replayed(counts) = entry {
            spent += counts.cost;
            needed += best.cost().map_or(counts.cost, |best| best.min(counts.cost));
        }
    }
    let new_record = record.is_some();
    let judgement = match (wrong, record) {
        (Some(message), _) => Judgement::new(Verdict::WA, message),
        (None, _) if needed < spent => Judgement {
            // Only the best cost shows as full points, however close another comes.
            score: Some(two_decimals(100.0 * needed as f64 / spent as f64).min(99.99)),
            ..Judgement::new(Verdict::AC, format!("{unit} = {spent}, and the best is {needed}"))
        },
        (None, record) => Judgement::new(Verdict::AC, record.unwrap_or_default()),
    };
    // A bare count is a cost only if it is right.
    let is_backed = judgement.verdict == Verdict::AC
        || given.iter().all(|entry| matches!(entry, Entry::Replayed(_)));
    Judgement {
        costs: if is_backed { costs(given) } else { Costs::default() },
        new_record,
        ..judgement
    }
}

fn with_feedback(mut judgement: Judgement, feedback: Option<Feedback>) -> Judgement {
    let Some(Feedback { explanation, film }) = feedback else { return judgement };
    judgement.message.extend(explanation.gist.map(|gist| format!("; {gist}")));
    *judgement.lesson = Lesson {
        first_wasted_move: explanation.first_wasted_move,
        best_move: explanation.best_move,
        first_fatal_move: explanation.first_fatal_move,
        explanation: explanation.sentences.join("\n"),
        player: Some(film.player()),
    };
    judgement
}

fn wrong_answer_file(cause: &str) -> Judgement {
    Judgement::new(Verdict::JE, format!("the expected answer is wrong: {cause}"))
}

fn costs(entries: &[Entry]) -> Costs {
    let of_entry = |entry: &Entry| {
        let by_name = if let Entry::Replayed(counts) = entry { &counts.by_name[..] } else { &[] };
        let counts = by_name.iter().map(|&(name, count)| (name.to_owned(), count)).collect();
        Costs { cost: Some(entry.cost().unwrap_or(0)), counts }
    };
    Costs::total(&entries.iter().map(of_entry).collect::<Vec<_>>())
}
