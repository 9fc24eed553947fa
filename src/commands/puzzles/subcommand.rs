//! Builds a subcommand for each registered puzzle, with the flags that the puzzle declares.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use gridjudge_base::Error;
use gridjudge_puzzles::flags::{Flags, Takes, Usage};
use gridjudge_reference::{PUZZLES, Puzzle};

use crate::files::Input;

/// The flags that a command has for every puzzle.
pub trait PuzzleCommand: clap::Args {
    const EXAMPLES: &str;

    /// Adds one puzzle's help and flags.
    fn for_puzzle(command: Command, puzzle: &Puzzle) -> Command;
}

/// A command as it was called.
pub struct ForPuzzle<A> {
    pub puzzle: &'static Puzzle,
    pub arguments: A,
    /// They also hold the puzzle's own flags.
    pub matches: ArgMatches,
}

impl<A> ForPuzzle<A> {
    /// The puzzle's own flags, with their files read. `others` are the command's other files.
    pub fn flags(&self, usage: Usage, others: &[Input<'_>]) -> Result<Flags, Error> {
        let mut flags = Flags::default();
        for flag in usage.flags {
            match flag.takes {
                Takes::Nothing => flags
                    .texts
                    .extend(self.matches.get_flag(flag.name).then(|| (flag.name, String::new()))),
                Takes::OneOf(_) | Takes::Text(_) => flags
                    .texts
                    .extend(self.matches.get_one(flag.name).cloned().map(|text| (flag.name, text))),
                Takes::File => {
                    let Some(path) = self.matches.get_one::<PathBuf>(flag.name) else { continue };
                    let file = Input::new(Some(path));
                    Input::distinct(&[others, &[file]].concat())?;
                    flags.files.insert(flag.name, file.text_file()?);
                }
            }
        }
        Ok(flags)
    }
}

/// Adds a puzzle's help and flags.
pub fn with_usage(command: Command, usage: Usage) -> Command {
    let flags = usage.flags.iter().map(|flag| {
        let argument = Arg::new(flag.name).long(flag.name).help(flag.help);
        match flag.takes {
            Takes::Nothing => argument.action(ArgAction::SetTrue),
            Takes::OneOf(words) => {
                argument.value_parser(words.to_vec()).default_value(words[0]).value_name("NAME")
            }
            Takes::Text(name) => argument.value_name(name),
            Takes::File => argument.value_name("FILE").value_parser(clap::value_parser!(PathBuf)),
        }
    });
    command.about(usage.about).args(flags)
}

impl<A: PuzzleCommand> clap::Subcommand for ForPuzzle<A> {
    fn augment_subcommands(command: Command) -> Command {
        let own = |puzzle: &Puzzle| {
            A::for_puzzle(A::augment_args(Command::new(puzzle.name)), puzzle)
                .after_help(A::EXAMPLES)
        };
        command.subcommands(PUZZLES.iter().map(own)).after_help(A::EXAMPLES)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        Puzzle::named(name).is_some()
    }
}

impl<A: PuzzleCommand> FromArgMatches for ForPuzzle<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let called =
            matches.subcommand().and_then(|(name, matches)| Some((Puzzle::named(name)?, matches)));
        let (puzzle, matches) =
            called.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingSubcommand))?;
        Ok(Self { puzzle, arguments: A::from_arg_matches(matches)?, matches: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
