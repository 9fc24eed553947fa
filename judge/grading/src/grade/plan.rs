//! What a caller asks for.

use gridjudge_problem::{Case, Limits, Problem};

pub struct Plan<'a> {
    /// It has passed [`Problem::require_ready`] for these cases.
    pub problem: &'a Problem,
    /// Not empty.
    pub cases: Vec<&'a Case>,
    /// Before any language's time factor.
    pub limits: Limits,
    pub jobs: usize,
    pub fail_fast: bool,
    /// Whether programs' results are kept, and earlier ones used.
    pub reuse: Option<Reuse>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reuse {
    /// No earlier result is used, but the new ones are kept.
    pub fresh: bool,
    /// A result is of use only together with its output.
    pub needs_outputs: bool,
}
