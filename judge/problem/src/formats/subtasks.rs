//! Builds the scoring of the formats in which points go to cases and to subtasks.

use crate::Case;
use crate::scoring::{Aggregation, CaseScoring, Group, Member, Rule, Scoring};

/// The parts whose points add up to the total.
#[derive(Default)]
pub(super) struct Subtasks {
    members: Vec<Member>,
    total: f64,
}

impl Subtasks {
    pub fn add_case(&mut self, case: &mut Case, points: f64) {
        self.members.push(member(case, points));
        self.total += points;
    }

    /// Each case comes with its points. `requires` names groups that were added before.
    pub fn add_group<'c>(
        &mut self,
        name: String,
        aggregation: Aggregation,
        requires: Vec<String>,
        cases: impl IntoIterator<Item = (&'c mut Case, f64)>,
    ) {
        let (mut members, mut max) = (Vec::new(), 0.0);
        for (case, points) in cases {
            max = if aggregation == Aggregation::Sum { max + points } else { points.max(max) };
            members.push(member(case, points));
        }
        self.total += max;
        let rule = Rule::Modern { max: Some(rounded(max)), aggregation, requires };
        self.members.push(Member::Group(Group { name, rule, members }));
    }

    pub fn into_scoring(self) -> Scoring {
        let max = Some(rounded(self.total));
        let sum = || Rule::Modern { max, aggregation: Aggregation::Sum, requires: Vec::new() };
        let secret = Group { name: "secret".to_owned(), rule: sum(), members: self.members };
        let root = Group { name: String::new(), rule: sum(), members: vec![Member::Group(secret)] };
        Scoring::Groups { root, minimises: false, grader: None }
    }
}

fn member(case: &mut Case, points: f64) -> Member {
    case.scoring = CaseScoring::UpTo(points);
    Member::Case(case.name.clone())
}

/// As a submission's total is.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

/// A number with as many digits as `last` has, and two at least.
pub(super) fn padded(number: usize, last: usize) -> String {
    format!("{number:0width$}", width = last.to_string().len().max(2))
}

/// The name of the group that a package calls so. It is fit for a pattern and for a folder.
pub(super) fn group_name(stated: &str) -> String {
    let plain = stated.replace(|sign: char| !(sign.is_alphanumeric() || "-_".contains(sign)), "_");
    format!("secret/{plain}")
}
