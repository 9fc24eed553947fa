//! Every language, and submissions of several files.

mod bytes;
mod further;
mod harnesses;
mod runtimes;
mod versions;

use std::fs::File;

use serde_json::json;

use crate::judge::{RIGHT, WRONG, desk};
use crate::support::{Desk, in_repository};

const MANIFEST: &str = "[package]\nname = \"mine\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";

/// A folder's files, by name.
type Folder<'a> = &'a [(&'a str, &'a str)];

fn write_all(desk: &Desk, folder: &str, files: Folder<'_>) {
    files.iter().for_each(|(name, text)| _ = desk.write(&format!("{folder}/{name}"), text));
}

/// Grades each folder as one person's work on `add`. All must be accepted, and the result is what
/// was left out of each.
#[track_caller]
fn accepted(desk: &Desk, folders: &[Folder<'_>]) -> Vec<String> {
    for (number, files) in folders.iter().enumerate() {
        write_all(desk, &format!("class/{number}"), files);
    }
    let run = desk.run("grade add --each class --time-limit 10 --json");
    let rows = run.json();
    let failed = Vec::from_iter(rows.iter().filter(|row| row["verdict"] != "AC"));
    assert!(failed.is_empty() && rows.len() == folders.len(), "{failed:#?} {}", run.err);
    rows.iter().map(left_out).collect()
}

fn left_out(row: &serde_json::Value) -> String {
    let lines = row["left_out"].as_array().into_iter().flatten();
    Vec::from_iter(lines.map(|line| line.as_str().unwrap())).join("\n")
}

fn example(name: &str) -> String {
    std::fs::read_to_string(in_repository("problems/sum/submissions/accepted").join(name)).unwrap()
}

#[test]
#[ignore = "needs every language's toolchain"]
fn every_language_is_accepted_and_has_its_failures_told_apart() {
    for (language, name, broken, crashing) in [
        ("c", "sum.c", "int main( {", "int main(void) { return 3; }"),
        ("cpp", "sum.cpp", "int main( {", "int main() { throw 3; }"),
        ("rust", "sum.rs", "fn main( {", "fn main() { panic!() }"),
        ("python", "sum.py", "def (", "1 / 0"),
        (
            "java",
            "Sum.java",
            "class {",
            "class A { public static void main(String[] a) { a[0] = null; } }",
        ),
        ("javascript", "sum.js", "function (", "null.x"),
        ("octave", "sum.m", "if (", "error('no')"),
    ] {
        let desk = desk();
        for (folder, text) in [("a", &*example(name)), ("b", broken), ("c", crashing)] {
            desk.write(&format!("{folder}/{name}"), text);
        }
        let run = desk.run(&format!("grade add a/{name} b/{name} c --time-limit 10 --json"));
        let expected =
            ["AC", "CE", "RTE"].map(|verdict| json!({"language": language, "verdict": verdict}));
        run.has(1, &expected);
    }
}

#[test]
#[ignore = "needs every language's toolchain"]
fn programs_of_several_files_are_found_among_strays() {
    let desk = desk();
    for (name, text) in [
        (
            "c/sum.cpp",
            "#include <iostream>\n#include \"add.h\"\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }",
        ),
        ("c/add.h", "int add(int, int);"),
        ("c/add.cpp", "int add(int a, int b) { return a + b; }"),
        ("c/report.pdf", "%PDF"),
        ("python/run.py", "import helper\nprint(helper.add(*map(int, input().split())))"),
        ("python/helper.py", "def add(a, b):\n    return a + b"),
        (
            "java/src/school/Start.java",
            "package school;\npublic class Start { public static void main(String[] a) { var in = new java.util.Scanner(System.in); System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }",
        ),
        (
            "java/src/school/Adder.java",
            "package school;\nclass Adder { static int add(int a, int b) { return a + b; } }",
        ),
        ("any-name-2.java", &example("Sum.java")),
    ] {
        desk.write(name, text);
    }
    assert_eq!(
        desk.run("grade add c python java any-name-2.java --time-limit 10 --json").each("verdict"),
        "AC|AC|AC|AC"
    );
}

#[test]
#[ignore = "needs every language's toolchain"]
fn students_habits_do_not_fail_a_right_program() {
    let python = "print(sum(map(int, input().split())))";
    let adder = "def add(a, b):\n    return a + b\n";
    let c = "#include <stdio.h>\nint add(int, int);\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let c_adder = "int add(int a, int b) { return a + b; }";
    let java = |class: &str, sum: &str| {
        format!(
            "class {class} {{ public static void main(String[] x) {{ var in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt(); System.out.println({sum}); }} }}"
        )
    };
    let greeter = |class: &str| {
        format!(
            "class {class} {{ static int add(int a, int b) {{ return a + b; }} public static void main(String[] x) {{ System.out.println(\"hi\"); }} }}"
        )
    };
    let threads = "java.util.stream.IntStream.range(0, 150).map(n -> { new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(300000000)).start(); return 0; }).sum() + a + b";
    let folders: &[&[(&str, &str)]] = &[
        &[
            ("solution.py", adder),
            ("driver.py", "from solution import add\nprint(add(*map(int, input().split())))"),
        ],
        &[
            ("add.py", &format!("if __name__ == '__main__':\n    {python}")),
            ("test_add.py", "import add"),
            ("plot.py", "print(1)"),
        ],
        &[
            ("week3.py", python),
            ("old/main.py", "input()"),
            ("__init__.py", ""),
            ("tests/a.py", "input()"),
        ],
        &[
            ("week3.py", python),
            ("env/pyvenv.cfg", ""),
            ("env/bin/main.py", "input()"),
            ("docs/index.js", "process.stdin"),
        ],
        &[
            ("app/__main__.py", "from app.util import go\ngo()"),
            ("app/util.py", &format!("def go():\n    {python}")),
        ],
        &[("main.c", c), ("add.c", &format!("/* called from main() */ {c_adder}"))],
        &[("main.c", c), ("add.c", &format!("{c_adder}\n#ifdef TEST\nint main() {{}}\n#endif"))],
        &[("src/main.c", &format!("#include \"add.h\"\n{c}")), ("include/add.h", c_adder)],
        &[("a.c", &format!("#ifndef ONLINE_JUDGE\n#error\n#endif\n{c}{c_adder}"))],
        &[
            ("src/Sum.java", &java("Sum", "a + b")),
            ("src/Main.java", &greeter("Main")),
            ("src/test/SumTest.java", "import org.junit.Test;"),
        ],
        &[
            ("Main.java", &java("Main", "Calc.add(a, b)")),
            ("Calc.java", "class Calc extends Adder {}"),
            ("Adder.java", &greeter("Adder")),
        ],
        &[("Main.java", &(greeter("Adder") + &java("Main", "a + b")))],
        &[("Main.java", &java("Main", threads))],
        &[
            ("solve.m", "disp(helper(fscanf(stdin, '%d')))"),
            ("helper.m", "% used by solve\nfunction r = helper(v)\n r = sum(v);\nend"),
        ],
    ];
    let desk = desk();
    for (number, files) in folders.iter().enumerate() {
        files
            .iter()
            .for_each(|(name, text)| _ = desk.write(&format!("class/{number}/{name}"), text));
    }
    desk.write("class/latin.py", [b"# coding dojo, \xe9l\xe8ve\n", python.as_bytes()].concat());
    let run = desk.run("grade add --each class --time-limit 10 --json");
    assert_eq!(run.each("verdict"), vec!["AC"; folders.len() + 1].join("|"), "{}", run.out);
    assert_eq!(run.json()[0]["entry"], "driver.py");
    desk.run("grade add class/11 --memory-limit 900000 --time-limit 10 --json").is("AC", "");
    desk.write("a.py", "print(1 // 0)  # MemoryError").run("grade add a.py --json").is("RTE", "");
    desk.write(
        "a.c",
        "int a[30000][30000], b[30000][30000]; int main(int n) { a[n][n] = n; return b[n][n]; }",
    );
    desk.run("grade add a.c --json").is("MLE", "global data");
}

#[test]
#[ignore = "needs g++"]
fn a_precompiled_header_changes_no_verdict() {
    let desk = desk();
    let body = "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; assert(a > 9); std::cout << a + b; }";
    desk.write("plain.cpp", body).write("unchecked.cpp", format!("#define NDEBUG\n{body}"));
    desk.write("twice.cpp", format!("#include <bits/stdc++.h>\n{}", body.replace("a > 9", "a")));
    let run = desk
        .write("bad.cpp", format!("{body}?"))
        .run("grade add plain.cpp unchecked.cpp twice.cpp bad.cpp -j 1 --json");
    assert_eq!(run.each("verdict"), "RTE|AC|AC|CE");
    let mut cached = walkdir::WalkDir::new(desk.path("cache")).into_iter().flatten();
    assert!(cached.any(|entry| entry.file_name() == "stdc++.h.gch"));
}

#[test]
#[ignore = "needs Octave"]
fn a_cody_function_runs_unchanged_whatever_it_is_called_and_prints() {
    let desk = Desk::empty();
    for (source, verdict, said) in [
        (
            "function moves = anything(map)\n  disp(map)\n  fprintf(1, '7');\n  moves = size(map, 1)\nend\n",
            "AC",
            "",
        ),
        (
            "% A note\r\nfunction ans = solve(m)\r\n  helper(m);\r\nend\r\nfunction r = helper(m)\r\n r = rows(m) * (m(3, 4) == 4);\r\nend",
            "AC",
            "",
        ),
        ("function m = sum(map)\n  m = [-5; 5; 5];\n", "AC", ""),
        ("disp('[5]')", "AC", ""),
        ("function m = map(x)\n  fclose all; m = 5;\nend", "AC", ""),
        (
            "function m = f(x)\n  m = g(900);\nend\nfunction r = g(n)\n  r = 5; if n, r = g(n - 1); end\nend",
            "AC",
            "",
        ),
        ("function m = f(map)\n  m = 5 + 3i;\nend", "WA", "complex"),
        ("function m = f(map)\n  disp('[5]'); m = [];\nend", "WA", ""),
        ("function m = f(map)\n  m = 'r';\nend", "WA", "char"),
        ("function m = f(map)\n  m = map(99, 99);\nend", "RTE", "out of bound"),
    ] {
        desk.write("mine.m", source);
        desk.run("grade sokoban-cody mine.m --case sample/1 --json").is(verdict, said);
    }
}

#[test]
fn two_peoples_files_of_one_name_share_no_build() {
    let desk = desk();
    desk.write("one/sol.rs", RIGHT).write("two/sol.rs", WRONG);
    assert_eq!(desk.run("grade add one/sol.rs two/sol.rs --json").each("verdict"), "AC|WA");
    assert_eq!(desk.run("grade add two/sol.rs one/sol.rs --json").each("verdict"), "WA|AC");
}

#[test]
fn a_change_to_a_second_file_is_built_even_with_its_time_restored() {
    let desk = desk();
    desk.write("work/main.rs", "mod part;\nfn main() { println!(\"{}\", part::N) }");
    desk.write("work/part.rs", "pub const N: i32 = 3;")
        .run("grade add work --case 1 --json")
        .is("AC", "");
    let stamp = desk.path("work/part.rs").metadata().unwrap().modified().unwrap();
    desk.write("work/part.rs", "pub const N: i32 = 4;");
    File::options()
        .write(true)
        .open(desk.path("work/part.rs"))
        .unwrap()
        .set_modified(stamp)
        .unwrap();
    desk.run("grade add work --case 1 --json").is("WA", "found `4`");
}

#[test]
fn a_cargo_project_is_built_offline() {
    let desk = desk();
    desk.write("work/Cargo.toml", MANIFEST)
        .write("work/src/main.rs", RIGHT)
        .write("work/target/junk.rs", "?");
    desk.run("grade add work --json").is("AC", "");
    desk.run("grade add work/Cargo.toml --json").is("AC", "");
    desk.write("work/Cargo.toml", format!("{MANIFEST}[dependencies]\nrand = \"0.8\"\n"));
    desk.run("grade add work --json").is("CE", "rand");
}

#[test]
fn a_choice_between_programs_is_not_guessed() {
    let desk = desk();
    desk.write("work/a.rs", RIGHT)
        .write("work/b.rs", WRONG)
        .run("grade add work")
        .is_refused("several programs (a.rs, b.rs)");
    desk.write("work/main.rs", RIGHT).run("grade add work --json").is("AC", "");
}

#[test]
fn a_user_adds_a_language_and_doctor_tries_it() {
    let desk = desk();
    let table = |sample| {
        format!(
            "languages:\n  shell:\n    extensions: [sh]\n    tools: [sh]\n    version: [-c, echo 1]\n    run: ['{{tool}}', '{{program}}/{{entry}}']\n    sample: {sample}\n"
        )
    };
    let script = "read a b; echo $((a + b))";
    let status = || {
        let found = desk.run("doctor shell --json").json().remove(0);
        let shell =
            found["languages"].as_array().unwrap().iter().find(|one| one["language"] == "shell");
        shell.unwrap()["status"].clone()
    };
    desk.write("config/gridjudge/languages.yaml", table(script)).write("a.sh", script);
    desk.run("grade add a.sh --json").has(0, &[json!({"language": "shell"})]);
    assert_eq!(status(), "ok");
    desk.write("config/gridjudge/languages.yaml", table("exit 1")).write("a.sh", "exit 1");
    desk.run("grade add a.sh --json").is("JE", "a known good program failed");
    assert_eq!(status(), "broken");
}
