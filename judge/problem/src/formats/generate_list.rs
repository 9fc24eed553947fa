//! The `generate` list of `gridjudge.yaml`: which command makes which input.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use gridjudge_base::yaml::Document;
use gridjudge_base::{Error, files, salted};
use serde::Deserialize;

use crate::generation::{
    Delivery, Generation, GeneratorCommand, Invocation, ListedInput, Origin, SEED, Seeded,
};

pub(super) const MAX_INPUTS: u64 = 10_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry with `input`, `command` and perhaps `seeds`")]
pub(super) struct Entry {
    input: String,
    command: String,
    seeds: Option<String>,
}

impl Generation {
    pub(super) fn of(
        entries: &[Entry],
        salt: Option<u64>,
        document: &Document,
    ) -> Result<Self, Error> {
        let mut generation = Self::default();
        let mut taken = HashSet::new();
        for entry in entries {
            let refuse = |cause: String| document.error_at(&entry.input, cause);
            let listed = generation.inputs.len();
            generation.add(entry, salt).map_err(refuse)?;
            // Some file systems do not tell capitals from small letters.
            let mut added = generation.inputs[listed..].iter();
            if let Some(twice) = added.find(|input| !taken.insert(input.file.to_lowercase())) {
                return Err(refuse(format!("{} is listed twice", twice.file)));
            }
        }
        Ok(generation)
    }

    fn add(&mut self, entry: &Entry, salt: Option<u64>) -> Result<(), String> {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !files::is_clutter(part)
                && !part.contains(|c: char| c.is_control() || c == '\\' || c == ':')
        };
        if !entry.input.split('/').all(is_plain) {
            return Err("`input` is a file inside the problem, such as data/secret/1.in".to_owned());
        }
        let command = GeneratorCommand::parse(&entry.command)?;
        let Some(seeds) = entry.seeds.as_deref().map(seed_range).transpose()? else {
            if command.takes_seed() || entry.input.contains(SEED) {
                return Err(format!("`{SEED}` needs `seeds`, such as `seeds: 1..10`"));
            }
            self.inputs.push(ListedInput::new(entry.input.clone(), Origin::printed_by(command)));
            return Ok(());
        };
        if !command.takes_seed() {
            return Err(format!("with `seeds`, the command needs `{SEED}` among its arguments"));
        }
        if seeds.start() != seeds.end() && !entry.input.contains(SEED) {
            return Err(format!("with several seeds, `input` needs `{SEED}` in its name"));
        }
        if seeds.end() - seeds.start() >= MAX_INPUTS.saturating_sub(self.inputs.len() as u64) {
            return Err(format!("more than the limit of {MAX_INPUTS} generated inputs"));
        }
        // A package's cases run in bytewise order.
        let digits = seeds.end().to_string().len().max(2);
        let first = self.inputs.len();
        self.inputs.extend(seeds.map(|seed| {
            let command = command.with_seed(salt.map_or(seed, |salt| salted(seed, salt)));
            let file = entry.input.replace(SEED, &format!("{seed:0digits$}"));
            ListedInput::new(file, Origin::printed_by(command))
        }));
        let invocation = Invocation::new(command, Delivery::Printed);
        self.seeded.push(Seeded { file: self.inputs[first].file.clone(), invocation });
        Ok(())
    }
}

fn seed_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last].map(|end| end.trim().parse()) {
        [Ok(first), Ok(last)] if first <= last => Ok(first..=last),
        _ => Err(format!("`seeds` is a number or FIRST..LAST, such as 1..10, and not `{text}`")),
    }
}
