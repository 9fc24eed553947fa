//! Tells a wrong answer that differs only in rounding, where the problem states no tolerance.

use gridjudge_problem::{Checker, Number, RowRules, Tolerance, Verdict};

use super::compare::{compare, differing_words};
use super::evidence::Evidence;
use crate::Judgement;
use crate::report::ADVICE;

/// The tightest comes first.
const BOUNDS: [&str; 4] = ["1e-9", "1e-6", "1e-4", "1e-3"];

pub(super) fn noted(
    mut judgement: Judgement,
    checker: &Checker,
    evidence: &Evidence<'_>,
) -> Judgement {
    let is_exact = match checker {
        Checker::Tokens(rules) => !rules.tolerance.is_set(),
        other => matches!(other, Checker::Rows(RowRules::Words { .. })),
    };
    if is_exact
        && judgement.verdict == Verdict::WA
        && let Some(bound) = sufficient_bound(checker, evidence)
    {
        judgement.message +=
            &format!("; only rounding differs{ADVICE}--tolerance {bound}` would accept it");
    }
    judgement
}

fn sufficient_bound(
    checker: &Checker,
    Evidence { answer, output, .. }: &Evidence<'_>,
) -> Option<&'static str> {
    let mut bounds =
        BOUNDS.into_iter().filter_map(|text| Some((text, Tolerance::either(text)?))).peekable();
    let is_near = |expected: &[u8], found: &[u8]| {
        // Whole numbers that differ are no matter of rounding, however large they are.
        let has_fraction = expected.contains(&b'.') || found.contains(&b'.');
        let Some((expected, found)) = Number::parse(expected).zip(Number::parse(found)) else {
            return false;
        };
        while bounds.next_if(|(_, tolerance)| !tolerance.allows(&expected, &found)).is_some() {}
        has_fraction && bounds.peek().is_some()
    };
    differing_words(answer, output, is_near).ok().filter(|are_near| *are_near)?;
    let (text, tolerance) = bounds.next()?;
    let lenient = compare(&checker.with_tolerance(&tolerance)?, answer, output, ["", ""]).ok()?;
    (lenient.verdict == Verdict::AC).then_some(text)
}
