//! The cases of a task, and how their outcomes become points.

use std::collections::BTreeSet;
use std::path::Path;

use gridjudge_base::Error;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde_yaml::Value;

use super::plan::{self, Plan, Subtask};
use super::programs::Judging;
use super::task::Task;
use crate::formats::subtasks::{Subtasks, group_name};
use crate::formats::{paths, values};
use crate::scoring::{Aggregation, Scoring};
use crate::{Case, Checker};

const PARAMETERS: &str = "score_type_parameters";

pub(super) struct Scored {
    pub cases: Vec<Case>,
    pub scoring: Scoring,
    /// Each subtask's own name, with a pattern for all the cases that count in it.
    pub scopes: Vec<(String, String)>,
    pub warning: Option<Error>,
}

pub(super) fn read(
    root: &Path,
    task: &Task,
    plan: &Plan,
    judging: &Judging,
) -> Result<Scored, Error> {
    let is_partial = matches!(judging.checker, Checker::Custom(_));
    let kind = task.text(&["score_type"])?;
    let stated = task.value(PARAMETERS).filter(|_| kind.is_some());
    let aggregation = match kind.as_deref() {
        Some("Sum" | "sum") => Aggregation::Sum,
        Some("GroupMin" | "Min" | "min") => Aggregation::Min,
        // A product of zeros and ones is their minimum.
        Some("GroupMul") if !is_partial => Aggregation::Min,
        Some(other) => {
            return Err(task
                .error_at("score_type", format!("the score type {other} cannot be judged here")));
        }
        None if plan.subtasks.len() > usize::from(task.is_original) => Aggregation::Min,
        None => Aggregation::Sum,
    };
    let differs = kind.is_none() && !task.is_original && plan.subtasks.len() == 1;
    let warning = differs.then(|| {
        let cause = "as on CMS, the one subtask gives all its points or none; task-maker would add up its tests, as `score_type: Sum` does";
        Error::in_file(&root.join(plan.list), cause)
    });
    let case = |folder: &str, index: usize| new_case(root, plan, judging, folder, index);
    let (mut subtasks, mut cases, mut scopes) = (Subtasks::default(), Vec::new(), Vec::new());
    let count = plan.tests.len();
    let listed = match stated {
        Some(stated) if aggregation == Aggregation::Min => stated_subtasks(task, stated, count)?,
        Some(_) => Vec::new(),
        None if plan.subtasks.is_empty() && aggregation == Aggregation::Min => {
            vec![Subtask { points: 100.0, tests: (0..count).collect(), ..Subtask::default() }]
        }
        None => plan.subtasks.clone(),
    };
    if listed.is_empty() {
        let each = match stated {
            Some(_) => task.number(&[PARAMETERS])?.unwrap_or_default(),
            None => task.number(&["total_value"])?.unwrap_or(100.0) / count as f64,
        };
        cases.extend((0..count).map(|index| case("secret", index)));
        cases.iter_mut().for_each(|case| subtasks.add_case(case, each));
        scopes.push(("subtask1".to_owned(), "secret".to_owned()));
    }
    let refuse = |cause: String| Error::in_file(&root.join(plan.list), cause);
    let own_name = |(index, subtask): (usize, &Subtask)| {
        subtask.name.clone().unwrap_or_else(|| format!("subtask{}", index + 1))
    };
    let own_names = Vec::from_iter(listed.iter().enumerate().map(own_name));
    let names = Vec::from_iter(own_names.iter().map(|name| group_name(name)));
    for (index, (subtask, name)) in listed.iter().zip(&names).enumerate() {
        if names[..index].contains(name) {
            return Err(refuse(format!("two subtasks are called {}", own_names[index])));
        }
        let mut others = dependencies(&listed, index).map_err(refuse)?;
        let mut tests = BTreeSet::from_iter(subtask.tests.iter().copied());
        // Where a test is either right or wrong, it need not run again for each subtask.
        let repeats = is_partial
            || aggregation == Aggregation::Sum
            || tests.is_empty()
            || others.last().is_some_and(|last| *last > index);
        if repeats {
            let taken = std::mem::take(&mut others);
            tests.extend(taken.into_iter().flat_map(|other| &listed[other].tests));
        }
        if tests.is_empty() {
            return Err(refuse(format!("{} has no test", own_names[index])));
        }
        let shares = if aggregation == Aggregation::Sum { tests.len() } else { 1 };
        let first = cases.len();
        cases.extend(tests.into_iter().map(|test| case(name, test)));
        let requires = Vec::from_iter(others.into_iter().map(|other| names[other].clone()));
        let scope =
            format!("{{{}}}", [&requires[..], std::slice::from_ref(name)].concat().join(","));
        scopes.push((
            own_names[index].clone(),
            if requires.is_empty() { name.clone() } else { scope },
        ));
        let members = cases[first..].iter_mut().map(|case| (case, subtask.points / shares as f64));
        subtasks.add_group(name.clone(), aggregation, requires, members);
    }
    if cases.len() > count && task.flag("output_only")? {
        return Err(refuse(
            "in an output-only task, a test can count in only one subtask".to_owned(),
        ));
    }
    Ok(Scored { cases, scoring: subtasks.into_scoring(), scopes, warning })
}

