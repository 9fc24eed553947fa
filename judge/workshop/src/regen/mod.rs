//! Works out what a problem's generated inputs and expected answers should be. Nothing is written
//! until all are known.

mod inputs;
mod memory;
mod records;
mod undo;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use gridjudge_base::parallel::in_order;
use gridjudge_base::{Content, Digest, Error, Fault, files};
use gridjudge_grading::check::compare;
use gridjudge_grading::{CaseData, CaseJudge, Judge, Outputs};
use gridjudge_problem::generation::Origin;
use gridjudge_problem::lock::{self, Lock, Record, Standing};
use gridjudge_problem::{Case, Checker, Problem, Reference, Verdict};
use gridjudge_puzzles::variant::Author;

use self::inputs::{Input, Inputs};
use self::memory::Memory;
pub use self::records::NewRecord;
use self::records::{Candidate, Offers};
pub use self::undo::{Undone, undo};
use crate::Workspace;
use crate::reference::{Attempt, ReferenceRunner};
use crate::transaction::Replacement;

#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub jobs: usize,
    /// Runs the generators and the reference even where nothing has changed.
    pub redoes_all: bool,
    /// Removes a case that the reference cannot answer, where that would end the work. Only for a
    /// folder that has just been filled.
    pub drops_unanswered: bool,
    /// Someone's solutions, of which those that beat the known ones become the answers.
    pub offered: Option<&'a Outputs>,
}

#[derive(Default)]
pub struct Proposal {
    /// The cases that are not up to date, in their order.
    pub changes: Vec<Change>,
    /// Cases whose stored solution stays because the reference gave up.
    pub kept_unimproved: Vec<String>,
    /// The cases of a puzzle whose answer the built-in solver could not prove optimal.
    pub unproved: Vec<String>,
    /// The cases for which [`Effort::offered`] has nothing that holds, each with the cause.
    pub refused: Vec<(String, String)>,
    /// The cases that [`Effort::drops_unanswered`] removes, each with the cause.
    pub dropped: Vec<(String, Error)>,

    /// Set if the lock file differs from this text.
    lock: Option<Edit>,
}

/// A file with its new contents, or with none if it is to go.
type Edit = (PathBuf, Option<Content>);

pub struct Change {
    pub case: String,
    pub reason: String,
    /// The old answer against the new; may be empty.
    pub diff: String,
    /// Set if a solution that still holds gives way to a cheaper one.
    pub new_record: Option<NewRecord>,
    /// The new answer is from [`Effort::offered`].
    pub is_adopted: bool,
    /// Empty if only the case's record is stale.
    edits: Vec<Edit>,
}

impl Change {
    /// Whether a file of the case would change, and not only its record.
    pub fn rewrites(&self) -> bool {
        !self.edits.is_empty()
    }

    fn of(case: &Case, reason: impl Into<String>, edits: Vec<Edit>) -> Self {
        let (case, reason) = (case.name.clone(), reason.into());
        Self { case, reason, diff: String::new(), new_record: None, is_adopted: false, edits }
    }

    fn removal(case: &Case, reason: &str) -> Self {
        Self::of(case, reason, vec![(case.input.clone(), None), (case.answer.clone(), None)])
    }
}

impl Proposal {
    pub fn writes(&self) -> bool {
        self.lock.is_some() || !self.changes.is_empty()
    }

    /// Writes all the inputs, the answers and the lock, or none of them, and keeps what they replace.
    pub fn apply(&self, workspace: &Workspace) -> Result<(), Error> {
        let edits = Vec::from_iter(self.edits());
        let kept = undo::keep(workspace.root(), &edits)?;
        workspace
            .replace_all(kept.iter().chain(edits.iter().map(|(edit, _)| *edit)).map(replacement))
    }

