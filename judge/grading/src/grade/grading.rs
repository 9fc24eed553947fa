//! Grades submissions on a problem. The command line and any other front end go through here.

use std::path::Path;
use std::sync::atomic::Ordering;

use gridjudge_base::{Content, Error, Fault};
use gridjudge_problem::scoring::Scoring;
use gridjudge_problem::{Case, Limits, Verdict};
use gridjudge_puzzles::variant::Author;

use crate::grade::history::{CachedResults, History};
use crate::grade::schedule::{self, Started, Tasks};
use crate::report::Isolation;
use crate::score::{GroupScorer, rounded, scored, total};
use crate::{
    CaseData, CaseJudge, CaseResult, Judge, Judgement, Outputs, Plan, Report, Runner, Source,
    Submission, Unbuilt, Work,
};

/// From this many submissions on, a precompiled header repays its making.
const BULK: usize = 4;

/// Something that happened. Submissions are known by their index.
pub enum Event<'a> {
    Started(usize),
    /// One of its cases was judged, on this output if there was one.
    Judged(usize, &'a CaseResult, Option<&'a Content>),
    /// Its result is whole. These come in the order of the submissions.
    Finished(usize, &'a Report),
}

impl Judge {
    /// Grades each submission on the plan's cases. `listener` is called from several threads.
    /// Calls that overlap share [`Plan::jobs`] between them.
    pub fn grade(
        &self,
        plan: &Plan<'_>,
        submissions: &[Submission<'_>],
        listener: &(dyn Fn(Event<'_>) + Sync),
    ) -> Result<(), Error> {
        self.hide(plan.problem.root.clone());
        if plan.limits.output_mib < plan.problem.limits.output_mib {
            plan.problem.require_room(&plan.cases, plan.limits.output_mib)?;
        }
        let isolation = self.isolation_of(submissions)?;
        let reuse = plan.reuse.filter(|_| has_programs(submissions));
        let case_judge = CaseJudge::new(self, plan.problem);
        let history = reuse
            .map(|reuse| History::open(self, plan, &case_judge.digests(), reuse))
            .transpose()?;
        let history = history.as_ref();
        self.graded.fetch_add(submissions.len(), Ordering::Relaxed);
        self.callers.fetch_add(1, Ordering::Relaxed);
        let grading =
            Grading { judge: self, case_judge, plan, submissions, history, isolation, listener };
        schedule::run(&grading, submissions.len(), plan.cases.len());
        Ok(())
    }

    /// Fails if programs would run without the isolation that is asked for.
    pub fn isolation_of(&self, submissions: &[Submission<'_>]) -> Result<Isolation, Error> {
        Ok(if has_programs(submissions) { self.tier()?.into() } else { Isolation::None })
    }
}

fn has_programs(submissions: &[Submission<'_>]) -> bool {
    submissions.iter().any(|submission| matches!(submission.work, Work::Program(_)))
}

struct Grading<'a> {
    judge: &'a Judge,
    case_judge: CaseJudge<'a>,
    plan: &'a Plan<'a>,
    submissions: &'a [Submission<'a>],
    history: Option<&'a History<'a>>,
    isolation: Isolation,
    listener: &'a (dyn Fn(Event<'_>) + Sync),
}

impl Drop for Grading<'_> {
    fn drop(&mut self) {
        self.judge.callers.fetch_sub(1, Ordering::Relaxed);
    }
}

struct Job<'a> {
    producer: Producer<'a>,
    cached: Option<CachedResults<'a>>,
}

