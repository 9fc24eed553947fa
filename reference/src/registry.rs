//! Finds a puzzle, or a variant of one, by its name.

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use gridjudge_puzzles::variant::Variant;

use crate::{PUZZLES, Puzzle};

/// A variant with its puzzle. Each is a checker, a `builtin:` reference and a template of `new`.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub puzzle: &'static Puzzle,
    pub variant: &'static dyn Variant,
}

impl Builtin {
    pub fn all() -> impl Iterator<Item = Self> {
        PUZZLES
            .iter()
            .flat_map(|puzzle| puzzle.variants.iter().map(move |&variant| Self { puzzle, variant }))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|builtin| builtin.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.variant.name()
    }
}

impl Puzzle {
    pub fn named(name: &str) -> Option<&'static Self> {
        PUZZLES.iter().find(|puzzle| puzzle.name == name)
    }
}

/// What `gridjudge generate` prints for these words, which a `builtin:` generator stands for.
pub fn generated_text(words: &[String]) -> Result<String, Error> {
    let name = words.first().map_or("", String::as_str);
    let known = || Vec::from_iter(PUZZLES.iter().map(|puzzle| puzzle.name));
    let puzzle =
        Puzzle::named(name).ok_or_else(|| Error::input(unknown("puzzle", name, &known())))?;
    // The number of jobs makes no difference to the boards.
    let jobs =
        clap::Arg::new("jobs").long("jobs").short('j').value_parser(clap::value_parser!(usize));
    let command = (puzzle.generator_flags)(clap::Command::new(puzzle.name).arg(jobs));
    let matches = command.try_get_matches_from(words).map_err(|error| {
        let text = error.to_string();
        let parts = text.trim_start_matches("error: ").split("\n\n");
        let told = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For"));
        Error::input(told.collect::<Vec<_>>().join("\n"))
    })?;
    let mut text = String::new();
    let rest = (puzzle.generate)(&matches, 1, &mut |board| text += &board.text)?;
    rest.shortfall.map_or(Ok(text + &rest.text), Err)
}
