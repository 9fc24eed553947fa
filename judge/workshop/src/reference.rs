//! A problem's reference, ready to answer inputs.

use std::path::{Path, PathBuf};

use gridjudge_base::{Content, Error};
use gridjudge_grading::language::Languages;
use gridjudge_grading::{CaseJudge, Execution, Judge, Judgement, Runner, Source, Unbuilt};
use gridjudge_problem::{Case, Checker, Problem, Reference, Verdict};
use gridjudge_reference::engine::NoAnswer;
use gridjudge_reference::{Budget, Builtin};

pub struct ReferenceRunner<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    kind: Kind<'a>,
    case_judge: CaseJudge<'a>,
    /// The reference, as the lock names it.
    pub identity: String,
}

enum Kind<'a> {
    Builtin(Builtin),
    Program(Box<Runner<'a>>),
    Absent,
}

pub enum Attempt {
    /// An answer, which for a puzzle is not yet replayed.
    Answer {
        /// As it will read once it is stored.
        content: Content,
        /// Only a built-in solver proves anything.
        proved: bool,
    },
    /// Its budget ran out, as this explains.
    GaveUp(String),
    /// It failed in another way, as this explains.
    Crashed(String),
}

impl<'a> ReferenceRunner<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        reference: &Reference,
    ) -> Result<Self, Error> {
        let (kind, identity) = match reference {
            Reference::Builtin(builtin) => {
                (Kind::Builtin(*builtin), format!("builtin:{}", builtin.puzzle.name))
            }
            Reference::Absent => (Kind::Absent, "none".to_owned()),
            Reference::Program(path) => {
                judge.hide(problem.root.clone());
                let source = Source::of_reference(judge, problem, path)?;
                let program =
                    judge.build(&source, problem, false).map_err(|unbuilt| match unbuilt {
                        Unbuilt::Failed(error) => error,
                        Unbuilt::Rejected(judgement) => Error::in_file(path, explain(&judgement)),
                    })?;
                (
                    Kind::Program(
                        Runner::new(judge, program, problem.program_limits.reference).into(),
                    ),
                    source.digest(),
                )
            }
        };
        Ok(Self { judge, problem, kind, case_judge: CaseJudge::new(judge, problem), identity })
    }

    /// Answers one input, in the metric of `checker`.
    pub fn attempt(&self, checker: &Checker, input: &Content) -> Result<Attempt, Error> {
        match &self.kind {
            Kind::Program(runner) => self.read(runner.run(input)?),
            Kind::Builtin(builtin) => self.search(builtin, checker, input),
            Kind::Absent => Err(missing(self.problem)),
        }
    }

    pub fn attempt_case(&self, case: &Case, input: &Content) -> Result<Attempt, Error> {
        match &self.kind {
            Kind::Program(runner) if case.checker.compares_logs() => {
                Ok(match self.case_judge.log_of(runner, case, input)? {
                    Ok(content) => Attempt::Answer { content, proved: false },
                    Err(failure) => Attempt::Crashed(format!(
                        "the reference gets {}: {}",
                        failure.verdict,
                        explain(&failure)
                    )),
                })
            }
            Kind::Program(runner) => self.read(runner.run_case(case, input)?),
            Kind::Builtin(_) | Kind::Absent => self.attempt(&case.checker, input),
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.kind, Kind::Absent)
    }

    pub fn program(&self) -> Option<&Runner<'a>> {
        if let Kind::Program(runner) = &self.kind { Some(runner) } else { None }
    }

    fn read(&self, execution: Execution) -> Result<Attempt, Error> {
        Ok(match execution.failure {
            Some(Judgement { verdict: Verdict::TLE, message, .. }) => Attempt::GaveUp(format!(
                "the reference {message}; `reference_time_limit` in gridjudge.yaml gives it more"
            )),
            Some(failure) => Attempt::Crashed(format!("the reference {}", explain(&failure))),
            None => {
                let scratch = self.judge.cache().scratch();
                let content = execution
                    .output
                    .open()
                    .and_then(|mut output| self.problem.as_file(&mut output, scratch));
                Attempt::Answer {
                    content: content.map_err(|cause| Error::own_file(scratch, cause))?,
                    proved: false,
                }
            }
        })
    }

    fn search(
        &self,
        builtin: &Builtin,
        checker: &Checker,
        input: &Content,
    ) -> Result<Attempt, Error> {
        // Positions, not seconds or bytes, so that every machine gives the same answers.
        let positions = self.problem.generation.positions;
        let budget = Budget { positions: Some(positions), ..Budget::default() };
        let metric = if let Checker::Puzzle(puzzle) = checker { puzzle.metric } else { 0 };
        match (builtin.puzzle.answer)(&input.text()?, builtin.variant, metric, &budget) {
            Ok(answer) => Ok(Attempt::Answer {
                content: Content::Bytes(answer.text.into_bytes()),
                proved: answer.proved,
            }),
            Err(NoAnswer::GaveUp(_)) => Ok(Attempt::GaveUp(format!(
                "the solver gave up after {positions} positions; `reference_positions` in gridjudge.yaml gives it more"
            ))),
            Err(NoAnswer::Input(error)) => Err(error.in_file(input.path())),
            Err(cause @ NoAnswer::Unsolvable) => {
                Err(input.error(format!("{cause}, so it cannot be a case")))
            }
            Err(cause @ NoAnswer::Defect(_)) => Err(Error::own_file(input.path(), cause)),
        }
    }
}

