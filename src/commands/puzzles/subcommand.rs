//! Builds a subcommand for each registered puzzle, with the flags that the puzzle declares.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use gridjudge_base::Error;
use gridjudge_puzzles::flags::{Flags, Takes, Usage};
use gridjudge_reference::{PUZZLES, Puzzle};

use crate::files::Input;

/// The flags that a command has for every puzzle.
pub trait PuzzleCommand: clap::Args {
    fn usage(puzzle: &Puzzle) -> Usage;

    /// Adds what a [`Usage`] cannot say.
    fn for_puzzle(command: Command, _puzzle: &Puzzle) -> Command {
        command
    }
}

/// A command as it was called.
pub struct ForPuzzle<A> {
    pub puzzle: &'static Puzzle,
    pub arguments: A,
    /// They also hold the puzzle's own flags.
    pub matches: ArgMatches,
}

impl<A: PuzzleCommand> ForPuzzle<A> {
    /// The puzzle's own flags, with their files read. `others` are the command's other files.
    pub fn flags(&self, others: &[Input<'_>]) -> Result<Flags, Error> {
        let mut flags = Flags::default();
        for flag in A::usage(self.puzzle).flags {
            match flag.takes {
                Takes::Nothing => flags
                    .texts
                    .extend(self.matches.get_flag(flag.name).then(|| (flag.name, String::new()))),
                Takes::OneOf(_) | Takes::Text(_) => flags
                    .texts
                    .extend(self.matches.get_one(flag.name).cloned().map(|text| (flag.name, text))),
                Takes::Destination => flags.texts.extend(
                    self.path(flag.name).map(|path| (flag.name, path.display().to_string())),
                ),
                Takes::File | Takes::OptionalFile => {
                    let Some(path) = self.path(flag.name) else {
                        flags.texts.extend(
                            self.matches.contains_id(flag.name).then(|| (flag.name, String::new())),
                        );
                        continue;
                    };
                    let file = Input::new(Some(path));
                    Input::distinct(&[others, &[file]].concat())?;
                    flags.files.insert(flag.name, file.text_file()?);
                }
            }
        }
        Ok(flags)
    }

    /// The file that one of the puzzle's own flags names, if it has such a flag.
    pub fn path(&self, flag: &str) -> Option<&Path> {
        self.matches.try_get_one::<PathBuf>(flag).ok()?.map(PathBuf::as_path)
    }
}

/// Adds a puzzle's help and flags.
fn with_usage(mut command: Command, usage: Usage) -> Command {
    let flags = usage.flags.iter().map(|flag| {
        let argument = Arg::new(flag.name).long(flag.name).help(flag.help);
        let path = clap::value_parser!(PathBuf);
        match flag.takes {
            Takes::Nothing => argument.action(ArgAction::SetTrue),
            Takes::OneOf(words) => {
                let argument = argument.value_parser(words.to_vec()).default_value(words[0]);
                argument.value_name(&*flag.name.to_uppercase().leak())
            }
            Takes::Text(name) => argument.value_name(name),
            Takes::File => argument.value_name("FILE").value_parser(path),
            Takes::OptionalFile => argument.value_name("FILE").value_parser(path).num_args(0..=1),
            Takes::Destination => argument.value_name("OUT").value_parser(path),
        }
    });
    let mut files = usage.files.iter();
    command = command.mut_args(|argument| {
        match argument.is_positional().then(|| files.next()).flatten() {
            Some(help) => argument.help(help),
            None => argument,
        }
    });
    command.about(usage.about).args(flags).after_help(examples([usage]))
}

fn examples(usages: impl IntoIterator<Item = Usage>) -> String {
    let lines = usages.into_iter().flat_map(|usage| usage.examples);
    lines.fold("Examples:".to_owned(), |text, line| format!("{text}\n  {line}"))
}

impl<A: PuzzleCommand> clap::Subcommand for ForPuzzle<A> {
    fn augment_subcommands(command: Command) -> Command {
        let own = |puzzle: &Puzzle| {
            let command = A::for_puzzle(A::augment_args(Command::new(puzzle.name)), puzzle);
            with_usage(command, A::usage(puzzle))
        };
        command
            .subcommands(PUZZLES.iter().map(own))
            .after_help(examples(PUZZLES.iter().map(A::usage)))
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
