//! A roster's groups, and the forms that their names take in an export.

use std::collections::HashMap;

use super::{Row, words};
use crate::people::Person;
use crate::people::export::System;

/// Moodle writes these for `&`, `<` and `>`, and then drops the `&` from a file's name.
const ENTITIES: [&str; 3] = ["amp;", "lt;", "gt;"];
/// What Moodle's `clean_filename` drops.
const DROPPED: &str = "&<>\"`|':\\/";

pub(super) struct Group {
    pub name: String,
    /// The numbers of their rows, in order.
    pub members: Vec<usize>,
}

impl Group {
    pub fn has_any(&self, rows: &[usize]) -> bool {
        rows.iter().any(|row| self.members.binary_search(row).is_ok())
    }
}

#[derive(Default)]
pub(super) struct Groups {
    all: Vec<Group>,
    by_form: [HashMap<String, Vec<usize>>; 2],
}

impl Groups {
    pub fn new(rows: &[Row]) -> Self {
        let (mut groups, mut places) = (Self::default(), HashMap::new());
        for (number, row) in rows.iter().enumerate() {
            for name in &row.groups {
                // A teacher may type one name in two cases.
                let place = *places.entry(name.to_lowercase()).or_insert_with(|| groups.add(name));
                let members = &mut groups.all[place].members;
                members.extend((members.last() != Some(&number)).then_some(number));
            }
        }
        groups
    }

    /// The groups whose name the entry bears.
    pub fn named_by(&self, entry: &Person) -> Vec<&Group> {
        let forms = self.by_form.iter().zip(forms(&entry.name));
        let mut forms = forms.skip(usize::from(entry.system == Some(System::Canvas)));
        let places = forms.find_map(|(places, form)| places.get(&form));
        places.into_iter().flatten().map(|&place| &self.all[place]).collect()
    }

    fn add(&mut self, name: &str) -> usize {
        for (places, form) in self.by_form.iter_mut().zip(forms(name)) {
            if !form.is_empty() {
                places.entry(form).or_default().push(self.all.len());
            }
        }
        self.all.push(Group { name: name.to_owned(), members: Vec::new() });
        self.all.len() - 1
    }
}

/// A name as Moodle leaves it, and as Canvas does. The first keeps `C++` apart from `C#`.
fn forms(name: &str) -> [String; 2] {
    let name = ENTITIES.iter().fold(name.to_lowercase(), |name, entity| name.replace(entity, ""));
    let moodle = name.replace(|sign| DROPPED.contains(sign), "").replace('_', " ");
    let canvas = name.replace(|sign: char| !sign.is_alphanumeric(), "");
    [moodle.trim().to_owned(), words(&canvas).concat()]
}
