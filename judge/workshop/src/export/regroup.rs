//! Puts the subtasks of an olympiad's task into the groups that the format allows: flat ones, in the
//! order of their names, whose cases are all worth the same.

use std::collections::HashMap;

use gridjudge_problem::scoring::{Aggregation, CaseScoring, Group, Member, Rule, Scoring};
use gridjudge_problem::{Case, Problem};

pub(super) struct Regrouped<'a> {
    pub root: Group,
    /// Each under its new name.
    pub cases: Vec<(String, &'a Case)>,
}

/// Cases of equal worth that add up in one way.
struct Piece<'a> {
    /// The group that they come from; `secret` for those of none.
    origin: &'a str,
    aggregation: Aggregation,
    requires: &'a [String],
    /// Each with its place in the problem.
    cases: Vec<(usize, &'a Case)>,
}

/// `None` for a problem whose groups are the format's own, which always has a group of samples.
pub(super) fn regroup(problem: &Problem) -> Option<Regrouped<'_>> {
    let Scoring::Groups { root: Group { rule: Rule::Modern { max, .. }, members, .. }, .. } =
        &problem.scoring
    else {
        return None;
    };
    let [Member::Group(secret)] = &members[..] else { return None };
    let by_name = HashMap::from_iter(
        problem.cases.iter().enumerate().map(|(place, case)| (&*case.name, (place, case))),
    );
    let mut pieces = Vec::new();
    split(secret, &by_name, &mut pieces);
    // The first failure decides the verdict, so the order stays unless a group needs a later one.
    let start_of = |origin: &str| {
        pieces.iter().filter(|piece| piece.origin == origin).map(|piece| piece.cases[0].0).max()
    };
    if pieces
        .iter()
        .all(|piece| piece.requires.iter().all(|other| start_of(other) < Some(piece.cases[0].0)))
    {
        pieces.sort_by_key(|piece| piece.cases[0].0);
    }
    let width = pieces.len().to_string().len();
    let name = |(number, piece): (usize, &Piece<'_>)| {
        format!(
            "secret/{number:0width$}-{}",
            piece.origin.strip_prefix("secret/").unwrap_or("tests")
        )
    };
    let names = Vec::from_iter((1..).zip(&pieces).map(name));
    let (mut groups, mut cases) = (Vec::new(), Vec::new());
    for (piece, name) in pieces.iter().zip(&names) {
        let required = pieces
            .iter()
            .zip(&names)
            .filter(|(other, _)| piece.requires.iter().any(|own| own == other.origin));
        let shares = if piece.aggregation == Aggregation::Sum { piece.cases.len() } else { 1 };
        let max = max.map(|_| (worth(piece.cases[0].1) * shares as f64 * 1e9).round() / 1e9);
        let rule = Rule::Modern {
            max,
            aggregation: piece.aggregation,
            requires: required.map(|(_, name)| name.clone()).collect(),
        };
        let first = cases.len();
        cases.extend(piece.cases.iter().map(|(_, case)| {
            (format!("{name}/{}", case.name.rsplit('/').next().unwrap_or_default()), *case)
        }));
        let members = cases[first..].iter().map(|(name, _)| Member::Case(name.clone())).collect();
        groups.push(Member::Group(Group { name: name.clone(), rule, members }));
    }
    let sum = |name: &str, members| {
        let rule = Rule::Modern { max: *max, aggregation: Aggregation::Sum, requires: Vec::new() };
        Group { name: name.to_owned(), rule, members }
    };
    Some(Regrouped { root: sum("", vec![Member::Group(sum("secret", groups))]), cases })
}

fn split<'a>(
    group: &'a Group,
    by_name: &HashMap<&str, (usize, &'a Case)>,
    pieces: &mut Vec<Piece<'a>>,
) {
    let Rule::Modern { aggregation, requires, .. } = &group.rule else { return };
    for member in &group.members {
        match member {
            Member::Group(inner) => split(inner, by_name, pieces),
            Member::Case(name) => {
                let (place, case) = by_name[&**name];
                match pieces.last_mut() {
                    Some(last)
                        if last.origin == group.name && worth(last.cases[0].1) == worth(case) =>
                    {
                        last.cases.push((place, case))
                    }
                    _ => pieces.push(Piece {
                        origin: &group.name,
                        aggregation: *aggregation,
                        requires,
                        cases: vec![(place, case)],
                    }),
                }
            }
        }
    }
}

fn worth(case: &Case) -> f64 {
    if let CaseScoring::UpTo(points) = case.scoring { points } else { 0.0 }
}
