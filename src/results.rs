//! Results for a person at a terminal.

use std::io::Read;

use anstyle::Style;
use gridjudge_base::text::{counted, legible, shortened};
use gridjudge_base::{Content, Error};
use gridjudge_class::reports::{Row, words};
use gridjudge_grading::{CaseResult, Isolation, Judgement, Plan, Report};
use gridjudge_problem::{Problem, Verdict};

use crate::terminal::{self, BAD, BOLD, CAUTION, FAINT, GOOD, indented, paint};

/// Later failures get their message only, since they mostly have the same cause.
const FAILURES_IN_DETAIL: usize = 2;
/// A longer name pushes its own line out, and not the whole table.
pub const MAX_NAME_WIDTH: usize = 44;
const SHOWN_LINES: usize = 24;
const SHOWN_BYTES: u64 = 64 << 10;

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::AC => GOOD,
        Verdict::JE => CAUTION,
        _ => BAD,
    }
}

/// Prints a submission's heading, its cases and its result.
pub fn print_report(report: &Report, planned_cases: usize, metric: Option<&str>) {
    print_with_inputs(report, planned_cases, metric, &|_| None);
}

/// As [`print_report`], with the inputs of the first failures. A puzzle's checker draws its own.
pub fn print_graded(report: &Report, planned_cases: usize, problem: &Problem) {
    let input_of = |name: &str| {
        let case = problem.data_cases().find(|case| case.name == name)?;
        (report.language.is_some() && problem.checker.puzzle().is_none())
            .then(|| problem.file(&case.input))
    };
    print_with_inputs(report, planned_cases, problem.checker.metric(), &input_of);
}

fn print_with_inputs(
    report: &Report,
    planned_cases: usize,
    metric: Option<&str>,
    input_of: &dyn Fn(&str) -> Option<Content>,
) {
    let Report { problem, submission, language, judgement, isolation, limits, cases, .. } = report;
    let mut kind = language.as_deref().unwrap_or("answers").to_owned();
    kind.extend(report.entry.iter().map(|entry| format!(", from {}", legible(entry))));
    terminal::print(format_args!(
        "{} ({kind}) on {}",
        paint(BOLD, legible(submission)),
        paint(BOLD, legible(problem))
    ));
    let isolation =
        language.as_ref().map_or_else(String::new, |_| format!("; isolation: {isolation}"));
    terminal::print(paint(FAINT, format!("limits: {limits}{isolation}")));
    for file in &report.left_out {
        terminal::print(format_args!("{} {}", paint(CAUTION, "left out"), legible(file)));
    }
    let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
    let mut failures = 0;
    for case in cases {
        terminal::print(case_line(case, width, report, metric).trim_end());
        failures += usize::from(case.judgement.verdict != Verdict::AC);
        if failures <= FAILURES_IN_DETAIL {
            print_detail(&case.judgement, 6);
            print_part("standard error", &case.stderr, 6);
            let has_failed = ![Verdict::AC, Verdict::JE].contains(&case.judgement.verdict);
            has_failed
                .then(|| input_of(&case.name))
                .flatten()
                .iter()
                .for_each(|input| print_excerpt("input", input, 6));
        }
    }
    if cases.is_empty() {
        print_detail(judgement, 2);
        return print_verdict(judgement, [legible(&judgement.message)], metric);
    }
    for group in report.groups.iter().filter(|group| group.name.contains('/')) {
        let verdict = paint(style(group.verdict), group.verdict);
        terminal::print(format_args!(
            "  group {}: {verdict}, {} points",
            legible(&group.name),
            group.score
        ));
    }
    for name in report.groups_not_run.iter().filter(|name| name.contains('/')) {
        terminal::print(format_args!("  group {}: {}", legible(name), paint(FAINT, "not run")));
    }
    let passed = format!("{} of {} passed", report.passed(), counted(planned_cases, "case"));
    let failure =
        report.first_failure().map(|case| format!("first failure {}", legible(&case.name)));
    let record = judgement.new_record.then(|| "a new record".to_owned());
    print_verdict(
        judgement,
        [
            Some(passed),
            failure,
            record,
            report.minimises.then(|| "a lower score is better".to_owned()),
        ]
        .into_iter()
        .flatten(),
        metric,
    );
}

/// A class as a table, with a line for each person.
pub struct ClassTable {
    name_width: usize,
}

