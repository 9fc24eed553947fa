//! Flags and value parsers that several commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::failure::Failure;
use gridjudge_puzzles::text::counted;

const MAX_JOBS: usize = 1024;
const MAX_SECONDS: f64 = 1e6;
const MAX_MEBIBYTES: u64 = 1 << 24;

#[derive(clap::Args)]
pub struct Jobs {
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N", value_parser = jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

#[derive(clap::Args)]
pub struct LevelChoice {
    /// Only this board or level, counted from 1
    #[arg(long, value_name = "N")]
    level: Option<NonZeroUsize>,
}

impl LevelChoice {
    /// The chosen items with their numbers.
    pub fn pick<'a, T>(
        &self,
        items: &'a [T],
        file: &impl std::fmt::Display,
    ) -> Result<Vec<(usize, &'a T)>, Failure> {
        match self.level.map(NonZeroUsize::get) {
            None => Ok((1..).zip(items).collect()),
            Some(number) if number <= items.len() => Ok(vec![(number, &items[number - 1])]),
            Some(number) => Err(Failure::bad_input(format!(
                "{file}: there is no level {number}; the file has {}",
                counted(items.len(), "level")
            ))),
        }
    }
}

fn jobs(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_JOBS).contains(count));
    count.ok_or_else(|| format!("expected a whole number from 1 to {MAX_JOBS}"))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=MAX_SECONDS).contains(seconds));
    let wanted = || format!("expected seconds from 0.001 to {MAX_SECONDS}, such as 2 or 0.5");
    seconds.map(Duration::from_secs_f64).ok_or_else(wanted)
}

pub fn mebibytes(text: &str) -> Result<u64, String> {
    let size = text.parse().ok().filter(|size| (1..=MAX_MEBIBYTES).contains(size));
    size.ok_or_else(|| format!("expected a whole number of MiB from 1 to {MAX_MEBIBYTES}"))
}
