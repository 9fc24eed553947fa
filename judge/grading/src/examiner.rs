//! Judges one case of any kind: runs the program, once or in passes, alone or against an
//! interactor, and has its output checked.

use std::path::PathBuf;
use std::sync::OnceLock;

use gridjudge_puzzles::contest::Author;

use crate::checker::custom::Ruling;
use crate::checker::{Checker, CustomChecker, Evidence, Protocol};
use crate::helper::Feedback;
use crate::scoring::{Grader, Worth};
use crate::{
    Case, CaseResult, Content, Error, Execution, Helper, Judge, Judgement, Problem, Runner, Source,
    Verdict,
};

/// A problem with its own programs, which are built when they are first needed.
pub struct Examiner<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: OnceLock<Result<Programs<'a>, Error>>,
}

#[derive(Default)]
struct Programs<'a> {
    checkers: Vec<Helper<'a>>,
    interactor: Option<Helper<'a>>,
    grader: Option<Helper<'a>>,
}

/// A case's files, or others in their place.
#[derive(Clone, Copy)]
pub struct Question<'q> {
    /// What the program reads.
    pub input: &'q Content,
    /// The expected answer.
    pub answer: &'q Content,
    /// Whether that is a proved optimum.
    pub proved: bool,
}

impl Problem {
    /// The programs that an [`Examiner`] builds.
    pub fn helper_paths(&self) -> Vec<&PathBuf> {
        let mut paths = Vec::from_iter(self.scoring.grader());
        if let Checker::Custom(custom) = &self.checker {
            paths.extend(custom.checkers.iter().chain(&custom.interactor));
        }
        paths
    }

    /// The ids of their languages.
    pub fn helper_languages(&self, judge: &Judge) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        for path in self.helper_paths() {
            let id = Source::of_helper(judge, self, path, &self.root)?.language.id();
            ids.extend(judge.languages().named(id).map(|_| id.to_owned()));
        }
        Ok(ids)
    }
}

impl<'a> Examiner<'a> {
    /// Builds nothing yet.
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Self { judge, problem, programs: OnceLock::new() }
    }

    /// Builds the problem's own programs now, if it has any.
    pub fn prepare(&self) -> Result<(), Error> {
        self.programs().map(drop)
    }

    /// Runs a program on a question, under the settings of `case`. Also gives its last output.
    pub fn examine(
        &self,
        runner: &Runner<'_>,
        case: &Case,
        question: Question<'_>,
    ) -> Result<(CaseResult, Content), Error> {
        let Checker::Custom(custom) = &case.checker else {
            let execution = runner.run_case(case, question.input)?;
            let check = || self.check(Some(case), question, &execution.output, Author::Program);
            let mut judgement = execution
                .failure
                .clone()
                .map_or_else(check, |failure| case.worth.apply(failure, None));
            execution.explain(&mut judgement, false);
            return Ok((CaseResult::new(case, judgement).measured(&execution), execution.output));
        };
        let (mut feedback, mut next_input) = (Feedback::new(), None);
        let mut result = CaseResult::new(case, Judgement::new(Verdict::AC, ""));
        for pass in 1.. {
            let input = next_input.as_ref().unwrap_or(question.input);
            let (execution, mut ruling) =
                self.pass(runner, case, custom, [input, question.answer], &feedback)?;
            result = result.measured(&execution);
            match ruling.next_input.take().filter(|_| ruling.judgement.verdict == Verdict::AC) {
                Some(_) if pass >= self.problem.max_passes => {
                    let passes = self.problem.max_passes;
                    return Err(Error::Judge(format!(
                        "the problem's checker asked for pass {}, and the limit is {passes}",
                        pass + 1
                    )));
                }
                Some(input) => (feedback, next_input) = (ruling.feedback, Some(input)),
                None => {
                    result.judgement = case.worth.apply(ruling.judgement, ruling.score);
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
        question: Question<'_>,
        output: &Content,
        author: Author,
    ) -> Judgement {
        let Question { input, answer, proved } = question;
        let worth = case.map_or(Worth::Percent, |case| case.worth);
        let checker = case.map_or(&self.problem.checker, |case| &case.checker);
        let Checker::Custom(custom) = checker else {
            return worth
                .apply(checker.check(&Evidence { input, answer, proved, output, author }), None);
        };
        let ruling = self
            .problem
            .require_batch()
            .and_then(|()| self.rule(custom, [input, answer], output, &Feedback::new()));
        ruling.map_or_else(Judgement::from, |ruling| worth.apply(ruling.judgement, ruling.score))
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
            return Err(Error::Judge("the problem has no interactor".to_owned()));
        };
        let (nothing, feedback) = (Content::Bytes(Vec::new()), Feedback::new());
        let task = custom.task([input, &nothing], None, &feedback);
        let (execution, outcome, _) =
            runner.converse(case, interactor, &task, custom.approvals())?;
        let ruling = custom.ruling(&interactor.name, outcome);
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
        all.map(|helper| &*helper.digest).collect()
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
    ) -> Result<(Execution, Ruling), Error> {
        let failed = |judgement| Ruling {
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
        let (execution, outcome, was_first) = runner.converse(
            case,
            interactor,
            &custom.task(files, None, feedback),
            custom.approvals(),
        )?;
        // One that hangs even at the end of its input is at fault, whatever the program did.
        let outranks = was_first || outcome.is_stopped;
        let ruling = custom.ruling(&interactor.name, outcome);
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
    ) -> Result<Ruling, Error> {
        let nothing = Content::Bytes(Vec::new());
        let stdin = if custom.protocol == Protocol::Icpc { output } else { &nothing };
        let mut last: Option<Ruling> = None;
        let checkers = self.programs()?.checkers.iter().zip(&custom.checkers);
        for (checker, _) in checkers.filter(|(_, path)| custom.uses(path)) {
            let outcome = checker.run_task(&custom.task(files, Some(output), feedback), stdin)?;
            let mut ruling = custom.ruling(&checker.name, outcome);
            if ruling.judgement.verdict != Verdict::AC {
                return Ok(ruling);
            }
            ruling.score = ruling.score.or(last.and_then(|earlier| earlier.score));
            last = Some(ruling);
        }
        last.ok_or_else(|| Error::Judge("the problem has no checker".to_owned()))
    }

    fn programs(&self) -> Result<&Programs<'a>, Error> {
        let build = |path: &PathBuf| self.judge.helper(self.problem, path);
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
        let as_failure = |error: Error| Error::Judge(error.to_string());
        self.programs.get_or_init(|| build_all().map_err(as_failure)).as_ref().map_err(Clone::clone)
    }
}
