//! A puzzle as the rest of gridjudge sees it: texts go in and texts come out.
//!
//! The functions here are written once for any [`Engine`], and each puzzle gets its own copy of
//! them, so no search pays for the indirection.

mod cases;
mod generate;
mod play;
mod replay;
mod select;
mod solve;

use gridjudge_base::Error;
use gridjudge_base::text::ParseError;
use gridjudge_puzzles::flags::Usage;
use gridjudge_puzzles::variant::Variant;

pub use self::cases::NewCase;
pub use self::generate::{Generated, NewBoard};
pub use self::play::Playable;
pub use self::replay::{ReplayRequest, Replayed};
pub use self::select::Faulty;
pub use self::solve::{SolveEvent, SolveRequest, Solved};
use crate::engine::{Answer, Engine, NoAnswer, Template, WriteBack};
use crate::explain::{FailedCase, Feedback};
use crate::{Budget, Defect};

#[expect(clippy::type_complexity, reason = "each field is one function's signature")]
pub struct Puzzle {
    pub name: &'static str,
    pub noun: &'static str,
    /// The default first. A metric is passed as an index into these.
    pub metrics: &'static [&'static str],
    pub counts: &'static [&'static str],
    pub variants: &'static [&'static dyn Variant],
    pub template: Template,
    pub solve_usage: Usage,
    pub replay_usage: Usage,
    pub generate_usage: Usage,
    pub generator_flags: fn(clap::Command) -> clap::Command,
    /// Solves the boards of a file side by side, and hands over the results in order.
    pub solve:
        fn(&SolveRequest<'_>, &mut dyn FnMut(Result<Solved<'_>, Faulty<'_>>)) -> Result<(), Error>,
    pub write_back: Option<WriteBack>,
    pub replay: fn(
        &ReplayRequest<'_>,
        &mut dyn FnMut(Result<Replayed<'_>, Faulty<'_>>),
    ) -> Result<(), Error>,
    pub generate:
        fn(&clap::ArgMatches, usize, &mut dyn FnMut(NewBoard)) -> Result<Generated, Error>,
    pub answer: fn(&str, &dyn Variant, usize, &Budget<'_>) -> Result<Answer, NoAnswer>,
    pub feedback: fn(&FailedCase<'_>) -> Option<Feedback>,
    /// The boards of an input, to be played in a metric. One that starts solved is `None`.
    pub playable: fn(&str, usize) -> Result<Vec<Option<Box<dyn Playable>>>, ParseError>,
    pub split: fn(&str, &dyn Variant) -> Result<Vec<NewCase>, ParseError>,
    /// An input in the variant's plainest notation.
    pub plain: fn(&str, &dyn Variant) -> Result<String, ParseError>,
    /// If a text holds boards with solutions: for each of the inputs, those that belong to it.
    pub solutions_in: fn(&str, &mut dyn Iterator<Item = String>) -> Option<Vec<Vec<String>>>,
    /// The small input with this number and seed.
    pub small_input: fn(usize, u64, &dyn Variant) -> Result<Option<String>, Defect>,
    /// Valid inputs that are one step smaller, the greatest steps first.
    pub shrink: fn(&str, &dyn Variant) -> Vec<String>,
    validator: &'static str,
}

impl Puzzle {
    pub(crate) const fn of<E: Engine>() -> Self {
        Self {
            name: E::NAME,
            noun: E::NOUN,
            metrics: E::METRICS,
            counts: E::COUNTS,
            variants: E::VARIANTS,
            template: E::TEMPLATE,
            solve_usage: E::SOLVE,
            replay_usage: E::REPLAY,
            generate_usage: E::GENERATE,
            generator_flags: <E::Arguments as clap::Args>::augment_args,
            solve: solve::run::<E>,
            write_back: E::WRITE_BACK,
            replay: replay::run::<E>,
            generate: generate::run::<E>,
            answer: E::answer,
            feedback: E::feedback,
            playable: play::read::<E>,
            split: cases::split::<E>,
            plain: |input, variant| Ok(E::write(&cases::boards::<E>(input)?, variant)),
            solutions_in: E::solutions_in,
            small_input: |number, seed, variant| {
                Ok(E::small_input(number, seed)?.map(|boards| E::write(&boards, variant)))
            },
            shrink: cases::shrink::<E>,
            validator: E::VALIDATOR,
        }
    }

    /// One Python program that validates inputs and outputs without gridjudge. `settings` takes the
    /// place of the line of `stand_alone.py` that sets `VARIANT`.
    pub fn validator(&self, settings: &str) -> String {
        let shared = include_str!("stand_alone.py").lines();
        let shared = shared.map(|line| if line.starts_with("VARIANT, ") { settings } else { line });
        // The puzzle's part follows the shared one, and so need not import it.
        let (start, rest) =
            self.validator.split_once("from stand_alone import (").expect("it imports so");
        let imports =
            start.lines().filter(|line| line.contains("import ") && !line.contains("__future__"));
        let own = rest.lines().skip_while(|line| *line != ")").skip(1);
        shared.chain(imports).chain(own).flat_map(|line| [line, "\n"]).collect()
    }
}
