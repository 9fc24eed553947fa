//! A problem's reference, ready to answer inputs.

use gridjudge_reference::Budget;
use gridjudge_reference::builtin::{Builtin, NoAnswer};

use crate::checker::Checker;
use crate::problem::Reference;
use crate::{
    Case, Content, Error, Examiner, Execution, Judge, Judgement, Problem, Runner, Source, Unbuilt,
    Verdict,
};

/// A built-in solver or a built program.
pub struct Solver<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    engine: Engine<'a>,
    examiner: Examiner<'a>,
    /// The reference, as the lock names it.
    pub identity: String,
}

enum Engine<'a> {
    Builtin(&'static Builtin),
    Program(Box<Runner<'a>>),
}

/// What the reference made of one input.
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

impl<'a> Solver<'a> {
    /// Builds the reference, if it is a program.
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        reference: &Reference,
    ) -> Result<Self, Error> {
        let (engine, identity) = match reference {
            Reference::Builtin(builtin) => {
                (Engine::Builtin(builtin), format!("builtin:{}", builtin.puzzle))
            }
            Reference::Program(path) => {
                judge.hide(problem.root.clone());
                let source = Source::of_reference(judge, problem, path)?;
                let program =
                    judge.build(&source, problem, false).map_err(|unbuilt| match unbuilt {
                        Unbuilt::Failed(error) => error,
                        Unbuilt::Rejected(judgement) => Error::in_file(path, explain(&judgement)),
                    })?;
                (
                    Engine::Program(Runner::new(judge, program, problem.reference_limits).into()),
                    source.digest(),
                )
            }
        };
        Ok(Self { judge, problem, engine, examiner: Examiner::new(judge, problem), identity })
    }

    /// Answers one input, in the metric of `checker`.
    pub fn attempt(&self, checker: &Checker, input: &Content) -> Result<Attempt, Error> {
        match &self.engine {
            Engine::Program(runner) => self.read(runner.run(input)?),
            Engine::Builtin(builtin) => self.search(builtin, checker, input),
        }
    }

    /// As [`Solver::attempt`], with the arguments and files of `case`.
    pub fn attempt_case(&self, case: &Case, input: &Content) -> Result<Attempt, Error> {
        match &self.engine {
            Engine::Program(runner) if case.checker.compares_logs() => {
                Ok(match self.examiner.log_of(runner, case, input)? {
                    Ok(content) => Attempt::Answer { content, proved: false },
                    Err(failure) => Attempt::Crashed(format!(
                        "the reference gets {}: {}",
                        failure.verdict,
                        explain(&failure)
                    )),
                })
            }
            Engine::Program(runner) => self.read(runner.run_case(case, input)?),
            Engine::Builtin(builtin) => self.search(builtin, &case.checker, input),
        }
    }

    /// The reference, if it is a program.
    pub fn program(&self) -> Option<&Runner<'a>> {
        if let Engine::Program(runner) = &self.engine { Some(runner) } else { None }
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
        let positions = self.problem.reference_positions;
        let budget = Budget { positions: Some(positions), ..Budget::default() };
        let metric = if let Checker::Puzzle(puzzle) = checker { puzzle.metric } else { 0 };
        match (builtin.answer)(&input.text()?, metric, &budget) {
            Ok(answer) => Ok(Attempt::Answer {
                content: Content::Bytes(answer.text.into_bytes()),
                proved: answer.proved,
            }),
            Err(NoAnswer::GaveUp(_)) => Ok(Attempt::GaveUp(format!(
                "the solver gave up after {positions} positions; `reference_positions` in gridjudge.yaml gives it more"
            ))),
            Err(NoAnswer::Input(error)) => Err(Error::Input(error.in_file(input.path().display()))),
            Err(cause @ NoAnswer::Unsolvable) => {
                Err(input.error(format!("{cause}, so it cannot be a case")))
            }
            Err(cause @ NoAnswer::Defect(_)) => Err(Error::own_file(input.path(), cause)),
        }
    }
}

pub(crate) fn explain(judgement: &Judgement) -> String {
    format!("{}\n{}", judgement.message, judgement.detail).trim_end().to_owned()
}
