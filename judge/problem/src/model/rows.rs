//! The comparisons of CMS and DMOJ, most of which mind where lines end.

use std::fmt;

use super::tolerance::Tolerance;

#[derive(Clone, Debug)]
pub enum RowRules {
    /// The same words on the same lines. Blank lines at the end never count.
    Words {
        skips_blank_lines: bool,
    },
    /// The same words on the same lines that are not empty, and numbers within a tolerance.
    Numbers(Tolerance),
    /// The same lines, but for white space at their ends.
    Trimmed {
        skips_empty_lines: bool,
    },
    /// The same lines of words, in any order.
    SortedLines,
    SortedWords,
    /// The same characters in any order, but for white space and letter case.
    Characters,
    /// All lines must be right. With `is_partial`, a failed run earns the share of those that are.
    Counted {
        is_partial: bool,
    },
    /// Each right line earns its weight, and one suffices to pass.
    Weighted {
        weights: Vec<f64>,
        needs_all_lines: bool,
    },
}

/// It enters a problem's hash, and its words are the flags of the exported checker.
impl fmt::Display for RowRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, flag) = match self {
            Self::Words { skips_blank_lines } => ("words", skips_blank_lines.then_some("dense")),
            Self::Numbers(tolerance) => return write!(f, "numbers{tolerance}"),
            Self::Trimmed { skips_empty_lines } => {
                ("trimmed", skips_empty_lines.then_some("dense"))
            }
            Self::SortedLines => ("sorted-lines", None),
            Self::SortedWords => ("sorted-words", None),
            Self::Characters => ("characters", None),
            Self::Counted { is_partial } => ("counted", is_partial.then_some("partial")),
            Self::Weighted { needs_all_lines, .. } => {
                ("weighted", needs_all_lines.then_some("all"))
            }
        };
        f.write_str(name)?;
        flag.iter().try_for_each(|flag| write!(f, " {flag}"))?;
        let Self::Weighted { weights, .. } = self else { return Ok(()) };
        weights.iter().try_for_each(|weight| write!(f, " {weight}"))
    }
}
