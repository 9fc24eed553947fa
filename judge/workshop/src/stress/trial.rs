//! One input, put to the reference and to the submission.

use std::path::Path;

use gridjudge_base::{Content, Error, Fault};
use gridjudge_grading::{CaseData, CaseJudge, Judge, Judgement, Runner};
use gridjudge_problem::generation::GeneratorCommand;
use gridjudge_problem::scoring::CaseScoring;
use gridjudge_problem::{Case, Checker, Problem, Reference, Verdict};

use crate::reference::{Attempt, ReferenceRunner, explain};
use crate::validators::InputValidators;

/// A built submission and the reference that it is held against.
pub struct Trial<'a> {
    case_judge: CaseJudge<'a>,
    validators: InputValidators<'a>,
    reference: ReferenceRunner<'a>,
    /// Otherwise it is interactive or has several passes, and a reference writes no answer.
    has_answers: bool,
    submission: Runner<'a>,
}

pub struct Mistake {
    /// It is valid.
    pub input: Content,
    pub bytes: u64,
    pub answer: Content,
    pub output: Content,
    /// Neither `AC` nor `JE`.
    pub judgement: Judgement,
    /// It prints this very input.
    pub command: Option<GeneratorCommand>,
}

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
        let reference = ReferenceRunner::new(judge, problem, reference)?;
        let (case_judge, validators) =
            (CaseJudge::new(judge, problem), InputValidators::build_all(judge, problem)?);
        case_judge.prepare()?;
        Ok(Self { case_judge, validators, reference, has_answers, submission })
    }

    pub(super) fn run(&self, like: &Case, input: Content) -> Result<Tried, Error> {
        let bare = |error: Error| error.relocated(input.path(), Path::new("")).to_string();
        if let Some(objection) = self.validators.objection(like, &input)? {
            return Ok(Tried::Invalid(bare(objection)));
        }
        let attempt = match self.has_answers {
            true => self.reference.attempt_case(like, &input),
            false => Ok(Attempt::Answer { content: Content::Bytes(Vec::new()), proved: false }),
        };
        let is_builtin = self.reference.program().is_none();
        let (answer, proved) = match attempt {
            Ok(Attempt::Answer { content, proved }) => (content, proved),
            Ok(Attempt::GaveUp(cause)) if is_builtin => return Ok(Tried::Skipped(cause)),
            Err(error) if is_builtin && error.fault == Fault::Input => {
                return Ok(Tried::Skipped(bare(error)));
            }
            Ok(Attempt::GaveUp(cause) | Attempt::Crashed(cause)) => Err(Error::no_answer(cause))?,
            Err(error) => Err(error)?,
        };
        let question = CaseData { input: &input, answer: &answer, proved };
        let (result, output) = self.case_judge.judge_run(&self.submission, like, question)?;
        let judgement = result.judgement;
        let best = match like.scoring {
            CaseScoring::Percent => Some(100.0),
            CaseScoring::UpTo(points) => Some(points),
            _ => None,
        };
        match judgement.verdict {
            Verdict::AC => Ok(Tried::Passed { is_best: judgement.score >= best }),
            Verdict::JE => Err(Error::judge(explain(&judgement))),
            _ => {
                self.require_fair(like, question)?;
                let (bytes, command) = (input.size()?, None);
                Ok(Tried::Failed(
                    Mistake { input, bytes, answer, output, judgement, command }.into(),
                ))
            }
        }
    }

    /// Where the problem's own checker fails the reference too, the submission is not to blame.
    fn require_fair(&self, like: &Case, question: CaseData<'_>) -> Result<(), Error> {
        let (Checker::Custom(_), Some(reference)) = (&like.checker, self.reference.program())
        else {
            return Ok(());
        };
        match self.case_judge.judge_run(reference, like, question)?.0.judgement {
            Judgement { verdict: Verdict::AC, .. } => Ok(()),
            Judgement { verdict, message, .. } => {
                Err(Error::judge(format!("the reference itself gets {verdict}: {message}")))
            }
        }
    }
}
