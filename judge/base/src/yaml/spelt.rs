//! Reads a YAML document a second time, with each scalar as the text that was written.
//!
//! The parser gives a scalar's text only to a caller that asks for a string, so the first reading
//! tells where the scalars are.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::{Mapping, Value};

/// What the first reading found in this place.
pub(super) struct Shape<'a>(pub &'a Value);

impl<'de> DeserializeSeed<'de> for Shape<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Sequence(_) => source.deserialize_seq(self),
            Value::Mapping(_) => source.deserialize_map(self),
            Value::Null | Value::Tagged(_) => Value::deserialize(source),
            _ => String::deserialize(source).map(Value::String),
        }
    }
}

impl<'de> Visitor<'de> for Shape<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let shapes = self.0.as_sequence().into_iter().flatten();
        shapes.filter_map(|shape| items.next_element_seed(Shape(shape)).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut spelt = Mapping::new();
        for (key, shape) in self.0.as_mapping().into_iter().flatten() {
            entries.next_key::<IgnoredAny>()?;
            spelt.insert(key.clone(), entries.next_value_seed(Shape(shape))?);
        }
        Ok(Value::Mapping(spelt))
    }
}
