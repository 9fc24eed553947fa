//! What `grade` prints.

use gridjudge_base::text::{counted, legible};
use gridjudge_class::reports::{Row, Sheet, words};
use gridjudge_grading::Plan;
use gridjudge_problem::Verdict;

use crate::results::{self, ClassTable, MAX_NAME_WIDTH};
use crate::terminal::{self, BOLD, FAINT, paint};

/// `100.25* TLE`.
const MARK_WIDTH: usize = 11;

pub enum Display {
    Json,
    Cases,
    Table(ClassTable),
    /// A homework's people against its problems.
    Totals,
    Nothing,
}

impl Display {
    /// One problem's result, as it arrives.
    pub fn show(&self, index: usize, row: &Row<'_>, plan: &Plan<'_>) {
        match self {
            Self::Json => terminal::print_json(row),
            Self::Cases => {
                if index > 0 {
                    terminal::print("");
                }
                results::print_graded(&row.report, row.due_cases, plan.problem);
            }
            Self::Table(table) => table.print(row),
            Self::Totals | Self::Nothing => {}
        }
    }

    pub fn sum_up(&self, sheet: &Sheet<'_>, is_homework: bool) {
        match self {
            Self::Json if is_homework => {
                let lines = (0..sheet.grades.len()).flat_map(|person| sheet.lines(person));
                lines.for_each(|line| terminal::print_json(&line));
            }
            Self::Table(_) => terminal::print(words::summary(&sheet.parts[0].rows)),
            Self::Totals => print_totals(sheet),
            _ => {}
        }
        for part in &sheet.parts {
            if let Some(hard) = words::hard(&part.rows) {
                terminal::note(&format!(
                    "in {}, most of the class failed {hard}; look at the problem",
                    part.name()
                ));
            }
        }
        note_reuse(&Vec::from_iter(sheet.parts.iter().flat_map(|part| &part.rows)));
    }
}

fn print_totals(sheet: &Sheet<'_>) {
    let Sheet { homework, parts, grades } = sheet;
    let names = Vec::from_iter(grades.iter().map(|grade| legible(&grade.person.submission)));
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold("submission".len(), usize::max)
        .min(MAX_NAME_WIDTH);
    let headings = Vec::from_iter(homework.problems.iter().map(|(name, rules)| {
        format!("{:>MARK_WIDTH$}", format!("{}/{}", legible(name), rules.worth.possible()))
    }));
    let title = paint(BOLD, legible(&homework.title));
    terminal::print(format_args!(
        "{title}, {}, {} points",
        counted(parts.len(), "problem"),
        homework.possible()
    ));
    terminal::print(paint(
        FAINT,
        format!("{:width$}  {}    total", "submission", headings.join("  ")),
    ));
    let figure = |points: Option<f64>| points.map(|points| points.to_string()).unwrap_or_default();
    for (index, (name, grade)) in names.iter().zip(grades).enumerate() {
        let cells = parts.iter().zip(&grade.marks).zip(&headings).map(|((part, mark), heading)| {
            let (row, star) =
                (&part.rows[index], if mark.adjustment.points.is_some() { "*" } else { "" });
            let verdict =
                row.person.submitted.as_ref().map_or(Verdict::CE, |_| row.report.judgement.verdict);
            let label = paint(results::style(verdict), format!("{:3}", row.label()));
            format!("{:>1$} {label}", figure(mark.points) + star, heading.chars().count() - 4)
        });
        let absence = grade.person.submitted.is_none().then(|| "nothing was handed in".to_owned());
        let notes = absence
            .into_iter()
            .chain(sheet.notes(index))
            .map(|note| format!(" [{}]", legible(&note)));
        let (cells, total) = (Vec::from_iter(cells).join("  "), figure(grade.total));
        terminal::print(
            format!("{name:width$}  {cells}  {total:>7} {}", String::from_iter(notes)).trim_end(),
        );
    }
    terminal::print(words::homework_summary(sheet));
}

fn note_reuse(rows: &[&Row<'_>]) {
    let whole = rows.iter().filter(|row| row.report.reused).count();
    let in_part =
        |row: &&&Row<'_>| !row.report.reused && row.report.cases.iter().any(|case| case.reused);
    let reused =
        [(whole, "unchanged submission"), (rows.iter().filter(in_part).count(), "submission")];
    let what = ["the earlier results of", "the unchanged cases of"];
    let parts = what.iter().zip(reused).filter(|(_, (count, _))| *count > 0);
    let parts = Vec::from_iter(
        parts.map(|(what, (count, noun))| format!("{what} {}", counted(count, noun))),
    );
    if !parts.is_empty() {
        terminal::note(&format!(
            "reused {}; --fresh grades everything again",
            parts.join(", and ")
        ));
    }
}
