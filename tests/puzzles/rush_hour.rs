use serde_json::json;

use crate::support::Desk;

/// Solved by `B-1 A+3`, by nothing, and at the start.
const BOARDS: &str = "\u{feff}02 oooooooooBoooAABoooooxooCCCooooooooo 96\r\n\r\n\
                      ......\r\n......\r\nAA.x..\r\n......\r\n......\r\n......\r\n\
                      Done\r\nooooooooooooooooAAoooooooooooooooooo\r\n";

fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("boards.txt", BOARDS);
    desk
}

#[test]
fn each_board_gets_its_optimum_and_what_solve_prints_replays() {
    let desk = desk();
    assert_eq!(desk.run("solve rush-hour boards.txt").out, "2 -1 0\n");
    assert_eq!(desk.run("solve rush-hour boards.txt --metric steps").out, "4 -1 0\n");
    desk.run("solve rush-hour boards.txt --json").has(
        0,
        &[
            json!({"status": "optimal", "cost": 2, "lower_bound": 2, "solution": "B-1 A+3"}),
            json!({"status": "unsolvable", "cost": -1, "solution": null}),
            json!({"status": "optimal", "cost": 0, "title": "Done"}),
        ],
    );
    let lists = desk.run("solve rush-hour boards.txt --moves").out;
    desk.pipe(&lists, "replay rush-hour boards.txt - --json").has(
        1,
        &[
            json!({"status": "solved", "valid": true, "moves": 2, "steps": 4}),
            json!({"valid": false}),
            json!({"status": "solved", "moves": 0}),
        ],
    );
    desk.pipe("B-1 A+4", "replay rush-hour boards.txt - --level 1 --json")
        .has(1, &[json!({"status": "illegal", "step": 2, "moves": 1})]);
    desk.pipe("AAoo", "solve rush-hour").is_refused("this row has 4 squares, but needs 6");
}

#[test]
fn a_wasted_move_is_explained_and_drawn() {
    let desk = desk();
    let run = desk.pipe(
        "B-1 C+1 A+3",
        "replay rush-hour boards.txt - --level 1 --explain --json --picture why.svg",
    );
    run.has(0, &[json!({"optimum": 2, "first_wasted_move": 2, "best_move": "A+3"})]);
    assert!(desk.read("why.svg").contains("move 2 is wasted; best: A+3"));
    let check = |lists| desk.pipe(lists, "check rush-hour boards.txt - --json");
    check("2 B-1 A+3 -1 0").has(0, &[json!({"verdict": "AC"})]);
    check("3 B-1 C+1 A+3 -1 0").is("WA", "the best is 2; move 2 is the first wasted one");
    check("4 B-1 A+3 -1 0").is("WA", "4 is the list's length in steps");
    check("-1 -1 0").is("WA", "board 1: expected 2, found -1");
}

#[test]
fn a_file_of_boards_becomes_a_problem() {
    let desk = desk();
    assert_eq!(desk.run("new p --from boards.txt").status, 0);
    assert!(desk.read("p/gridjudge.yaml").contains("checker: rush-hour\n"));
    let answers =
        desk.snapshot("p/data/secret").into_iter().filter(|(name, _)| name.ends_with(".ans"));
    assert_eq!(String::from_iter(answers.map(|(_, text)| text)), "2\nB-1 A+3\n-1\n0\n");
}

#[test]
fn the_ladder_rises() {
    let ladder = (1..=30).map(|level| {
        crate::support::in_repository(&format!("problems/rush-hour/practice/{level:02}.in"))
    });
    let boards: String = ladder.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let costs = Desk::empty().pipe(&boards, "solve rush-hour").out;
    let costs = Vec::from_iter(costs.split_whitespace().map(|cost| cost.parse::<u32>().unwrap()));
    assert!(costs.len() == 30 && costs.is_sorted() && costs[29] > 10 * costs[0], "{costs:?}");
}
