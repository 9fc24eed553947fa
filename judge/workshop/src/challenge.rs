//! Challenges: an input made for one person, who solves it at home and pastes the answer.

use std::io::Read;

use gridjudge_base::text::CaseReader;
use gridjudge_base::{Content, Error, Fault, salted};
use gridjudge_grading::{CaseData, CaseJudge, Judge, Judgement};
use gridjudge_problem::generation::GeneratorCommand;
use gridjudge_problem::{Case, Checker, Problem, Verdict};
use gridjudge_puzzles::variant::Author;

use crate::generator::{Generators, builtin_puzzle};
use crate::reference::{self, ReferenceRunner};
use crate::validators::InputValidators;

/// The most that an input or its expected answer may hold.
pub const MAX_BYTES: u64 = 1 << 20;
/// On the clock, so it leaves room for a busy machine.
const BUILTIN_SECONDS: u32 = 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    /// In the problem's own format.
    pub input: String,
    /// The reference's. It is secret until an attempt has been made.
    pub answer: String,
    /// Whether that is a proved optimum.
    pub proved: bool,
}

pub fn is_offered(problem: &Problem) -> bool {
    command_of(problem).is_ok()
}

fn command_of(problem: &Problem) -> Result<GeneratorCommand, Error> {
    let line = problem
        .generation
        .challenge
        .as_deref()
        .ok_or_else(|| Error::input("gridjudge.yaml names no generator"))?;
    problem.require_batch()?;
    let command = GeneratorCommand::parse(line).map_err(Error::input)?;
    match command.takes_seed() {
        true => Ok(command),
        false => Err(Error::input("the command needs `{seed}` among its arguments")),
    }
}

/// Makes the challenge of a seed, which alone decides it. An error is for the host, and may quote
/// the problem's programs.
pub fn pose(judge: &Judge, problem: &Problem, seed: u64) -> Result<Challenge, Error> {
    make(judge, problem, seed).map_err(|error| match error.fault {
        Fault::NoAnswer => error.about("challenge").blamed_on(Fault::Input),
        _ => error.about("challenge"),
    })
}

/// Judges a pasted answer. All of the judgement may be shown to the solver, but the expected answer
/// may follow from it, so it must use the challenge up. A fault of the judge's is an error.
pub fn judge(
    judge: &Judge,
    problem: &Problem,
    challenge: &Challenge,
    answer: &str,
) -> Result<Judgement, Error> {
    let limit = problem.limits.output_mib;
    if answer.len() as u64 > limit << 20 {
        return Ok(Judgement::new(Verdict::OLE, format!("larger than {limit} MiB")));
    }
    let mut judgement = check(judge, problem, challenge, answer);
    if judgement.verdict == Verdict::JE {
        return Err(Error::judge(reference::explain(&judgement)));
    }
    if let Checker::Custom(_) = problem.checker {
        let silent =
            if judgement.verdict == Verdict::AC { "" } else { judgement.verdict.meaning() };
        judgement.message = judgement.public_message.take().unwrap_or_else(|| silent.to_owned());
        judgement.detail.clear();
    }
    Ok(judgement)
}

/// An earlier challenge's input, with the answer that the problem gives now.
pub fn pose_again(judge: &Judge, problem: &Problem, input: &str) -> Result<Challenge, Error> {
    answered(judge, problem, &Content::Bytes(input.into()))
}

fn make(judge: &Judge, problem: &Problem, seed: u64) -> Result<Challenge, Error> {
    let command = seeded(&command_of(problem)?, seed);
    let generators = Generators::find(judge, problem, &problem.root, [&command])?;
    let made = generators.make(&command)?;
    answered(judge, problem, &made).map_err(|failure| failure.about(format!("`{command}`")))
}

/// A built-in generator goes on from board to board, in an order that the seed decides, until one
/// suits. The clock can make it fail, but never changes what it makes.
fn seeded(command: &GeneratorCommand, seed: u64) -> GeneratorCommand {
    if builtin_puzzle(&command.program).is_none() {
        return command.with_seed(salted(seed, 0));
    }
    let mut command = command.with_seed(seed);
    if !command.arguments.iter().any(|argument| argument.starts_with("--time-limit")) {
        command.arguments.push(format!("--time-limit={BUILTIN_SECONDS}"));
    }
    command
}

fn answered(judge: &Judge, problem: &Problem, made: &Content) -> Result<Challenge, Error> {
    let (input, case) = (text_of(made, "the input")?, problem.last_case());
    let validators = InputValidators::build_all(judge, problem)?;
    if let Some(objection) = validators.objection(case, made)? {
        return Err(Error::no_answer(format!("the input is invalid: {objection}")));
    }
    let runner = ReferenceRunner::new(judge, problem, &reference::of(problem, judge.languages())?)?;
    let challenge = match runner.attempt(&case.checker, made)? {
        reference::Attempt::Answer { content, proved } => {
            Challenge { input, answer: text_of(&content, "the answer")?, proved }
        }
        reference::Attempt::GaveUp(cause) | reference::Attempt::Crashed(cause) => {
            return Err(Error::no_answer(cause));
        }
    };
    // Better to find out now than when someone has solved it.
    match check(judge, problem, &challenge, &challenge.answer) {
        Judgement { verdict: Verdict::AC, .. } => Ok(challenge),
        other => Err(Error::no_answer(format!(
            "the reference's own answer gets {}: {}",
            other.verdict,
            reference::explain(&other)
        ))),
    }
}

fn text_of(content: &Content, what: &str) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = content.open().and_then(|reader| reader.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::own_file(content.path(), cause))? as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::input(format!("{what} is larger than the limit of {limit} MiB")));
    }
    String::from_utf8(bytes).map_err(|_| Error::input(format!("{what} is not UTF-8 text")))
}

fn check(judge: &Judge, problem: &Problem, challenge: &Challenge, pasted: &str) -> Judgement {
    // A browser decides the line ends, so they count for nothing, even in a raw problem.
    let (expected, pasted) = (CaseReader::text(&challenge.answer), CaseReader::text(pasted));
    let ending = &expected[expected.trim_end_matches('\n').len()..];
    let pasted = pasted.trim_end_matches(['\r', '\n']).to_owned() + ending;
    let [input, answer, output] =
        &[challenge.input.clone(), expected, pasted].map(|text| Content::Bytes(text.into_bytes()));
    let question = CaseData { input, answer, proved: challenge.proved };
    let case = problem.last_case();
    let case = Case::new(
        "challenge".to_owned(),
        case.input.clone(),
        case.answer.clone(),
        case.checker.clone(),
    );
    CaseJudge::new(judge, problem).check(Some(&case), question, output, Author::Program)
}
