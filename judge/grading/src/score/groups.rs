//! A package's own scoring: how groups add up.

use std::collections::HashMap;

use gridjudge_base::{Content, Error};
use gridjudge_problem::Verdict;
use gridjudge_problem::scoring::{Aggregation, Group, Member, Rule};

use crate::{CaseResult, GroupResult, Judgement, JuryProgram};

/// The legacy format's order of errors, the worst first.
const WORST_FIRST: [Verdict; 5] =
    [Verdict::RTE, Verdict::MLE, Verdict::TLE, Verdict::OLE, Verdict::WA];

/// A legacy package's program that adds up a group.
pub(crate) struct Grader<'a>(pub &'a JuryProgram<'a>);

/// Adds up one submission's results, none of which is `JE`.
pub(crate) struct GroupScorer<'a> {
    cases: HashMap<&'a str, &'a Judgement>,
    /// The samples that count as passed, though nothing was handed in for them.
    waived: &'a [&'a str],
    grader: Option<Grader<'a>>,
    /// Inner groups come before the ones that hold them.
    groups: Vec<(String, Part)>,
}

/// What a case or a group gives to the group that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub verdict: Verdict,
    pub score: f64,
    /// Enough of it ran for the verdict to be the submission's.
    pub is_decided: bool,
}

impl<'a> GroupScorer<'a> {
    pub fn new(
        results: &'a [CaseResult],
        waived: &'a [&'a str],
        grader: Option<Grader<'a>>,
    ) -> Self {
        let cases = results.iter().map(|result| (&*result.name, &result.judgement)).collect();
        Self { cases, waived, grader, groups: Vec::new() }
    }

    /// The groups that have a verdict, and the names of the others.
    pub fn into_groups(self) -> (Vec<GroupResult>, Vec<String>) {
        let (decided, others): (Vec<_>, Vec<_>) =
            self.groups.into_iter().partition(|(_, part)| part.is_decided);
        let result = |(name, part): (String, Part)| GroupResult {
            name,
            verdict: part.verdict,
            score: rounded(part.score),
        };
        (
            decided.into_iter().map(result).collect(),
            others.into_iter().map(|(name, _)| name).collect(),
        )
    }

    pub fn add_up(&mut self, group: &Group) -> Result<Part, Error> {
        let mut members = Vec::new();
        for member in &group.members {
            members.push(match member {
                Member::Group(inner) => self.add_up(inner)?,
                Member::Case(name) => self.of_case(name),
            });
        }
        let (verdict, score) =
            self.by_rule(group, members.iter().map(|part| (part.verdict, part.score)).collect())?;
        if let Rule::Modern { requires, .. } = &group.rule {
            let required = self
                .groups
                .iter()
                .filter(|(name, part)| requires.contains(name) && part.verdict != Verdict::AC);
            members.extend(required.map(|(_, part)| *part));
        }
        let failure = members.iter().find(|part| part.is_decided && part.verdict != Verdict::AC);
        let part = match (members.iter().all(|part| part.is_decided), failure) {
            (false, Some(failure)) if verdict != Verdict::AC => Part { score, ..*failure },
            (is_whole, _) => Part { verdict, score, is_decided: is_whole || failure.is_some() },
        };
        if !group.name.is_empty() {
            self.groups.push((group.name.clone(), part));
        }
        Ok(part)
    }

    /// A case that did not run earns nothing, and holds back what a failure would.
    fn of_case(&self, name: &str) -> Part {
        match self.cases.get(name) {
            Some(case) => {
                Part { verdict: case.verdict, score: case.score.unwrap_or(0.0), is_decided: true }
            }
            None => {
                let verdict = if self.waived.contains(&name) { Verdict::AC } else { Verdict::WA };
                Part { verdict, score: 0.0, is_decided: false }
            }
        }
    }

    fn by_rule(
        &self,
        group: &Group,
        mut parts: Vec<(Verdict, f64)>,
    ) -> Result<(Verdict, f64), Error> {
        Ok(match &group.rule {
            Rule::Legacy { breaks, flags, is_custom, .. } => {
                let ignores_sample = group.name.is_empty()
                    && !is_custom
                    && flags.iter().any(|flag| flag == "ignore_sample");
                parts.drain(..if ignores_sample { parts.len().saturating_sub(1) } else { 0 });
                let rejected = parts.iter().position(|(verdict, _)| *verdict != Verdict::AC);
                parts.truncate(rejected.filter(|_| *breaks).map_or(parts.len(), |first| first + 1));
                match self.grader.as_ref().filter(|_| *is_custom) {
                    Some(grader) => grader.add_up(flags, &parts)?,
                    None => by_flags(flags, &parts),
                }
            }
            Rule::Modern { max, aggregation, requires } => {
                let has_failed = |(name, part): &&(String, Part)| {
                    requires.contains(name) && part.verdict != Verdict::AC
                };
                let scores = parts.iter().map(|(_, score)| *score);
                match (self.groups.iter().find(has_failed), first_error(&parts), aggregation) {
                    (Some((_, required)), ..) => (required.verdict, 0.0),
                    (_, Verdict::AC, Aggregation::PassFail) => (Verdict::AC, max.unwrap_or(0.0)),
                    (_, verdict, Aggregation::PassFail) => (verdict, 0.0),
                    (_, verdict, Aggregation::Sum) => {
                        (verdict, scores.fold(0.0, |sum, score| sum + score))
                    }
                    (_, verdict, Aggregation::Min) => {
                        (verdict, scores.reduce(f64::min).unwrap_or(0.0))
                    }
                }
            }
        })
    }
}

