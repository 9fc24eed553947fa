//! `check`: judges one output file.

use std::path::PathBuf;

use gridjudge_base::text::legible;
use gridjudge_base::{Content, Error, Fault, files};
use gridjudge_grading::{CaseData, CaseJudge, Judge, Judgement};
use gridjudge_problem::{Case, Problem, answer_beside};
use gridjudge_puzzles::variant::Author;
use gridjudge_workshop::reference::{self, Attempt, ReferenceRunner};

use crate::arguments::Sandboxing;
use crate::files::Input;
use crate::problems::Located;
use crate::status::Status;
use crate::{results, terminal};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge check my-problem 1.in my-output.txt      against 1.ans beside 1.in
  gridjudge check sokoban level.xsb moves.txt        against the reference solver
  ./solver < boards.txt | gridjudge check klotski boards.txt -";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name
    problem: PathBuf,
    /// The case's input
    input: PathBuf,
    /// The output to judge [default: standard input]
    output: Option<PathBuf>,
    /// The expected answer [default: the one beside INPUT, or else the reference solver's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let judge = self.sandboxing.judge()?;
        let problem = Located::find(&self.problem, judge.cache())?.load(&judge)?;
        problem.require_settled()?;
        problem.require_batch()?;
        let (input, output) = (Input::new(Some(&self.input)), Input::new(self.output.as_deref()));
        let answer = self.answer.as_deref().map(|path| Input::new(Some(path)));
        Input::distinct(&[input, output].into_iter().chain(answer).collect::<Vec<_>>())?;
        let case = input.path().and_then(|path| problem.case_of_input(path));
        let checker = case.map_or(&problem.checker, |case| &case.checker);
        let read = |file: Input<'_>| content(file, &problem, &judge);
        let beside = input
            .path()
            .filter(|_| case.is_none())
            .and_then(|path| answer_beside(path, output.path()));
        let answer = answer.or(beside.as_deref().map(|path| Input::new(Some(path))));
        // `1.out` may be both the stored answer and the file that someone has just written.
        let is_own_answer = |case: &&Case| {
            answer.is_none() && output.path().is_some_and(|path| files::lies_in(path, &case.answer))
        };
        let mut case = case;
        if case.filter(is_own_answer).is_some() && checker.metric().is_none() {
            match reference::of(&problem, judge.languages()) {
                Ok(_) if case.is_some_and(|case| files::extension(&case.answer) != "ans") => {
                    case = None
                }
                _ => terminal::warning(
                    "the output is the stored answer itself; --answer names another",
                ),
            }
        }
        let (input, output, answer) = (read(input)?, read(output)?, answer.map(read).transpose()?);
        checker.validate_input(&input)?;

        let judgement = match expected_answer(&judge, &problem, case, &input, answer) {
            Ok((answer, proved)) => {
                let data = CaseData { input: &input, answer: &answer, proved };
                CaseJudge::new(&judge, &problem).check(case, data, &output, Author::Program)
            }
            Err(error) if error.fault == Fault::Judge => Judgement::from(error),
            Err(error) => return Err(error),
        };
        if json {
            terminal::print_json(&judgement);
        } else {
            results::print_verdict(&judgement, [legible(&judgement.message)], checker.metric());
            results::print_detail(&judgement, 2);
        }
        Ok(judgement.verdict.into())
    }
}

/// A checker reads its files more than once, so pipes are read into one first.
fn content(file: Input<'_>, problem: &Problem, judge: &Judge) -> Result<Content, Error> {
    let mut stream = file.open()?;
    match file.path().filter(|path| path.is_file()) {
        Some(path) => Ok(problem.file(path)),
        None => problem
            .as_file(&mut stream, judge.cache().scratch())
            .map_err(|error| file.unreadable(&error)),
    }
}

/// The answer, and whether it is proved optimal.
fn expected_answer(
    judge: &Judge,
    problem: &Problem,
    case: Option<&Case>,
    input: &Content,
    given: Option<Content>,
) -> Result<(Content, bool), Error> {
    let checker = case.map_or(&problem.checker, |case| &case.checker);
    if let Some(case) = case.filter(|case| given.is_none() && case.answer.is_file()) {
        return Ok((problem.file(&case.answer), problem.is_proved(case)?));
    }
    if let Some(answer) = given {
        let proved = problem.lock.proves(input, &answer, checker.metric())?;
        return Ok((answer, proved));
    }
    let reference = reference::of(problem, judge.languages()).map_err(|_| {
        input.error("there is no answer beside it and no reference solver; give --answer FILE")
    })?;
    match ReferenceRunner::new(judge, problem, &reference)?.attempt(checker, input)? {
        Attempt::Answer { content, proved } => Ok((content, proved)),
        Attempt::GaveUp(cause) | Attempt::Crashed(cause) => Err(Error::judge(cause)),
    }
}
