//! One person's result, which every report shows.

use gridjudge_grading::{CaseResult, Plan, Report};
use gridjudge_problem::{Case, Reveal, Verdict};
use serde::Serialize;

use crate::people::Person;

/// One person's result. Its serialised form is a line of `grade --json`.
#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    /// With their own name for the submission.
    pub report: Report,
    #[serde(flatten)]
    pub person: &'a Person,
    /// By the export's mark, until a deadline has been applied.
    #[serde(rename = "late")]
    pub is_late: bool,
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
        let is_late = person.timing.is_marked_late;
        Self {
            report: Report { submission, left_out, ..report.clone() },
            person,
            is_late,
            due_cases,
        }
    }

    /// What the teacher should know beside the result: lateness, unused files, and doubts about the author.
    pub fn remarks(&self) -> Vec<String> {
        let left_out = self.report.left_out.iter().map(|file| format!("left out {file}"));
        let late = self.is_late.then(|| "late".to_owned());
        late.into_iter().chain(left_out).chain(self.person.notes.iter().cloned()).collect()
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
pub(super) fn by_case<'r>(plan: &Plan<'_>, report: &'r Report) -> Vec<Option<&'r CaseResult>> {
    let mut results = report.cases.iter().peekable();
    plan.cases.iter().map(|case| results.next_if(|result| result.name == case.name)).collect()
}

/// What all the rows of a report share.
pub struct Assignment<'a> {
    pub plan: &'a Plan<'a>,
    /// Empty if no report shows it.
    pub problem_hash: String,
    /// What a person's feedback shows of secret cases.
    pub reveal: Reveal,
}
