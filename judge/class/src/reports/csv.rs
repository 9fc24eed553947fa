//! A spreadsheet with a row for each person.

use gridjudge_base::spreadsheet;
use gridjudge_base::text::spreadsheet_cell as text;
use gridjudge_grading::{Plan, Report};

use super::{Row, Sheet};
use crate::reports::words;

pub fn render(plan: &Plan<'_>, rows: &[Row<'_>]) -> String {
    let table: Vec<_> = rows.iter().map(|row| cells(plan, row)).collect();
    let headings =
        table.first().map(|cells| cells.iter().map(|(heading, _)| (*heading).to_owned()).collect());
    let values = table
        .into_iter()
        .map(|cells| cells.into_iter().map(|(_, value)| value).collect::<Vec<_>>());
    spreadsheet(headings.into_iter().chain(values))
}

/// With a column for each problem's points.
pub fn render_homework(sheet: &Sheet<'_>) -> String {
    let headings = ["submission", "name", "id"].into_iter().chain(sheet.homework.names());
    let headings =
        headings.chain(["total", "late", "handed_in", "group", "notes"]).map(text).collect();
    let rows = sheet.grades.iter().enumerate().map(|(index, grade)| {
        let (person, notes) = (grade.person, sheet.notes(index).join("; "));
        let who = [Some(&*person.submission), Some(&person.name), person.id.as_deref()];
        let points = grade.marks.iter().map(|mark| mark.points).chain([grade.total]).map(number);
        let flags = [grade.is_late, person.submitted.is_some()].map(yes_or_no);
        let texts = |cell: Option<&str>| text(cell.unwrap_or_default());
        let rest = [person.group.as_deref(), Some(&notes)].map(texts);
        who.map(texts).into_iter().chain(points).chain(flags).chain(rest).collect()
    });
    spreadsheet([headings].into_iter().chain(rows))
}

fn yes_or_no(holds: bool) -> String {
    if holds { "yes" } else { "no" }.to_owned()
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
        ("cases", row.due_cases.to_string()),
        ("time_ms", number(time)),
        ("memory_mib", number(memory.map(words::mebibytes))),
        ("first_failure", text(row.first_failure())),
        ("handed_in", yes_or_no(row.person.submitted.is_some())),
        ("language", text(language.as_deref().unwrap_or_default())),
        ("entry", text(row.report.entry.as_deref().unwrap_or_default())),
        ("time_limit_s", limits.time_seconds.to_string()),
        ("memory_limit_mib", limits.memory_mib.to_string()),
        ("output_limit_mib", limits.output_mib.to_string()),
        ("isolation", isolation.to_string()),
    ];
    if plan.problem.checker.metric().is_some() {
        cells.push(("cost", number(judgement.costs.cost)));
    }
    let counts = plan.problem.checker.puzzle().map_or(&[][..], |puzzle| puzzle.counts);
    cells.extend(counts.iter().map(|&name| (name, number(judgement.costs.counts.get(name)))));
    cells.extend([
        ("left_out", text(&row.report.left_out.join("; "))),
        ("group", text(row.person.group.as_deref().unwrap_or_default())),
        ("notes", text(&row.person.notes.join("; "))),
        ("late", yes_or_no(row.is_late)),
    ]);
    cells
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
