//! Flags and value parsers that several commands share.

use std::fmt::Display;
use std::num::NonZeroUsize;

use gridjudge_grading::flags::within;
pub use gridjudge_grading::flags::{mebibytes, named, seconds};
use gridjudge_grading::language::Languages;
use gridjudge_grading::{Cache, Isolation, Judge, Tier};
use gridjudge_puzzles::text::counted;

use crate::failure::Failure;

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
        file: &impl Display,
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
    pub fn judge(&self) -> Result<Judge, Failure> {
        let isolation = match self.sandbox {
            _ if self.no_isolation => Isolation::Waived,
            Ceiling::Namespaces => Isolation::AtMost(Tier::UserNamespaces),
            Ceiling::Landlock => Isolation::AtMost(Tier::Landlock),
            Ceiling::None => Isolation::AtMost(Tier::None),
        };
        Ok(Judge::new(Cache::from_environment()?, Languages::from_environment()?, isolation))
    }
}

fn jobs(text: &str) -> Result<usize, String> {
    within(text, &(1..=MAX_JOBS), "a whole number")
}
