//! Which cases an earlier `regen` has settled, so that only the changed ones are done again.
//!
//! It lies in the cache and not in the lock, since it depends on gridjudge's version.

use std::collections::HashSet;

use gridjudge_base::files::{self, Links};
use gridjudge_base::{Cache, Content, Digest, Error};
use gridjudge_problem::lock::{self, Record};
use gridjudge_problem::{Case, Problem};

/// Parts of a problem that have no say in whether an input is valid or what its answer is, or whose
/// say is hashed elsewhere.
const ASIDE: [&str; 8] = [
    lock::FILE,
    "gridjudge.yaml",
    "attachments",
    "generators",
    "problem_statement",
    "statement",
    "submissions",
    "target",
];

pub struct Memory<'a> {
    cache: &'a Cache,
    key: String,
    settled: HashSet<String>,
}

impl<'a> Memory<'a> {
    /// Any change to the problem's validators, included files or metadata empties it.
    pub fn open(cache: &'a Cache, problem: &Problem) -> Result<Self, Error> {
        let case_files: HashSet<_> =
            problem.cases.iter().flat_map(|case| [&case.input, &case.answer]).collect();
        let is_aside =
            |name: &str| ASIDE.contains(&name) || case_files.contains(&problem.root.join(name));
        let mut digest = Digest::default();
        for file in files::walk(&problem.root, Links::Inside, is_aside)? {
            digest.add(&file.name).add(Digest::of(&Content::Raw(file.path))?);
        }
        let key = digest
            .add(concat!("regen of validated inputs ", env!("CARGO_PKG_VERSION")))
            .add(&problem.name)
            .add_value(&(problem.generation.positions, problem.program_limits.reference))
            .add_value(&problem.is_raw())
            .finish();
        let settled = cache.note(&key).unwrap_or_default().lines().map(str::to_owned).collect();
        Ok(Self { cache, key, settled })
    }

    pub fn mark_of(case: &Case, record: &Record) -> String {
        Digest::default().add(&case.name).add(case.checker.to_string()).add_value(record).finish()
    }

    pub fn has(&self, case: &Case, record: &Record) -> bool {
        self.settled.contains(&Self::mark_of(case, record))
    }

    pub fn keep(&self, marks: &[String]) -> Result<(), Error> {
        self.cache.keep_note(&self.key, &marks.join("\n"))
    }
}
