//! Verdicts and hints.

use std::fs;

use gridjudge_base::{Content, Fault};
use gridjudge_grading::check::{Evidence, check};
use gridjudge_problem::Verdict;
use gridjudge_puzzles::variant::Author;
use gridjudge_workshop::practice::{Board, Hinted, Prospect, boards};

use crate::{PUZZLES, board, bundled, made};

/// The moves that the hints give, from the start to the goal.
fn follow_hints(board: &Board) -> String {
    let mut moves = String::new();
    for _ in 0..200 {
        match board.hint(&moves).unwrap() {
            Hinted { tile: Some(tile), path: Some(path), .. } => {
                moves += &format!("{tile} {path}\n")
            }
            Hinted { path: Some(path), .. } => moves += &path,
            Hinted { status: Prospect::Solved, .. } => return moves,
            other => panic!("{}: {other:?}", board.case),
        }
    }
    panic!("the hints for {} go round in circles", board.case)
}

#[test]
fn hints_lead_to_full_points() {
    for name in PUZZLES {
        for board in boards(&bundled(name)).unwrap().iter().take(12) {
            let best = board.optimum().unwrap().cost;
            if best < Some(50) {
                assert_eq!(board.hint("").unwrap().remaining, best);
                let played = board.judge(&follow_hints(board));
                assert_eq!((played.verdict, played.score), (Verdict::AC, Some(100.0)));
                assert_eq!(played.costs.cost, best);
            }
        }
    }
}

#[test]
fn a_hint_says_what_it_found() {
    let sokoban = board(&bundled("sokoban"), "practice/01");
    assert_eq!(sokoban.hint("D").unwrap().status, Prospect::Best);
    assert_eq!(sokoban.hint("ldR").unwrap().status, Prospect::Hopeless);
    let message = board(&bundled("sokoban"), "sample/1").hint("l").unwrap().message;
    assert_eq!(message, "Walk right, and push right. The goal is 3 moves + pushes away.");
    let klotski = board(&bundled("klotski-moves"), "practice/01");
    for (board, moves, cause) in [
        (&sokoban, "u", "step 1 is illegal"),
        (&sokoban, "l?", "malformed"),
        (&klotski, "B R", "it would leave the field"),
        (&klotski, "B X", "malformed"),
    ] {
        let refused = board.hint(moves).unwrap_err();
        assert!(
            refused.fault == Fault::Input && refused.to_string().contains(cause),
            "{refused:?}"
        );
    }
}

#[test]
fn going_on_with_the_last_tile_is_free() {
    let level = board(&bundled("klotski-moves"), "practice/10");
    let hinted = level.hint("C RD\nB DR\nA R\nD U").unwrap();
    assert_eq!((hinted.tile, hinted.remaining), (Some('D'), Some(11 - 4)));
    assert_eq!(hinted.message, "Go on with D, which costs nothing: up. The goal is 7 moves away.");

    let (open, _folder) = made(&[
        ("gridjudge.yaml", "checker: klotski"),
        ("data/sample/1.in", "field 2 by 2 ; move A to 1 : 1\nA.\n..\n"),
        ("data/sample/1.ans", "1\n"),
    ]);
    let message = board(&open, "sample/1").hint("A R").unwrap().message;
    assert_eq!(message, "Go on with A, which costs nothing: down. That reaches the goal.");
}

#[test]
fn a_wrong_game_has_a_player_that_gives_no_hint() {
    let klotski = board(&bundled("klotski-moves"), "practice/01");
    let sokoban = board(&bundled("sokoban"), "practice/01");
    for (board, moves) in
        [(&klotski, "B L\nE U\nC U"), (&klotski, "B R"), (&sokoban, "ldR"), (&sokoban, "u")]
    {
        let lesson = board.judge(moves).lesson;
        let player = serde_json::to_string(&lesson.player.expect(moves)).unwrap();
        assert!(!player.contains("best:") && lesson.best_move.is_none(), "{moves}");
    }
    for moves in ["B L\nC U", "B X"] {
        assert!(klotski.judge(moves).lesson.player.is_none(), "{moves}");
    }
}

