//! The points of tests and groups, and the groups' dependencies.

use gridjudge_base::Error;

use super::tests::Test;
use crate::formats::subtasks::{Subtasks, group_name};
use crate::formats::xml::Element;
use crate::formats::{paths, values};
use crate::scoring::{Aggregation, CaseScoring, Group, Member, Rule, Scoring};
use crate::{Case, Checker, CustomChecker, Problem, Protocol};

/// Groups without any points only sort the tests.
pub(super) fn are_stated(testset: &Element) -> bool {
    let all = [testset.all("tests/test"), testset.all("groups/group")].concat();
    all.iter().any(|element| points_of(element) != Ok(0.0))
}

/// Whether points are switched on, and the checker alone gives them, as for a heuristic problem.
pub(super) fn are_open_ended(testset: &Element, checker: &Checker) -> bool {
    let Checker::Custom(custom @ CustomChecker { protocol: Protocol::Testlib, .. }) = checker
    else {
        return false;
    };
    !are_stated(testset)
        && testset.all("tests/test").iter().any(|test| test.get("points").is_some())
        && custom.checkers.iter().any(|path| paths::source_text(path).contains("quitp"))
}

/// Lets each case earn whatever the checker gives.
pub(super) fn open_up(problem: &mut Problem) {
    fn unbound(group: &mut Group) {
        if let Rule::Modern { max, .. } = &mut group.rule {
            *max = None;
        }
        for member in &mut group.members {
            if let Member::Group(inner) = member {
                unbound(inner);
            }
        }
    }
    if let Scoring::Groups { root, .. } = &mut problem.scoring {
        unbound(root);
    }
    for case in &mut problem.cases {
        case.scoring = CaseScoring::Fixed { accepted: 0.0, rejected: 0.0 };
    }
}

/// `cases` are those of `tests`.
pub(super) fn read(
    testset: &Element,
    tests: &[Test<'_>],
    cases: &mut [Case],
) -> Result<Scoring, Error> {
    let mut subtasks = Subtasks::default();
    let mut pending: Vec<&str> = Vec::new();
    for (test, case) in tests.iter().zip(&mut *cases) {
        match test.group() {
            None => subtasks.add_case(case, points_of(test.element)?),
            Some(name) if pending.contains(&name) => {}
            Some(name) if pending.iter().any(|other| group_name(other) == group_name(name)) => {
                return Err(test
                    .element
                    .error(format!("the group `{name}` is named too like another")));
            }
            Some(name) => pending.push(name),
        }
    }
    let (used, groups) = (pending.clone(), testset.all("groups/group"));
    let stated = |name: &str| groups.iter().copied().find(|group| group.get("name") == Some(name));
    let dependencies = |name: &str| {
        let all =
            stated(name).map(|group| group.all("dependencies/dependency")).unwrap_or_default();
        Vec::from_iter(all.into_iter().filter_map(|dependency| dependency.get("group")))
    };
    while !pending.is_empty() {
        let is_ready =
            |name: &&str| dependencies(name).iter().all(|other| !pending.contains(other));
        let Some(ready) = pending.iter().position(is_ready) else {
            let group = stated(pending[0]).unwrap_or(testset);
            return Err(group.error("the groups depend on each other in a circle"));
        };
        let name = pending.remove(ready);
        let (group, mut requires) = (stated(name), dependencies(name));
        let place = group.unwrap_or(testset);
        if let Some(other) =
            requires.iter().find(|other| !used.contains(other) && stated(other).is_none())
        {
            return Err(place.error(format!("there is no group `{other}` to depend on")));
        }
        requires.retain(|other| used.contains(other));
        let mut members = Vec::new();
        for (test, case) in
            tests.iter().zip(&mut *cases).filter(|(test, _)| test.group() == Some(name))
        {
            members.push((case, points_of(test.element)?));
        }
        let aggregation = match group.and_then(|group| group.get("points-policy")) {
            None | Some("each-test") => Aggregation::Sum,
            Some("complete-group") => {
                let whole = match place.get("points") {
                    Some(_) => points_of(place)?,
                    None => members.iter().map(|(_, points)| points).sum(),
                };
                members.iter_mut().for_each(|(_, points)| *points = whole);
                Aggregation::Min
            }
            Some(other) => return Err(place.error(format!("unknown points-policy `{other}`"))),
        };
        let requires = requires.into_iter().map(group_name).collect();
        subtasks.add_group(group_name(name), aggregation, requires, members);
    }
    Ok(subtasks.into_scoring())
}

fn points_of(element: &Element) -> Result<f64, Error> {
    let Some(stated) = element.get("points") else { return Ok(0.0) };
    values::amount(stated)
        .ok_or_else(|| element.error(format!("`{stated}` is no number of points")))
}
