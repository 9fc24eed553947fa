//! `completions` and `man`.

use crate::support::Desk;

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

#[test]
fn the_man_page_has_a_section_for_every_command() {
    let desk = Desk::empty();
    let (help, page) = (desk.run("--help").out, desk.run("man").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = (listed.take_while(|line| !line.is_empty()))
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"grade"), "{help}");
    for command in commands.into_iter().chain(["solve klotski"]) {
        assert!(
            page.contains(&format!(".SH \"GRIDJUDGE {}\"", command.to_uppercase())),
            "{command}"
        );
    }
    assert!(page.contains(".TH gridjudge 1") && page.contains(r"\-\-fail\-fast"), "{page}");
}
