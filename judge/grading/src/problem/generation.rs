//! The `generate` list of `gridjudge.yaml`: which command makes which input.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::yaml::Document;
use crate::{Digest, Error, files};

const SEED: &str = "{seed}";
const MAX_INPUTS: u64 = 10_000;

/// One entry of the list, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry with `input`, `command` and perhaps `seeds`")]
pub(super) struct Entry {
    input: String,
    command: String,
    seeds: Option<String>,
}

/// A generator with its arguments, in which `{seed}` may stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorCommand {
    /// A path, or `builtin:PUZZLE`.
    pub program: String,
    /// They reach the program as they are, with no shell.
    pub arguments: Vec<String>,
}

/// An input that `regen` makes.
#[derive(Clone, Debug)]
pub struct ListedInput {
    /// Relative to the problem, with `/` between its parts.
    pub file: String,
    /// It prints the input.
    pub command: GeneratorCommand,
}

/// The whole list.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    /// One for each seed of each entry.
    pub inputs: Vec<ListedInput>,
    /// For each entry with seeds, its first file and its command with `{seed}` left open.
    pub seeded: Vec<ListedInput>,
}

impl GeneratorCommand {
    /// Splits a line into words, with a shell's quotes. An error is a cause.
    pub fn parse(line: &str) -> Result<Self, String> {
        let mut words = shlex::split(line).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("the command is empty")?;
        Ok(Self { program, arguments: words.collect() })
    }

    /// Whether `{seed}` stands among its arguments.
    pub fn takes_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains(SEED))
    }

    /// The command for one seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        let fill = |argument: &String| argument.replace(SEED, &seed.to_string());
        Self { program: self.program.clone(), arguments: self.arguments.iter().map(fill).collect() }
    }
}

impl std::fmt::Display for GeneratorCommand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.program)?;
        self.arguments.iter().try_for_each(|word| {
            match word.is_empty() || word.contains([' ', '\t', '\n', '\'', '"', '\\']) {
                true => write!(f, " {}", shlex::try_quote(word).unwrap_or_default()),
                false => write!(f, " {word}"),
            }
        })
    }
}

/// A seed that looks unrelated to its neighbours, and that fits a C `int`. Problems depend on it for
/// their inputs, so it must not change.
pub fn salted(seed: u64, salt: u64) -> u64 {
    let hash = Digest::default().add(salt.to_le_bytes()).add(seed.to_le_bytes()).finish();
    u64::from_str_radix(&hash[..8], 16).expect("a digest is hexadecimal") >> 1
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
            self.inputs.push(ListedInput { file: entry.input.clone(), command });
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
        self.inputs.extend(seeds.map(|seed| ListedInput {
            file: entry.input.replace(SEED, &format!("{seed:0digits$}")),
            command: command.with_seed(salt.map_or(seed, |salt| salted(seed, salt))),
        }));
        self.seeded.push(ListedInput { file: self.inputs[first].file.clone(), command });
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
