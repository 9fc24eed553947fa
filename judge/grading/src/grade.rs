//! Grades submissions on a problem. The command line and any other front end go through here.

use std::path::Path;

use gridjudge_puzzles::contest::Author;

use crate::checker::Evidence;
use crate::report::total;
use crate::schedule::{self, Started, Tasks};
use crate::{
    Case, CaseResult, Content, Error, Judge, Judgement, Limits, Outputs, Problem, Report, Runner,
    Source, Unbuilt, Verdict,
};

/// From this many submissions on, a precompiled header repays its making.
const BULK: usize = 4;

/// What is to be graded, and how.
pub struct Plan<'a> {
    /// It has passed [`Problem::require_ready`] for these cases.
    pub problem: &'a Problem,
    /// Not empty.
    pub cases: Vec<&'a Case>,
    /// Before any language's time factor.
    pub limits: Limits,
    /// How many builds and runs go on at once.
    pub jobs: usize,
    /// Skip the cases after a submission's first failure.
    pub fail_fast: bool,
}

/// One person's work.
pub struct Submission<'a> {
    /// For reports.
    pub name: String,
    /// What was handed in.
    pub work: Work<'a>,
}

/// What was handed in.
pub enum Work<'a> {
    /// A program to build and run.
    Program(Source<'a>),
    /// The answers themselves.
    Outputs(Outputs),
    /// Nothing that can be graded, for this reason.
    Unusable(String),
}

/// Something that happened. Submissions are known by their index.
pub enum Event<'a> {
    /// A submission's turn has come.
    Started(usize),
    /// One of its cases was judged, on this output if there was one.
    Judged(usize, &'a CaseResult, Option<&'a Content>),
    /// Its result is whole. These come in the order of the submissions.
    Finished(usize, &'a Report),
}

impl Judge {
    /// Grades each submission on the plan's cases. `listener` is called from several threads.
    pub fn grade(
        &self,
        plan: &Plan<'_>,
        submissions: &[Submission<'_>],
        listener: &(dyn Fn(Event<'_>) + Sync),
    ) -> Result<(), Error> {
        self.hide(plan.problem.root.clone());
        let runs_programs =
            submissions.iter().any(|submission| matches!(submission.work, Work::Program(_)));
        let isolation = if runs_programs { self.tier()?.isolation() } else { "none" };
        let grading = Grading { judge: self, plan, submissions, isolation, listener };
        schedule::run(&grading, submissions.len(), plan.cases.len(), plan.jobs);
        Ok(())
    }
}

struct Grading<'a> {
    judge: &'a Judge,
    plan: &'a Plan<'a>,
    submissions: &'a [Submission<'a>],
    isolation: &'static str,
    listener: &'a (dyn Fn(Event<'_>) + Sync),
}