#[test]
fn a_game_gets_the_checkers_verdict() {
    let games = [
        "R",
        "r",
        "1 1\nR",
        "2 1\nR",
        "lrR",
        "RR",
        "l",
        "",
        "-1",
        "[5]",
        "Moves=[-5 5 5];",
        "[3]",
        "\u{feff}R\r\n",
        "Solution:\nR",
        "?",
    ];
    for name in ["sokoban", "sokoban-cody"] {
        let problem = bundled(name);
        let (case, board) = (&problem.cases[0], board(&problem, "sample/1"));
        for moves in games {
            let checked = check(
                &case.checker,
                &Evidence {
                    input: &problem.file(&case.input),
                    answer: &problem.answer(case),
                    proved: true,
                    output: &problem.as_file(&mut moves.as_bytes(), &problem.root).unwrap(),
                    author: Author::Person,
                },
            );
            let played = board.judge(moves);
            assert_eq!((played.verdict, played.score), (checked.verdict, checked.score), "{moves}");
            assert_eq!(played.costs, checked.costs);
            assert!(!played.message.is_empty());
        }
        let detour = board.judge("lrR");
        assert_eq!(
            (detour.verdict, detour.score, detour.costs.counts.get("moves").copied()),
            (Verdict::AC, Some(50.0), Some(3))
        );
    }
}

#[test]
fn klotski_needs_the_optimum_and_takes_any_form_of_list() {
    let problem = bundled("klotski-moves");
    let first = board(&problem, "practice/01");
    for moves in ["B L\nC U", "2\r\nB L\r\nC U\r\n", "b 1 0\nc 2 0", "B L\nB D\nC U"] {
        assert_eq!(first.judge(moves).message, "Solved in 2 moves: the best possible.");
    }
    for moves in ["3\nB L\nC U", "B L", "C U", "-1", "2", ""] {
        assert_eq!(
            (first.judge(moves).verdict, first.judge(moves).costs.cost),
            (Verdict::WA, None)
        );
    }
    let detour = first.judge("B L\nE U\nC U");
    assert_eq!(
        (detour.verdict, detour.score, detour.costs.cost),
        (Verdict::WA, Some(0.0), Some(3))
    );
    assert!(detour.message.starts_with("Solved in 3 moves, but the best possible is 2"));
    let whole_file = Content::Saved(problem.cases[0].answer.clone()).text().unwrap();
    for (case, cost) in [("sample/1", 17), ("sample/1:2", 81)] {
        let played = board(&bundled("klotski"), case).judge(&whole_file);
        assert_eq!((played.verdict, played.costs.cost), (Verdict::AC, Some(cost)));
    }
}

#[test]
fn beating_a_stored_answer_is_a_record_unless_it_was_proved() {
    let input = "field 2 by 2 ; move A to 1 : 1\nA.\n..\n";
    let (mut problem, folder) = made(&[
        ("gridjudge.yaml", "checker: klotski\nmetric: steps"),
        ("data/sample/1.in", input),
        ("data/sample/1.ans", "4\n"),
    ]);
    let played = board(&problem, "sample/1").judge("A RD");
    assert_eq!(played.verdict, Verdict::AC);
    assert_eq!(played.message, "Solved in 2 steps: a new record, against 4.");

    let digest = |path| gridjudge_base::Digest::of(&problem.file(path)).unwrap();
    let (input, answer) = (digest(&problem.cases[0].input), digest(&problem.cases[0].answer));
    let record = format!("input: '{input}', answer: '{answer}', reference: x, metric: steps");
    let lock = format!("version: 1\ncases:\n  sample/1: {{{record}, proved: true}}\n");
    fs::write(folder.path().join("gridjudge.lock"), lock).unwrap();
    problem = gridjudge_problem::load(folder.path(), "made").unwrap();
    let played = board(&problem, "sample/1").judge("A RD");
    assert_eq!((played.verdict, played.score), (Verdict::JE, None));
}
