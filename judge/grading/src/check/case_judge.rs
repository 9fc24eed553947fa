//! Judges one case of any kind: runs the program, once or in passes, alone or against an
//! interactor, and has its output checked.

use std::path::PathBuf;
use std::sync::OnceLock;

use gridjudge_base::{Content, Error, Fault};
use gridjudge_problem::scoring::CaseScoring;
use gridjudge_problem::{Case, Checker, CustomChecker, Problem, Protocol, Verdict};
use gridjudge_puzzles::variant::Author;

use super::built_in::check;
use super::custom::{self, CheckerResult};
use super::evidence::{CaseData, Evidence};
use crate::run::jury_program::Feedback;
use crate::score::{Grader, scored};
use crate::{CaseResult, Execution, Judge, Judgement, JuryProgram, Runner, Source};

/// A problem with its own programs, which are built when they are first needed.
pub struct CaseJudge<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: OnceLock<Result<Programs<'a>, Error>>,
}

#[derive(Default)]
struct Programs<'a> {
    checkers: Vec<JuryProgram<'a>>,
    interactor: Option<JuryProgram<'a>>,
    grader: Option<JuryProgram<'a>>,
}

impl Judge {
    /// The ids of the languages of the programs that a [`CaseJudge`] builds.
    pub fn jury_languages(&self, problem: &Problem) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        for path in problem.judging_programs() {
            let id = Source::of_jury_program(self, problem, path, &problem.root)?.language.id();
            ids.extend(self.languages().named(id).map(|_| id.to_owned()));
        }
        Ok(ids)
    }
}

