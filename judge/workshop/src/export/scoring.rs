//! Says the problem's scoring in either version, or refuses where the points would change.

use gridjudge_base::Error;
use gridjudge_problem::Checker;
use gridjudge_problem::scoring::{Aggregation, CaseScoring, Group, Member, Rule, Scoring};
use serde_json::{Value, json};

use super::{Draft, Format};

/// Lets a group pass its points on, whatever its members' verdicts.
const PARTIAL: &str = "first_error accept_if_any_accepted";

/// `regrouped` takes the place of the problem's own groups.
pub(super) fn add(draft: &mut Draft<'_>, regrouped: Option<&Group>) -> Result<(), Error> {
    let problem = draft.problem;
    match &problem.scoring {
        Scoring::Mean if matches!(&problem.checker, Checker::Puzzle(puzzle) if !puzzle.requires_optimal) =>
        {
            draft.traits.extend(["scoring", "score"]);
            if draft.format == Format::Legacy {
                for (group, flags) in [
                    ("", "first_error ignore_sample"),
                    ("sample", "first_error avg"),
                    ("secret", "first_error avg"),
                ] {
                    draft.set_in_group(group, "on_reject", "continue");
                    draft.set_in_group(group, "grader_flags", flags);
                    draft.set_in_group(group, "range", "0 100");
                }
                draft.warnings.push(
                    "in the legacy format a submission that fails a case earns no points at all"
                        .to_owned(),
                );
            }
        }
        Scoring::Mean => {}
        Scoring::Groups { root, minimises, grader } => {
            draft.traits.push("scoring");
            let is_custom = matches!(problem.checker, Checker::Custom(_) | Checker::Puzzle(_));
            if root.is_legacy() != (draft.format == Format::Legacy)
                && (is_custom || *minimises || grader.is_some())
            {
                return Err(draft.lacks("the scores of this problem's own programs"));
            }
            if draft.format == Format::Legacy && !root.is_legacy() {
                draft.warnings.push("legacy judges say AC of any submission with points, so such examples belong in partially_accepted".to_owned());
            }
            if *minimises {
                draft.set("problem.yaml", "grading", json!({"objective": "min"}));
            }
            grader.iter().try_for_each(|path| draft.add_program(path, "graders/grader"))?;
            add_group(draft, regrouped.unwrap_or(root))?;
        }
    }
    Ok(())
}

