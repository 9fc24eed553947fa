//! Finds the cases by their names in the archive, where `test_cases` is no list.

use std::collections::{BTreeMap, BTreeSet};

use gridjudge_base::Error;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde_yaml::{Mapping, Value};

use super::data::Data;
use super::node::Node;

/// A case's number is the last one in its name, and its batch's the one before.
const USUAL: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Word(String),
    Number(u128),
}

/// The list that `test_cases` stands for, unless it is one itself.
pub(super) fn cases(top: &Node<'_>, data: &Data<'_>) -> Result<Option<Value>, Error> {
    if top.get("test_cases").is_some_and(Value::is_sequence) {
        return Ok(None);
    }
    let refuse = |cause: &str| top.error_at("test_cases", cause);
    let names = data.archived_names()?;
    let names = names
        .ok_or_else(|| refuse("without an `archive`, `test_cases` must be a list of cases"))?;
    let stated = top.inner("test_cases")?;
    let (mut found, mut batches) =
        (BTreeMap::<Key, BTreeMap<Key, Mapping>>::new(), BTreeSet::new());
    for (side, key) in [("in", "input_format"), ("out", "output_format")] {
        let own = stated.as_ref().map(|node| node.text(key)).transpose()?.flatten();
        let mut builder = Regex::builder();
        builder.syntax(syntax::Config::new().unicode(false).utf8(false).case_insensitive(true));
        let pattern = builder.build(&format!("^(?:{})", own.as_deref().unwrap_or(USUAL)));
        let pattern = pattern.map_err(|_| {
            top.error_at(
                key,
                format!(
                    "`{key}` is no regular expression, or one that looks around or refers back"
                ),
            )
        })?;
        for name in &names {
            let (lower, mut groups) = (name.to_lowercase(), pattern.create_captures());
            pattern.captures(name, &mut groups);
            let is_side =
                own.is_some() || lower.starts_with(side) || lower.contains(&format!(".{side}"));
            if !(is_side && groups.is_match()) {
                continue;
            }
            let part = |group| {
                let text = name.get(groups.get_group_by_name(group)?.range())?;
                Some(text.parse().map_or_else(|_| Key::Word(text.to_owned()), Key::Number))
            };
            let case = part("case")
                .ok_or_else(|| top.error_at(key, format!("`{key}` finds no `case` in {name}")))?;
            batches.extend(part("batch"));
            let keys = found
                .entry(part("batch").unwrap_or(case.clone()))
                .or_default()
                .entry(case)
                .or_default();
            if let Some(Value::String(other)) = keys.insert(side.into(), name.clone().into()) {
                return Err(refuse(&format!(
                    "{other} and {name} are taken for one case; list the cases"
                )));
            }
        }
    }
    let points = stated.map(|node| node.words("case_points")).transpose()?.unwrap_or_default();
    if (1..found.len()).contains(&points.len()) {
        return Err(
            top.error_at("case_points", format!("`case_points` needs {} numbers", found.len()))
        );
    }
    let entry = |(index, (key, mut cases)): (usize, (Key, BTreeMap<Key, Mapping>))| {
        let mut entry = match batches.contains(&key) {
            true => Mapping::from_iter([(
                "batched".into(),
                cases.into_values().map(Value::Mapping).collect(),
            )]),
            false => cases.remove(&key).unwrap_or_default(),
        };
        entry.extend(points.get(index).map(|points| ("points".into(), points.clone().into())));
        Value::Mapping(entry)
    };
    Ok(Some(found.into_iter().enumerate().map(entry).collect()))
}
