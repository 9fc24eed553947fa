//! The first page of the help, `completions` and `man`.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{BINARY, Desk, Run};

#[test]
fn every_shell_gets_the_commands_and_their_flags() {
    let desk = Desk::empty();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = desk.run(&format!("completions {shell}"));
        let has_all = ["regen", "sokoban", "fail-fast"].iter().all(|word| run.out.contains(word));
        assert!(run.status == 0 && has_all, "{shell}: {run:?}");
    }
    desk.run("completions cmd").is_refused("bash");
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_flag() {
    let desk = Desk::empty();
    let ask = "COMP_WORDS=(gridjudge grade --wa); COMP_CWORD=2
        _gridjudge gridjudge --wa grade; echo \"${COMPREPLY[@]}\"";
    desk.write("try.sh", desk.run("completions bash").out + ask);
    assert_eq!(desk.command("bash", "try.sh").output().unwrap().stdout, b"--watch\n");
}

/// The commands under each heading of the help that names a kind of user.
fn groups(help: &str) -> Vec<(&str, Vec<&str>)> {
    let groups =
        help.split("\n\n").filter_map(|block| block.strip_prefix("For ")?.split_once(":\n"));
    let name = |line| str::trim_start(line).split(' ').next().unwrap();
    groups.map(|(users, lines)| (users, lines.lines().map(name).collect())).collect()
}

#[test]
fn with_no_arguments_the_commands_are_grouped_by_who_uses_them() {
    let desk = Desk::empty();
    let bare = Run::from(Command::new(BINARY).env_remove("CLICOLOR_FORCE").output().unwrap());
    assert_eq!(bare.status, 2);
    for arguments in ["--help", "-h", "help"] {
        let run = desk.run(arguments);
        assert_eq!((run.status, &run.out), (0, &bare.err));
    }
    let groups = groups(&bare.err);
    let needs = [
        ("teachers", "grade"),
        ("problem setters", "regen"),
        ("hosts", "serve"),
        ("contestants", "submit"),
    ];
    for (users, command) in needs {
        assert!(
            groups.iter().any(|(of, names)| *of == users && names.contains(&command)),
            "{users}"
        );
    }
    // Nothing wraps these lines for a narrow terminal.
    let listing = bare.err.split_once("Options:").unwrap().0;
    assert!(listing.lines().all(|line| line.len() <= 80), "{listing}");
}

/// The man page walks the commands' definitions, whereas the help's groups are a list.
#[test]
fn the_help_and_the_man_page_leave_out_no_command() {
    let desk = Desk::empty();
    let (help, page) = (desk.run("--help").out, desk.run("man").out);
    let listed = groups(&help).into_iter().flat_map(|(_, names)| names).map(str::to_uppercase);
    let sections = page.lines().filter_map(|line| line.strip_prefix(".SH \"GRIDJUDGE "));
    let described = sections.map(|title| title.split([' ', '"']).next().unwrap().to_owned());
    assert_eq!(listed.collect::<BTreeSet<_>>(), described.collect());
    for part in [".TH gridjudge 1", ".SH \"GRIDJUDGE SOLVE KLOTSKI\"", r"\-\-fail\-fast"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
}