    /// As [`Proposal::apply`], for a folder that has just been filled and has nothing to lose.
    pub fn apply_to_new(&self, workspace: &Workspace) -> Result<(), Error> {
        workspace.replace_all(self.edits().map(|(edit, _)| replacement(edit)))
    }

    /// Each with whether it is adopted.
    fn edits(&self) -> impl Iterator<Item = (&Edit, bool)> {
        let of_cases = self
            .changes
            .iter()
            .flat_map(|change| change.edits.iter().map(|edit| (edit, change.is_adopted)));
        of_cases.chain(self.lock.iter().map(|edit| (edit, false)))
    }

    /// Adds the files beside the cases that the list states, such as a group's settings.
    fn add_side_files(&mut self, problem: &Problem) -> Result<(), Error> {
        for (name, origin) in &problem.generation.side_files {
            let (path, content) = match origin {
                Origin::Text(text) => {
                    (problem.root.join(name), Content::Bytes(text.clone().into()))
                }
                Origin::Copy(original) => (problem.root.join(name), Content::Raw(original.clone())),
                Origin::Generator(_) => continue,
            };
            // Other tools may have spelt the same settings otherwise.
            let settings = |content: &Content| {
                serde_yaml::from_str::<serde_json::Value>(&content.text().ok()?).ok()
            };
            let stored = Content::Raw(path.clone());
            let is_same = path.is_file()
                && (Digest::of(&stored)? == Digest::of(&content)?
                    || (name.ends_with(".yaml") && settings(&stored) == settings(&content)));
            if !is_same {
                let (case, reason) =
                    (name.clone(), format!("as {} states it", problem.generation.list_name()));
                let (diff, edits) = (String::new(), vec![(path, Some(content))]);
                self.changes.push(Change {
                    case,
                    reason,
                    diff,
                    new_record: None,
                    is_adopted: false,
                    edits,
                });
            }
        }
        Ok(())
    }

    /// An answer that is to stay must not change through a link to one that is replaced.
    fn detach_links(&mut self, problem: &Problem) {
        let edited: HashSet<PathBuf> = self.edits().map(|((path, _), _)| path.clone()).collect();
        let real_folder = |path: &Path| files::folder_of(path).canonicalize().ok();
        let replaced: HashSet<PathBuf> = edited
            .iter()
            .filter_map(|path| Some(real_folder(path)?.join(path.file_name()?)))
            .collect();
        let next = |link: &PathBuf| {
            let target = files::folder_of(link).join(link.read_link().ok()?);
            Some(real_folder(&target)?.join(target.file_name()?))
        };
        for case in problem
            .cases
            .iter()
            .filter(|case| !edited.contains(&case.answer) && case.answer.is_file())
        {
            if std::iter::successors(next(&case.answer), next)
                .any(|target| replaced.contains(&target))
            {
                let edit = (case.answer.clone(), Some(Content::Raw(case.answer.clone())));
                self.changes.push(Change::of(case, DETACHED, vec![edit]));
            }
        }
    }
}

fn replacement((path, content): &Edit) -> (&Path, Replacement<'_>) {
    (path, content.as_ref().map_or(Replacement::Nothing, Replacement::File))
}

