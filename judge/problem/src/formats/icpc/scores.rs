//! Builds a scoring problem's tree of groups, and gives each case its worth.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use gridjudge_base::yaml::Document;

use super::groups::{Groups, Stated};
use super::programs::programs_in;
use super::words::{Scalar, words};
use crate::Case;
use crate::scoring::{Aggregation, CaseScoring, Group, Member, Rule, Scoring};

const GRADER_FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

/// `cases` are in the order of grading, and their folders have been read.
pub(super) fn read(
    root: &Path,
    groups: &mut Groups,
    cases: &mut [Case],
    minimises: bool,
) -> Result<Scoring, Error> {
    let root_group = if groups.scores_as_legacy() {
        legacy(groups, "", cases)?
    } else {
        modern_root(groups, cases)?
    };
    let grader = match uses_grader(&root_group) {
        false => None,
        true => Some(programs_in(&root.join("graders")).pop().ok_or_else(|| {
            Error::in_file(
                root,
                "a group has `grading: custom`, and there is no program in graders/",
            )
        })?),
    };
    Ok(Scoring::Groups { root: root_group, minimises, grader })
}

/// Splits a group's cases into runs that share a folder directly in it, and single cases.
fn parts<'c>(name: &str, cases: &'c mut [Case]) -> Vec<(Option<String>, &'c mut [Case])> {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let folder =
        |case: &Case| case.name[start..].find('/').map(|end| case.name[..start + end].to_owned());
    let runs =
        cases.chunk_by_mut(|one, other| folder(one).is_some() && folder(one) == folder(other));
    runs.map(|run| (folder(&run[0]), run)).collect()
}

fn legacy(groups: &mut Groups, name: &str, cases: &mut [Case]) -> Result<Group, Error> {
    let chain = groups.of_group(name)?;
    let points = |key: &str, stated: Option<(&Scalar, &Document)>, default: f64| {
        stated.map_or(Ok(default), |(value, document)| number(document, key, &value.text()))
    };
    let worth = CaseScoring::Fixed {
        accepted: points("accept_score", chain.find(|file| &file.accept_score), 1.0)?,
        rejected: points("reject_score", chain.find(|file| &file.reject_score), 0.0)?,
    };
    let range = match (chain.find(|file| &file.range), &chain.words(|file| &file.range)[..]) {
        (None, _) => [f64::NEG_INFINITY, f64::INFINITY],
        (Some((_, document)), [low, high]) => {
            [number(document, "range", low)?, number(document, "range", high)?]
        }
        (Some((_, document)), _) => {
            return Err(document.error_at("range", "`range` is two numbers"));
        }
    };
    let breaks =
        match chain.find(|file| &file.on_reject).map(|(value, document)| (&**value, document)) {
            None | Some(("break", _)) => true,
            Some(("continue", _)) => false,
            Some((_, document)) => {
                return Err(document.error_at("on_reject", "`on_reject` is `break` or `continue`"));
            }
        };
    let is_custom = chain.find(|file| &file.grading).is_some_and(|(value, _)| value == "custom");
    if let Some((_, document)) = chain.find(|file| &file.grader_flags).filter(|_| !is_custom)
        && let Some(flag) = chain
            .words(|file| &file.grader_flags)
            .iter()
            .find(|flag| !GRADER_FLAGS.contains(&flag.as_str()))
    {
        return Err(document.error_at("grader_flags", unknown("flag", flag, &GRADER_FLAGS)));
    }
    let rule =
        Rule::Legacy { breaks, flags: chain.words(|file| &file.grader_flags), is_custom, range };
    let mut members = Vec::new();
    for (folder, run) in parts(name, cases) {
        members.push(match folder {
            Some(folder) => Member::Group(legacy(groups, &folder, run)?),
            None => as_member(&mut run[0], worth),
        });
    }
    Ok(Group { name: name.to_owned(), rule, members })
}

fn modern_root(groups: &mut Groups, cases: &mut [Case]) -> Result<Group, Error> {
    let (samples, secrets) =
        cases.split_at_mut(cases.iter().take_while(|case| case.is_sample).count());
    let rule = |max, aggregation| Rule::Modern { max, aggregation, requires: Vec::new() };
    let members = samples.iter_mut().map(|case| as_member(case, CaseScoring::Nothing)).collect();
    let sample =
        Group { name: "sample".to_owned(), rule: rule(Some(0.0), Aggregation::PassFail), members };
    let secret = modern(groups, "secret", secrets, Some(100.0))?;
    let rule = rule(max_of(&secret), Aggregation::Sum);
    Ok(Group {
        name: String::new(),
        rule,
        members: vec![Member::Group(sample), Member::Group(secret)],
    })
}

