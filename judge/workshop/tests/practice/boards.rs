//! Which boards there are, and what is known of them.

use gridjudge_problem::{Problem, Verdict};
use gridjudge_workshop::practice::{Board, Optimum, boards};
use serde_json::json;

use crate::{PUZZLES, board, bundled, made};

const LEVEL: &str = "#####\n#@$.#\n#####\n";
const SOKOBAN: (&str, &str) = ("gridjudge.yaml", "checker: sokoban");

fn cases(problem: &Problem) -> Vec<String> {
    boards(problem).unwrap().into_iter().map(|board| board.case).collect()
}

#[test]
fn the_ladder_comes_first_and_then_the_samples_that_can_be_played() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Board>();
    // The second board of sample/2 starts solved, and the third has no solution.
    assert_eq!(cases(&bundled("klotski")), ["sample/2", "sample/1", "sample/1:2"]);
    let sokoban = cases(&bundled("sokoban"));
    assert_eq!(sokoban[..2], ["practice/01", "practice/02"]);
    assert_eq!(sokoban[30..], ["sample/1", "sample/2"]);
    assert_eq!(board(&bundled("klotski"), "sample/1:2").title, "Sample 1, board 2");
    assert_eq!(board(&bundled("sokoban"), "practice/07").title, "Level 7");
    assert!(cases(&bundled("sum")).is_empty());
}

#[test]
fn no_graded_case_is_played_and_no_solved_one() {
    let (plain, _folder) = made(&[SOKOBAN, ("practice/1.in", LEVEL), ("practice/1.ans", "R")]);
    assert!(cases(&plain).is_empty());
    let (package, _folder) = made(&[
        SOKOBAN,
        ("data/secret/1.in", LEVEL),
        ("practice/10.in", LEVEL),
        ("practice/9.in", LEVEL),
        ("practice/solved.in", "####\n#@*#\n####\n"),
    ]);
    assert_eq!(cases(&package), ["practice/9", "practice/10"]);
}

#[test]
fn the_ladders_rise_and_every_optimum_is_proved() {
    for (name, ends) in [("klotski-moves", [2, 100]), ("sokoban", [6, 150])] {
        let ladder = boards(&bundled(name)).unwrap().into_iter().filter(|board| !board.is_sample);
        let optima: Vec<Optimum> = ladder.map(|board| board.optimum().unwrap()).collect();
        assert!(optima.is_sorted_by_key(|optimum| optimum.cost), "{name}");
        assert!(optima.iter().all(|optimum| optimum.proved));
        assert_eq!([optima[0].cost, optima[29].cost], ends.map(Some));
    }
    let stored = board(&bundled("klotski"), "sample/1:2").optimum();
    assert_eq!(stored, Ok(Optimum { cost: Some(81), proved: true }));
}

#[test]
fn a_faulty_board_is_named_and_a_faulty_answer_is_the_judges_error() {
    let secret = ("data/secret/1.in", LEVEL);
    let (problem, _folder) = made(&[SOKOBAN, secret, ("practice/1.in", "####\n#@$#\n####\n")]);
    let message = boards(&problem).err().unwrap().to_string();
    assert!(message.contains("1.in") && message.contains("1 box but 0 goals"), "{message}");
    let (problem, _folder) =
        made(&[SOKOBAN, ("data/sample/1.in", LEVEL), ("data/sample/1.ans", "L")]);
    let sample = board(&problem, "sample/1");
    assert_eq!((sample.judge("R").verdict, sample.judge("R").score), (Verdict::JE, None));
    assert!(sample.view()["optimum"].is_null());
}

#[test]
fn a_view_has_the_board_without_its_padding() {
    let expected = json!({
        "puzzle": "sokoban",
        "rows": ["######", "# @$.#", "######"],
        "metric": "moves+pushes",
        "requires_optimal": false,
        "optimum": {"cost": 2, "proved": true},
    });
    assert_eq!(board(&bundled("sokoban-cody"), "sample/1").view(), expected);
    let view = board(&bundled("klotski-moves"), "practice/01").view();
    assert_eq!(view["rows"], json!(["A.B", "A.C", "DEC"]));
    assert_eq!((&view["goal_tile"], &view["goal"]), (&json!("C"), &json!({"x": 2, "y": 0})));
}

#[test]
fn thumbnails_are_small_and_have_no_styles() {
    for board in PUZZLES.iter().flat_map(|name| boards(&bundled(name)).unwrap()) {
        let svg = board.thumbnail();
        assert!(svg.starts_with("<svg") && svg.contains("thumbnail-hero"), "{svg}");
        assert!(svg.len() < 4000 && !svg.contains("style"), "{svg}");
    }
}
