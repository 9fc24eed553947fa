//! What a run may use.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time_seconds: f64,
    /// Peak resident size, before a language's allowance.
    pub memory_mib: u64,
    pub output_mib: u64,
}

impl Limits {
    /// For a problem that states none.
    pub const DEFAULT: Self = Self { time_seconds: 2.0, memory_mib: 1024, output_mib: 8 };
    /// For a compiler, unless the problem states otherwise.
    pub const BUILD: Self = Self { time_seconds: 60.0, memory_mib: 2048, output_mib: 8 };
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.time_seconds)
    }

    /// Leaves room for waiting on a busy machine.
    pub fn wall(&self) -> Duration {
        3 * self.time() + Duration::from_secs(1)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time_seconds, memory_mib, output_mib } = self;
        write!(f, "{time_seconds} s, {memory_mib} MiB of memory, {output_mib} MiB of output")
    }
}

/// What the programs other than a submission may use.
#[derive(Clone, Copy, Debug)]
pub struct ProgramLimits {
    pub build: Limits,
    pub checker: Limits,
    pub reference: Limits,
}

/// Where the time limit comes from, and how it differs by language.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Without this, the problem has the default limit.
    pub is_stated: bool,
    /// A limit that is not stated follows from the example submissions.
    pub is_derived: bool,
    /// This says how a derived limit follows from their times.
    pub derivation: Derivation,
    /// By a language's id.
    pub factors: BTreeMap<String, f64>,
}

/// How a time limit follows from the example submissions' times.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    /// The limit is at least the slowest run that must pass, times this.
    pub multiplier: f64,
    pub resolution: f64,
    /// A run that must time out takes at least the limit, times this.
    pub margin: f64,
}

impl Default for Derivation {
    fn default() -> Self {
        Self { multiplier: 5.0, resolution: 1.0, margin: 2.0 }
    }
}

impl Timing {
    /// `limits`, with the time multiplied by this language's factor.
    pub fn for_language(&self, language: &str, limits: Limits) -> Limits {
        let factor = self.factors.get(language).copied().unwrap_or(1.0);
        Limits { time_seconds: (limits.time_seconds * factor * 1e6).round() / 1e6, ..limits }
    }
}