fn new_case(root: &Path, plan: &Plan, judging: &Judging, folder: &str, index: usize) -> Case {
    let mut case = Case::new(
        format!("{folder}/{index:03}"),
        root.join(plan::input_name(index)),
        root.join(format!("output/output{index}.txt")),
        judging.checker.clone(),
    );
    case.arguments.clone_from(&judging.arguments);
    if let Some((path, arguments)) = &plan.tests[index].validator {
        let own = &mut case.validator_arguments;
        (own.only, own.others) = (Some(paths::stem(path)), arguments.clone());
        let mut subtasks = plan.subtasks.iter().enumerate();
        let subtask = subtasks.find(|(_, subtask)| subtask.tests.binary_search(&index).is_ok());
        let number = subtask.map_or(0, |(number, _)| number);
        own.environment.push(("TM_SUBTASK".to_owned(), number.to_string()));
        let name = subtask.and_then(|(_, subtask)| subtask.name.clone());
        own.environment.extend(name.map(|name| ("TM_SUBTASK_NAME".to_owned(), name)));
    }
    case
}

/// The indices of all the other subtasks whose tests count in this one.
fn dependencies(subtasks: &[Subtask], index: usize) -> Result<BTreeSet<usize>, String> {
    let (mut found, mut unread) = (BTreeSet::new(), vec![index]);
    while let Some(user) = unread.pop() {
        for name in &subtasks[user].dependencies {
            let named = subtasks.iter().position(|other| other.name.as_ref() == Some(name));
            let others = match named {
                _ if name == "*" => 0..subtasks.len(),
                Some(other) => other..other + 1,
                None => return Err(format!("there is no subtask `{name}` to depend on")),
            };
            unread.extend(others.filter(|&other| other != index && found.insert(other)));
        }
    }
    Ok(found)
}

/// Each has its points, and a count of tests, a pattern of their codenames or a list of those.
fn stated_subtasks(task: &Task, stated: &Value, count: usize) -> Result<Vec<Subtask>, Error> {
    let codename = |index: usize| format!("{index:03}");
    let mut next = 0_usize;
    let mut read = |entry: &Value| {
        let part = |place: usize, key: &str| entry.get(place).or(entry.get(key));
        let points = values::amount(&values::text(part(0, "max_score")?)?)?;
        let tests: Vec<usize> = match part(1, "testcases")? {
            Value::Number(size) => {
                let first = next;
                next = next.checked_add(size.as_u64()? as usize).filter(|end| *end <= count)?;
                (first..next).collect()
            }
            Value::String(pattern) => {
                let mut builder = Regex::builder();
                builder.syntax(syntax::Config::new().unicode(false).utf8(false));
                let pattern = builder.build(&format!("^(?:{pattern})")).ok()?;
                (0..count).filter(|&index| pattern.is_match(&codename(index))).collect()
            }
            Value::Sequence(names) => {
                let index = |name| values::text(name)?.parse().ok().filter(|index| *index < count);
                names.iter().map(index).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some(Subtask { points, tests, ..Subtask::default() })
    };
    let subtasks = stated.as_sequence().and_then(|entries| entries.iter().map(&mut read).collect());
    subtasks.filter(|all: &Vec<Subtask>| !all.is_empty()).ok_or_else(|| {
        let cause =
            format!("each subtask is [POINTS, COUNT] or [POINTS, PATTERN], among {count} tests");
        task.error_at(PARAMETERS, cause)
    })
}