/// Removes the rounding errors that adding shares leaves.
pub(crate) fn rounded(points: f64) -> f64 {
    if points.abs() < 1e9 { (points * 1e6).round() / 1e6 } else { points }
}

fn first_error(parts: &[(Verdict, f64)]) -> Verdict {
    parts
        .iter()
        .map(|(verdict, _)| *verdict)
        .find(|verdict| *verdict != Verdict::AC)
        .unwrap_or(Verdict::AC)
}

/// The legacy format's default grader. Of two modes of a kind, the later holds.
fn by_flags(flags: &[String], parts: &[(Verdict, f64)]) -> (Verdict, f64) {
    let last_of =
        |modes: &[&str]| flags.iter().map(String::as_str).rfind(|flag| modes.contains(flag));
    let has = |wanted: &Verdict| parts.iter().any(|(verdict, _)| verdict == wanted);
    let verdict = match last_of(&["worst_error", "first_error", "always_accept"]) {
        _ if has(&Verdict::AC) && last_of(&["accept_if_any_accepted"]).is_some() => Verdict::AC,
        Some("always_accept") => Verdict::AC,
        Some("first_error") => first_error(parts),
        _ => WORST_FIRST.into_iter().find(has).unwrap_or(Verdict::AC),
    };
    let scores = parts.iter().map(|(_, score)| *score);
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("min") => scores.reduce(f64::min),
        Some("max") => scores.reduce(f64::max),
        Some("avg") => scores.reduce(|sum, score| sum + score).map(|sum| sum / parts.len() as f64),
        _ => scores.reduce(|sum, score| sum + score),
    };
    (verdict, score.unwrap_or(0.0))
}

impl Grader<'_> {
    fn add_up(&self, flags: &[String], parts: &[(Verdict, f64)]) -> Result<(Verdict, f64), Error> {
        let lines: String = parts
            .iter()
            .map(|(verdict, score)| format!("{} {score}\n", verdict.in_packages()))
            .collect();
        let run = self.0.run(flags, &Content::Bytes(lines.into_bytes()))?;
        let printed = run.output.text()?;
        let read = || {
            let [verdict, score] = printed.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let verdict = WORST_FIRST
                .into_iter()
                .chain([Verdict::AC])
                .find(|known| known.to_string() == verdict)?;
            Some((verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
        };
        let failure = || {
            Error::judge(format!(
                "the problem's {} gave no verdict and score: it {}",
                self.0.name,
                run.describe()
            ))
        };
        read().filter(|_| run.status == Ok(0)).ok_or_else(failure)
    }
}
