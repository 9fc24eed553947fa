//! How a problem's outputs are judged.

use std::fmt;
use std::path::{Path, PathBuf};

use gridjudge_base::text::Scanner;
use gridjudge_base::{Content, Error, files};
use gridjudge_puzzles::variant::{Author, Entry, Flaw, Matrix, Posed};
use gridjudge_reference::{Builtin, Puzzle};

use super::programs::Recipes;
use super::rows::RowRules;
use super::tokens::TokenRules;
use super::tolerance::Tolerance;

/// The names under which a program of CMS or DMOJ finds a case's files in its working folder.
pub mod given {
    pub const INPUT: &str = "input.txt";
    pub const OUTPUT: &str = "user_output.txt";
    pub const ANSWER: &str = "correct_output.txt";
    /// Where a manager reads what the submission says.
    pub const FROM_SUBMISSION: &str = "/dev/fd/3";
    pub const TO_SUBMISSION: &str = "/dev/fd/4";
}

#[derive(Clone)]
pub enum Checker {
    /// The ICPC default: word by word.
    Tokens(TokenRules),
    /// Line by line, but for white space at the ends of lines and of the file.
    Lines,
    Exact,
    Rows(RowRules),
    Puzzle(PuzzleChecker),
    Custom(CustomChecker),
}

#[derive(Clone)]
pub struct CustomChecker {
    pub protocol: Protocol,
    /// All must accept.
    pub checkers: Vec<PathBuf>,
    /// Set if a group names the one of them that judges it.
    pub only: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// Passed after the files. For CMS and DMOJ they are all, and name the [`given`] files.
    pub arguments: Vec<String>,
    pub(crate) digest: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Exit statuses 42 and 43, and a feedback folder.
    Icpc,
    /// The same, for a program that is given the submission's source.
    Static,
    /// testlib's three paths and exit statuses.
    Testlib,
    /// The same, where points are hundredths of what the case is worth.
    TestlibPercent,
    /// A share from 0 to 1 on standard output, and a message on standard error.
    Cms,
    Dmoj(DmojProtocol),
}

/// Under each of them the status 0 accepts, and 1 rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmojProtocol {
    Default,
    /// The status 2 rejects too, and 7 goes with `points N` on standard error.
    Testlib,
    /// The same, with `partial A/B`.
    Coci,
    /// Two lines of standard output may give the share, as a fraction.
    Peg,
}

#[derive(Clone, Copy)]
pub struct PuzzleChecker {
    pub builtin: Builtin,
    /// An index into the puzzle's metrics.
    pub metric: usize,
    /// Without this, any legal solution passes and is scored.
    pub requires_optimal: bool,
}

impl Checker {
    /// Programs that lie in the problem's folder.
    pub(crate) fn custom(
        root: &Path,
        recipes: &Recipes,
        protocol: Protocol,
        checkers: Vec<PathBuf>,
        interactor: Option<PathBuf>,
    ) -> Result<Self, Error> {
        let digest = recipes.digest(root, checkers.iter().chain(&interactor))?;
        Ok(Self::Custom(CustomChecker {
            protocol,
            checkers,
            only: None,
            interactor,
            arguments: Vec::new(),
            digest,
        }))
    }

    pub(crate) fn with_arguments(mut self, words: Vec<String>) -> Self {
        if let Self::Custom(custom) = &mut self {
            custom.arguments = words;
        }
        self
    }

    /// The same with this tolerance for numbers, if it is one that compares words.
    pub fn with_tolerance(&self, tolerance: &Tolerance) -> Option<Self> {
        let tolerance = tolerance.clone();
        match self {
            Self::Tokens(rules) => Some(Self::Tokens(TokenRules { tolerance, ..rules.clone() })),
            Self::Rows(RowRules::Words { .. } | RowRules::Numbers(_)) => {
                Some(Self::Rows(RowRules::Numbers(tolerance)))
            }
            _ => None,
        }
    }

    /// The checker under which two answers are the same answer: no laxer than this one, with no
    /// tolerance, and minding case.
    pub fn for_stored_answers(&self) -> Self {
        match self {
            Self::Tokens(rules) => Self::Tokens(rules.strictest()),
            Self::Rows(RowRules::Words { .. }) => self.clone(),
            Self::Rows(_) => Self::Rows(RowRules::Trimmed { skips_empty_lines: false }),
            other => other.clone(),
        }
    }

