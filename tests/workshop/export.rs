//! `export`: a package gives the same verdicts here and in another judge.

use std::fs::{self, File};
use std::process::Command;

use serde_json::json;

use crate::support::{Desk, Run, in_repository};
use crate::workshop::scoring::grouped;
use crate::workshop::{REFEREE, package};

const FORMATS: [&str; 2] = ["legacy", "2025-09"];

#[track_caller]
fn survives(desk: &Desk, submission: &str, verdicts: &str) {
    let own = desk.run(&format!("grade p {submission} --json"));
    assert_eq!(own.each_case("verdict"), verdicts);
    for format in FORMATS {
        desk.run(&format!("export p out.zip --format {format} --json"))
            .has(0, &[json!({"format": format})]);
        let again = desk.run(&format!("grade out.zip {submission} --json"));
        let facts = |run: &Run| [run.each_case("verdict"), run.each("score"), run.each("limits")];
        assert_eq!(facts(&again), facts(&own), "{format}");
    }
}

fn unzip(desk: &Desk, folder: &str) {
    zip::ZipArchive::new(File::open(desk.path("out.zip")).unwrap())
        .unwrap()
        .extract(desk.path(folder))
        .unwrap();
}

#[test]
fn a_plain_folder_keeps_its_order_checker_and_limits() {
    for (checker, verdicts) in [("tokens float_tolerance 0.1", "AC|AC|WA"), ("exact", "WA|WA|WA")] {
        let desk = package("", &[]);
        for (name, input, answer) in
            [("2", "say 1.05", "1\n"), ("10", "say a", "A\n"), ("é 11", "say 2", "1\n")]
        {
            desk.write(&format!("p/{name}.in"), input).write(&format!("p/{name}.ans"), answer);
        }
        desk.write(
            "p/gridjudge.yaml",
            format!("checker: {checker}\ntime_limit: 1.5\nmemory_limit: 300"),
        );
        survives(&desk, "obedient.rs", verdicts);
    }
}

#[test]
fn a_validator_and_its_flags_by_folder_travel_along() {
    let desk = package(
        "validation: custom",
        &[
            ("sample/1", "say a", "flags="),
            ("secret/x/1", "say a", "flags=f"),
            ("secret/y/1", "say a", "flags=f"),
        ],
    );
    desk.write("p/output_validators/v.rs", REFEREE)
        .write("p/data/secret/x/testdata.yaml", "output_validator_flags: f");
    survives(&desk, "obedient.rs", "AC|AC|WA");
}

#[test]
fn an_interactor_travels_along() {
    let desk = package(
        "validation: custom interactive",
        &[("secret/1", "", "tell=a expect=a"), ("secret/2", "", "tell=b expect=a")],
    );
    desk.write("p/output_validators/v.rs", REFEREE)
        .write("talker.rs", include_str!("../fixtures/talker.rs"));
    survives(&desk, "talker.rs", "AC|WA");
}

#[test]
fn groups_keep_their_points_or_are_refused() {
    let modern = |b| {
        grouped(
            "problem_format_version: 2025-09\ntype: scoring",
            "test_group.yaml",
            ["", "", "", "max_score: 40", b],
        )
    };
    survives(
        &modern("{max_score: 60, score_aggregation: sum}"),
        "obedient.rs",
        "WA|AC|AC|WA|AC|AC",
    );
    let group = "{accept_score: 50, grader_flags: min}";
    let files = [
        "{on_reject: continue, grader_flags: ignore_sample}",
        "",
        "grader_flags: accept_if_any_accepted",
        group,
        group,
    ];
    survives(&grouped("type: scoring", "testdata.yaml", files), "obedient.rs", "WA|AC|AC|WA|AC|AC");

    let desk = modern("max_score: 60");
    desk.write("p/data/secret/test_group.yaml", "score_aggregation: pass-fail");
    desk.run("export p out.zip --format legacy").is_refused("a pass-fail group of groups");
    let desk = modern("{max_score: 60, require_pass: secret/a}");
    desk.run("export p out.zip --format legacy").is_refused("cannot express `require_pass`");
    assert!(!desk.path("out.zip").exists());
    desk.run("export p out.zip --json").has(0, &[json!({"format": "2025-09"})]);
}

