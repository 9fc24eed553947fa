//! One input with its expected answer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use gridjudge_base::Error;

use super::checker::{Checker, Protocol};
use super::lock::Standing;
use super::scoring::CaseScoring;

pub struct Case {
    /// Such as `secret/07`.
    pub name: String,
    pub input: PathBuf,
    /// Where the answer is, or would be written.
    pub answer: PathBuf,
    /// Samples earn no points, unless a group gives them some.
    pub is_sample: bool,
    /// Anyone may see its input and answer: it is a sample, and shows no other files in their place.
    pub is_public: bool,
    pub checker: Checker,
    pub scoring: CaseScoring,
    /// For the submission's command line.
    pub arguments: Vec<String>,
    pub validator_arguments: ValidatorArguments,
    /// A folder of files that the submission finds in its working folder.
    pub files: Option<PathBuf>,
    /// The answer is only for the checker, and need not be a right output.
    pub answer_may_be_hint: bool,
    pub(super) standing: OnceLock<Result<Standing, Error>>,
    pub(super) digest: OnceLock<Result<String, Error>>,
}

#[derive(Clone, Default)]
pub struct ValidatorArguments {
    /// For each validator that `by_name` does not have.
    pub others: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
    /// Set if only the validator of this name checks the case.
    pub only: Option<String>,
    pub environment: Vec<(String, String)>,
}

impl Case {
    /// A secret case that earns from 0 to 100 points.
    pub fn new(name: String, input: PathBuf, answer: PathBuf, checker: Checker) -> Self {
        let (arguments, validator_arguments, files, standing, digest) = Default::default();
        let (is_sample, is_public, answer_may_be_hint, scoring) =
            (false, false, false, CaseScoring::Percent);
        Self {
            name,
            input,
            answer,
            is_sample,
            is_public,
            checker,
            scoring,
            arguments,
            validator_arguments,
            files,
            answer_may_be_hint,
            standing,
            digest,
        }
    }

    /// Whether it judges a submission's source, and so has no input or answer of its own.
    pub fn is_static(&self) -> bool {
        matches!(&self.checker, Checker::Custom(custom) if custom.protocol == Protocol::Static)
    }
}

impl ValidatorArguments {
    pub fn for_validator(&self, name: &str) -> &[String] {
        self.by_name.get(name).unwrap_or(&self.others)
    }
}
