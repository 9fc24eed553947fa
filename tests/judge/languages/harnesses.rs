//! A problem's own main program, which calls the parts that people hand in.

use super::{Folder, accepted, left_out, write_all};
use crate::judge::{RIGHT, desk};
use crate::support::{BINARY, Desk};

const RUST_HARNESS: &str = "mod adder;
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!(\"{}\", adder::add(numbers[0], numbers[1]));
}";
const RUST: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";
const PYTHON: &str = "def add(a, b):\n    return a + b\n";

fn with_harness(files: Folder<'_>) -> Desk {
    let desk = desk();
    write_all(&desk, "add/include", files);
    desk
}

#[test]
fn a_part_gets_the_name_that_the_harness_needs() {
    let desk = with_harness(&[("rust/main.rs", RUST_HARNESS)]);
    let own_main = "mod mine; fn main() { println!(\"{}\", mine::add(1, 1)) }";
    let left_out = accepted(
        &desk,
        &[
            &[("Adder (1).rs", RUST)],
            &[("main.rs", &format!("{RUST}fn main() {{}}"))],
            &[("Cargo.toml", ""), ("src/main.rs", own_main), ("src/mine.rs", RUST)],
        ],
    );
    assert_eq!(left_out, ["", "", "src/main.rs: the problem has its own file of this name"]);
    write_all(&desk, "two", &[("a.rs", RUST), ("b.rs", &RUST.replace('+', "-"))]);
    desk.run("grade add two").is_refused("several files could be adder.rs (a.rs, b.rs)");
}

#[test]
fn a_harness_serves_the_reference_the_examples_and_stress() {
    let desk = with_harness(&[("rust/main.rs", RUST_HARNESS)]);
    desk.write("add/submissions/accepted/good.rs", RUST).write("add/3.in", "20 22\n");
    desk.write("add/submissions/wrong_answer/bad.rs", RUST.replace('+', "-"));
    assert_eq!(desk.run("regen add").status, 0);
    assert_eq!(desk.read("add/3.ans"), "42\n");
    let verified = desk.run("verify add");
    assert!(verified.status == 0 && verified.out.contains("bad.rs"), "{verified:#?}");
    desk.write("gen.rs", "fn main() { println!(\"3 4\") }");
    let stress = |file: &str| {
        let mut command =
            desk.command(BINARY, &format!("stress add add/submissions/{file} --count 2"));
        command.args(["--generator", "gen.rs {seed}"]).output().unwrap().status.code().unwrap()
    };
    assert_eq!([stress("accepted/good.rs"), stress("wrong_answer/bad.rs")], [0, 1]);
}

#[test]
fn only_the_allowed_languages_are_built() {
    let desk = with_harness(&[("python3/main.py", "import adder")]);
    desk.run("grade add right.rs --json").is("CE", "takes no Rust, only Python");
    desk.write("add/problem.yaml", "languages: [python3, swift]");
    desk.run("grade add right.rs --json").is("CE", "only Python, swift");
    desk.write("add/gridjudge.yaml", "languages: [py, rust]");
    desk.run("grade add right.rs --json").is("AC", "");
    desk.write("add/gridjudge.yaml", "languages: [C++, java]");
    desk.run("grade add right.rs --json").is("CE", "only C++, Java");
    desk.write("add/3.in", "20 22\n").run("regen add --reference right.rs");
    assert_eq!(desk.read("add/3.ans"), "42\n");
    desk.write("add/gridjudge.yaml", "languages: [pyhton]");
    desk.run("grade add right.rs").is_refused("gridjudge.yaml: languages: unknown language");

    let desk = with_harness(&[("swift/Main.swift", "func main() {}")]);
    desk.run("grade add right.rs --json").is("CE", "only swift");
    let desk = with_harness(&[("main.py", "import adder")]);
    desk.run("grade add right.rs").is_refused("move it to python/");
}

#[test]
fn a_library_is_no_harness() {
    let tested = "public class In {\n public static int next() { return 1; }\n public static void main(String[] a) {}\n}";
    let desk = with_harness(&[
        (
            "python/fast.py",
            "import sys, numpy\nread = sys.stdin.read\nif __name__ == '__main__': read()",
        ),
        ("java/In.java", tested),
        ("c/util.c", "int one(void) { return 1; }"),
        ("rust/right.rs", "pub const N: i32 = 1;"),
        ("default/table.txt", "1"),
    ]);
    desk.run("grade add right.rs --json").is("AC", "");
    write_all(&desk, "work", &[("main.rs", &format!("mod right;\n{RIGHT}")), ("right.rs", "?")]);
    let run = desk.run("grade add work --json");
    assert!(left_out(&run.is("AC", "").json()[0]).starts_with("right.rs: the problem has its own"));
}