#[test]
fn the_same_problem_gives_the_same_zip_and_an_unfinished_one_none() {
    let desk = package("name: A", &[("secret/1", "1", "1")]);
    let [one, other] = ["a.zip", "b.zip"]
        .map(|name| (desk.run(&format!("export p {name}")), fs::read(desk.path(name)).unwrap()).1);
    assert_eq!(one, other);
    desk.run("export a.zip a.zip").is_refused("overwritten");
    desk.write("p/data/secret/2.in", "").run("export p a.zip").is_refused("no answer file");
    assert_eq!(fs::read(desk.path("a.zip")).unwrap(), one);
}

#[test]
#[ignore = "needs Python and g++"]
fn lines_and_testlib_checkers_become_validators() {
    let desk = package("", &[]);
    desk.cases("p", &[("say a b", "a b  \n\n"), ("say a  b", "a b")])
        .write("p/gridjudge.yaml", "checker: lines");
    survives(&desk, "obedient.rs", "AC|WA");
    let checker = "#include \"lib.h\"\nint main(int, char **a) { std::string s; getline(std::ifstream(a[2]), s); return s.size() != 3; }";
    desk.write("p/check.cpp", checker).write("p/lib.h", "#include <fstream>\n#include <string>\n");
    survives(desk.write("p/gridjudge.yaml", "checker: testlib:check.cpp"), "obedient.rs", "AC|WA");
}

#[test]
#[ignore = "needs g++ and awk"]
fn a_testlib_checker_builds_in_one_folder_and_keeps_its_points() {
    let desk = package(
        "problem_format_version: 2025-09\ntype: scoring",
        &[("secret/1", "say 0", ""), ("secret/2", "say 1", ""), ("secret/3", "say 20", "")],
    );
    let checker = r#"#include "lib/lib.h"
int main(int, char **a) { int n; std::ifstream(a[2]) >> n; std::cerr << "partially correct (" << n << ") "; return n; }"#;
    desk.write("p/check/my check.cpp", checker)
        .write("p/check/lib/lib.h", "#include <fstream>\n#include <iostream>\n");
    desk.write("p/gridjudge.yaml", "checker: testlib:check")
        .run("export p out.zip --json")
        .has(0, &[json!({"format": "2025-09"})]);
    unzip(&desk, "out");
    // DOMjudge's importer keeps only the files' own names, and splits `type` at its spaces.
    assert!(desk.snapshot("out/output_validator").keys().all(|name| !name.contains('/')));
    assert!(desk.read("out/problem.yaml").contains("\ntype: scoring\n"));
    for problem in ["p", "out.zip"] {
        let run = desk.run(&format!("grade {problem} obedient.rs --json"));
        assert_eq!([run.each_case("verdict"), run.each("score")], ["WA|AC|AC", "21.0"]);
    }
}

#[test]
fn a_samples_stand_ins_travel_along() {
    let desk = package("", &[("sample/1", "hidden", "hint"), ("secret/1", "", "")]);
    let names = ["1.in.statement", "1.in.download", "1.out", "2.in.statement", "2.ans.statement"];
    names.iter().for_each(|name| _ = desk.write(&format!("p/data/sample/{name}"), name));
    desk.run("export p out.zip --format legacy").is_refused("shows other files");
    desk.run("export p out.zip --json").has(0, &[json!({"format": "2025-09"})]);
    unzip(&desk, "out");
    assert_eq!(desk.snapshot("out/data/sample"), desk.snapshot("p/data/sample"));
}

