//! The forms in which results are shown.

pub mod csv;
pub mod html;
pub mod record;
pub mod text;

use gridjudge_class::people::Person;
use gridjudge_grading::{CaseResult, Costs, Judgement, Plan, Report};
use gridjudge_problem::{Case, Reveal, Verdict};
use serde::Serialize;

/// One person's result. Its serialised form is a line of `grade --json`.
#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    pub report: Report,
    #[serde(flatten)]
    pub person: &'a Person,
    /// How many cases there were to pass.
    #[serde(skip)]
    pub due_cases: usize,
}

impl<'a> Row<'a> {
    /// `report` is that of their work, which may be a whole group's.
    pub fn new(report: &Report, person: &'a Person, plan: &Plan<'_>) -> Self {
        let submission = person.submission.clone();
        let left_out = [&person.replaced[..], &report.left_out].concat();
        // Handed-in answers need no samples.
        let are_answers = report.language.is_none() && !report.cases.is_empty();
        let is_waived = |(case, result): &(&&Case, Option<_>)| {
            are_answers && case.is_sample && result.is_none()
        };
        let due_cases =
            plan.cases.iter().zip(by_case(plan, report)).filter(|pair| !is_waived(pair)).count();
        Self { report: Report { submission, left_out, ..report.clone() }, person, due_cases }
    }

    /// What the teacher should know beside the result: unused files, and doubts about the author.
    pub fn remarks(&self) -> Vec<String> {
        let left_out = self.report.left_out.iter().map(|file| format!("left out {file}"));
        left_out.chain(self.person.notes.iter().cloned()).collect()
    }

    /// The most CPU time and memory that any case took, if a program ran.
    pub fn peaks(&self) -> Option<(u64, u64)> {
        let cases = || self.report.cases.iter().filter(|_| self.report.language.is_some());
        cases().map(|case| case.cpu_ms).max().zip(cases().map(|case| case.memory_kib).max())
    }

    /// The first failure with its case, or why no case ran; empty if all passed.
    pub fn first_failure(&self) -> &str {
        let judgement = &self.report.judgement;
        if judgement.verdict == Verdict::AC { "" } else { &judgement.message }
    }

    /// The verdict, unless there is no work to which it could belong.
    pub fn label(&self) -> String {
        match self.person.submitted {
            Some(_) => self.report.judgement.verdict.to_string(),
            None => "-".to_owned(),
        }
    }
}

/// For each of the plan's cases, its result if it was judged.
fn by_case<'r>(plan: &Plan<'_>, report: &'r Report) -> Vec<Option<&'r CaseResult>> {
    let mut results = report.cases.iter().peekable();
    plan.cases.iter().map(|case| results.next_if(|result| result.name == case.name)).collect()
}

/// What all the rows of a report share.
pub struct Assignment<'a> {
    pub plan: &'a Plan<'a>,
    pub problem_hash: String,
    /// What a person's feedback shows of secret cases.
    pub reveal: Reveal,
}

/// `3 AC, 1 WA, 2 with nothing handed in`.
pub fn tally(rows: &[Row<'_>]) -> String {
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
pub fn costs(costs: Costs, metric: Option<&str>) -> Option<String> {
    match costs {
        Costs { moves: Some(moves), pushes: Some(pushes), .. } => {
            Some(format!("moves + pushes = {moves} + {pushes} = {}", moves + pushes))
        }
        Costs { cost, .. } => Some(format!("{} = {}", metric?, cost?)),
    }
}

pub fn mebibytes(kibibytes: u64) -> String {
    format!("{:.1}", kibibytes as f64 / 1024.0)
}
