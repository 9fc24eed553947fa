//! `new --template function`, as students use what it makes.

use crate::support::Desk;

/// Checks the new problem, and gives a way to grade a student's file on it.
fn problem(language: &str, extension: &'static str) -> impl Fn(&str) -> crate::support::Run {
    let desk = Desk::empty();
    for command in [&*format!("new q1 --template function --language {language}"), "verify q1"] {
        let run = desk.run(command);
        assert_eq!(run.status, 0, "{run:#?}");
    }
    desk.run(&format!("grade q1 q1/attachments/starter/q1.{extension} --json"))
        .is("WA", "three numbers: expected 6, got");
    move |source| {
        desk.write(&format!("q1.{extension}"), source)
            .run(&format!("grade q1 q1.{extension} --json"))
    }
}

#[test]
#[ignore = "needs python3"]
fn in_python_prints_and_leftovers_neither_pass_nor_fail_a_case() {
    let grade = problem("python", "py");
    grade("n = int(input())\ndef total(xs):\n    print('sum?')\n    return sum(xs)\nprint(total([1]))\nexit()\n").is("AC", "");
    grade("def total(xs):\n    print(sum(xs))\n").is("WA", "three numbers: expected 6, got None");
    grade("def total(xs):\n    if xs:\n        return sum(xs)\n")
        .is("WA", "empty list: expected 0, got None");
    grade("start = int(input())\ndef total(xs):\n    return start + sum(xs)\n")
        .is("WA", "line 1 was skipped (EOFError");
    grade("def total(xs):\n    return str(sum(xs))\n").is("WA", "got '6'");
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn in_java_too() {
    let grade = problem("java", "java");
    let class = |body: &str| {
        format!(
            "public class Solution {{ static long total(int[] xs) {{ {body} }} public static void main(String[] a) {{ }} }}"
        )
    };
    grade(&class("long s = 0; for (int x : xs) s += x; System.out.println(1); return s;"))
        .is("AC", "");
    grade(&class("System.out.println(6); System.exit(0); return 0;"))
        .is("WA", "ended before anything was returned");
    grade(&class("return xs[9];")).is("WA", "got raised ArrayIndexOutOfBoundsException");
}

#[test]
#[ignore = "needs python3 and g++"]
fn in_c_and_cpp_too() {
    let sum = "long long s = 0; for (int i = 0; i < n; i++) s += x[i]; printf(\"6\"); return s;";
    problem("c", "c")(&format!("#include <stdio.h>\nlong long total(const int *x, int n) {{ {sum} }}\nint main(void) {{ return 1; }}")).is("AC", "");
    let early = "static int early = std::printf(\"6\") + std::getchar();";
    let function =
        format!("long long total(const std::vector<int> &x) {{ int n = x.size(); {sum} }}");
    problem("cpp", "cpp")(&format!("#include <cstdio>\n#include <vector>\n{early}\n{function}\n"))
        .is("AC", "");
}

#[test]
fn a_language_is_only_for_this_template() {
    let desk = Desk::empty();
    desk.run("new q1 --template function --language rust")
        .is_refused("is for python, java, c, cpp");
    desk.run("new q1 --template plain --language c").is_refused("only for --template function");
}
