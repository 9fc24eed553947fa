//! The puzzle checkers. The best cost comes from replaying the stored answer, never from its numbers.

use std::fmt;
use std::io::Read;

use gridjudge_puzzles::contest::{Author, Entry, Flaw, Posed};
use gridjudge_puzzles::text::Scanner;
use gridjudge_reference::builtin::Builtin;
use gridjudge_reference::explain::feedback::{Failure, Feedback, MAX_OUTPUT_BYTES};

use super::{Evidence, NOTHING_PRINTED, is_blank};
use crate::report::two_decimals;
use crate::{Content, Costs, Error, Judgement, Lesson, Verdict};

/// One puzzle's checker, with a problem's choices.
#[derive(Clone, Copy)]
pub struct PuzzleChecker {
    /// The formats, rules and solver.
    pub builtin: &'static Builtin,
    /// An index into the contest's metrics.
    pub metric: usize,
    /// Otherwise any legal solution passes, and is scored.
    pub requires_optimal: bool,
}

impl fmt::Display for PuzzleChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let require = if self.requires_optimal { "optimal" } else { "solved" };
        write!(f, "{} in {}, {require}", self.builtin.contest.name(), self.metric_name())
    }
}

impl PuzzleChecker {
    /// The metric's name.
    pub fn metric_name(&self) -> &'static str {
        self.builtin.contest.metrics()[self.metric]
    }

    pub(super) fn pose(&self, input: &Content) -> Result<Box<dyn Posed>, Error> {
        let posed = self.builtin.contest.pose(&input.text()?, self.metric);
        posed.map_err(|error| Error::Input(error.in_file(input.path().display())))
    }

    /// Replays a text that is meant as the expected answer to `input`.
    pub fn replay_answer(
        &self,
        input: &Content,
        answer: &Content,
    ) -> Result<Result<Vec<Entry>, Flaw>, Error> {
        self.replay_stored(&*self.pose(input)?, answer)
    }

    /// What someone handed in for `input`, as an expected answer would have it. Not yet replayed.
    pub fn restate(&self, input: &Content, output: &Content) -> Result<Content, Error> {
        let text = output.text()?;
        Ok(Content::Bytes(self.pose(input)?.restate(&text).unwrap_or(text).into_bytes()))
    }

    fn replay_stored(
        &self,
        posed: &dyn Posed,
        answer: &Content,
    ) -> Result<Result<Vec<Entry>, Flaw>, Error> {
        let replayed = replay(posed, answer, Author::Setter)?;
        Ok(replayed.and_then(|entries| {
            match entries.contains(&Entry::Unsolvable) && !self.builtin.contest.allows_unsolvable()
            {
                true => Err(Flaw::new(
                    "it says that there is no solution, but every case must have one",
                )),
                false => Ok(entries),
            }
        }))
    }

    pub(super) fn check(&self, evidence: &Evidence<'_>) -> Result<Judgement, Error> {
        let posed = self.pose(evidence.input)?;
        let best = match self.replay_stored(&*posed, evidence.answer)? {
            Ok(best) => best,
            Err(Flaw { message, picture }) => {
                return Ok(wrong_answer_file(&message).with_detail(picture));
            }
        };
        let judgement = match replay(&*posed, evidence.output, evidence.author)? {
            Ok(given) => self.rank(&given, &best, evidence.proved),
            Err(_)
                if is_blank(evidence.output).map_err(|cause| evidence.output.error(cause))? =>
            {
                return Ok(Judgement::new(Verdict::WA, NOTHING_PRINTED));
            }
            Err(Flaw { message, picture }) => {
                Judgement::new(Verdict::WA, message).with_detail(picture)
            }
        };
        Ok(match judgement.verdict {
            Verdict::WA => with_feedback(judgement, self.feedback(evidence, &best)),
            _ => judgement,
        })
    }

    /// The verdict is settled by now, and stands whether or not it can be explained.
    fn feedback(&self, evidence: &Evidence<'_>, best: &[Entry]) -> Option<Feedback> {
        let mut output = Vec::new();
        evidence.output.open().ok()?.take(MAX_OUTPUT_BYTES + 1).read_to_end(&mut output).ok()?;
        (self.builtin.teach)(&Failure {
            input: &evidence.input.text().ok()?,
            metric: self.metric,
            best,
            output: Some(&output[..]).filter(|output| output.len() as u64 <= MAX_OUTPUT_BYTES)?,
            author: evidence.author,
        })
    }

    pub(crate) fn rank(&self, given: &[Entry], best: &[Entry], proved: bool) -> Judgement {
        let unit = self.metric_name().replace('+', " + ");
        let shown = |cost: Option<u64>| {
            cost.map_or_else(|| "-1 (no solution)".to_owned(), |cost| cost.to_string())
        };
        let (mut wrong, mut record) = (None, None);
        let (mut spent, mut needed) = (0, 0);
        for (index, (entry, best)) in given.iter().zip(best).enumerate() {
            let board =
                if given.len() > 1 { format!("board {}: ", index + 1) } else { String::new() };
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
                Entry::Replayed(_) if !self.requires_optimal => {}
                Entry::Replayed(_) => {
                    _ = wrong.get_or_insert(format!(
                        "{board}solved, but {unit} = {found}, and the best is {expected}"
                    ))
                }
                _ => _ = wrong.get_or_insert(format!("{board}expected {expected}, found {found}")),
            }
            if let Entry::Replayed(tally) = entry {
                spent += tally.cost;
                needed += best.cost().map_or(tally.cost, |best| best.min(tally.cost));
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
}

fn replay(
    posed: &dyn Posed,
    text: &Content,
    author: Author,
) -> Result<Result<Vec<Entry>, Flaw>, Error> {
    let mut scanner = Scanner::new(text.open().map_err(|cause| text.error(cause))?);
    let replayed = posed.replay(&mut scanner, author);
    scanner.finish().map_err(|cause| text.error(cause))?;
    Ok(replayed)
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
        let (moves, pushes) = match entry {
            Entry::Replayed(tally) => tally.moves_and_pushes.unzip(),
            _ => (None, None),
        };
        Costs { cost: Some(entry.cost().unwrap_or(0)), moves, pushes }
    };
    Costs::total(&entries.iter().map(of_entry).collect::<Vec<_>>())
}
