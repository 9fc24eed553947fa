//! Judges one output against one expected answer. Both are streamed.

mod bytes;
pub(crate) mod custom;
mod diff;
mod puzzle;
mod squeeze;
mod stream;
mod tokens;
mod tolerance;

use gridjudge_puzzles::contest::Author;

pub use self::custom::{CustomChecker, Protocol};
pub use self::puzzle::PuzzleChecker;
use self::stream::{Place, Stream};
pub use self::tokens::TokenRules;
use crate::{Content, Error, Judgement, Verdict};

/// How outputs are judged.
#[derive(Clone)]
pub enum Checker {
    /// The ICPC default: word by word.
    Tokens(TokenRules),
    /// Line by line, but for white space at the ends of lines and of the file.
    Lines,
    /// Byte by byte.
    Exact,
    /// By replay.
    Puzzle(PuzzleChecker),
    /// By the problem's own programs.
    Custom(CustomChecker),
}

/// All that a checker looks at.
pub struct Evidence<'a> {
    /// The case's input.
    pub input: &'a Content,
    /// The expected answer.
    pub answer: &'a Content,
    /// Whether that answer is a proved optimum.
    pub proved: bool,
    /// What is judged.
    pub output: &'a Content,
    /// Who wrote it.
    pub author: Author,
}

/// The first place at which two texts part.
struct Difference {
    message: String,
    in_answer: Place,
    in_output: Place,
}

const NOTHING_PRINTED: &str = "nothing was printed";

impl Checker {
    /// Whatever goes wrong that is not the output's fault gives `JE`. A custom checker needs an
    /// [`Examiner`](crate::Examiner).
    pub fn check(&self, evidence: &Evidence<'_>) -> Judgement {
        let judged = match self {
            Self::Puzzle(puzzle) => puzzle.check(evidence),
            Self::Custom(_) => Err(Error::Judge("the problem's checker was not run".to_owned())),
            _ => self.compare(evidence.answer, evidence.output, ["expected", "output"]),
        };
        judged.unwrap_or_else(Judgement::from)
    }

    /// Compares two texts, and shows a difference under these two labels. A puzzle's or a
    /// custom checker compares tokens here.
    pub fn compare(
        &self,
        answer: &Content,
        output: &Content,
        labels: [&str; 2],
    ) -> Result<Judgement, Error> {
        let compare = || -> std::io::Result<Judgement> {
            let streams =
                || std::io::Result::Ok((Stream::new(answer.open()?), Stream::new(output.open()?)));
            let difference = match self {
                Self::Tokens(rules) if rules.surely_accepts(answer, output)? => None,
                Self::Tokens(rules) => rules.first_difference(streams()?)?,
                Self::Puzzle(_) | Self::Custom(_) => {
                    TokenRules::case_sensitive().first_difference(streams()?)?
                }
                Self::Lines => bytes::first_difference_in_lines(streams()?)?,
                Self::Exact => bytes::first_difference(streams()?)?,
            };
            let Some(difference) = difference else { return Ok(Judgement::new(Verdict::AC, "")) };
            let detail = diff::render(answer, output, &difference, labels)?;
            let message = if is_blank(output)? && !is_blank(answer)? {
                NOTHING_PRINTED.to_owned()
            } else {
                difference.message
            };
            Ok(Judgement::new(Verdict::WA, message).with_detail(detail))
        };
        compare().map_err(|cause| answer.error(format!("cannot be compared: {cause}")))
    }

    /// The checker under which two answers are the same answer: no laxer than this one, with no
    /// tolerance, and minding case.
    pub fn for_stored_answers(&self) -> Self {
        match self {
            Self::Tokens(rules) => Self::Tokens(rules.strictest()),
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

    /// Whether a program talks to the submission.
    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Custom(custom) if custom.interactor.is_some())
    }

    /// Whether a checker compares an interactor's log with the answer, which is the reference's log.
    pub fn compares_logs(&self) -> bool {
        self.is_interactive() && matches!(self, Self::Custom(custom) if !custom.checkers.is_empty())
    }

    /// The name of a puzzle's metric.
    pub fn metric(&self) -> Option<&'static str> {
        match self {
            Self::Puzzle(puzzle) => Some(puzzle.metric_name()),
            _ => None,
        }
    }

    /// The puzzle whose rules it judges by.
    pub fn puzzle(&self) -> Option<&'static str> {
        if let Self::Puzzle(checker) = self { Some(checker.builtin.puzzle) } else { None }
    }

    /// Whether this is the puzzle checker of that name.
    pub(crate) fn is_puzzle_named(&self, name: &str) -> bool {
        matches!(self, Self::Puzzle(puzzle) if puzzle.builtin.contest.name() == name)
    }
}

/// In the words of `gridjudge.yaml`. It enters a problem's hash, so it must not change.
impl std::fmt::Display for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Tokens(rules) => write!(f, "tokens{rules}"),
            Self::Lines => f.write_str("lines"),
            Self::Exact => f.write_str("exact"),
            Self::Custom(custom) => write!(f, "{custom}"),
            Self::Puzzle(puzzle) => write!(f, "{puzzle}"),
        }
    }
}

fn is_blank(content: &Content) -> std::io::Result<bool> {
    let mut stream = Stream::new(content.open()?);
    stream.skip_while(stream::is_space)?;
    Ok(stream.peek()?.is_none())
}
