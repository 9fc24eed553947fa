//! The cases and batches in their order, with what each needs to have passed.

use gridjudge_base::Error;
use serde_yaml::Value;

use super::node::Node;
use crate::formats::generate_list::MAX_INPUTS;
use crate::formats::values;

/// A case, or a batch of them.
pub(super) struct Entry<'y> {
    pub cases: Vec<Worth<'y>>,
    /// `None` for a case that depends on nothing, and on which nothing depends.
    pub group: Option<String>,
    pub requires: Vec<String>,
}

pub(super) struct Worth<'y> {
    pub node: Node<'y>,
    pub points: f64,
}

/// `matched` stands in for `test_cases`. There is a case at least.
pub(super) fn read<'y>(
    top: &Node<'y>,
    matched: Option<&'y Value>,
) -> Result<Vec<Entry<'y>>, Error> {
    let list = |value: Option<&'y Value>| value.map(values::items).unwrap_or_default().iter();
    let pretests = list(top.get("pretest_test_cases")).map(|value| (value, true));
    let tests = list(matched.or(top.get("test_cases"))).map(|value| (value, false));
    let (mut entries, mut batches, mut count) = (Vec::new(), Vec::<String>::new(), 0);
    // A failure in an entry without points skips all that follows.
    let mut gate: Option<String> = None;
    for (value, is_pretest) in pretests.chain(tests) {
        let node = top.child("test_cases", value)?;
        let is_batch = node.has_own("batched");
        let inner = list(node.get("batched")).map(|value| node.child("batched", value));
        let nodes = if is_batch { inner.collect::<Result<_, _>>()? } else { vec![node.clone()] };
        if is_batch && (nodes.is_empty() || nodes.iter().any(|case| case.has_own("batched"))) {
            return Err(top.error_at("batched", "a batch holds one case or more, and no batch"));
        }
        count += nodes.len();
        if count as u64 > MAX_INPUTS {
            return Err(
                top.error_at("test_cases", format!("more than the limit of {MAX_INPUTS} cases"))
            );
        }
        let mut cases = Vec::new();
        for node in nodes {
            let points = if is_pretest { 0.0 } else { node.number("points")?.unwrap_or(1.0) };
            cases.push(Worth { node, points });
        }
        let mut requires = Vec::from_iter(gate.clone());
        for number in if is_batch { node.words("dependencies")? } else { Vec::new() } {
            let earlier =
                number.parse::<usize>().ok().and_then(|number| batches.get(number.checked_sub(1)?));
            let cause = || {
                top.error_at(
                    "dependencies",
                    format!("`{number}` is not the number of an earlier batch"),
                )
            };
            requires.push(earlier.ok_or_else(cause)?.clone());
        }
        let is_gate = cases.iter().all(|case| case.points == 0.0);
        let is_worthless = |name: &String| {
            let is_named = |entry: &&Entry<'_>| entry.group.as_ref() == Some(name);
            entries
                .iter()
                .filter(is_named)
                .flat_map(|entry| &entry.cases)
                .all(|case| case.points == 0.0)
        };
        if is_gate && !requires.iter().all(is_worthless) {
            let cause = "a batch without points that depends on one with points cannot be judged";
            return Err(top.error_at("dependencies", cause));
        }
        let group = match is_batch {
            true => Some(format!("secret/batch{}", batches.len() + 1)),
            false => (is_gate || gate.is_some()).then(|| format!("secret/case{count}")),
        };
        batches.extend(group.clone().filter(|_| is_batch));
        gate = if is_gate { group.clone() } else { gate };
        requires.dedup();
        entries.push(Entry { cases, group, requires });
    }
    match entries.is_empty() {
        true => Err(top.error_at("test_cases", "there is no case")),
        false => Ok(entries),
    }
}