/// Makes the listed inputs and runs the reference, calling `progress` after each case.
pub fn propose(
    judge: &Judge,
    problem: &Problem,
    reference: &Reference,
    effort: Effort<'_>,
    progress: &(dyn Fn(&Case) + Sync),
) -> Result<Proposal, Error> {
    problem.require_settled()?;
    let mut other_references = HashMap::new();
    for path in problem.generation.inputs.iter().filter_map(|input| input.reference.as_ref()) {
        if !other_references.contains_key(path) {
            other_references.insert(
                path,
                ReferenceRunner::new(judge, problem, &Reference::Program(path.clone()))?,
            );
        }
    }
    let regen = Regen {
        problem,
        inputs: Inputs::of(judge, problem)?,
        reference: ReferenceRunner::new(judge, problem, reference)?,
        other_references,
        case_judge: CaseJudge::new(judge, problem),
        // It only saves work, so a stray file that cannot be read is no reason to stop.
        memory: Memory::open(judge.cache(), problem).ok(),
        redoes_all: effort.redoes_all,
        offered: effort.offered,
    };
    let (mut lock, mut proposal, mut marks) = (Lock::default(), Proposal::default(), Vec::new());
    let work = |case: &&Case| regen.settle(case).inspect(|_| progress(case));
    let mut edited = HashSet::new();
    let ended =
        in_order(&Vec::from_iter(problem.data_cases()), effort.jobs, work, |case, settled| {
            match settled {
                Ok(Some((Settled { record, change, gave_up }, refusal))) => {
                    let is_searched = matches!(reference, Reference::Builtin(_));
                    proposal
                        .unproved
                        .extend((is_searched && !record.proved).then(|| case.name.clone()));
                    proposal.refused.extend(refusal.map(|cause| (case.name.clone(), cause)));
                    marks.extend((!gave_up).then(|| Memory::mark_of(case, &record)));
                    lock.cases.insert(case.name.clone(), record);
                    // A test may count in several subtasks, and has its files once.
                    proposal.changes.extend(change.filter(|_| edited.insert(&case.input)));
                    proposal.kept_unimproved.extend(gave_up.then(|| case.name.clone()));
                }
                Ok(None) => {
                    let reason = format!(
                        "removed, since {} no longer lists it",
                        problem.generation.list_name()
                    );
                    proposal.changes.push(Change::removal(case, &reason));
                }
                Err(error) if effort.drops_unanswered && error.fault != Fault::Judge => {
                    proposal.changes.push(Change::removal(case, &error.cause));
                    proposal.dropped.push((case.name.clone(), error));
                }
                Err(failure) => return ControlFlow::Break(failure),
            }
            ControlFlow::Continue(())
        });
    if let ControlFlow::Break(failure) = ended {
        return Err(failure);
    }
    regen.memory.iter().try_for_each(|memory| memory.keep(&marks))?;
    proposal.add_side_files(problem)?;
    proposal.detach_links(problem);
    let text = (lock != problem.lock).then(|| Content::Bytes(lock.to_text().into_bytes()));
    proposal.lock = text.map(|text| (problem.root.join(lock::FILE), Some(text)));
    Ok(proposal)
}

struct Regen<'a> {
    problem: &'a Problem,
    inputs: Inputs<'a>,
    reference: ReferenceRunner<'a>,
    /// Those that the list names for some cases.
    other_references: HashMap<&'a PathBuf, ReferenceRunner<'a>>,
    case_judge: CaseJudge<'a>,
    memory: Option<Memory<'a>>,
    redoes_all: bool,
    offered: Option<&'a Outputs>,
}

struct Settled {
    record: Record,
    change: Option<Change>,
    gave_up: bool,
}

/// What becomes of a stored answer.
enum Decision {
    Keep {
        proved: bool,
    },
    /// The change has no edits or diff yet.
    Replace {
        change: Change,
        content: Content,
        proved: bool,
    },
}