#[test]
fn latex_gets_an_svg_picture_as_a_png() {
    let desk = package("", &[("secret/1", "", "")]);
    desk.write("p/problem.md", "![A map](my%20map.svg) and ![a film](film.gif), x ≠ y")
        .write("p/film.gif", "");
    desk.write(
        "p/my map.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10"><circle r="5"/></svg>"#,
    );
    assert!(desk.run("export p out.zip").err.contains("film.gif is left out"));
    unzip(&desk, "out");
    let latex = desk.read("out/problem_statement/problem.en.tex");
    assert!(latex.ends_with("{my-map-svg.png} and a film, x $\\ne$ y\n"), "{latex}");
    let png = fs::read(desk.path("out/problem_statement/my-map-svg.png")).unwrap();
    assert_eq!((&png[1..4], &png[16..24]), (&b"PNG"[..], &[0, 0, 5, 120, 0, 0, 2, 188][..]));
}

/// Right, longer, illegal and malformed variants of a solution, the same on every run.
fn mutations(solution: &str, count: usize) -> Vec<String> {
    let mut state = solution.len() as u64;
    let mut below = |bound: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let pieces = [
        " ", "\n", "\r\n", "l", "R", "UD", "lr", "2", "1(", ")", "2(ud)", "-1", "0", "1 -1 ", ",",
        ";", "%", "...", "]", "/", ".0", "A 0 0\n", "x", "\0",
    ];
    let mutate = |_| {
        let mut text = solution.to_owned();
        for _ in 0..below(3) {
            let at = below(text.len() + 1);
            let span = at..(at + below(4)).min(text.len());
            let replacement = match below(5) {
                0 => String::new(),
                1 => text[span.clone()].repeat(2),
                2 => text[span.clone()].to_lowercase(),
                _ => format!("{}{}", pieces[below(pieces.len())], &text[span.clone()]),
            };
            text.replace_range(span, &replacement);
        }
        text
    };
    (0..count).map(mutate).collect()
}

#[test]
#[ignore = "needs Python"]
fn the_stand_alone_checker_agrees_with_the_built_in_one_on_mutated_solutions() {
    let board =
        "2\nfield 4 by 3 ; move A to 2 : 1\nAAB.\nAC..\n.#..\nfield 2 by 1 ; move A to 1 : 0\nAB\n";
    let corner = "field 3 by 3 ; move A to 2 : 2\nA..\n.B.\n...\n";
    let level = "#######\n#@    #\n# $$  #\n#  .. #\n#######\n";
    let map = "1111111\n1400001\n1022001\n1003301\n1111111\n";
    for (settings, input, others) in [
        ("checker: klotski", board, &[][..]),
        ("checker: klotski-moves", board, &[]),
        (
            "{checker: klotski-moves, metric: slides, require: solved}",
            corner,
            &["A 2 0\nA 2 2\n", "3\nA R\nB L\nA 2 2\n"],
        ),
        ("{checker: klotski-moves, metric: steps}", corner, &["1\na 0 2\nA RR\n"]),
        (
            "checker: rush-hour",
            "oooooooooBoooAABoooooxooCCCooooooooo\nooooooooooooAAoxoooooooooooooooooooo\n",
            &[],
        ),
        (
            "{checker: rush-hour, metric: steps, require: solved}",
            "....../...B../.AAB../...x../CCC.../......",
            &["B-1 C+1 A+1 A+2\n"],
        ),
        ("checker: sokoban", level, &["13 4\nrDurDullddrlR\n", "9 3\n2(rDu) l 2d\n"]),
        ("{checker: sokoban, metric: pushes, require: optimal}", level, &[]),
        ("checker: sokoban-cody", map, &["Moves = [5 1 -1 5, 1 -1 -5 -5 1 1 5];"]),
    ] {
        let desk = Desk::empty();
        desk.write("p/gridjudge.yaml", settings).write("p/1.in", input);
        assert_eq!(desk.run("regen p").status, 0, "{settings}");
        let answer = desk.read("p/1.ans");
        let outputs: Vec<String> =
            others.iter().chain([&&*answer]).flat_map(|solution| mutations(solution, 40)).collect();
        // The submission prints a file of its case, so that the output counts as a program's.
        fs::remove_dir_all(desk.path("p")).unwrap();
        desk.write("p/gridjudge.yaml", settings)
            .write("p/problem.yaml", "problem_format_version: 2025-09");
        for (number, output) in outputs.iter().enumerate() {
            let case = format!("p/data/secret/{number:03}");
            desk.write(&format!("{case}.in"), input)
                .write(&format!("{case}.ans"), &answer)
                .write(&format!("{case}.files/out"), output);
        }
        desk.write(
            "echo.rs",
            "fn main() { print!(\"{}\", std::fs::read_to_string(\"out\").unwrap()) }",
        );
        desk.run("export p out.zip --json").has(0, &[json!({"format": "2025-09"})]);
        let [own, alone] =
            ["p", "out.zip"].map(|problem| desk.run(&format!("grade {problem} echo.rs --json")));
        let verdicts = [&own, &alone].map(|run| run.each_case("verdict"));
        for ((own, alone), output) in
            verdicts[0].split('|').zip(verdicts[1].split('|')).zip(&outputs)
        {
            assert_eq!(own, alone, "{settings}: {output:?}");
        }
        assert!(
            verdicts[0].contains("AC")
                && verdicts[0].contains("WA")
                && verdicts[0].len() == verdicts[1].len()
        );
        let [own, alone] = [own, alone].map(|run| run.json()[0]["score"].as_f64().unwrap());
        assert!((own - alone).abs() < 0.011, "{settings}: {own} and {alone} points");
    }
}