impl<'a> CaseJudge<'a> {
    /// Builds nothing yet.
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Self { judge, problem, programs: OnceLock::new() }
    }

    /// Builds the problem's own programs now, if it has any.
    pub fn prepare(&self) -> Result<(), Error> {
        self.programs().map(drop)
    }

    /// Runs a program on a data, under the settings of `case`. Also gives its last output.
    pub fn judge_run(
        &self,
        runner: &Runner<'_>,
        case: &Case,
        data: CaseData<'_>,
    ) -> Result<(CaseResult, Content), Error> {
        let Checker::Custom(custom) = &case.checker else {
            let execution = runner.run_case(case, data.input)?;
            let checked = || self.check(Some(case), data, &execution.output, Author::Program);
            let mut judgement = execution
                .failure
                .clone()
                .map_or_else(checked, |failure| scored(case.scoring, failure, None));
            execution.explain(&mut judgement, false);
            return Ok((CaseResult::new(case, judgement).measured(&execution), execution.output));
        };
        let (mut feedback, mut next_input) = (Feedback::new(), None);
        let mut result = CaseResult::new(case, Judgement::new(Verdict::AC, ""));
        for pass in 1.. {
            let input = next_input.as_ref().unwrap_or(data.input);
            let (execution, mut ruling) =
                self.pass(runner, case, custom, [input, data.answer], &feedback)?;
            result = result.measured(&execution);
            match ruling.next_input.take().filter(|_| ruling.judgement.verdict == Verdict::AC) {
                Some(_) if pass > self.problem.submissions.further_passes => {
                    return Err(Error::judge(format!(
                        "the problem's checker asked for pass {}, and the limit is {pass}",
                        pass + 1
                    )));
                }
                Some(input) => (feedback, next_input) = (ruling.feedback, Some(input)),
                None => {
                    result.judgement = scored(case.scoring, ruling.judgement, ruling.score);
                    execution.explain(&mut result.judgement, custom.interactor.is_some());
                    return Ok((result, execution.output));
                }
            }
        }
        unreachable!("the passes are limited")
    }

    /// Judges an output, with the checker and the points of `case` if it belongs to one.
    pub fn check(
        &self,
        case: Option<&Case>,
        data: CaseData<'_>,
        output: &Content,
        author: Author,
    ) -> Judgement {
        let CaseData { input, answer, proved } = data;
        let scoring = case.map_or(CaseScoring::Percent, |case| case.scoring);
        let checker = case.map_or(&self.problem.checker, |case| &case.checker);
        let Checker::Custom(custom) = checker else {
            return scored(
                scoring,
                check(checker, &Evidence { input, answer, proved, output, author }),
                None,
            );
        };
        let ruling = self
            .problem
            .require_batch()
            .and_then(|()| self.rule(custom, [input, answer], output, &Feedback::new()));
        ruling
            .map_or_else(Judgement::from, |ruling| scored(scoring, ruling.judgement, ruling.score))
    }

    /// What a testlib interactor logs of a program's run, or else why the run failed.
    pub fn log_of(
        &self,
        runner: &Runner<'_>,
        case: &Case,
        input: &Content,
    ) -> Result<Result<Content, Judgement>, Error> {
        let (Checker::Custom(custom), Some(interactor)) =
            (&case.checker, &self.programs()?.interactor)
        else {
            return Err(Error::judge("the problem has no interactor"));
        };
        let (nothing, feedback) = (Content::Bytes(Vec::new()), Feedback::new());
        let call = custom::call(custom, [input, &nothing], None, &feedback);
        let (execution, run, _) =
            runner.converse(case, interactor, &call, custom::approvals(custom))?;
        let execution = runner.unless_broken(execution)?;
        let ruling = custom::ruling(custom, &interactor.name, run);
        Ok(match (ruling.judgement.verdict, execution.failure) {
            (Verdict::AC, None) => Ok(ruling.log()),
            (Verdict::AC, Some(failure)) => Err(failure),
            _ => Err(ruling.judgement),
        })
    }

    /// The hashes of the sources that its programs were built from.
    pub(crate) fn digests(&self) -> Vec<&str> {
        let all = self
            .programs()
            .into_iter()
            .flat_map(|built| built.checkers.iter().chain(&built.interactor).chain(&built.grader));
        all.map(|program| &*program.digest).collect()
    }

    /// The package's own grader, if it has one.
    pub(crate) fn grader(&self) -> Option<Grader<'_>> {
        self.programs().ok()?.grader.as_ref().map(Grader)
    }

    fn pass(
        &self,
        runner: &Runner<'_>,
        case: &Case,
        custom: &CustomChecker,
        files: [&Content; 2],
        feedback: &Feedback,
    ) -> Result<(Execution, CheckerResult), Error> {
        let failed = |judgement| CheckerResult {
            judgement,
            score: None,
            next_input: None,
            feedback: Feedback::new(),
        };
        let Some(interactor) = &self.programs()?.interactor else {
            let execution = runner.run_case(case, files[0])?;
            let ruling = match execution.failure.clone() {
                Some(failure) => failed(failure),
                None => self.rule(custom, files, &execution.output, feedback)?,
            };
            return Ok((execution, ruling));
        };
        let (execution, run, was_first) = runner.converse(
            case,
            interactor,
            &custom::call(custom, files, None, feedback),
            custom::approvals(custom),
        )?;
        // One that hangs even at the end of its input is at fault, whatever the program did.
        let outranks = was_first || run.is_stopped;
        let execution = runner.unless_broken(execution)?;
        let ruling = custom::ruling(custom, &interactor.name, run);
        let ruling = match (execution.failure.clone(), ruling.judgement.verdict) {
            (Some(failure), verdict) if verdict == Verdict::AC || !outranks => failed(failure),
            (None, Verdict::AC) if !custom.checkers.is_empty() => {
                self.rule(custom, files, &ruling.log(), feedback)?
            }
            _ => ruling,
        };
        Ok((execution, ruling))
    }

    /// Runs the checkers until one objects.
    fn rule(
        &self,
        custom: &CustomChecker,
        files: [&Content; 2],
        output: &Content,
        feedback: &Feedback,
    ) -> Result<CheckerResult, Error> {
        let nothing = Content::Bytes(Vec::new());
        let stdin = if custom.protocol == Protocol::Icpc { output } else { &nothing };
        let mut last: Option<CheckerResult> = None;
        let checkers = self.programs()?.checkers.iter().zip(&custom.checkers);
        for (checker, _) in checkers.filter(|(_, path)| custom.uses(path)) {
            let run = checker.call(&custom::call(custom, files, Some(output), feedback), stdin)?;
            let mut ruling = custom::ruling(custom, &checker.name, run);
            if ruling.judgement.verdict != Verdict::AC {
                return Ok(ruling);
            }
            ruling.score = ruling.score.or(last.and_then(|earlier| earlier.score));
            last = Some(ruling);
        }
        last.ok_or_else(|| Error::judge("the problem has no checker"))
    }

    fn programs(&self) -> Result<&Programs<'a>, Error> {
        let build = |path: &PathBuf| self.judge.build_jury_program(self.problem, path);
        let build_all = || {
            let mut programs = Programs {
                grader: self.problem.scoring.grader().map(build).transpose()?,
                ..Programs::default()
            };
            if let Checker::Custom(custom) = &self.problem.checker {
                programs.checkers = custom.checkers.iter().map(build).collect::<Result<_, _>>()?;
                programs.interactor = custom.interactor.as_ref().map(build).transpose()?;
            }
            Ok(programs)
        };
        // A checker that does not build is the judge's failure, as one that crashes is.
        let as_failure = |error: Error| error.blamed_on(Fault::Judge);
        self.programs.get_or_init(|| build_all().map_err(as_failure)).as_ref().map_err(Clone::clone)
    }
}