fn add_group(draft: &mut Draft<'_>, group: &Group) -> Result<(), Error> {
    let case = group
        .members
        .iter()
        .find_map(|member| if let Member::Case(name) = member { Some(name) } else { None });
    let scoring =
        draft.cases.iter().find(|(name, _)| Some(name) == case).map(|(_, case)| case.scoring);
    let keys = match (&group.rule, draft.format) {
        _ if group.members.is_empty() => return Ok(()),
        (Rule::Legacy { breaks, flags, is_custom, range: [low, high] }, Format::Legacy) => {
            let mut keys = vec![
                ("on_reject", json!(if *breaks { "break" } else { "continue" })),
                ("grading", json!(if *is_custom { "custom" } else { "default" })),
                (
                    "grader_flags",
                    json!(
                        flags
                            .iter()
                            .filter(|flag| *flag != "ignore_sample" || group.name.is_empty())
                            .cloned()
                            .collect::<Vec<_>>()
                            .join(" ")
                    ),
                ),
                ("range", json!(format!("{low} {high}"))),
            ];
            if let Some(CaseScoring::Fixed { accepted, rejected }) = scoring {
                keys.extend([
                    ("accept_score", number(accepted)),
                    ("reject_score", number(rejected)),
                ]);
            }
            keys
        }
        (Rule::Modern { .. }, Format::Modern) if ["", "sample"].contains(&&*group.name) => {
            Vec::new()
        }
        (Rule::Modern { max, aggregation, requires }, Format::Modern) => {
            let mut keys = vec![
                ("max_score", max.map_or(json!("unbounded"), number)),
                ("score_aggregation", json!(aggregation)),
            ];
            if let Some(max) = max.filter(|max| max.fract() != 0.0) {
                draft.warnings.push(format!(
                    "{} is worth {max} points, and other judges may insist on a whole number",
                    group.name
                ));
            }
            keys.extend((!requires.is_empty()).then(|| ("require_pass", json!(requires))));
            keys
        }
        (Rule::Modern { aggregation: Aggregation::PassFail, .. }, Format::Legacy)
            if group.members.iter().any(|member| matches!(member, Member::Group(_))) =>
        {
            return Err(draft.lacks("a pass-fail group of groups"));
        }
        (Rule::Modern { max: Some(max), aggregation, requires }, Format::Legacy)
            if requires.is_empty() =>
        {
            let flags = match (&*group.name, aggregation) {
                ("", _) => "first_error ignore_sample".to_owned(),
                (_, Aggregation::Sum) => format!("{PARTIAL} sum"),
                _ => "first_error min".to_owned(),
            };
            let each = if let Some(CaseScoring::UpTo(points) | CaseScoring::AllOrNothing(points)) =
                scoring
            {
                points
            } else {
                0.0
            };
            vec![
                ("on_reject", json!("continue")),
                ("grader_flags", json!(flags)),
                ("accept_score", number(each)),
                ("range", json!(format!("0 {max}"))),
            ]
        }
        (Rule::Modern { .. }, Format::Legacy) => {
            return Err(draft.lacks("`require_pass` or unbounded groups"));
        }
        (Rule::Legacy { .. }, Format::Modern) => {
            as_modern(draft, group).ok_or_else(|| draft.lacks("these `grader_flags`"))?
        }
    };
    keys.into_iter().for_each(|(key, value)| draft.set_in_group(&group.name, key, value));
    let mut inner = group
        .members
        .iter()
        .filter_map(|member| if let Member::Group(inner) = member { Some(inner) } else { None });
    inner.try_for_each(|inner| add_group(draft, inner))
}

/// The keys for the usual legacy shape: samples that do not count, and a sum of pass-fail groups.
fn as_modern(draft: &Draft<'_>, group: &Group) -> Option<Vec<(&'static str, Value)>> {
    let Rule::Legacy { breaks, flags, .. } = &group.rule else { return None };
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    let sums_all = !breaks
        && (has("accept_if_any_accepted") || has("always_accept"))
        && !["min", "max", "avg"].into_iter().any(has);
    let keys = |max: f64, aggregation: Aggregation| {
        vec![("max_score", number(max)), ("score_aggregation", json!(aggregation))]
    };
    match &*group.name {
        "" => has("ignore_sample").then(Vec::new),
        "sample" => Some(Vec::new()),
        "secret" if sums_all => {
            let parts = group.members.iter().map(|member| {
                if let Member::Group(inner) = member { all_or_nothing(draft, inner) } else { None }
            });
            Some(keys(parts.sum::<Option<f64>>()?, Aggregation::Sum))
        }
        _ => Some(keys(all_or_nothing(draft, group)?, Aggregation::PassFail)),
    }
}

/// The points of a legacy group of cases that gives all of them or none.
fn all_or_nothing(draft: &Draft<'_>, group: &Group) -> Option<f64> {
    let (Rule::Legacy { flags, .. }, Some(Member::Case(first))) =
        (&group.rule, group.members.first())
    else {
        return None;
    };
    let mode = flags.iter().rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()));
    let is_flat = group.members.iter().all(|member| matches!(member, Member::Case(_)));
    match draft.problem.cases.iter().find(|case| case.name == *first)?.scoring {
        CaseScoring::Fixed { accepted, rejected: 0.0 }
            if is_flat && mode.is_some_and(|mode| mode == "min") =>
        {
            Some(accepted)
        }
        _ => None,
    }
}

/// Whole numbers are written as such, since the format asks for integers.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