impl<'a> Regen<'a> {
    /// `None` for a case that is to go. The text says why an offered solution was refused.
    fn settle(&self, case: &Case) -> Result<Option<(Settled, Option<String>)>, Error> {
        if self.inputs.is_obsolete(case)? {
            return Ok(None);
        }
        let Input { new, digest, generator, answer: given, beside } =
            self.inputs.settle(case, self.redoes_all)?;
        let (command, generator) = generator.unzip();
        let old = self.problem.lock.cases.get(&case.name);
        let stored = case.answer.is_file().then(|| Digest::of(&self.problem.file(&case.answer)));
        let as_it_stands = Record {
            input: digest,
            generator,
            answer: stored.transpose()?.unwrap_or_default(),
            reference: self.reference_of(case).identity.clone(),
            metric: case.checker.metric().map(str::to_owned),
            proved: old.is_some_and(|old| old.proved),
        };
        let present = self.problem.file(&case.input);
        let input = new.as_ref().unwrap_or(&present);
        let Offers { best: offer, refusal } = self.offers(case, input)?;
        let is_known = |memory: &Memory<'_>| memory.has(case, &as_it_stands);
        if !self.redoes_all
            && new.is_none()
            && beside.is_empty()
            && offer.is_none()
            && old == Some(&as_it_stands)
            && self.memory.as_ref().is_some_and(is_known)
        {
            return Ok(Some((
                Settled { record: as_it_stands, change: None, gave_up: false },
                refusal,
            )));
        }
        let answered = self
            .inputs
            .validate(case, input)
            .and_then(|()| given.map_or_else(|| self.inputs.answer_of(case), Ok))
            .and_then(|given| self.answer(case, input, as_it_stands, offer, given));
        let mut settled = match command {
            None => answered?,
            Some(command) => {
                answered.map_err(|error| {
                    // The input may be in no file, so the command must lead to it.
                    let subjects = vec![format!("case {}, made by `{command}`", case.name)];
                    Error { subjects, ..error }.relocated(input.path(), Path::new(""))
                })?
            }
        };
        if let Some((new, command)) = new.zip(command) {
            let mut edits = settled.change.map(|change| change.edits).unwrap_or_default();
            edits.push((case.input.clone(), Some(new)));
            let novelty = if case.input.is_file() { "another" } else { "a new" };
            settled.change = Some(Change::of(case, format!("{novelty} input by {command}"), edits));
        }
        if !beside.is_empty() {
            let change = || Change::of(case, "its generator wrote other files", Vec::new());
            settled.change.get_or_insert_with(change).edits.extend(beside);
        }
        Ok(Some((settled, refusal)))
    }

