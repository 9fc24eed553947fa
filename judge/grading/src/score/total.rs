//! A submission's verdict, and its mean score.

use gridjudge_problem::{Case, Verdict};

use crate::report::first_failure;
use crate::{CaseResult, Costs, Judgement};

/// Sums up the results of the `planned` cases. Those past the last result were skipped, and earn
/// nothing.
pub(crate) fn total(cases: &[CaseResult], planned: &[&Case]) -> Judgement {
    let is_accepted =
        |index: usize| cases.get(index).is_some_and(|case| case.judgement.verdict == Verdict::AC);
    let secret = Vec::from_iter((0..planned.len()).filter(|&index| !planned[index].is_sample));
    // Where only samples fail they count like any case, so that only `AC` earns full points.
    let counts_samples = secret.is_empty()
        || (first_failure(cases).is_some() && secret.iter().all(|&index| is_accepted(index)));
    let counting = if counts_samples { Vec::from_iter(0..planned.len()) } else { secret };
    let counted = || counting.iter().map(|&index| cases.get(index));
    let sum = counted()
        .flatten()
        .filter_map(|case| case.judgement.score)
        .fold(0.0, |sum, score| sum + score);
    let mut total = match first_failure(cases) {
        Some(CaseResult { name, judgement, .. }) => {
            Judgement::new(judgement.verdict, format!("{name}: {}", judgement.message))
                .with_detail(&judgement.detail)
        }
        None => Judgement::new(Verdict::AC, ""),
    };
    if total.verdict != Verdict::JE {
        // Rounding must not make full points of less.
        let mean = sum / counting.len() as f64;
        total.score = Some(if mean < 100.0 { two_decimals(mean).min(99.99) } else { mean });
    }
    let costs: Vec<Costs> = counted()
        .map(|case| case.map(|case| case.judgement.costs.clone()).unwrap_or_default())
        .collect();
    total.costs = Costs::total(&costs);
    let records: Vec<&str> =
        cases.iter().filter(|case| case.judgement.new_record).map(|case| &*case.name).collect();
    total.new_record = !records.is_empty();
    if total.new_record && total.message.is_empty() {
        total.message = format!("a new record on {}", records.join(", "));
    }
    total
}

pub(crate) fn two_decimals(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}