#[test]
#[ignore = "needs Python, and problemtools' verifyproblem at VERIFYPROBLEM"]
fn problemtools_gives_the_examples_the_same_verdicts() {
    for (problem, name) in [("klotski-moves", "klotskimoves"), ("sokoban", "sokoban")] {
        let desk = Desk::empty();
        assert_eq!(desk.run(&format!("export {problem} out.zip")).status, 0);
        unzip(&desk, name);
        // Its own default is PyPy.
        let python = "python3:\n  compile: 'python3 -m py_compile {files}'\n  run: 'python3 \"{mainfile}\"'\n";
        desk.write("config/problemtools/languages.yaml", python);
        let examples =
            walkdir::WalkDir::new(in_repository(&format!("problems/{problem}/submissions")));
        let examples: Vec<_> = examples.min_depth(2).into_iter().map(Result::unwrap).collect();
        // The slow example would take the whole limit on every case, so it gets only the last.
        for (folders, data, flags) in [
            ("accepted|wrong_answer", ".", ""),
            ("time_limit_exceeded", "secret/25", " --case secret/25"),
        ] {
            let mut command = Command::new(std::env::var("VERIFYPROBLEM").unwrap());
            command.arg(desk.path(name)).args([
                "-t",
                "10",
                "-s",
                folders,
                "-d",
                data,
                "-p",
                "submissions",
            ]);
            command.args(["config", "validators", "data"].iter().filter(|_| flags.is_empty()));
            let theirs =
                Run::from(command.env("XDG_CONFIG_HOME", desk.path("config")).output().unwrap());
            assert_eq!(theirs.status, 0, "{theirs:#?}");
            let is_run = |example: &&walkdir::DirEntry| {
                folders.split('|').any(|folder| example.path().parent().unwrap().ends_with(folder))
            };
            for example in examples.iter().filter(is_run) {
                let mut grade = desk.command(
                    crate::support::BINARY,
                    &format!("grade {problem} --fail-fast --json{flags}"),
                );
                let verdict =
                    Run::from(grade.arg(example.path()).output().unwrap()).each("verdict");
                let file = format!("/{} ", example.file_name().display());
                let is_said =
                    |line: &str| line.contains(&file) && line.contains(&format!("OK: {verdict}"));
                assert!(
                    theirs.out.lines().chain(theirs.err.lines()).any(is_said),
                    "{file} is {verdict}: {theirs:#?}"
                );
            }
        }
    }
}
