//! Two solvers that share nothing with gridjudge confirm what it generates.

use std::fs::File;

use crate::support::{Desk, Run, in_repository};

/// Each of `requests` is for 50 puzzles.
fn confirm(puzzle: &str, arguments: &str, requests: [(&str, u64, u64); 4]) {
    let desk = Desk::empty();
    let source = in_repository(&format!("../shared/baselines/{puzzle}_oracle.cpp"));
    assert!(
        desk.command("g++", "-O2 -std=c++17 -o baseline").arg(source).status().unwrap().success()
    );
    for (flags, low, high) in requests {
        let made = desk.run(&format!(
            "generate {puzzle} --count 50 --cost {low}..{high} {flags} --json --time-limit 3600"
        ));
        let count = if puzzle == "klotski" { "50\n" } else { "" };
        desk.write("made", count.to_owned() + &made.each("board").replace('|', "\n"));
        let mut baseline = desk.command(desk.path("baseline").to_str().unwrap(), arguments);
        let run =
            Run::from(baseline.stdin(File::open(desk.path("made")).unwrap()).output().unwrap());
        let costs = Vec::from_iter(run.out.lines().filter_map(|line| line.split(' ').next()));
        assert_eq!((costs.len(), costs.join("|")), (50, made.each("cost")), "{flags}");
        assert!(costs.iter().all(|cost| (low..=high).contains(&cost.parse().unwrap())));
    }
}

#[test]
#[ignore = "needs ../shared and g++"]
fn the_baseline_confirms_200_boards() {
    let requests = [
        ("--seed 1", 60, 100),
        ("--seed 2 --size 5x5 --shapes polyominoes", 20, 80),
        ("--seed 3 --size 6x4 --walls 2", 15, 60),
        ("--seed 4 --size 9x7 --shapes polyominoes --walls 3", 5, 40),
    ];
    confirm("klotski", "30000000", requests);
}

#[test]
#[ignore = "needs ../shared and g++"]
fn the_baseline_confirms_200_levels() {
    let requests = [
        ("--seed 1", 80, 150),
        ("--seed 2 --size 7x8 --boxes 4", 30, 90),
        ("--seed 3 --size 13x9 --boxes 2", 40, 120),
        ("--seed 4 --size 6x6", 2, 40),
    ];
    confirm("sokoban", "1 2", requests);
}
