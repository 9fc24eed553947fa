//! What a puzzle's replay counted.

use std::collections::BTreeMap;

use gridjudge_reference::PUZZLES;
use serde::{Deserialize, Deserializer, Serialize};

/// Problems that are no puzzles have none of these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Costs {
    /// In the problem's metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    #[serde(flatten, deserialize_with = "known_counts")]
    pub counts: BTreeMap<String, u64>,
}

impl Costs {
    /// A count is summed only if every part has it: a partial sum would look like a better one.
    pub(crate) fn total(parts: &[Self]) -> Self {
        let Some(first) = parts.first() else { return Self::default() };
        let sum = |name: &String| {
            Some((
                name.clone(),
                parts.iter().map(|part| part.counts.get(name)).sum::<Option<u64>>()?,
            ))
        };
        Self {
            cost: parts.iter().map(|part| part.cost).sum(),
            counts: first.counts.keys().filter_map(sum).collect(),
        }
    }
}

/// In JSON the counts stand among a result's other fields.
fn known_counts<'de, D: Deserializer<'de>>(fields: D) -> Result<BTreeMap<String, u64>, D::Error> {
    let mut fields = BTreeMap::<String, serde_json::Value>::deserialize(fields)?;
    fields.retain(|name, _| PUZZLES.iter().any(|puzzle| puzzle.counts.contains(&&**name)));
    Ok(fields.into_iter().filter_map(|(name, value)| Some((name, value.as_u64()?))).collect())
}
