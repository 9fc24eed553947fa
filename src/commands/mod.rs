//! The commands, one module each.

mod check;
mod completions;
mod doctor;
mod export;

mod grade;
mod hosting;
mod list;
mod listen;
mod man;
mod new;
mod overview;
mod puzzles;
mod regen;
mod run;

mod scoreboard;
mod similar;
mod stress;
mod submit;
mod verify;

use clap::{CommandFactory, FromArgMatches};
use gridjudge_base::Error;

use self::hosting::{serve, transfer, user, worker};
use self::puzzles::{ForPuzzle, generate, replay, solve};
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  gridjudge list                          the problems that are at hand
  gridjudge grade sum solution.py         grade a program on the warm-up
  gridjudge new my-problem                start a problem of your own
  gridjudge regen my-problem              write the expected answers
  gridjudge serve                         host a practice site
  gridjudge solve klotski boards.txt      prove the fewest moves
  gridjudge replay sokoban level.xsb solution.txt

Exit status:
  0  accepted, solved or up to date      2  the call or an input file is wrong
  1  the result is no                    3  the judge itself failed (JE)";

/// A judge for contest problems that understands Klotski and Sokoban
#[derive(clap::Parser)]
#[command(name = "gridjudge", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON Lines: one object for each submission, board, level or problem
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build programs, run them in the sandbox, and check their outputs
    #[command(after_help = grade::EXAMPLES)]
    Grade(Box<grade::Arguments>),
    /// Find the pairs in a class whose programs are alike
    #[command(after_help = similar::EXAMPLES)]
    Similar(similar::Arguments),
    /// Build a program, run it on one input, and pass on its output
    #[command(after_help = run::EXAMPLES)]
    Run(run::Arguments),
    /// Take problems from the Competitive Companion browser extension
    #[command(after_help = listen::EXAMPLES)]
    Listen(listen::Arguments),
    /// Judge one output file
    #[command(after_help = check::EXAMPLES)]
    Check(check::Arguments),
    /// Find an input on which a submission fails, and shrink it
    #[command(after_help = stress::EXAMPLES)]
    Stress(stress::Arguments),
    /// Start a problem from a template, levels or another problem
    #[command(after_help = new::EXAMPLES)]
    New(new::Arguments),
    /// Write a problem's generated inputs and its expected answers
    #[command(after_help = regen::EXAMPLES)]
    Regen(regen::Arguments),
    /// Audit a problem's files, validators, checker and example programs
    #[command(after_help = verify::EXAMPLES)]
    Verify(verify::Arguments),
    /// Write a problem as a zip that other judges run
    #[command(after_help = export::EXAMPLES)]
    Export(export::Arguments),
    /// List the problems under a folder, or the bundled ones
    #[command(after_help = list::EXAMPLES)]
    List(list::Arguments),
    /// Solve puzzles, and prove that nothing is better
    #[command(subcommand)]
    Solve(ForPuzzle<solve::Arguments>),
    /// Replay a solution and count its moves
    #[command(subcommand)]
    Replay(ForPuzzle<replay::Arguments>),
    /// Make new puzzles whose proved optimum lies in a range
    #[command(subcommand)]
    Generate(ForPuzzle<generate::Arguments>),
    /// Host a practice site, a course or a contest
    #[command(after_help = serve::EXAMPLES)]
    Serve(serve::Arguments),
    /// Rank a contest's event feed or package, at any moment
    #[command(after_help = scoreboard::EXAMPLES)]
    Scoreboard(scoreboard::Arguments),
    /// Send a program to a site, and show its verdict
    #[command(after_help = submit::EXAMPLES)]
    Submit(submit::Arguments),
    /// Add, import and change a site's accounts
    #[command(after_help = user::EXAMPLES)]
    User(user::Arguments),
    /// Judge for a site on another machine
    #[command(after_help = worker::EXAMPLES)]
    Worker(worker::Arguments),
    /// Write a site's database to a file, while the site runs
    #[command(after_help = transfer::EXAMPLES)]
    Backup(transfer::Backup),
    /// Fill a site's database from a backup
    #[command(after_help = transfer::EXAMPLES)]
    Restore(transfer::Restore),
    /// Copy a site into another database, as from SQLite to PostgreSQL
    #[command(after_help = transfer::EXAMPLES)]
    Move(transfer::Move),
    /// Try every language, and report how programs are isolated here
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Arguments),
    /// Print the script with which a shell completes commands and flags
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Arguments),
    /// Print the man page
    #[command(after_help = man::EXAMPLES)]
    Man,
}

impl Cli {
    /// Ends the process if the arguments are wrong, or ask for help.
    pub fn from_arguments() -> Self {
        let mut command = overview::grouped(Self::command());
        Self::from_arg_matches_mut(&mut command.get_matches_mut())
            .unwrap_or_else(|error| error.format(&mut command).exit())
    }

    pub fn run(self) -> Result<Status, Error> {
        match self.command {
            Command::Grade(arguments) => arguments.run(self.json),
            Command::Similar(arguments) => arguments.run(self.json),
            Command::Run(arguments) => arguments.run(self.json),
            Command::Listen(arguments) => arguments.run(self.json),
            Command::Check(arguments) => arguments.run(self.json),
            Command::Stress(arguments) => arguments.run(self.json),
            Command::New(arguments) => arguments.run(self.json),
            Command::Regen(arguments) => arguments.run(self.json),
            Command::Verify(arguments) => arguments.run(self.json),
            Command::Export(arguments) => arguments.run(self.json),
            Command::List(arguments) => arguments.run(self.json),
            Command::Serve(arguments) => arguments.run(self.json),
            Command::Scoreboard(arguments) => arguments.run(self.json),
            Command::Submit(arguments) => arguments.run(self.json),
            Command::User(arguments) => arguments.run(self.json),
            Command::Worker(arguments) => arguments.run(self.json),
            Command::Backup(arguments) => arguments.run(self.json),
            Command::Restore(arguments) => arguments.run(self.json),
            Command::Move(arguments) => arguments.run(self.json),
            Command::Doctor(arguments) => arguments.run(self.json),
            Command::Completions(arguments) => Ok(arguments.run()),
            Command::Man => Ok(man::run()),
            Command::Solve(puzzle) => puzzle.run(self.json),
            Command::Replay(puzzle) => puzzle.run(self.json),
            Command::Generate(puzzle) => puzzle.run(self.json),
        }
    }
}
