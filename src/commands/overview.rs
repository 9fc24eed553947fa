//! The first page of the help: the commands, grouped by who uses them.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

/// A command that two kinds of users need stands in both groups.
const GROUPS: [(&str, &[&str]); 6] = [
    ("For teachers", &["grade", "similar"]),
    ("For problem setters", &["new", "regen", "verify", "check", "export"]),
    ("For hosts", &["serve", "user", "scoreboard", "worker", "backup", "restore", "move"]),
    ("For contestants", &["listen", "run", "grade", "stress", "submit"]),
    ("For puzzle solvers", &["solve", "replay", "generate"]),
    ("For everyone", &["list", "doctor", "completions", "man"]),
];

/// Replaces clap's single list of the commands.
pub fn grouped(command: Command) -> Command {
    let styles = command.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let width = command.get_subcommands().map(|inner| inner.get_name().len()).max().unwrap_or(0);
    let mut page = StyledStr::from("{about}\n\n{usage-heading} {usage}\n");
    for (users, names) in GROUPS {
        let _ = writeln!(page, "\n{heading}{users}:{heading:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.unwrap_or_default();
            let _ = writeln!(page, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(
        page,
        "\n`gridjudge help COMMAND` shows a command's flags and examples.\n\n\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(page)
}