/// `share` is the group's maximum if it states none.
fn modern(
    groups: &mut Groups,
    name: &str,
    cases: &mut [Case],
    share: Option<f64>,
) -> Result<Group, Error> {
    let file = groups.own_file(name)?;
    let unstated = Stated::default();
    let stated = file.as_ref().map_or(&unstated, |file| &file.stated);
    let draft = stated.scoring.as_ref();
    let default = if name == "secret" { Aggregation::Sum } else { Aggregation::PassFail };
    let aggregation =
        stated.score_aggregation.or(draft.and_then(|draft| draft.aggregation)).unwrap_or(default);
    let max = stated_max(groups, name, cases.len())?.unwrap_or(share);
    let requires =
        words(&stated.require_pass.clone().or(draft.and_then(|draft| draft.require_pass.clone())));
    if let Some(file) = &file {
        let mut is_earlier = |other: &str| {
            other == "sample"
                || (other < name && groups.own_file(other).is_ok_and(|file| file.is_some()))
        };
        if let Some(required) = requires.iter().find(|required| !is_earlier(required)) {
            return Err(file.document.error_at(
                "require_pass",
                format!("`{required}` is neither `sample` nor an earlier group"),
            ));
        }
        if max.is_none() && aggregation == Aggregation::PassFail {
            return Err(file
                .document
                .error_at("max_score", "a pass-fail group needs a `max_score`"));
        }
    }

    // A folder without a file of its own is no group, and its cases are this one's.
    let mut runs = Vec::new();
    let (mut unclaimed, mut claimants) = (max, 0);
    for (folder, run) in parts(name, cases) {
        let has_file =
            folder.as_ref().map(|folder| groups.own_file(folder)).transpose()?.flatten().is_some();
        let folder = folder.filter(|_| has_file);
        match folder.as_ref().map(|folder| stated_max(groups, folder, run.len())).transpose()? {
            Some(Some(claim)) => {
                unclaimed = unclaimed.map(|left| (left - claim.unwrap_or(0.0)).max(0.0))
            }
            Some(None) => claimants += 1,
            None if let Some(claim) = static_points(&run[0]) => {
                unclaimed = unclaimed.map(|left| (left - claim).max(0.0))
            }
            None => claimants += run.len(),
        }
        runs.push((folder, run));
    }
    let share = if aggregation == Aggregation::Sum {
        unclaimed.map(|left| left / claimants.max(1) as f64)
    } else {
        max
    };
    let worth = match (aggregation, share) {
        (Aggregation::PassFail, _) => CaseScoring::AllOrNothing(share.unwrap_or(0.0)),
        (_, share) => share.map_or(CaseScoring::Unbounded, CaseScoring::UpTo),
    };
    let mut members = Vec::new();
    for (folder, run) in runs {
        match folder {
            Some(folder) => members.push(Member::Group(modern(groups, &folder, run, share)?)),
            None => members.extend(run.iter_mut().map(|case| {
                let own = static_points(case).filter(|_| aggregation != Aggregation::PassFail);
                as_member(case, own.map_or(worth, CaseScoring::UpTo))
            })),
        }
    }
    let group =
        Group { name: name.to_owned(), rule: Rule::Modern { max, aggregation, requires }, members };
    let inner = group
        .members
        .iter()
        .map(|member| if let Member::Group(inner) = member { max_of(inner) } else { None });
    if let (Aggregation::Sum, Some(max), Some(sum)) = (aggregation, max, inner.sum::<Option<f64>>())
        && (sum - max).abs() > 1e-6
    {
        groups.departures.push(Error::input(format!(
            "the groups in {name} are worth {sum} points together, and {name} is worth {max}"
        )));
    }
    Ok(group)
}

/// The inner `None` is `unbounded`.
fn stated_max(groups: &mut Groups, name: &str, cases: usize) -> Result<Option<Option<f64>>, Error> {
    let Some(file) = groups.own_file(name)? else { return Ok(None) };
    let draft = file.stated.scoring.as_ref();
    // In the drafts, `score` is each case's.
    let (value, times) =
        match (&file.stated.max_score, draft.and_then(|draft| draft.score.as_ref())) {
            (Some(max), _) => (max, 1),
            (None, Some(each)) => (
                each,
                if draft.is_some_and(|draft| draft.aggregation == Some(Aggregation::Sum)) {
                    cases
                } else {
                    1
                },
            ),
            (None, None) => return Ok(None),
        };
    match value.text() {
        text if text == "unbounded" => Ok(Some(None)),
        text => Ok(Some(Some(number(&file.document, "max_score", &text)? * times as f64))),
    }
}

/// What a static validation states that it is worth.
fn static_points(case: &Case) -> Option<f64> {
    if let (true, CaseScoring::UpTo(points)) = (case.is_static(), case.scoring) {
        Some(points)
    } else {
        None
    }
}

fn max_of(group: &Group) -> Option<f64> {
    if let Rule::Modern { max, .. } = group.rule { max } else { None }
}

fn as_member(case: &mut Case, worth: CaseScoring) -> Member {
    case.scoring = worth;
    Member::Case(case.name.clone())
}

fn uses_grader(group: &Group) -> bool {
    let in_member = |member: &Member| matches!(member, Member::Group(inner) if uses_grader(inner));
    matches!(group.rule, Rule::Legacy { is_custom: true, .. })
        || group.members.iter().any(in_member)
}

fn number(document: &Document, key: &str, text: &str) -> Result<f64, Error> {
    let number = text.parse().ok().filter(|number: &f64| !number.is_nan());
    number.ok_or_else(|| document.error_at(key, format!("`{text}` is not a number")))
}
