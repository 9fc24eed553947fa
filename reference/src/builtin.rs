//! The register of puzzles: each contest format with the solver that answers it.

use gridjudge_puzzles::contest::Contest;
use gridjudge_puzzles::sokoban::Notation;
use gridjudge_puzzles::text::ParseError;
use gridjudge_puzzles::{klotski as klotski_rules, sokoban as sokoban_rules};

use crate::explain::feedback::{self, Failure, Feedback};
use crate::{Budget, Defect, Limit, klotski, sokoban};

/// Every puzzle checker, which is also every `builtin:` reference.
pub static BUILTINS: &[Builtin] = &[
    Builtin {
        puzzle: "klotski",
        contest: &klotski_rules::COUNTS,
        answer: klotski::answer_counts,
        teach: feedback::klotski_counts,
    },
    Builtin {
        puzzle: "klotski",
        contest: &klotski_rules::MOVE_LISTS,
        answer: klotski::answer_moves,
        teach: feedback::klotski_moves,
    },
    Builtin {
        puzzle: "sokoban",
        contest: &sokoban_rules::LURD,
        answer: sokoban::answer_lurd,
        teach: |failure| feedback::sokoban(failure, Notation::Lurd),
    },
    Builtin {
        puzzle: "sokoban",
        contest: &sokoban_rules::CODY,
        answer: sokoban::answer_cody,
        teach: |failure| feedback::sokoban(failure, Notation::Cody),
    },
];

/// A way to pose a puzzle, and its solver.
pub struct Builtin {
    /// The name that all of a puzzle's formats share.
    pub puzzle: &'static str,
    /// The formats and rules.
    pub contest: &'static dyn Contest,
    /// Writes the expected output for an input. The number indexes [`Contest::metrics`].
    pub answer: fn(&str, usize, &Budget<'_>) -> Result<Answer, NoAnswer>,
    /// Explains a wrong output, unless it is too malformed for that.
    pub teach: fn(&Failure<'_>) -> Option<Feedback>,
}

impl Builtin {
    /// The entry for a checker's name.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.contest.name() == name)
    }
}

/// A case's expected output.
#[derive(Clone, Debug)]
pub struct Answer {
    /// In the contest's output format.
    pub text: String,
    /// Whether nothing can beat it, on any board of the case.
    pub proved: bool,
}

/// Why a solver has no expected output for a case.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NoAnswer {
    /// The input breaks the rules.
    #[error(transparent)]
    Input(#[from] ParseError),
    /// There is no solution, in a puzzle whose cases must have one.
    #[error("the level has no solution")]
    Unsolvable,
    /// The budget ran out.
    #[error("the solver gave up at its {0}")]
    GaveUp(Limit),
    /// The solver is wrong.
    #[error(transparent)]
    Defect(#[from] Defect),
}