/// Where a submission's outputs come from.
enum Solver<'a> {
    Program(Box<Runner<'a>>),
    Outputs(&'a Outputs),
}

impl<'a> Tasks for Grading<'a> {
    type State = Solver<'a>;
    type Part = CaseResult;
    type Whole = Report;

    fn start(&self, index: usize) -> Started<Self> {
        (self.listener)(Event::Started(index));
        let failure = match &self.submissions[index].work {
            Work::Outputs(outputs) => return Started::Parts(Solver::Outputs(outputs)),
            Work::Unusable(reason) => Judgement::new(Verdict::CE, reason),
            Work::Program(source) => {
                match self.judge.build(source, self.plan.problem, self.submissions.len() >= BULK) {
                    Ok(program) => {
                        return Started::Parts(Solver::Program(
                            Runner::new(self.judge, program, self.limits(index)).into(),
                        ));
                    }
                    Err(Unbuilt::Rejected(judgement)) => judgement,
                    Err(Unbuilt::Failed(error)) => error.into(),
                }
            }
        };
        Started::Done(self.report(index, failure, Vec::new()))
    }

    fn work(&self, index: usize, solver: &Solver<'a>, case: usize) -> CaseResult {
        let case = self.plan.cases[case];
        let mut result = CaseResult {
            name: case.name.clone(),
            judgement: Judgement::new(Verdict::WA, "no answer was handed in"),
            cpu_ms: 0,
            wall_ms: 0,
            memory_kib: 0,
        };
        if let Err(error) = self.judge_case(index, solver, case, &mut result) {
            result.judgement = error.into();
            (self.listener)(Event::Judged(index, &result, None));
        }
        result
    }

    fn ends_job(&self, result: &CaseResult) -> bool {
        self.plan.fail_fast && result.judgement.verdict != Verdict::AC
    }

    fn combine(&self, index: usize, results: Vec<CaseResult>) -> Report {
        let only_samples = self.plan.cases.iter().all(|case| case.is_sample);
        let counts: Vec<bool> =
            self.plan.cases.iter().map(|case| only_samples || !case.is_sample).collect();
        self.report(index, total(&results, &counts), results)
    }

    fn deliver(&self, index: usize, report: Report) {
        (self.listener)(Event::Finished(index, &report));
    }
}

impl Grading<'_> {
    fn judge_case(
        &self,
        index: usize,
        solver: &Solver<'_>,
        case: &Case,
        result: &mut CaseResult,
    ) -> Result<(), Error> {
        let problem = self.plan.problem;
        let proved = problem.is_proved(case)?;
        let (input, answer) = (problem.file(&case.input), problem.file(&case.answer));
        let check = |output: &Content, author| {
            case.checker.check(&Evidence { input: &input, answer: &answer, proved, output, author })
        };
        match solver {
            Solver::Program(runner) => {
                let execution = runner.run(&input)?;
                result.cpu_ms = execution.cpu.as_micros().div_ceil(1000) as u64;
                result.wall_ms = execution.wall.as_micros().div_ceil(1000) as u64;
                result.memory_kib = execution.memory_bytes >> 10;
                result.judgement =
                    execution.failure.unwrap_or_else(|| check(&execution.output, Author::Program));
                (self.listener)(Event::Judged(index, result, Some(&execution.output)));
            }
            Solver::Outputs(outputs) => {
                let judged = outputs.for_case(case).iter().map(|output| {
                    match self.is_oversized(output.path()) {
                        true => (
                            Judgement::new(
                                Verdict::OLE,
                                format!("larger than {} MiB", self.plan.limits.output_mib),
                            ),
                            output,
                        ),
                        false => (check(output, Author::Person), output),
                    }
                });
                // Of several solutions the best counts, but one that exposes a wrong answer comes first.
                let merit = |judgement: &Judgement| {
                    (
                        judgement.score.unwrap_or(f64::INFINITY),
                        std::cmp::Reverse(judgement.costs.cost.unwrap_or(u64::MAX)),
                    )
                };
                let best = judged
                    .reduce(|best, next| if merit(&next.0) > merit(&best.0) { next } else { best });
                let (judgement, output) = best.unzip();
                result.judgement = judgement.unwrap_or_else(|| result.judgement.clone());
                (self.listener)(Event::Judged(index, result, output));
            }
        }
        Ok(())
    }

    fn is_oversized(&self, file: &Path) -> bool {
        file.metadata().is_ok_and(|file| file.len() > self.plan.limits.output_mib << 20)
    }

    fn language(&self, index: usize) -> Option<&str> {
        match &self.submissions[index].work {
            Work::Program(source) => Some(source.language.id()),
            Work::Outputs(_) | Work::Unusable(_) => None,
        }
    }

    fn limits(&self, index: usize) -> Limits {
        self.plan.problem.limits_for(self.language(index).unwrap_or_default(), self.plan.limits)
    }

    fn report(&self, index: usize, judgement: Judgement, cases: Vec<CaseResult>) -> Report {
        Report {
            problem: self.plan.problem.name.clone(),
            submission: self.submissions[index].name.clone(),
            language: self.language(index).map(str::to_owned),
            judgement,
            isolation: self.isolation.to_owned(),
            limits: self.limits(index),
            cases,
        }
    }
}