enum Producer<'a> {
    Program(Box<Runner<'a>>),
    Outputs(&'a Outputs),
}

impl<'a> Tasks for Grading<'a> {
    type State = Job<'a>;
    /// `None` for a sample that needs no handed-in answer.
    type Part = Option<CaseResult>;
    type Whole = Report;

    fn workers(&self) -> usize {
        self.plan.jobs / self.judge.callers.load(Ordering::Relaxed)
    }

    fn start(&self, index: usize) -> Started<Self> {
        (self.listener)(Event::Started(index));
        let failure = match &self.submissions[index].work {
            Work::Program(_) | Work::Outputs(_) if let Err(error) = self.case_judge.prepare() => {
                error.into()
            }
            Work::Program(source) => return self.start_program(index, source),
            Work::Outputs(outputs) => {
                return Started::Parts(Job { producer: Producer::Outputs(outputs), cached: None });
            }
            Work::Unusable(error) if error.fault == Fault::Input => {
                Judgement::new(Verdict::CE, error.to_string())
            }
            Work::Unusable(error) => error.clone().into(),
        };
        Started::Done(self.report(index, failure, Vec::new()))
    }

    fn work(&self, index: usize, job: &Job<'a>, number: usize) -> Option<CaseResult> {
        let case = self.plan.cases[number];
        if self.is_waived(index, case) {
            return None;
        }
        if let Some((result, output)) =
            job.cached.as_ref().and_then(|cached| cached.recall(number, case))
        {
            (self.listener)(Event::Judged(index, &result, output.as_ref()));
            return Some(result);
        }
        let judged = match &job.producer {
            Producer::Program(runner) => self.judge_run(runner, case).map(|(result, output)| {
                job.cached.iter().for_each(|cached| cached.note(number, &result, &output));
                (self.listener)(Event::Judged(index, &result, Some(&output)));
                result
            }),
            Producer::Outputs(outputs) => {
                self.judge_outputs(outputs, case).map(|(result, output)| {
                    (self.listener)(Event::Judged(index, &result, output));
                    result
                })
            }
        };
        Some(judged.unwrap_or_else(|error| {
            let result = CaseResult::new(case, error.into());
            (self.listener)(Event::Judged(index, &result, None));
            result
        }))
    }

    fn ends_job(&self, result: &Option<CaseResult>) -> bool {
        result.as_ref().is_some_and(|result| self.is_last(result))
    }

    fn combine(&self, index: usize, job: &Job<'a>, results: Vec<Option<CaseResult>>) -> Report {
        job.cached.iter().for_each(CachedResults::save);
        self.sum_up(index, results.into_iter().flatten().collect())
    }

    fn deliver(&self, index: usize, report: Report) {
        (self.listener)(Event::Finished(index, &report));
    }
}

impl<'a> Grading<'a> {
    fn start_program(&self, index: usize, source: &Source<'a>) -> Started<Self> {
        let (name, limits) = (&self.submissions[index].name, self.limits(index));
        let cached = self.history.and_then(|history| history.cached(name, source, limits));
        if let Some(report) = cached.as_ref().and_then(|cached| self.recall_whole(index, cached)) {
            return Started::Done(report);
        }
        let in_bulk = self.judge.graded.load(Ordering::Relaxed) >= BULK;
        let failure = match self.judge.build(source, self.plan.problem, in_bulk) {
            Ok(program) => {
                let producer = Producer::Program(Runner::new(self.judge, program, limits).into());
                return Started::Parts(Job { producer, cached });
            }
            Err(Unbuilt::Rejected(mut judgement)) => {
                // The linker gives up on global data of more than 2 GiB.
                if judgement.detail.contains("relocation truncated to fit")
                    && limits.memory_mib <= 2048
                {
                    let message = format!(
                        "its global data is too large to link, and the limit is {} MiB",
                        limits.memory_mib
                    );
                    *judgement = Judgement::new(Verdict::MLE, message);
                }
                cached.iter().for_each(|cached| cached.save_rejection(&judgement));
                *judgement
            }
            Err(Unbuilt::Failed(error)) => error.into(),
        };
        Started::Done(self.report(index, failure, Vec::new()))
    }

    /// The report, if earlier results make all of it, so that nothing need be built.
    fn recall_whole(&self, index: usize, cached: &CachedResults<'_>) -> Option<Report> {
        if let Some(rejection) = cached.rejection() {
            return Some(Report {
                reused: true,
                ..self.report(index, rejection.clone(), Vec::new())
            });
        }
        let mut recalled = Vec::new();
        for (number, case) in self.plan.cases.iter().enumerate() {
            if recalled.last().is_some_and(|(result, _)| self.is_last(result)) {
                break;
            }
            recalled.push(cached.recall(number, case)?);
        }
        for (result, output) in &recalled {
            (self.listener)(Event::Judged(index, result, output.as_ref()));
        }
        Some(self.sum_up(index, recalled.into_iter().map(|(result, _)| result).collect()))
    }

    fn judge_run(&self, runner: &Runner<'_>, case: &Case) -> Result<(CaseResult, Content), Error> {
        let problem = self.plan.problem;
        let (input, answer) = (&problem.file(&case.input), &problem.answer(case));
        self.case_judge.judge_run(
            runner,
            case,
            CaseData { input, answer, proved: problem.is_proved(case)? },
        )
    }

    fn judge_outputs<'o>(
        &self,
        outputs: &'o Outputs,
        case: &Case,
    ) -> Result<(CaseResult, Option<&'o Content>), Error> {
        let proved = self.plan.problem.is_proved(case)?;
        let judged = outputs.for_case(case).iter().map(|output| {
            if !self.is_oversized(output.path()) {
                return (self.check(case, proved, output, Author::Person), output);
            }
            let message = format!("larger than {} MiB", self.plan.limits.output_mib);
            (Judgement::new(Verdict::OLE, message), output)
        });
        // Of several solutions the best counts, but one that exposes a wrong answer comes first.
        let rank = |judgement: &Judgement| {
            let cost = judgement.costs.cost.unwrap_or(u64::MAX);
            (judgement.score.unwrap_or(f64::INFINITY), std::cmp::Reverse(cost))
        };
        let best =
            judged.reduce(|best, next| if rank(&next.0) > rank(&best.0) { next } else { best });
        let (judgement, output) = best.unzip();
        let missing =
            || scored(case.scoring, Judgement::new(Verdict::WA, "no answer was handed in"), None);
        Ok((CaseResult::new(case, judgement.unwrap_or_else(missing)), output))
    }

    fn check(&self, case: &Case, proved: bool, output: &Content, author: Author) -> Judgement {
        let problem = self.plan.problem;
        let (input, answer) = (&problem.file(&case.input), &problem.answer(case));
        self.case_judge.check(Some(case), CaseData { input, answer, proved }, output, author)
    }

    fn is_last(&self, result: &CaseResult) -> bool {
        self.plan.fail_fast && result.judgement.verdict != Verdict::AC
    }

    /// Whoever hands in answers need not copy the samples', which are public.
    fn is_waived(&self, index: usize, case: &Case) -> bool {
        matches!(&self.submissions[index].work, Work::Outputs(outputs) if outputs.for_case(case).is_empty())
            && case.is_sample
            && !self.has_only_samples()
    }

    fn has_only_samples(&self) -> bool {
        self.plan.cases.iter().all(|case| case.is_sample)
    }

    fn sum_up(&self, index: usize, mut results: Vec<CaseResult>) -> Report {
        let (waived, planned): (Vec<&Case>, Vec<&Case>) =
            self.plan.cases.iter().partition(|case| self.is_waived(index, case));
        let (mut judgement, mut groups) = (total(&results, &planned), Default::default());
        if let Scoring::Groups { root, minimises, .. } = &self.plan.problem.scoring
            && judgement.verdict != Verdict::JE
        {
            let waived = Vec::from_iter(waived.iter().map(|case| &*case.name));
            let mut scorer = GroupScorer::new(&results, &waived, self.case_judge.grader());
            match scorer.add_up(root) {
                // The legacy format gives a rejected submission no score.
                Ok(whole) if whole.verdict != Verdict::AC && root.is_legacy() => {
                    judgement.score = (!minimises).then_some(0.0)
                }
                Ok(whole) => judgement.score = Some(rounded(whole.score)),
                Err(error) => judgement = error.into(),
            }
            groups = scorer.into_groups();
            // Cases that cannot earn points by themselves have not lost any.
            let is_part = self.plan.cases.len() < self.plan.problem.cases.len();
            let is_blameless = judgement.verdict == Verdict::AC || self.has_only_samples();
            judgement.score.take_if(|score| *score == 0.0 && is_part && is_blameless);
        }
        let (groups, groups_not_run) = groups;
        for result in &mut results {
            result.judgement.score = result.judgement.score.map(rounded);
        }
        let reused = results.iter().all(|result| result.reused);
        Report { reused, groups, groups_not_run, ..self.report(index, judgement, results) }
    }

    fn is_oversized(&self, file: &Path) -> bool {
        file.metadata().is_ok_and(|file| file.len() > self.plan.limits.output_mib << 20)
    }

    fn source(&self, index: usize) -> Option<&Source<'a>> {
        match &self.submissions[index].work {
            Work::Program(source) => Some(source),
            Work::Outputs(_) | Work::Unusable(_) => None,
        }
    }

    fn language(&self, index: usize) -> Option<&str> {
        self.source(index).map(|source| source.language.id())
    }

    fn limits(&self, index: usize) -> Limits {
        self.plan
            .problem
            .timing
            .for_language(self.language(index).unwrap_or_default(), self.plan.limits)
    }

    fn report(&self, index: usize, mut judgement: Judgement, cases: Vec<CaseResult>) -> Report {
        let minimises = self.plan.problem.scoring.minimises();
        judgement.score.take_if(|_| minimises && cases.is_empty());
        Report {
            problem: self.plan.problem.name.clone(),
            submission: self.submissions[index].name.clone(),
            language: self.language(index).map(str::to_owned),
            entry: self.source(index).and_then(Source::chosen_entry).map(str::to_owned),
            left_out: self.source(index).map(Source::left_out).unwrap_or_default().to_vec(),
            judgement,
            isolation: self.isolation,
            limits: self.limits(index),
            reused: false,
            minimises,
            groups: Vec::new(),
            groups_not_run: Vec::new(),
            cases,
        }
    }
}
