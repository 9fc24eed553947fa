//! Results in words, alike in all reports.

use gridjudge_grading::{Costs, Judgement};

use super::row::Row;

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
