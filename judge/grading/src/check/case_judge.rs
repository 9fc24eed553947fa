//! Judges one case of any kind: runs the program, once or in passes, alone or against an
//! interactor, and has its output checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gridjudge_base::text::{last_lines, printable};
use gridjudge_base::{Content, Error, Fault};
use gridjudge_problem::scoring::CaseScoring;
use gridjudge_problem::{Case, Checker, CustomChecker, Problem, Protocol, RowRules, Verdict};
use gridjudge_puzzles::variant::Author;

use super::built_in::check;
use super::custom::{self, CheckerResult};
use super::evidence::{CaseData, Evidence};
use crate::run::jury_program::{Call, FEEDBACK, Feedback};
use crate::score::{Grader, Stated, scored};
use crate::{CaseResult, Execution, Judge, Judgement, JuryProgram, Runner, Source};

/// A problem with its own programs, which are built when they are first needed.
pub struct CaseJudge<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: OnceLock<Result<Programs<'a>, Error>>,
}

type Programs<'a> = BTreeMap<&'a Path, JuryProgram<'a>>;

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
            if execution.failure.is_some()
                && matches!(case.checker, Checker::Rows(RowRules::Counted { is_partial: true }))
            {
                judgement.score = checked().score;
            }
            execution.explain(&mut judgement, false);
            let result = CaseResult::new(case, judgement).measured(&execution);
            return Ok((with_stderr(result, &execution), execution.output));
        };
        if case.is_static() {
            let CheckerResult { judgement, score, .. } = self.examine_source(runner, custom)?;
            return Ok((
                CaseResult::new(case, scored(case.scoring, judgement, score)),
                Content::Bytes(Vec::new()),
            ));
        }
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
                    return Ok((with_stderr(result, &execution), execution.output));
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
            let judgement = check(checker, &Evidence { input, answer, proved, output, author });
            let kept = judgement.score.filter(|_| matches!(checker, Checker::Rows(_)));
            return scored(scoring, judgement, kept.map(|percent| Stated::Kept(percent / 100.0)));
        };
        if custom.protocol == Protocol::Static {
            return Error::input("a static validator judges a program, and no output").into();
        }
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
        let Checker::Custom(custom @ CustomChecker { interactor: Some(path), .. }) = &case.checker
        else {
            return Err(Error::judge("the problem has no interactor"));
        };
        let interactor = self.program(path)?;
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
        let all = self.programs().into_iter().flat_map(Programs::values);
        all.map(|program| &*program.digest).collect()
    }

    /// The package's own grader, if it has one.
    pub(crate) fn grader(&self) -> Option<Grader<'_>> {
        self.program(self.problem.scoring.grader()?).ok().map(Grader)
    }

    /// Runs the static validator among the submission's files.
    fn examine_source(
        &self,
        runner: &Runner<'_>,
        custom: &CustomChecker,
    ) -> Result<CheckerResult, Error> {
        let (language, entry) = (runner.program.language, &runner.program.entry);
        let files = runner
            .program
            .handed_in
            .as_ref()
            .ok_or_else(|| Error::judge("the source was not kept"))?;
        let own = files.contents.iter().chain(&files.data);
        // A submission must not bring the validator's findings along.
        let own = own.filter(|(name, _)| !format!("{name}/").starts_with(FEEDBACK));
        let contents =
            Vec::from_iter(own.map(|(name, bytes)| (&**name, Content::Bytes(bytes.clone()))));
        let entry = if files.has_harness || language.id() == "java" { entry } else { &files.entry };
        let first = [language.code(), entry, FEEDBACK].map(str::to_owned);
        let call = Call {
            arguments: &[&first[..], &custom.arguments].concat(),
            given: contents.iter().map(|(name, content)| (*name, content)).collect(),
            ..Call::default()
        };
        let validator = self.program(&custom.checkers[0])?;
        Ok(custom::ruling(
            custom,
            &validator.name,
            validator.call(&call, &Content::Bytes(Vec::new()))?,
        ))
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
        let Some(interactor) =
            custom.interactor.as_deref().map(|path| self.program(path)).transpose()?
        else {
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
        for path in custom.checkers.iter().filter(|path| custom.uses(path)) {
            let checker = self.program(path)?;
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

    fn program(&self, path: &Path) -> Result<&JuryProgram<'a>, Error> {
        self.programs()?
            .get(path)
            .ok_or_else(|| Error::own_file(path, "this is no program of the problem's"))
    }

    fn programs(&self) -> Result<&Programs<'a>, Error> {
        let build =
            |path: &'a PathBuf| Ok((&**path, self.judge.build_jury_program(self.problem, path)?));
        let build_all =
            || self.problem.judging_programs().into_iter().map(build).collect::<Result<_, Error>>();
        // A checker that does not build is the judge's failure, as one that crashes is.
        let as_failure = |error: Error| error.blamed_on(Fault::Judge);
        self.programs.get_or_init(|| build_all().map_err(as_failure)).as_ref().map_err(Clone::clone)
    }
}

fn with_stderr(mut result: CaseResult, execution: &Execution) -> CaseResult {
    let is_shown = execution.failure.as_ref().is_some_and(|failure| !failure.detail.is_empty());
    if result.judgement.verdict != Verdict::AC && !is_shown {
        result.stderr = last_lines(&printable(&execution.stderr));
    }
    result
}