/// The stated reference, or else the first accepted submission that can run here, or else the
/// puzzle's solver.
pub fn of(problem: &Problem, languages: &Languages) -> Result<Reference, Error> {
    match if_needed(problem, languages)? {
        Reference::Absent => Err(missing(problem)),
        reference => Ok(reference),
    }
}

/// As [`of`], but a format whose answers come with their inputs may have none.
pub fn if_needed(problem: &Problem, languages: &Languages) -> Result<Reference, Error> {
    if let Some(stated) = &problem.generation.reference {
        return match named(problem, stated, &problem.root)? {
            Reference::Program(path) if !path.exists() => Err(Error::in_file(
                &path,
                "no such file, but `reference` in gridjudge.yaml names it; correct that line",
            )),
            reference => Ok(reference),
        };
    }
    let language_of = |path: &PathBuf| {
        let example =
            problem.checks.examples.iter().flatten().find(|example| example.path == *path);
        let stated = example.and_then(|example| example.language.as_deref());
        let own =
            problem.files_of(path).ok()?.iter().find_map(|file| languages.of_file(&file.name));
        own.filter(|_| stated.is_none_or(|name| languages.named(name).is_ok()))
    };
    let known = problem.checks.accepted.iter().filter_map(|path| Some((path, language_of(path)?)));
    let first = known
        .clone()
        .find(|(_, language)| language.is_installed())
        .or_else(|| known.clone().next());
    match (first, &problem.checker) {
        (Some((first, _)), _) => Ok(Reference::Program(first.clone())),
        (None, Checker::Puzzle(puzzle)) => Ok(Reference::Builtin(puzzle.builtin)),
        (None, _) if problem.generation.list.is_some() => Ok(Reference::Absent),
        (None, _) => Err(missing(problem)),
    }
}

fn missing(problem: &Problem) -> Error {
    Error::in_file(
        &problem.root,
        "no reference solver: name one with --reference or in gridjudge.yaml, or put one in submissions/accepted",
    )
}

/// Reads `builtin:NAME`, or a path relative to `base`.
pub fn named(problem: &Problem, name: &str, base: &Path) -> Result<Reference, Error> {
    Reference::named(name, base)?
        .for_checker(&problem.checker)
        .map_err(|error| Error::in_file(&problem.root, error))
}

pub(crate) fn explain(judgement: &Judgement) -> String {
    format!("{}\n{}", judgement.message, judgement.detail).trim_end().to_owned()
}
