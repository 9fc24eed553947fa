//! Results in words, alike in all reports.

use gridjudge_grading::{Costs, Judgement};
use gridjudge_standings::hundredths;

use super::row::Row;
use super::sheet::Sheet;
use crate::homework::hard_cases;

/// So many of the cases that most people failed are named.
const HARD_CASES_NAMED: usize = 5;

/// `3 AC, 1 WA, 2 with nothing handed in`.
pub fn summary(rows: &[Row<'_>]) -> String {
    let mut counts = std::collections::BTreeMap::new();
    for row in rows {
        *counts
            .entry((row.person.submitted.is_none(), row.report.judgement.verdict))
            .or_insert(0) += 1;
    }
    let parts = counts.into_iter().map(|((is_absent, verdict), count)| match is_absent {
        true => format!("{count} with nothing handed in"),
        false => format!("{count} {verdict}"),
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// `12 handed in work, with 71.5 of 100 points on average; 2 late`.
pub fn homework_summary(sheet: &Sheet<'_>) -> String {
    let present =
        Vec::from_iter(sheet.grades.iter().filter(|grade| grade.person.submitted.is_some()));
    let totals = Vec::from_iter(present.iter().filter_map(|grade| grade.total));
    let mean = hundredths(totals.iter().sum::<f64>() / totals.len().max(1) as f64);
    let others = [
        (present.iter().filter(|grade| grade.is_late).count(), "late"),
        (present.len() - totals.len(), "on whom the judge failed"),
        (sheet.grades.len() - present.len(), "with nothing handed in"),
    ];
    let others = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("; {count} {what}"));
    let possible = sheet.homework.possible();
    format!(
        "{} handed in work, with {} of {possible} points on average{}",
        present.len(),
        mean.abs(),
        String::from_iter(others)
    )
}

/// `secret/3 (9 of 12), secret/7 (7 of 12)`, if most people failed any case.
pub fn hard(rows: &[Row<'_>]) -> Option<String> {
    let hard = hard_cases(rows.iter().flat_map(|row| &row.report.cases));
    let named =
        Vec::from_iter(hard.iter().take(HARD_CASES_NAMED).map(ToString::to_string)).join(", ");
    match hard.len().saturating_sub(HARD_CASES_NAMED) {
        0 => (!hard.is_empty()).then_some(named),
        more => Some(format!("{named} and {more} more")),
    }
}

/// `100 points`, or nothing after a judge error.
pub fn points(judgement: &Judgement) -> Option<String> {
    judgement.score.map(|score| format!("{score} points"))
}

/// What a replay counted, in words. `metric` names what `cost` counts.
pub fn costs(costs: &Costs, metric: Option<&str>) -> Option<String> {
    let (names, counts): (Vec<&str>, Vec<String>) =
        costs.counts.iter().map(|(name, count)| (&**name, count.to_string())).unzip();
    Some(match &counts[..] {
        [] => format!("{} = {}", metric?, costs.cost?),
        [only] => format!("{} = {only}", names[0]),
        _ => format!(
            "{} = {} = {}",
            names.join(" + "),
            counts.join(" + "),
            costs.counts.values().sum::<u64>()
        ),
    })
}

/// With one decimal.
pub fn mebibytes(kibibytes: u64) -> String {
    format!("{:.1}", kibibytes as f64 / 1024.0)
}
