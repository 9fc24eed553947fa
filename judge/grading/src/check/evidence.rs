//! What a checker looks at.

use gridjudge_base::Content;
use gridjudge_puzzles::variant::Author;

/// A case's files, or others in their place.
#[derive(Clone, Copy)]
pub struct CaseData<'q> {
    /// What the program reads.
    pub input: &'q Content,
    /// The expected answer.
    pub answer: &'q Content,
    /// Whether that is a proved optimum.
    pub proved: bool,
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
