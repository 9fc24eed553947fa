//! Works out what a problem's expected answers should be. Nothing is written until all are known.

use std::ops::ControlFlow;
use std::path::PathBuf;

use gridjudge_grading::checker::{Checker, PuzzleChecker};
use gridjudge_grading::problem::Reference;
use gridjudge_grading::problem::lock::{self, Lock, Record, Standing};
use gridjudge_grading::{Case, Content, Digest, Error, Judge, Problem, Verdict};
use gridjudge_puzzles::contest::Entry;
use gridjudge_reference::parallel::in_order;

use crate::{Attempt, Solver, Workspace};

/// What `regen` would do to one problem.
pub struct Proposal {
    /// The cases that are not up to date, in their order.
    pub changes: Vec<Change>,
    /// Cases whose stored solution stays because the reference gave up.
    pub kept_unimproved: Vec<String>,
    /// Set if the lock file differs from this text.
    lock: Option<(PathBuf, Content)>,
}

/// One case that is not up to date.
pub struct Change {
    /// The case's name.
    pub case: String,
    /// Why, in a few words.
    pub reason: String,
    /// The old answer against the new; may be empty.
    pub diff: String,
    /// `None` if only the case's record is stale.
    answer: Option<(PathBuf, Content)>,
}

/// Why there is no proposal.
#[derive(Debug)]
pub enum Failure {
    /// The reference crashed or gave up, as this explains.
    NoAnswer(String),
    /// A file is wrong, or the judge failed.
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Proposal {
    /// Whether applying it would write any file.
    pub fn writes(&self) -> bool {
        self.lock.is_some() || !self.changes.is_empty()
    }

    /// Writes all the answers and the lock, or none of them.
    pub fn apply(&self, workspace: &Workspace) -> Result<(), Error> {
        let files = self.changes.iter().map(|change| &change.answer).chain([&self.lock]).flatten();
        workspace.replace_all(files.map(|(path, content)| (&**path, content.open())))
    }
}

/// Runs the reference on every case, calling `progress` after each.
pub fn propose(
    judge: &Judge,
    problem: &Problem,
    reference: &Reference,
    jobs: usize,
    progress: &(dyn Fn(&Case) + Sync),
) -> Result<Proposal, Failure> {
    problem.require_settled()?;
    let regen = Regen { problem, solver: Solver::new(judge, problem, reference)? };
    let mut lock = Lock::default();
    let mut proposal = Proposal { changes: Vec::new(), kept_unimproved: Vec::new(), lock: None };
    let work = |case: &Case| regen.settle(case).inspect(|_| progress(case));
    let ended = in_order(&problem.cases, jobs, work, |case, settled| {
        let Settled { record, change, gave_up } =
            settled.map_or_else(ControlFlow::Break, ControlFlow::Continue)?;
        lock.cases.insert(case.name.clone(), record);
        proposal.changes.extend(change);
        proposal.kept_unimproved.extend(gave_up.then(|| case.name.clone()));
        ControlFlow::Continue(())
    });
    if let ControlFlow::Break(failure) = ended {
        return Err(failure);
    }
    proposal.lock = (lock != problem.lock)
        .then(|| (problem.root.join(lock::FILE), Content::Bytes(lock.to_text().into_bytes())));
    Ok(proposal)
}

struct Regen<'a> {
    problem: &'a Problem,
    solver: Solver<'a>,
}

struct Settled {
    record: Record,
    change: Option<Change>,
    gave_up: bool,
}

/// What becomes of a stored answer.
enum Decision {
    Keep { proved: bool },
    Replace { reason: String, content: Content, proved: bool },
}

