//! What the languages of a table need besides their ordinary programs.

use serde_json::json;

use crate::support::{BINARY, Desk, Run};

fn desk() -> Desk {
    let desk = Desk::empty();
    desk.cases("p", &[("19 23\n", "42\n")]);
    desk
}

#[test]
fn a_missing_toolchain_is_named_with_its_installation() {
    let desk = desk();
    desk.write("a.go", "package main").write("a.py", "print(42)");
    let without_tools =
        |arguments| Run::from(desk.command(BINARY, arguments).env("PATH", "").output().unwrap());
    without_tools("grade p a.go --json").is("JE", "apt install golang-go");
    without_tools("grade p a.py --json").has(3, &[json!({"language": "python"})]);
    without_tools("grade p a.py --language pypy --json").is("JE", "apt install pypy3");
    let found = without_tools("doctor --json").json().remove(0);
    let languages = found["languages"].as_array().unwrap();
    assert_eq!(languages.len(), 20);
    assert!(
        languages
            .iter()
            .all(|one| one["message"].as_str().unwrap().contains("install it, as with `")),
        "{found}"
    );
}

#[test]
#[ignore = "needs the toolchains of tests/ordinary/packages.txt"]
fn a_source_that_does_not_compile_is_ce() {
    let desk = desk();
    for name in ["a.go", "a.cs", "a.ts", "a.ml", "a.pas", "a.d", "a.rb", "a.php", "a.pl", "a.lua"] {
        desk.write(name, "<?php ) (\n").run(&format!("grade p {name} --json")).is("CE", name);
    }
    desk.write("a.go", "package other\nfunc main() {}")
        .run("grade p a.go --json")
        .is("CE", "main package");
}

#[test]
#[ignore = "needs the toolchains of tests/ordinary/packages.txt"]
fn a_program_may_have_several_files_and_any_name() {
    let programs = [
        (
            "go",
            "1 my_linux.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(answer()) }",
            "part.go",
            "package main\nfunc answer() int { return 42 }",
        ),
        (
            "d",
            "1-sum.d",
            "import std.stdio, part;\nvoid main() { writeln(answer); }",
            "part.d",
            "enum answer = 42;",
        ),
        (
            "csharp",
            "a b.cs",
            "class A { static void Main() { System.Console.Write(Part.Answer); } }",
            "part.cs",
            "class Part { public const int Answer = 42; }",
        ),
        ("ocaml", "1-sum.ml", "let () = print_int Part.answer", "part.ml", "let answer = 42"),
        (
            "pascal",
            "1-sum.pas",
            "USES part;\nBEGIN WRITE(answer) END.",
            "part.pas",
            "Unit part;\ninterface const answer = 42; implementation end.",
        ),
        (
            "typescript",
            "sum.ts",
            "import { answer } from './part';\nconsole.log(answer);",
            "part.ts",
            "export const answer: number = 42;",
        ),
        ("ruby", "sum.rb", "require_relative 'part'\nputs ANSWER", "part.rb", "ANSWER = 42"),
        (
            "php",
            "sum.php",
            "<?php require 'part.php'; echo ANSWER;",
            "part.php",
            "<?php const ANSWER = 42;",
        ),
        (
            "perl",
            "sum.pl",
            "use Part; print $Part::answer;",
            "Part.pm",
            "package Part; our $answer = 42;",
        ),
        ("lua", "sum.lua", "print((require('part')))", "part.lua", "return 42"),
        (
            "pypy",
            "sum.py",
            "import part, sys\nprint(part.answer if hasattr(sys, 'pypy_version_info') else 0)",
            "part.py",
            "answer = 42",
        ),
    ];
    let desk = desk();
    for (language, main, text, part, part_text) in programs {
        desk.write(&format!("{language}/{main}"), text)
            .write(&format!("{language}/{part}"), part_text);
        desk.run(&format!("grade p {language} --language {language} --json")).is("AC", "");
    }
}

#[test]
#[ignore = "needs fpc"]
fn a_pascal_harness_uses_the_submission_as_its_unit() {
    let desk = desk();
    desk.write(
        "p/include/pascal/grader.pas",
        "Program grader;\nuses math, adder;\nbegin writeln(add(19, 23)) end.",
    );
    let unit = "unit adder;\ninterface function add(a, b: longint): longint;\nimplementation\nfunction add(a, b: longint): longint; begin add := a + b end;\nend.";
    desk.write("mine.pas", unit).run("grade p mine.pas --json").is("AC", "");
}

#[test]
#[ignore = "needs g++"]
fn a_problem_chooses_the_standard_of_cpp() {
    let desk = desk();
    desk.write(
        "a.cpp",
        "#include <cstdio>\nint main() { std::printf(\"%d\", __cplusplus > 202002 ? 42 : 0); }",
    );
    desk.run("grade p a.cpp --json").is("WA", "");
    desk.write("p/gridjudge.yaml", "standard: C++23").run("grade p a.cpp --json").is("AC", "");
}
