use serde_json::json;

use crate::{MAP, desk};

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
    let floor = format!("#{}#\n", " ".repeat(20));
    let (boxes, goals) = (" $".repeat(9), ". ".repeat(9));
    desk.write("big.xsb", format!("22#\n{floor}#{boxes} @#\n{}#{goals}  #\n22#", floor.repeat(9)));
    let run = desk.run("solve sokoban big.xsb --memory-limit 16");
    assert!(run.status == 1 && run.out == "?\n" && run.err.contains("memory limit"), "{run:?}");
    desk.run("solve sokoban big.xsb --time-limit 0.05 --json")
        .has(1, &[json!({"status": "gave-up", "cost": null})]);
}

#[test]
fn a_refusal_names_file_line_and_cause() {
    let desk = desk();
    desk.write("bad.xsb", "#####\n#@$.#\n#####\n\n#######\n#@$.$ #\n#######\n");
    desk.run("solve sokoban bad.xsb").is_refused("bad.xsb: line 5: this level has 2 boxes but 1");
    assert_eq!(desk.run("solve sokoban bad.xsb --level 1").out, "1 1\nR\n");
    desk.run("solve sokoban bad.xsb --level 3").is_refused("no level 3; the file has 2 levels");
    desk.run("solve sokoban gone.xsb").is_refused("gone.xsb: cannot be read");
    desk.run("solve sokoban").is_refused("standard input: line 1: the file is empty");
    desk.run("solve klotski levels.xsb").is_refused("levels.xsb: line 1: no board found");
    desk.run("solve sokoban map.txt --metric steps").is_refused("possible values");
}