impl Regen<'_> {
    fn settle(&self, case: &Case) -> Result<Settled, Failure> {
        let (input, stored) = (self.problem.file(&case.input), self.problem.file(&case.answer));
        case.checker.validate_input(&input)?;
        let metric = case.checker.metric();
        let input_hash = Digest::of(&input)?;
        let old = self.problem.lock.cases.get(&case.name);
        let was_proved = case.answer.is_file()
            && old.map(|old| old.standing(&input, &stored, metric)).transpose()?
                == Some(Standing::Proved);
        let attempt = self.solver.attempt(&case.checker, &input)?;
        let gave_up = matches!(attempt, Attempt::GaveUp(_));
        let decision = match &case.checker {
            Checker::Puzzle(puzzle) => self.decide_by_replay(case, puzzle, attempt, was_proved)?,
            _ => self.decide_by_text(case, attempt)?,
        };
        let change =
            |reason, diff, answer| Change { case: case.name.clone(), reason, diff, answer };
        let (answer, proved, change) = match decision {
            Decision::Keep { proved } => {
                let is_stale = old.is_some_and(|old| old.input != input_hash);
                let change = is_stale.then(|| {
                    change(
                        "the input changed, and the answer still holds".to_owned(),
                        String::new(),
                        None,
                    )
                });
                (Digest::of(&stored)?, proved, change)
            }
            Decision::Replace { reason, content, proved } => {
                let compare = || {
                    case.checker.for_stored_answers().compare(&stored, &content, ["stored", "new"])
                };
                let diff = if case.answer.is_file() { compare()?.detail } else { String::new() };
                (
                    Digest::of(&content)?,
                    proved,
                    Some(change(reason, diff, Some((case.answer.clone(), content)))),
                )
            }
        };
        let record = Record {
            input: input_hash,
            generator: None,
            answer,
            reference: self.solver.identity.clone(),
            metric: metric.map(str::to_owned),
            proved,
        };
        Ok(Settled { record, change, gave_up })
    }

    fn decide_by_text(&self, case: &Case, attempt: Attempt) -> Result<Decision, Failure> {
        let (content, proved) = match attempt {
            Attempt::Answer { content, proved } => (content, proved),
            Attempt::GaveUp(cause) | Attempt::Crashed(cause) => {
                return Err(no_answer(case, &cause));
            }
        };
        if !case.answer.is_file() {
            return Ok(Decision::Replace { reason: NO_FILE.to_owned(), content, proved });
        }
        let compared = case.checker.for_stored_answers().compare(
            &self.problem.file(&case.answer),
            &content,
            ["stored", "new"],
        )?;
        Ok(match compared.verdict {
            Verdict::AC => Decision::Keep { proved },
            _ => Decision::Replace { reason: DIFFERS.to_owned(), content, proved },
        })
    }

    fn decide_by_replay(
        &self,
        case: &Case,
        puzzle: &PuzzleChecker,
        attempt: Attempt,
        was_proved: bool,
    ) -> Result<Decision, Failure> {
        let input = self.problem.file(&case.input);
        let stored = match case.answer.is_file() {
            true => (puzzle.replay_answer(&input, &self.problem.file(&case.answer))?)
                .map_err(|flaw| format!("the stored answer does not hold ({})", flaw.message)),
            false => Err(NO_FILE.to_owned()),
        };
        let is_replayed = |entry: &Entry| matches!(entry, Entry::Replayed(_));
        let (content, proved) = match attempt {
            Attempt::Answer { content, proved } => (content, proved),
            Attempt::GaveUp(_)
                if stored
                    .as_ref()
                    .is_ok_and(|stored| was_proved || stored.iter().all(is_replayed)) =>
            {
                return Ok(Decision::Keep { proved: was_proved });
            }
            Attempt::GaveUp(cause) | Attempt::Crashed(cause) => {
                return Err(no_answer(case, &cause));
            }
        };
        let new = (puzzle.replay_answer(&input, &content)?).map_err(|flaw| {
            no_answer(
                case,
                &format!(
                    "the reference's answer does not hold: {}\n{}",
                    flaw.message, flaw.picture
                ),
            )
        })?;
        let stored = match stored {
            Ok(stored) => stored,
            Err(reason) => return Ok(Decision::Replace { reason, content, proved }),
        };
        let beats = |one: &Entry, other: &Entry| {
            is_replayed(one) && other.cost().is_none_or(|cost| one.cost() < Some(cost))
        };
        let pairs = || stored.iter().zip(&new);
        if proved && pairs().any(|(stored, new)| beats(stored, new)) {
            let cause = "the stored solution is legal and beats the solver's optimum; this is a bug in gridjudge";
            return Err(Error::Judge(format!("case {}: {cause}", case.name)).into());
        }
        if pairs().all(|(stored, new)| stored.cost() == new.cost() || beats(stored, new)) {
            return Ok(Decision::Keep { proved: proved || was_proved });
        }
        let reason = if pairs().any(|(stored, new)| beats(new, stored)) {
            "the new solution costs less"
        } else {
            DIFFERS
        };
        Ok(Decision::Replace { reason: reason.to_owned(), content, proved })
    }
}

const NO_FILE: &str = "there was no answer";
const DIFFERS: &str = "the stored answer differs";

fn no_answer(case: &Case, cause: &str) -> Failure {
    Failure::NoAnswer(format!("case {}: {}", case.name, cause.trim_end()))
}
