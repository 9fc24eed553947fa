//! The commands of docs/problems/new.md, run as they stand there.

use std::path::Path;

use crate::support::{BINARY, Desk, Run};

#[test]
#[ignore = "needs python3 and sh"]
fn the_manual_takes_a_setter_from_new_to_export() {
    let page = include_str!("../../docs/problems/new.md");
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let desk = Desk::empty();
    desk.write("page.sh", blocks.collect::<String>());
    let folders = std::env::var_os("PATH").unwrap();
    let folders = std::env::split_paths(&folders);
    let with_binary = [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(folders);
    let mut shell = desk.command("sh", "-ex page.sh");
    shell.env("PATH", std::env::join_paths(with_binary).unwrap());
    let run = Run::from(shell.output().unwrap());
    assert_eq!(run.status, 0, "{run:#?}");

    // The case that `stress` saved is in the zip, and still tells the two programs apart.
    let grade =
        |program| desk.run(&format!("grade spread.zip spread/submissions/{program} --json"));
    grade("accepted/solution.py").is("AC", "");
    grade("wrong_answer/distinct.py --case found").is("WA", "secret/found");
}
