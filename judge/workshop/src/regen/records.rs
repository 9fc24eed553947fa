//! Which solution of a puzzle is to be the expected one: the stored one, the reference's, or one
//! that someone offers. Each is replayed first, and among equals they rank in that order.

use gridjudge_base::{Content, Error};
use gridjudge_problem::{Case, Checker, PuzzleChecker};
use gridjudge_puzzles::variant::{Entry, Flaw};

use super::{Change, DIFFERS, Decision, NO_FILE, Regen, no_answer};
use crate::reference::Attempt;

/// A cheaper solution in place of one by which people may have been graded.
#[derive(Clone, Copy, Debug)]
pub struct NewRecord {
    pub old: u64,
    pub new: u64,
    /// Dearer solutions fail, where otherwise they lose points.
    pub is_required: bool,
}

pub(super) struct Candidate {
    content: Content,
    entries: Vec<Entry>,
    proved: bool,
    is_offered: bool,
}

#[derive(Default)]
pub(super) struct Offers {
    /// The cheapest, if it beats the stored answer.
    pub best: Option<Candidate>,
    /// Why the first does not hold, if none does.
    pub refusal: Option<String>,
}

impl Regen<'_> {
    pub(super) fn offers(&self, case: &Case, input: &Content) -> Result<Offers, Error> {
        let (Some(offered), Checker::Puzzle(puzzle)) = (self.offered, &case.checker) else {
            return Ok(Offers::default());
        };
        let (mut best, mut refusal) = (None::<Candidate>, None);
        for output in offered.for_case(case) {
            let content = puzzle.restate(input, output)?;
            match puzzle.replay_answer(input, &content)? {
                Ok(entries) if !entries.iter().all(is_replayed) => {
                    refusal.get_or_insert("it does not give the moves for every board".to_owned());
                }
                Ok(entries)
                    if best.as_ref().is_none_or(|best| improves(&entries, &best.entries)) =>
                {
                    best = Some(Candidate { content, entries, proved: false, is_offered: true });
                }
                Ok(_) => {}
                Err(flaw) => _ = refusal.get_or_insert(flaw.message),
            }
        }
        refusal.take_if(|_| best.is_some());
        if let Some(offer) = &best
            && self
                .stored(case, input, puzzle)?
                .is_ok_and(|stored| !improves(&offer.entries, &stored))
        {
            best = None;
        }
        Ok(Offers { best, refusal })
    }

    pub(super) fn decide_by_replay(
        &self,
        case: &Case,
        input: &Content,
        puzzle: &PuzzleChecker,
        (attempt, offer): (Attempt, Option<Candidate>),
        was_proved: bool,
    ) -> Result<Decision, Error> {
        let stored = self.stored(case, input, puzzle)?;
        let can_stay = |stored: &Vec<Entry>| was_proved || stored.iter().all(is_replayed);
        let new = match (attempt, offer) {
            (Attempt::Answer { content, proved }, offer) => {
                let entries = puzzle.replay_answer(input, &content)?.map_err(
                    |Flaw { message, picture }| {
                        no_answer(
                            case,
                            &format!("the reference's answer does not hold: {message}\n{picture}"),
                        )
                    },
                )?;
                let own = Candidate { content, entries, proved, is_offered: false };
                stored.iter().try_for_each(|stored| own.withstands(case, "stored", stored))?;
                offer
                    .iter()
                    .try_for_each(|offer| own.withstands(case, "offered", &offer.entries))?;
                offer.filter(|offer| improves(&offer.entries, &own.entries)).unwrap_or(own)
            }
            (Attempt::GaveUp(_), Some(offer)) => offer,
            (Attempt::GaveUp(_), None) if stored.as_ref().is_ok_and(can_stay) => {
                return Ok(Decision::Keep { proved: was_proved });
            }
            (Attempt::GaveUp(cause) | Attempt::Crashed(cause), _) => {
                return Err(no_answer(case, &cause));
            }
        };
        let Candidate { content, entries, proved, is_offered } = new;
        let (reason, new_record) = match stored {
            Err(reason) => (reason, None),
            Ok(stored) if is_no_worse(&stored, &entries) => {
                return Ok(Decision::Keep { proved: proved || was_proved });
            }
            Ok(stored) if beats_anywhere(&entries, &stored) => {
                let total =
                    |entries: &[Entry]| entries.iter().map(Entry::cost).sum::<Option<u64>>();
                let is_required = puzzle.requires_optimal;
                let costs = total(&stored).zip(total(&entries));
                let whose = if is_offered { "offered" } else { "new" };
                let new_record = costs.map(|(old, new)| NewRecord { old, new, is_required });
                (format!("the {whose} solution costs less"), new_record)
            }
            Ok(_) => (DIFFERS.to_owned(), None),
        };
        let change =
            Change { new_record, is_adopted: is_offered, ..Change::of(case, reason, Vec::new()) };
        Ok(Decision::Replace { change, content, proved })
    }

    /// The stored answer replayed, or why there is none that holds.
    fn stored(
        &self,
        case: &Case,
        input: &Content,
        puzzle: &PuzzleChecker,
    ) -> Result<Result<Vec<Entry>, String>, Error> {
        if !case.answer.is_file() {
            return Ok(Err(NO_FILE.to_owned()));
        }
        let replayed = puzzle.replay_answer(input, &self.problem.file(&case.answer))?;
        Ok(replayed.map_err(|flaw| format!("the stored answer does not hold ({})", flaw.message)))
    }
}

impl Candidate {
    fn withstands(&self, case: &Case, whose: &str, rival: &[Entry]) -> Result<(), Error> {
        if self.proved && beats_anywhere(rival, &self.entries) {
            return Err(Error::judge(format!(
                "case {}: the {whose} solution is legal and beats the solver's optimum; this is a bug in gridjudge",
                case.name
            )));
        }
        Ok(())
    }
}

fn is_replayed(entry: &Entry) -> bool {
    matches!(entry, Entry::Replayed(_))
}

fn beats(one: &Entry, other: &Entry) -> bool {
    is_replayed(one) && other.cost().is_none_or(|cost| one.cost() < Some(cost))
}

fn beats_anywhere(one: &[Entry], other: &[Entry]) -> bool {
    one.iter().zip(other).any(|(one, other)| beats(one, other))
}

fn is_no_worse(one: &[Entry], other: &[Entry]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.cost() == other.cost() || beats(one, other))
}

fn improves(one: &[Entry], other: &[Entry]) -> bool {
    is_no_worse(one, other) && beats_anywhere(one, other)
}