#[test]
#[ignore = "needs python3"]
fn python_parts() {
    let harness = "import sys, random\nfrom adder import add\nrandom.seed(1)\nprint(add(*map(int, input().split())))";
    let desk = with_harness(&[("python/main.py", harness)]);
    let through_helper = "import helper\ndef add(a, b):\n    return helper.plus(a, b)";
    let helper = "def plus(a, b):\n    return a + b";
    let left_out = accepted(
        &desk,
        &[
            &[("adder.py", PYTHON), ("try.py", "import adder\nprint(adder.add(1, 1))")],
            &[("adder (1).py", PYTHON)],
            &[("Adder.py", PYTHON), ("main.py", harness), ("plot.js", "process.stdin")],
            &[("main.py", PYTHON)],
            &[("random.py", PYTHON)],
            &[("src/week3.py", through_helper), ("src/helper (1).py", helper), ("tests/t.py", "?")],
            &[("adder/__init__.py", "from .inner import add"), ("adder/inner.py", PYTHON)],
        ],
    );
    assert_eq!(left_out[0], "try.py: the problem's harness does not use it");
    assert!(left_out[2].contains("main.py: ") && left_out[2].contains("plot.js: "));
    desk.write("a.py", "def add(:").run("grade add a.py --json").is("CE", "adder.py");
    desk.write("a.py", PYTHON.replace('+', "-")).run("grade add a.py --json").is("WA", "");

    let harness = "import sys\nfrom queue import add\nprint(add(*map(int, input().split())))";
    accepted(&with_harness(&[("python/main.py", harness)]), &[&[("solution.py", PYTHON)]]);
    let harness =
        "import first, second as s\nprint(s.plus(first.add(*map(int, input().split())), 0))";
    let desk = with_harness(&[("default/driver.py", harness)]);
    accepted(&desk, &[&[("b.py", PYTHON), ("a.py", helper)]]);
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_parts() {
    let driver = "#include <stdio.h>\nint mx(int, int), total(int, int);\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", mx(total(a, b), -9)); }";
    let (mx, total) = (
        "int mx(int a, int b) { return a > b ? a : b; }\n",
        "int total(int a, int b) { return a + b; }\n",
    );
    let test = "int n = 1;\nint main(void) { return mx(n, missing()); }";
    let with_main = format!("{mx}int main(void) {{ return mx(1, 2); }}");
    let desk = with_harness(&[("c/driver.c", driver)]);
    let left_out = accepted(
        &desk,
        &[
            &[("mx.c", mx), ("total.c", total)],
            &[("mx.c", mx), ("total.c", total), ("test.c", test), ("driver.c", driver)],
            &[
                ("mx.c", &with_main),
                ("total.c", &format!("{total}#ifndef X\nint main() {{}}\n#endif")),
            ],
            &[("driver.c", &format!("{total}{with_main}"))],
        ],
    );
    assert!(left_out[1].contains("test.c: it has a main"), "{left_out:?}");
    assert!(left_out[2].contains("mx.c: only its main"), "{left_out:?}");
    desk.write("add/3.in", "20 22\n").run("regen add --reference class/1");
    assert_eq!(desk.read("add/3.ans"), "42");

    let driver = "#include \"stdio.h\"\n#include \"adder.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", Adder().add(a, b)); }";
    let desk = with_harness(&[("cpp/grader.cpp", driver)]);
    let whole = "struct Adder { int add(int a, int b) { return a + b; } };\n";
    let body = "#include \"Adder.h\"\nint Adder::add(int a, int b) { return a + b; }";
    accepted(
        &desk,
        &[
            &[("Adder.h", "struct Adder { int add(int, int); };"), ("Adder.cpp", body)],
            &[("adder (1).hpp", whole)],
            &[("solution.cpp", &format!("{whole}int main() {{}}"))],
        ],
    );
    desk.write("adder.h", whole).run("grade add adder.h --json").is("AC", "");
}

#[test]
#[ignore = "needs a JDK"]
fn java_parts() {
    let driver = "public class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(Adder.add(in.nextInt(), Same.of(in.nextInt()))); } }";
    let adder = "class Adder { static int add(int a, int b) { return a + b; } }\n";
    let same = "class Same { static int of(int a) { return a; } }\n";
    let own_main = "public class Main { public static void main(String[] x) { new Main(); } }";
    let [packaged_adder, packaged_same] =
        [adder, same].map(|text| format!("package week3;\n{text}"));
    let left_out = accepted(
        &with_harness(&[("java/Main.java", driver)]),
        &[
            &[
                ("Adder.java", adder),
                ("Same (1).java", same),
                ("Main.java", own_main),
                ("AdderTest.java", "import org.junit.Test; class AdderTest {}"),
            ],
            &[("Main.java", &format!("{adder}{same}{own_main}"))],
            &[("src/week3/Adder.java", &packaged_adder), ("src/week3/Same.java", &packaged_same)],
        ],
    );
    assert!(left_out[0].contains("AdderTest.java: ") && left_out[0].contains("Main.java: "));
}

#[test]
#[ignore = "needs Node.js and Octave"]
fn javascript_and_octave_parts() {
    let harness = "const { add } = require('./adder');\nconsole.log(add(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)));";
    let desk = with_harness(&[
        ("javascript/grader.js", harness),
        ("octave/main.m", "v = fscanf(stdin, '%d'); disp(adder(v(1), v(2)))"),
    ]);
    let part = "exports.add = (a, b) => a + b;";
    accepted(
        &desk,
        &[
            &[("Adder (2).js", part)],
            &[("work.js", part), ("index.js", "const { add } = require('./work'); add(1, 1);")],
            &[("adder (1).m", "function r = adder(a, b)\n r = a + b;\nend")],
        ],
    );
}
