//! Names the new accounts of a class list.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::model::{User, folded, names_clash, skeleton};
use crate::services::accounts::{MAX_NAME, check_name};

/// It leaves room for a number.
const MAX_STEM: usize = MAX_NAME - 5;

pub fn fit_for_account(wanted: &str) -> String {
    if check_name(wanted).is_ok() && !wanted.contains(' ') && wanted.len() < MAX_STEM {
        return wanted.nfc().collect();
    }
    let name: String = words(wanted).join(".").chars().take(MAX_STEM).collect();
    if name.is_empty() { "student".to_owned() } else { name }
}

/// In lower-case ASCII.
pub fn words(name: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(name).to_lowercase().replace('\'', "");
    let words = ascii.split(|sign: char| !sign.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[derive(Default)]
pub struct FreeNames {
    folded: HashSet<String>,
    by_skeleton: HashMap<String, Vec<String>>,
    /// The last number that each stem was tried with.
    numbers: HashMap<String, usize>,
}

impl FreeNames {
    pub fn beside(users: &[User]) -> Self {
        let mut names = Self::default();
        users.iter().for_each(|user| names.reserve(&user.name));
        names
    }

    /// `stem`, or else `stem2`, `stem3` and so on.
    pub fn take(&mut self, stem: &str) -> String {
        loop {
            let number = self.numbers.entry(folded(stem)).or_default();
            *number += 1;
            let name = if *number == 1 { stem.to_owned() } else { format!("{stem}{number}") };
            let mut alike = self.by_skeleton.get(&skeleton(&name)).into_iter().flatten();
            if !self.folded.contains(&folded(&name))
                && !alike.any(|other| names_clash(&name, other))
            {
                self.reserve(&name);
                return name;
            }
        }
    }

    fn reserve(&mut self, name: &str) {
        self.folded.insert(folded(name));
        self.by_skeleton.entry(skeleton(name)).or_default().push(name.to_owned());
    }
}
