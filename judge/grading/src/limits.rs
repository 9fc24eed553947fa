use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What one run of a submission may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time_seconds: f64,
    /// Peak resident size, before a language's allowance.
    pub memory_mib: u64,
    /// Standard output.
    pub output_mib: u64,
}

impl Limits {
    /// For a problem that states none.
    pub const DEFAULT: Self = Self { time_seconds: 2.0, memory_mib: 1024, output_mib: 8 };
    /// For a compiler, unless the problem states otherwise.
    pub const BUILD: Self = Self { time_seconds: 60.0, memory_mib: 2048, output_mib: 8 };
    /// The time limits that may be stated.
    pub const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=1e6;
    /// The sizes that may be stated.
    pub const MEBIBYTES: std::ops::RangeInclusive<u64> = 1..=1 << 24;

    /// The CPU limit.
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.time_seconds)
    }

    /// Leaves room for waiting on a busy machine.
    pub fn wall(&self) -> Duration {
        3 * self.time() + Duration::from_secs(1)
    }

    /// The points at which the sandbox kills.
    pub(crate) fn for_sandbox(
        &self,
        cpu: Duration,
        allowance_mib: u64,
    ) -> gridjudge_sandbox::Limits {
        let (memory_bytes, output_bytes) =
            ((self.memory_mib + allowance_mib) << 20, self.output_mib << 20);
        gridjudge_sandbox::Limits { cpu, wall: self.wall(), memory_bytes, output_bytes }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time_seconds, memory_mib, output_mib } = self;
        write!(f, "{time_seconds} s, {memory_mib} MiB of memory, {output_mib} MiB of output")
    }
}
