//! CLICS objects as other systems write them. Only what a scoreboard needs is looked at.

use std::collections::HashMap;

use serde_json::Value;

use crate::model::{Named, Problem, Team};

/// The objects of one type, in the order in which they first came.
#[derive(Default)]
pub struct Collection {
    places: HashMap<String, usize>,
    objects: Vec<Option<Value>>,
}

impl Collection {
    /// It replaces one of the same id. One without an id is passed over.
    pub fn put(&mut self, object: Value) {
        let Some(id) = text(&object, "id") else { return };
        let place = *self.places.entry(id).or_insert(self.objects.len());
        self.objects.resize(self.objects.len().max(place + 1), None);
        self.objects[place] = Some(object);
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(place) = self.places.remove(id) {
            self.objects[place] = None;
        }
    }

    pub fn get(&self, id: &str) -> Option<&Value> {
        self.objects[*self.places.get(id)?].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.objects.iter().flatten()
    }
}

impl FromIterator<Value> for Collection {
    fn from_iter<I: IntoIterator<Item = Value>>(objects: I) -> Self {
        let mut all = Self::default();
        objects.into_iter().for_each(|object| all.put(object));
        all
    }
}

/// A field's text. Some systems write ids as numbers.
pub fn text(object: &Value, field: &str) -> Option<String> {
    scalar(&object[field])
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn team(object: &Value, groups: &Collection, organizations: &Collection) -> Team {
    let named = |all: &Collection, id: String| {
        let name =
            all.get(&id).and_then(|known| text(known, "name").or(text(known, "formal_name")));
        Named { name: name.unwrap_or_else(|| id.clone()), id }
    };
    let listed = object["group_ids"].as_array().into_iter().flatten().filter_map(scalar);
    let own = Vec::from_iter(listed.chain(text(object, "group_id")));
    let is_hidden = |id: &String| groups.get(id).is_some_and(|group| group["hidden"] == true);
    let id = text(object, "id").unwrap_or_default();
    Team {
        name: text(object, "display_name").or(text(object, "name")).unwrap_or_else(|| id.clone()),
        id,
        label: text(object, "label"),
        organization: text(object, "organization_id").map(|id| named(organizations, id)),
        is_hidden: object["hidden"] == true || (!own.is_empty() && own.iter().all(is_hidden)),
        groups: own.into_iter().filter(|id| !is_hidden(id)).map(|id| named(groups, id)).collect(),
    }
}

/// By their ordinals, or else as they came.
pub fn problems<'v>(objects: impl Iterator<Item = &'v Value>) -> Vec<Problem> {
    let number =
        |object: &Value, field| text(object, field).and_then(|number| number.parse::<f64>().ok());
    let mut objects = Vec::from_iter(objects);
    objects
        .sort_by_key(|object| number(object, "ordinal").map_or(i64::MAX, |ordinal| ordinal as i64));
    let problem = |(place, object): (usize, &Value)| {
        let id = ["id", "short-name", "short_name"]
            .into_iter()
            .find_map(|field| text(object, field))
            .unwrap_or_default();
        let color = text(object, "color");
        Problem {
            label: text(object, "label")
                .or(text(object, "letter"))
                .unwrap_or_else(|| Problem::label_at(place)),
            name: text(object, "name").unwrap_or_else(|| id.clone()),
            id,
            rgb: text(object, "rgb").or(color.clone()).and_then(|rgb| Problem::rgb_of(&rgb)),
            color: color.filter(|color| !color.starts_with('#')),
            time_seconds: number(object, "time_limit"),
            worth: gridjudge_standings::Worth {
                best: number(object, "max_score"),
                ..Default::default()
            },
        }
    };
    objects.into_iter().enumerate().map(problem).collect()
}