    /// Refuses an input that breaks a puzzle's rules.
    pub fn validate_input(&self, input: &Content) -> Result<(), Error> {
        match self {
            Self::Puzzle(puzzle) => puzzle.pose(input).map(drop),
            _ => Ok(()),
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Custom(custom) if custom.interactor.is_some())
    }

    /// Whether a checker compares an interactor's log with the answer, which is the reference's log.
    pub fn compares_logs(&self) -> bool {
        self.is_interactive() && matches!(self, Self::Custom(custom) if !custom.checkers.is_empty())
    }

    pub fn metric(&self) -> Option<&'static str> {
        match self {
            Self::Puzzle(puzzle) => Some(puzzle.metric_name()),
            _ => None,
        }
    }

    pub fn puzzle(&self) -> Option<&'static Puzzle> {
        if let Self::Puzzle(checker) = self { Some(checker.builtin.puzzle) } else { None }
    }

    /// Set if a submission may be a function of a matrix.
    pub fn matrix(&self) -> Option<Matrix> {
        if let Self::Puzzle(checker) = self { checker.builtin.variant.matrix() } else { None }
    }
}

impl CustomChecker {
    pub fn uses(&self, checker: &Path) -> bool {
        self.only.as_deref().is_none_or(|only| only == checker)
    }
}

impl PuzzleChecker {
    pub fn metric_name(&self) -> &'static str {
        self.builtin.puzzle.metrics[self.metric]
    }

    pub fn pose(&self, input: &Content) -> Result<Box<dyn Posed>, Error> {
        input.parse(|text| self.builtin.variant.pose(text, self.metric))
    }

    pub fn replay(
        &self,
        input: &Content,
        text: &Content,
        author: Author,
    ) -> Result<Result<Vec<Entry>, Flaw>, Error> {
        let mut scanner = Scanner::new(text.open().map_err(|cause| text.error(cause))?);
        let replayed = self.pose(input)?.replay(&mut scanner, author);
        scanner.finish().map_err(|cause| text.error(cause))?;
        Ok(replayed)
    }

    /// Replays a text that is meant as the expected answer to `input`.
    pub fn replay_answer(
        &self,
        input: &Content,
        answer: &Content,
    ) -> Result<Result<Vec<Entry>, Flaw>, Error> {
        Ok(self.replay(input, answer, Author::Setter)?.and_then(|entries| {
            match entries.contains(&Entry::Unsolvable) && !self.builtin.variant.allows_unsolvable()
            {
                true => Err(Flaw::new(
                    "it says that there is no solution, but every case must have one",
                )),
                false => Ok(entries),
            }
        }))
    }

    /// What someone handed in for `input`, as an expected answer would have it. Not yet replayed.
    pub fn restate(&self, input: &Content, output: &Content) -> Result<Content, Error> {
        let text = output.text()?;
        Ok(Content::Bytes(self.pose(input)?.restate(&text).unwrap_or(text).into_bytes()))
    }
}

/// In the words of `gridjudge.yaml`. It enters a problem's hash, so it must not change.
impl fmt::Display for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tokens(rules) => write!(f, "tokens{rules}"),
            Self::Lines => f.write_str("lines"),
            Self::Exact => f.write_str("exact"),
            Self::Rows(rules) => write!(f, "rows {rules}"),
            Self::Custom(custom) => write!(f, "{custom}"),
            Self::Puzzle(puzzle) => write!(f, "{puzzle}"),
        }
    }
}

impl fmt::Display for CustomChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let protocol = match self.protocol {
            Protocol::Icpc => "ICPC",
            Protocol::Static => "static",
            Protocol::Testlib => "testlib",
            Protocol::TestlibPercent => "testlib percent",
            Protocol::Cms => "CMS",
            Protocol::Dmoj(DmojProtocol::Default) => "DMOJ",
            Protocol::Dmoj(DmojProtocol::Testlib) => "DMOJ testlib",
            Protocol::Dmoj(DmojProtocol::Coci) => "DMOJ COCI",
            Protocol::Dmoj(DmojProtocol::Peg) => "DMOJ PEG",
        };
        let role = if self.interactor.is_some() { "interactor" } else { "checker" };
        write!(f, "{protocol} {role} {}", &self.digest[..16])?;
        self.only.iter().try_for_each(|only| write!(f, " ({})", files::name_of(only)))?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}

impl fmt::Display for PuzzleChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let require = if self.requires_optimal { "optimal" } else { "solved" };
        write!(f, "{} in {}, {require}", self.builtin.name(), self.metric_name())
    }
}
