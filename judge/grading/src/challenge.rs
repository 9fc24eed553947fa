//! Challenges: an input made for one person, who solves it at home and pastes the answer.

use std::io::Read;

use gridjudge_puzzles::contest::Author;
use gridjudge_puzzles::text::CaseReader;

use crate::checker::Checker;
use crate::generator::{Generators, builtin, builtin_puzzle};
use crate::problem::generation::{GeneratorCommand, salted};
use crate::solver::{self, Solver};
use crate::{
    Case, Content, Costs, Error, Examiner, Failure, InputValidators, Judge, Judgement, Lesson,
    Problem, Question, Verdict,
};

/// The most that an input or its expected answer may hold.
pub const MAX_BYTES: u64 = 1 << 20;
/// On the clock, so it leaves room for a busy machine.
const BUILTIN_SECONDS: u32 = 30;

/// An input with its expected answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    /// In the problem's own format.
    pub input: String,
    /// The reference's. It is secret until an attempt has been made.
    pub answer: String,
    /// Whether that is a proved optimum.
    pub proved: bool,
}

/// What became of a pasted answer. All of it may be shown to the solver, but the expected answer
/// may follow from it, so an attempt must use the challenge up.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// `AC`, `WA` or `OLE`.
    pub verdict: Verdict,
    /// Points, from 0 to 100.
    pub score: Option<f64>,
    /// One line, or what a custom checker wrote for the solver; may be empty.
    pub message: String,
    /// A diff or a board; may be empty.
    pub detail: String,
    /// What a puzzle's replay counted, in the problem's metric.
    pub cost: Option<u64>,
    /// Sokoban's steps.
    pub moves: Option<u64>,
    /// Sokoban's pushing steps.
    pub pushes: Option<u64>,
    /// Why a puzzle's answer is wrong.
    pub lesson: Box<Lesson>,
}

impl Problem {
    /// Whether challenges can be offered.
    pub fn has_challenge(&self) -> bool {
        self.challenge_command().is_ok()
    }

    /// Whether `gridjudge.yaml` has the key, whatever it says.
    pub fn states_challenge(&self) -> bool {
        self.challenge.is_some()
    }

    /// An error is a cause.
    fn challenge_command(&self) -> Result<GeneratorCommand, String> {
        let line = self.challenge.as_deref().ok_or("gridjudge.yaml names no generator")?;
        self.require_batch().map_err(|error| error.to_string())?;
        let command = GeneratorCommand::parse(line)?;
        match command.takes_seed() {
            true => Ok(command),
            false => Err("the command needs `{seed}` among its arguments".to_owned()),
        }
    }

    /// It lends a challenge its settings: in a package, the last group is the least restricted.
    fn last_case(&self) -> &Case {
        self.cases.last().expect("a problem has cases")
    }
}

/// Makes the challenge of a seed, which alone decides it. An error is for the host, and may quote
/// the problem's programs.
pub fn pose(judge: &Judge, problem: &Problem, seed: u64) -> Result<Challenge, Error> {
    make(judge, problem, seed).map_err(|failure| match failure.of("challenge") {
        Failure::NoAnswer(cause) => Error::Input(cause),
        Failure::Error(error) => error,
    })
}

/// Judges a pasted answer. A fault of the judge's is an error, which is for the host.
pub fn judge(
    judge: &Judge,
    problem: &Problem,
    challenge: &Challenge,
    answer: &str,
) -> Result<Attempt, Error> {
    let limit = problem.limits.output_mib;
    if answer.len() as u64 > limit << 20 {
        return Ok(Judgement::new(Verdict::OLE, format!("larger than {limit} MiB")).into());
    }
    let mut judgement = check(judge, problem, challenge, answer);
    if judgement.verdict == Verdict::JE {
        return Err(Error::Judge(solver::explain(&judgement)));
    }
    if let Checker::Custom(_) = problem.checker {
        let silent =
            if judgement.verdict == Verdict::AC { "" } else { judgement.verdict.meaning() };
        judgement.message = judgement.public_message.take().unwrap_or_else(|| silent.to_owned());
        judgement.detail.clear();
    }
    Ok(judgement.into())
}

impl From<Judgement> for Attempt {
    fn from(judgement: Judgement) -> Self {
        let Judgement { verdict, score, message, detail, costs, lesson, .. } = judgement;
        let Costs { cost, moves, pushes } = costs;
        Self { verdict, score, message, detail, cost, moves, pushes, lesson }
    }
}

fn make(judge: &Judge, problem: &Problem, seed: u64) -> Result<Challenge, Failure> {
    let command = seeded(&problem.challenge_command().map_err(Error::Input)?, seed);
    let generators = Generators::find(judge, problem, builtin::text, &problem.root, [&command])?;
    let made = generators.make(&command)?;
    answered(judge, problem, &made).map_err(|failure| failure.of(format!("`{command}`")))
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

fn answered(judge: &Judge, problem: &Problem, made: &Content) -> Result<Challenge, Failure> {
    let (input, case) = (text_of(made, "the input")?, problem.last_case());
    let validators = InputValidators::build_all(judge, problem)?;
    if let Some(objection) = validators.objection(&case.validator_arguments, made)? {
        return Err(Failure::NoAnswer(format!("the input is invalid: {objection}")));
    }
    let solver = Solver::new(judge, problem, &problem.reference(judge.languages())?)?;
    let challenge = match solver.attempt(&case.checker, made)? {
        solver::Attempt::Answer { content, proved } => {
            Challenge { input, answer: text_of(&content, "the answer")?, proved }
        }
        solver::Attempt::GaveUp(cause) | solver::Attempt::Crashed(cause) => {
            return Err(Failure::NoAnswer(cause));
        }
    };
    // Better to find out now than when someone has solved it.
    match check(judge, problem, &challenge, &challenge.answer) {
        Judgement { verdict: Verdict::AC, .. } => Ok(challenge),
        other => Err(Failure::NoAnswer(format!(
            "the reference's own answer gets {}: {}",
            other.verdict,
            solver::explain(&other)
        ))),
    }
}

fn text_of(content: &Content, what: &str) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = content.open().and_then(|reader| reader.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::own_file(content.path(), cause))? as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::Input(format!("{what} is larger than the limit of {limit} MiB")));
    }
    String::from_utf8(bytes).map_err(|_| Error::Input(format!("{what} is not UTF-8 text")))
}

fn check(judge: &Judge, problem: &Problem, challenge: &Challenge, pasted: &str) -> Judgement {
    // A browser decides the line ends, so they count for nothing, even in a raw problem.
    let (expected, pasted) = (CaseReader::text(&challenge.answer), CaseReader::text(pasted));
    let ending = &expected[expected.trim_end_matches('\n').len()..];
    let pasted = pasted.trim_end_matches(['\r', '\n']).to_owned() + ending;
    let [input, answer, output] =
        &[challenge.input.clone(), expected, pasted].map(|text| Content::Bytes(text.into_bytes()));
    let question = Question { input, answer, proved: challenge.proved };
    let case = problem.last_case().stand_in("challenge");
    Examiner::new(judge, problem).check(Some(&case), question, output, Author::Program)
}
