//! What a checker looks at.

use gridjudge_base::Content;
use gridjudge_puzzles::variant::Author;

/// A case's files, or others in their place.
#[derive(Clone, Copy)]
pub struct CaseData<'q> {
    pub input: &'q Content,
    pub answer: &'q Content,
    /// Whether that is a proved optimum.
    pub proved: bool,
}

pub struct Evidence<'a> {
    pub input: &'a Content,
    pub answer: &'a Content,
    /// Whether that answer is a proved optimum.
    pub proved: bool,
    pub output: &'a Content,
    pub author: Author,
}
