//! The four puzzle checkers, on programs and on handed-in answers.

use serde_json::json;

use crate::support::{Desk, Run, zipped};

const BOARDS: &str =
    "2\nfield 3 by 3 ; move A to 2 : 2\nA#.\n.B.\n#..\nfield 3 by 1 ; move A to 2 : 0\nAB.\n";
const LEVEL: &str = "######\n#    #\n#+$  #\n######\n";
const MAP: &str = "11111111\n11111111\n11042311\n11111111\n11111111\n";

fn check(problem: &str, input: &str, output: &str) -> Run {
    Desk::empty().write("input", input).pipe(output, &format!("check {problem} input - --json"))
}

fn posed(settings: &str, input: &str, answer: &str) -> Desk {
    let desk = Desk::empty();
    desk.write("p/gridjudge.yaml", settings).cases("p", &[(input, answer)]);
    desk
}

/// Marks the stored answer as proved, as a faulty solver would.
fn forge_proof(desk: &Desk, metric: &str) {
    let [input, answer] =
        ["p/1.in", "p/1.ans"].map(|name| blake3::hash(desk.read(name).as_bytes()));
    let record =
        format!("input: {input}, answer: {answer}, reference: x, metric: {metric}, proved: true");
    desk.write("p/gridjudge.lock", format!("version: 1\ncases: {{'1': {{{record}}}}}"));
}

#[test]
fn klotski_counts_must_all_be_right() {
    check("klotski", BOARDS, "2\n-1").is("AC", "");
    for (output, said) in
        [("3 -1", "board 1"), ("2 0", "board 2"), ("2", ""), ("2 -1 5", ""), ("two", "two")]
    {
        check("klotski", BOARDS, output).is("WA", said);
    }
}

#[test]
fn klotski_moves_must_be_legal_and_fewest() {
    check("klotski-moves", BOARDS, "2\nB RU\nA 2 2\n-1")
        .has(0, &[json!({"cost": 2, "score": 100.0})]);
    for (output, said) in [
        ("3\nA D\nB RU\nA 2 2\n-1", "the best is 2"),
        ("1\nA 2 2\n-1", "illegal"),
        ("1\nB RU\nA 2 2\n-1", "count"),
        ("-1\n-1", "expected 2"),
    ] {
        check("klotski-moves", BOARDS, output).is("WA", said);
    }
}

#[test]
fn sokoban_is_scored_and_its_claims_must_be_true() {
    let best = json!({"score": 100.0, "cost": 6, "moves": 5, "pushes": 1});
    check("sokoban", LEVEL, "5 1\nurrdL").has(0, &[best]);
    check("sokoban", LEVEL, "7 1\nurrrdlL").has(0, &[json!({"score": 75.0, "cost": 8})]);
    for output in [
        "4 1\nurrdL",
        "5 0\nurrdL",
        "urrdL",
        "1 0\nl",
        "1 0\nu",
        "-1",
        "5 1\n999999999999(u)",
        "\u{0}",
    ] {
        check("sokoban", LEVEL, output).has(1, &[json!({"verdict": "WA", "score": 0.0})]);
    }
    check("sokoban-cody", MAP, "[5]").has(0, &[json!({"score": 100.0, "cost": 2})]);
    check("sokoban-cody", MAP, "[-5 5 5]").has(0, &[json!({"score": 50.0})]);
    check("sokoban-cody", MAP, "[8]").is("WA", "8");
}

#[test]
fn the_metric_and_the_requirement_are_the_problems() {
    let longer = |settings| {
        posed(settings, LEVEL, "5 1\nurrdL").pipe("7 1\nurrrdlL", "check p p/1.in --json")
    };
    longer("checker: sokoban\nrequire: optimal").is("WA", "the best is 6");
    longer("checker: sokoban\nrequire: optimal\nmetric: pushes").has(0, &[json!({"cost": 1})]);
}

#[test]
fn beating_a_proof_is_a_judge_error_and_beating_a_guess_a_record() {
    for (checker, metric, input, answer, better) in [
        ("sokoban", "moves+pushes", LEVEL, "7 1\nurrrdlL", "5 1\nurrdL"),
        ("klotski-moves", "moves", BOARDS, "-1\n-1", "2\nB RU\nA 2 2\n-1"),
    ] {
        let desk = posed(&format!("checker: {checker}"), input, answer);
        desk.write("prints.rs", format!("fn main() {{ println!({better:?}) }}"));
        let grade = || desk.run("grade p prints.rs --json");
        grade().is("AC", "new record").has(0, &[json!({"score": 100.0, "new_record": true})]);
        forge_proof(&desk, metric);
        grade().is("JE", "the expected answer is wrong").has(3, &[json!({"score": null})]);
        desk.write("p/1.ans", format!("{answer}\n\n"));
        grade().is("AC", "new record");
    }
}

#[test]
fn a_stored_answer_is_replayed_and_not_believed() {
    let run = |answer| {
        posed("checker: sokoban", LEVEL, answer).pipe("5 1\nurrdL", "check p p/1.in --json")
    };
    run("1 1\nurrdL").has(0, &[json!({"score": 100.0})]);
    run("1 0\nl").is("JE", "the expected answer is wrong");
}

#[test]
fn answers_are_handed_in_as_a_folder_a_zip_or_a_collection() {
    let desk = posed("checker: sokoban", LEVEL, "5 1\nurrdL");
    desk.write("p/2.in", "#####\n#@$.#\n#####\n").write("p/2.ans", "1 1\nR");
    desk.write("folder/1.txt", "urrrdll")
        .write("folder/2.out", "1 1\r\nR\r\n")
        .write("folder/notes.md", "");
    desk.write("half.zip", zipped(&[("mine/2.out", b"r")]));
    desk.write(
        "all.sok",
        format!("B\n#####\n#@$.#\n#####\n\nSolution\nR\n\nA\n{LEVEL}\nSolution\nurrdL\n"),
    );
    let run = desk.run("grade p --outputs folder half.zip all.sok --json");
    assert_eq!([run.each("verdict"), run.each("score")], ["AC|WA|AC", "87.5|50.0|100.0"]);
    desk.write("empty/notes.md", "")
        .run("grade p --outputs empty")
        .is_refused("name each file after its case");
}
