//! One input, put to the reference and to the submission.

use std::io;

use gridjudge_grading::checker::Checker;
use gridjudge_grading::problem::Reference;
use gridjudge_grading::problem::generation::GeneratorCommand;
use gridjudge_grading::scoring::Worth;
use gridjudge_grading::{
    Case, Content, Error, Examiner, InputValidators, Judge, Judgement, Problem, Question, Runner,
    Verdict,
};

use crate::{Attempt, Failure, Solver};

/// A built submission and the reference that it is held against.
pub struct Trial<'a> {
    examiner: Examiner<'a>,
    validators: InputValidators<'a>,
    solver: Solver<'a>,
    /// Otherwise it is interactive or has several passes, and a reference writes no answer.
    has_answers: bool,
    submission: Runner<'a>,
}

/// An input on which the submission fails.
pub struct Mistake {
    /// It is valid.
    pub input: Content,
    /// The input's size.
    pub bytes: u64,
    /// The reference's.
    pub answer: Content,
    /// The submission's.
    pub output: Content,
    /// Neither `AC` nor `JE`.
    pub judgement: Judgement,
    /// It prints this very input.
    pub command: Option<GeneratorCommand>,
}

/// What one input showed.
pub enum Tried {
    /// A validator refused it, for this cause.
    Invalid(String),
    /// It cannot be a case, such as a level without a solution.
    Skipped(String),
    Passed {
        is_best: bool,
    },
    Failed(Box<Mistake>),
}

impl<'a> Trial<'a> {
    /// Builds the reference and the problem's own programs.
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        reference: &Reference,
        submission: Runner<'a>,
    ) -> Result<Self, Error> {
        let has_answers = problem.reference_answers();
        let solver = Solver::new(judge, problem, reference)?;
        let (examiner, validators) =
            (Examiner::new(judge, problem), InputValidators::build_all(judge, problem)?);
        examiner.prepare()?;
        Ok(Self { examiner, validators, solver, has_answers, submission })
    }

    pub(super) fn run(&self, like: &Case, input: Content) -> Result<Tried, Failure> {
        let bare = |cause: &str| {
            let file = format!("{}: ", input.path().display());
            cause.strip_prefix(&file).unwrap_or(cause).to_owned()
        };
        if let Some(objection) = self.validators.objection(&like.validator_arguments, &input)? {
            return Ok(Tried::Invalid(bare(&objection)));
        }
        let attempt = match self.has_answers {
            true => self.solver.attempt_case(like, &input),
            false => Ok(Attempt::Answer { content: Content::Bytes(Vec::new()), proved: false }),
        };
        let (answer, proved) = match attempt {
            Ok(Attempt::Answer { content, proved }) => (content, proved),
            Ok(Attempt::GaveUp(cause)) | Err(Error::Input(cause))
                if self.solver.program().is_none() =>
            {
                return Ok(Tried::Skipped(bare(&cause)));
            }
            Ok(Attempt::GaveUp(cause) | Attempt::Crashed(cause)) => Err(Failure::NoAnswer(cause))?,
            Err(error) => Err(error)?,
        };
        let question = Question { input: &input, answer: &answer, proved };
        let (result, output) = self.examiner.examine(&self.submission, like, question)?;
        let judgement = result.judgement;
        let best = match like.worth {
            Worth::Percent => Some(100.0),
            Worth::UpTo(points) => Some(points),
            _ => None,
        };
        match judgement.verdict {
            Verdict::AC => Ok(Tried::Passed { is_best: judgement.score >= best }),
            Verdict::JE => {
                let cause = format!("{}\n{}", judgement.message, judgement.detail);
                Err(Error::Judge(cause.trim_end().to_owned()).into())
            }
            _ => {
                self.require_fair(like, question)?;
                let (bytes, command) = (size_of(&input)?, None);
                Ok(Tried::Failed(
                    Mistake { input, bytes, answer, output, judgement, command }.into(),
                ))
            }
        }
    }

    /// Where the problem's own checker fails the reference too, the submission is not to blame.
    fn require_fair(&self, like: &Case, question: Question<'_>) -> Result<(), Error> {
        let (Checker::Custom(_), Some(reference)) = (&like.checker, self.solver.program()) else {
            return Ok(());
        };
        match self.examiner.examine(reference, like, question)?.0.judgement {
            Judgement { verdict: Verdict::AC, .. } => Ok(()),
            Judgement { verdict, message, .. } => {
                Err(Error::Judge(format!("the reference itself gets {verdict}: {message}")))
            }
        }
    }
}

pub fn size_of(content: &Content) -> Result<u64, Error> {
    let counted = content.open().and_then(|mut bytes| io::copy(&mut bytes, &mut io::sink()));
    counted.map_err(|cause| content.error(cause))
}
