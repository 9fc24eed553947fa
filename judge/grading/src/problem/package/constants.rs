//! The `constants` of `problem.yaml`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::words::Keyed;

/// Each text to be replaced, such as `{{max_n}}`, with its value.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Constants(Vec<(String, String)>);

impl Constants {
    pub(super) fn new(stated: BTreeMap<String, Keyed<String>>) -> Self {
        let mut constants = Vec::new();
        for (name, value) in stated {
            let forms = match value {
                Keyed::One(value) => BTreeMap::from([("value".to_owned(), value)]),
                Keyed::ByName(forms) => forms,
            };
            for (form, value) in forms {
                constants.push((format!("{{{{{name}.{form}}}}}"), value.clone()));
                constants.extend((form == "value").then(|| (format!("{{{{{name}}}}}"), value)));
            }
        }
        Self(constants)
    }

    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }
}