impl ClassTable {
    /// Prints the heading.
    pub fn start<'a>(
        plan: &Plan<'_>,
        names: impl Iterator<Item = &'a str>,
        isolation: Isolation,
    ) -> Self {
        let widths = names.map(|name| legible(name).chars().count());
        let name_width = widths.fold("submission".len(), usize::max).min(MAX_NAME_WIDTH);
        let cases = plan.cases.len();
        let problem = paint(BOLD, legible(&plan.problem.name));
        terminal::print(format_args!("{problem}, {}", counted(cases, "case")));
        terminal::print(paint(FAINT, format!("limits: {}; isolation: {isolation}", plan.limits)));
        let heading = format!(
            "{:name_width$}  verdict  points  passed      ms     MiB  first failure",
            "submission"
        );
        terminal::print(paint(FAINT, heading));
        Self { name_width }
    }

    pub fn print(&self, row: &Row<'_>) {
        let Report { submission, judgement, .. } = &row.report;
        let (time, memory) = row
            .peaks()
            .map(|(ms, kib)| (ms.to_string(), words::mebibytes(kib)))
            .unwrap_or_default();
        let failure = Some(legible(row.first_failure())).filter(|failure| !failure.is_empty());
        let remarks = row.remarks();
        let remarks = remarks.iter().map(|remark| format!("[{}]", legible(remark)));
        let line = format!(
            "{:width$}  {}  {:>6} {:>7} {time:>7} {memory:>7}  {}",
            legible(submission),
            paint(style(judgement.verdict), format!("{:7}", row.label())),
            judgement.score.map(|score| score.to_string()).unwrap_or_default(),
            format!("{}/{}", row.report.passed(), row.due_cases),
            Vec::from_iter(failure.into_iter().chain(remarks)).join(" "),
            width = self.name_width,
        );
        terminal::print(line.trim_end());
    }
}

/// Prints the verdict in words, then `facts`, the costs and the points.
pub fn print_verdict(
    judgement: &Judgement,
    facts: impl IntoIterator<Item = String>,
    metric: Option<&str>,
) {
    let verdict = judgement.verdict;
    let facts = facts
        .into_iter()
        .chain(words::costs(&judgement.costs, metric))
        .chain(words::points(judgement));
    let facts: Vec<String> = facts.filter(|fact| !fact.is_empty()).collect();
    // In a contest, a team may learn nothing but the verdict.
    let colon = if facts.is_empty() { "" } else { ": " };
    terminal::print(format_args!(
        "{}{}",
        paint(style(verdict), format!("{verdict} ({}){colon}", verdict.meaning())),
        facts.join("; ")
    ));
}

pub fn print_detail(judgement: &Judgement, indent: usize) {
    for lines in [&judgement.detail, &judgement.lesson.explanation] {
        if !lines.is_empty() {
            terminal::print(indented(lines, indent));
        }
    }
}

/// The start of a file, under a heading.
pub fn print_excerpt(heading: &str, content: &Content, indent: usize) {
    let mut bytes = Vec::new();
    // It is only for show, and the verdict stands without it.
    let _ = content.open().and_then(|text| text.take(SHOWN_BYTES).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let mut lines: Vec<String> =
        text.lines().take(SHOWN_LINES + 1).map(|line| shortened(line, 200)).collect();
    if let Some(excess) = lines.get_mut(SHOWN_LINES) {
        *excess = "…".to_owned();
    }
    print_part(heading, &lines.join("\n"), indent);
}

/// Someone else's lines under a heading, if there are any.
pub fn print_part(heading: &str, lines: &str, indent: usize) {
    if !lines.is_empty() {
        terminal::print(paint(FAINT, format!("{:indent$}{}:", "", legible(heading))));
        terminal::print(indented(lines, indent + 2));
    }
}

fn case_line(case: &CaseResult, width: usize, report: &Report, metric: Option<&str>) -> String {
    let judgement = &case.judgement;
    let mut line = format!(
        "  {:width$}  {}",
        legible(&case.name),
        paint(style(judgement.verdict), format!("{:3}", judgement.verdict))
    );
    if report.language.is_some() {
        line += &format!(" {:>6} ms {:>7} MiB", case.cpu_ms, words::mebibytes(case.memory_kib));
    }
    let is_partial = judgement.verdict == Verdict::AC && judgement.score != Some(100.0);
    let message = Some(legible(&judgement.message)).filter(|message| !message.is_empty());
    let facts = [
        message.or_else(|| words::costs(&judgement.costs, metric)),
        words::points(judgement).filter(|_| is_partial),
    ];
    line + "  " + &facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// A raw problem's bytes need not be text, and JSON holds nothing else.
pub fn text_of(content: &Content) -> Result<String, Error> {
    let mut bytes = Vec::new();
    content
        .open()
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(|cause| content.error(cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
