use serde_json::json;

use crate::puzzles::{MAP, desk};
use crate::support::HALL;

#[test]
fn the_two_examples_give_their_published_answers() {
    let desk = desk();
    assert_eq!(desk.run("solve klotski boards.txt").out, "17 81\n");
    assert_eq!(desk.pipe(MAP, "solve sokoban --notation cody").out, "[5]\n");
    desk.run("solve sokoban map.txt --json").has(0, &[json!({"cost": 2, "solution": "R"})]);
}

#[test]
fn every_level_gets_its_answer_in_order_and_no_solution_is_an_answer() {
    let desk = desk();
    let run = desk.run("solve sokoban levels.xsb --jobs 3");
    assert_eq!((run.status, &*run.out), (0, "5 1\nurrdL\n1 1\nR\n-1\n"));
    assert!(run.err.contains("level 1: moves + pushes = 6, proved optimal"), "{run:?}");
    let first = json!({"level": 1, "title": "Detour", "status": "optimal", "cost": 6,
        "moves": 5, "pushes": 1, "lower_bound": 6, "solution": "urrdL"});
    let last = json!({"level": 3, "status": "unsolvable", "cost": -1, "solution": null});
    desk.run("solve sokoban levels.xsb --json").has(0, &[first, json!({"cost": 2}), last]);
}

#[test]
fn the_metric_decides_the_cost_and_any_proves_nothing() {
    let desk = desk();
    for (metric, status, cost) in
        [("moves", "optimal", 5), ("pushes", "optimal", 1), ("any", "solved", 6)]
    {
        desk.run(&format!("solve sokoban levels.xsb --level 1 --json --metric {metric}"))
            .has(0, &[json!({"status": status, "cost": cost})]);
    }
}

#[test]
fn giving_up_exits_1_and_is_never_an_answer() {
    let desk = desk();
    let run = desk.pipe(HALL, "solve sokoban --time-limit 0.001");
    assert!(run.status == 1 && run.out == "?\n" && run.err.contains("time limit"), "{run:?}");
    desk.pipe(HALL, "solve sokoban --time-limit 0.001 --json")
        .has(1, &[json!({"status": "gave-up", "cost": null})]);
}

#[test]
fn a_level_that_outgrows_the_memory_is_solved_with_a_bound() {
    let desk = desk();
    let run = desk.pipe(HALL, "solve sokoban --memory-limit 16 --json");
    let report = &run.has(0, &[json!({"status": "solved"})]).json()[0];
    let [bound, cost] = ["lower_bound", "cost"].map(|field| report[field].as_u64().unwrap());
    assert!((1..cost).contains(&bound), "{report}");
    desk.write("hall.xsb", HALL)
        .pipe(report["solution"].as_str().unwrap(), "replay sokoban hall.xsb - --json")
        .has(0, &[json!({"status": "solved", "score": cost})]);
}

#[test]
fn improving_starts_from_the_given_solutions() {
    let desk = desk();
    desk.write("mine.txt", "7 1\nurrrdlL\n?\n-1\n");
    let first = json!({"status": "optimal", "given_cost": 8, "cost": 6});
    let others = [json!({"given_cost": null, "cost": 2}), json!({"status": "unsolvable"})];
    desk.run("solve sokoban levels.xsb --improve mine.txt --json")
        .has(0, &[&[first], &others[..]].concat());
    let improve = "solve sokoban levels.xsb --level 1 --improve -";
    assert!(desk.pipe("urrrdlL", improve).err.contains("= 6 (given: 8), proved optimal"));
    desk.pipe("urrd", improve)
        .is_refused("line 1: no solution to level 1: not solved after 4 moves");
    desk.pipe("l", improve).is_refused("step 1 is illegal");
    desk.pipe("", &format!("{improve} --metric any")).is_refused("--improve needs a metric");
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader, Read};

    use rustix::process::{Pid, Signal, kill_process};

    let desk = desk();
    let found = desk.pipe(HALL, "solve sokoban --metric any").out;
    desk.write("given.txt", format!("?\n{found}?\n"));
    desk.write("three.xsb", format!("#####\n#@$.#\n#####\n\n{HALL}\n{HALL}"));
    let command = "solve sokoban three.xsb --improve given.txt --jobs 1 --json";
    let mut child = desk.command(crate::support::BINARY, command).spawn().unwrap();
    let (mut lines, mut out) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    lines.read_line(&mut out).unwrap();
    // `timeout` repeats its signal, which is no second Ctrl-C.
    for _ in 0..3 {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(100));
    }
    lines.read_to_string(&mut out).unwrap();
    let run = crate::support::Run { out, ..child.wait_with_output().unwrap().into() };
    run.has(1, &["optimal", "solved", "gave-up"].map(|status| json!({ "status": status })));
    assert!(run.err.contains("level 3: gave up at the interruption"), "{run:?}");
}

#[test]
fn a_refusal_names_file_line_and_cause() {
    let desk = desk();
    desk.write("bad.xsb", "#####\n#@$.#\n#####\n\n#######\n#@$.$ #\n#######\n");
    desk.run("solve sokoban bad.xsb --level 2")
        .is_refused("bad.xsb: line 5: this level has 2 boxes but 1");
    assert_eq!(desk.run("solve sokoban bad.xsb --level 1").out, "1 1\nR\n");
    desk.run("solve sokoban bad.xsb --level 3").is_refused("no level 3; the file has 2 levels");
    desk.run("solve sokoban gone.xsb").is_refused("gone.xsb: cannot be read");
    desk.run("solve sokoban").is_refused("standard input: line 1: the file is empty");
    desk.run("solve klotski levels.xsb").is_refused("levels.xsb: line 1: no board found");
    desk.run("solve sokoban map.txt --metric steps").is_refused("possible values");
}
