//! The cases that most of a class failed, which is often the problem's fault.

use std::fmt;

use gridjudge_grading::CaseResult;
use gridjudge_problem::Verdict;

/// Fewer than this are no class.
const MIN_RUNS: usize = 3;

pub struct HardCase {
    pub name: String,
    pub failed: usize,
    /// How many programs were run on it.
    pub ran: usize,
}

/// From the results of one submission for each person. The most failed come first.
pub fn hard_cases<'r>(results: impl IntoIterator<Item = &'r CaseResult>) -> Vec<HardCase> {
    let mut counts = std::collections::HashMap::<&str, (usize, usize)>::new();
    for case in results {
        let (failed, ran) = counts.entry(&case.name).or_default();
        *failed += usize::from(case.judgement.verdict != Verdict::AC);
        *ran += 1;
    }
    let hard = counts.into_iter().filter(|&(_, (failed, ran))| ran >= MIN_RUNS && 2 * failed > ran);
    let mut hard = Vec::from_iter(hard.map(|(name, (failed, ran))| HardCase {
        name: name.to_owned(),
        failed,
        ran,
    }));
    hard.sort_by(|a, b| {
        b.failed.cmp(&a.failed).then_with(|| gridjudge_base::files::natural_order(&a.name, &b.name))
    });
    hard
}

impl fmt::Display for HardCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} of {})", self.name, self.failed, self.ran)
    }
}