    fn reference_of(&self, case: &Case) -> &ReferenceRunner<'a> {
        self.inputs.reference_of(case).map_or(&self.reference, |path| &self.other_references[path])
    }

    /// Runs the reference, unless an answer is `given` with the input, and completes the record.
    fn answer(
        &self,
        case: &Case,
        input: &Content,
        record: Record,
        offer: Option<Candidate>,
        given: Option<Content>,
    ) -> Result<Settled, Error> {
        let stored = self.problem.file(&case.answer);
        let old = self.problem.lock.cases.get(&case.name);
        let was_proved = case.answer.is_file()
            && old.map(|old| old.standing(input, &stored, case.checker.metric())).transpose()?
                == Some(Standing::Proved);
        let (reference, is_given) = (self.reference_of(case), given.is_some());
        let is_shipped = reference.is_absent()
            && case.answer.is_file()
            && old.is_none_or(|old| old.input == record.input);
        let attempt = match given {
            Some(content) => Attempt::Answer { content, proved: false },
            None if is_shipped || !self.problem.reference_answers() => {
                return Ok(without_reference(case, old, record));
            }
            None => reference.attempt_case(case, input)?,
        };
        let gave_up = matches!(attempt, Attempt::GaveUp(_));
        let decision = match &case.checker {
            Checker::Puzzle(puzzle) => {
                self.decide_by_replay(case, input, puzzle, (attempt, offer), was_proved)?
            }
            Checker::Custom(_)
                if !is_given && self.still_serves(case, input, &record, &attempt) =>
            {
                Decision::Keep { proved: false }
            }
            _ => self.decide_by_text(case, attempt)?,
        };
        Ok(match decision {
            Decision::Keep { proved } => {
                let is_stale = old.is_some_and(|old| old.input != record.input);
                let change = is_stale.then(|| Change::of(case, STILL_HOLDS, Vec::new()));
                Settled { record: Record { proved, ..record }, change, gave_up }
            }
            Decision::Replace { .. } if !case.answer.starts_with(&self.problem.root) => {
                return Err(no_answer(
                    case,
                    "the answer differs from the reference's, and lies where regen cannot write, as in an archive",
                ));
            }
            Decision::Replace { change, content, proved } => {
                let printed =
                    |error: Error| no_answer(case, &format!("the reference's output: {error}"));
                self.problem.require_plain_answer(case, &content).map_err(printed)?;
                let compared = || {
                    compare(
                        &case.checker.for_stored_answers(),
                        &stored,
                        &content,
                        ["stored", "new"],
                    )
                };
                let diff = if case.answer.is_file() { compared()?.detail } else { String::new() };
                let record = Record { answer: Digest::of(&content)?, proved, ..record };
                let edits = vec![(case.answer.clone(), Some(content))];
                let change = Some(Change { diff, edits, ..change });
                Settled { record, change, gave_up: false }
            }
        })
    }

    /// Whether an untouched answer makes the problem's own checker accept the reference. It may
    /// be another right output, or a hint for the checker that no reference could write again.
    fn still_serves(
        &self,
        case: &Case,
        input: &Content,
        record: &Record,
        attempt: &Attempt,
    ) -> bool {
        let old = self.problem.lock.cases.get(&case.name);
        let is_untouched =
            old.is_none_or(|old| (&old.input, &old.answer) == (&record.input, &record.answer));
        let question = CaseData { input, answer: &self.problem.file(&case.answer), proved: false };
        let passes = |output| {
            self.case_judge.check(Some(case), question, output, Author::Program).verdict
                == Verdict::AC
        };
        is_untouched
            && case.answer.is_file()
            && matches!(attempt, Attempt::Answer { content, .. } if passes(content))
    }

    fn decide_by_text(&self, case: &Case, attempt: Attempt) -> Result<Decision, Error> {
        let (content, proved) = match attempt {
            Attempt::Answer { content, proved } => (content, proved),
            Attempt::GaveUp(cause) | Attempt::Crashed(cause) => {
                return Err(no_answer(case, &cause));
            }
        };
        let is_blank = |content: &Content| content.text().is_ok_and(|text| text.trim().is_empty());
        let replace = |reason: &str, content| Decision::Replace {
            change: Change::of(case, reason, Vec::new()),
            content,
            proved,
        };
        if is_blank(&content)
            && case.answer.is_file()
            && !is_blank(&self.problem.file(&case.answer))
        {
            return Ok(replace("the reference printed nothing", content));
        }
        if !case.answer.is_file() {
            return Ok(replace(NO_FILE, content));
        }
        let compared = compare(
            &case.checker.for_stored_answers(),
            &self.problem.file(&case.answer),
            &content,
            ["stored", "new"],
        )?;
        Ok(match compared.verdict {
            Verdict::AC => Decision::Keep { proved },
            _ => replace(DIFFERS, content),
        })
    }
}

const DETACHED: &str = "the answer was a link to one that changes, and is now a file";
const STILL_HOLDS: &str = "the input changed, and the answer still holds";
const NO_FILE: &str = "there was no answer";
const DIFFERS: &str = "the stored answer differs";

/// An interactor has no output to compare, so the answer stays as it is, or is empty.
fn without_reference(case: &Case, old: Option<&Record>, mut record: Record) -> Settled {
    let is_stale = old.is_some_and(|old| old.input != record.input);
    let mut change = is_stale.then(|| Change::of(case, STILL_HOLDS, Vec::new()));
    if !case.answer.is_file() {
        let empty = Content::Bytes(Vec::new());
        record.answer = Digest::of(&empty).unwrap_or_default();
        change = Some(Change::of(case, NO_FILE, vec![(case.answer.clone(), Some(empty))]));
    }
    Settled { record, change, gave_up: false }
}

fn no_answer(case: &Case, cause: &str) -> Error {
    Error::no_answer(cause).about(format!("case {}", case.name))
}
