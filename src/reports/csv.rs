//! A spreadsheet with a row for each person.

use gridjudge_grading::{Plan, Report};
use gridjudge_puzzles::text::visible;

use super::Row;

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn render(plan: &Plan<'_>, rows: &[Row<'_>]) -> String {
    let mut builder = csv::WriterBuilder::new();
    // LibreOffice also splits at semicolons, unless they are in quotes.
    builder.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    let mut writer = builder.from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    let table: Vec<_> = rows.iter().map(|row| cells(plan, row)).collect();
    let headings =
        table.first().map(|cells| cells.iter().map(|(heading, _)| (*heading).to_owned()).collect());
    let values = table
        .into_iter()
        .map(|cells| cells.into_iter().map(|(_, value)| value).collect::<Vec<_>>());
    for line in headings.into_iter().chain(values) {
        writer.write_record(line).expect("all rows are equally long, and memory takes any write");
    }
    let bytes = writer.into_inner().expect("memory takes any write");
    String::from_utf8(bytes).expect("the cells are text")
}

fn cells(plan: &Plan<'_>, row: &Row<'_>) -> Vec<(&'static str, String)> {
    let Report { submission, language, judgement, isolation, limits, .. } = &row.report;
    let (time, memory) = row.peaks().unzip();
    let mut cells = vec![
        ("submission", text(submission)),
        ("name", text(&row.person.name)),
        ("id", text(row.person.id.as_deref().unwrap_or_default())),
        ("verdict", judgement.verdict.to_string()),
        ("points", number(judgement.score)),
        // Two columns, since `3/5` would become a date.
        ("cases_passed", row.report.passed().to_string()),
        ("cases", plan.cases.len().to_string()),
        ("time_ms", number(time)),
        ("memory_mib", number(memory.map(super::mebibytes))),
        ("first_failure", text(row.first_failure())),
        ("handed_in", if row.person.hand_in.is_some() { "yes" } else { "no" }.to_owned()),
        ("language", text(language.as_deref().unwrap_or_default())),
        ("entry", text(row.report.entry.as_deref().unwrap_or_default())),
        ("time_limit_s", limits.time_seconds.to_string()),
        ("memory_limit_mib", limits.memory_mib.to_string()),
        ("output_limit_mib", limits.output_mib.to_string()),
        ("isolation", isolation.clone()),
    ];
    if plan.problem.checker.metric().is_some() {
        cells.push(("cost", number(judgement.costs.cost)));
    }
    if plan.problem.checker.puzzle() == Some("sokoban") {
        cells.extend([
            ("moves", number(judgement.costs.moves)),
            ("pushes", number(judgement.costs.pushes)),
        ]);
    }
    cells
}

/// Someone else's text, on one line, and never a formula.
fn text(text: &str) -> String {
    let text = visible(text.as_bytes());
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
