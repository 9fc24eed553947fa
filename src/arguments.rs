//! Flags and value parsers that several commands share.

use std::num::NonZeroUsize;

use gridjudge_base::numbers::within;
pub use gridjudge_base::numbers::{mebibytes, seconds};
use gridjudge_base::{Cache, Error};
use gridjudge_grading::language::Languages;
use gridjudge_grading::{IsolationPolicy, Judge, Tier};
use gridjudge_problem::Problem;

const MAX_JOBS: usize = 1024;

#[derive(clap::Args)]
pub struct Jobs {
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N", value_parser = jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.unwrap_or_else(cores)
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

#[derive(clap::Args)]
pub struct Debugging {
    /// Build with sanitizers and library checks, and allow five times the time and memory
    #[arg(long)]
    debug: bool,
}

impl Debugging {
    pub fn adjust(&self, problem: &mut Problem) {
        if self.debug {
            problem.submissions.is_debugged = true;
            problem.limits.time_seconds *= 5.0;
            problem.limits.memory_mib *= 5;
        }
    }
}

#[derive(clap::Args)]
pub struct Sandboxing {
    /// The best isolation to try; a lower one shows what another machine would do
    #[arg(
        long,
        value_name = "TIER",
        env = "GRIDJUDGE_SANDBOX",
        default_value = "namespaces",
        hide_env_values = true
    )]
    sandbox: Ceiling,
    /// Run programs with all your own rights, under limits only
    #[arg(long)]
    no_isolation: bool,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Ceiling {
    Namespaces,
    Landlock,
    None,
}

impl Sandboxing {
    pub fn judge(&self) -> Result<Judge, Error> {
        let isolation = match self.sandbox {
            _ if self.no_isolation => IsolationPolicy::Waived,
            Ceiling::Namespaces => IsolationPolicy::AtMost(Tier::UserNamespaces),
            Ceiling::Landlock => IsolationPolicy::AtMost(Tier::Landlock),
            Ceiling::None => IsolationPolicy::AtMost(Tier::None),
        };
        Ok(Judge::new(Cache::from_environment()?, Languages::from_environment()?, isolation))
    }
}

fn jobs(text: &str) -> Result<usize, String> {
    within(text, &(1..=MAX_JOBS), "a whole number")
}
