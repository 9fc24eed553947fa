//! The tasks of CMS and task-maker.

use super::{
    ALL, checker, desk, edit, generator, program, results, succeeds, survives_export, validator,
};
use crate::support::Desk;

const TASK: &str =
    "name: sum\ntitle: Sum\ntime_limit: 1.5\nmemory_limit: 128\ninfile: ''\noutfile: ''\n";

fn task() -> Desk {
    let desk = desk();
    desk.write("p/task.yaml", TASK).write("p/sol/solution.c", desk.read("right.c"));
    desk.write(
        "p/gen/GEN",
        "#ST: 30\n#COPY: gen/first.txt\n5 6 # small\n\n#ST: 70\n100 1\n200 2\n",
    );
    desk.write("p/gen/first.txt", "1 2\n").write("p/gen/generator.c", generator());
    let valid = r#"return fscanf(fopen(words[1], "r"), "%ld %ld", &a, &b) != 2 || a > (atoi(words[2]) == 1 ? 99 : 1000);"#;
    desk.write("p/gen/validator.c", program(valid));
    succeeds(&desk, "regen p");
    desk
}

/// An output that is one too large earns half.
fn with_checker() -> Desk {
    let desk = task();
    desk.write("p/check/checker.c", checker([3, 2], r#"puts(a == b ? "1.0" : a == b + 1 ? "0.5" : "0"); fputs("translate:partial", stderr);"#));
    desk
}

fn with_grader() -> Desk {
    let desk = task();
    let grader = program(r#"scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b));"#);
    desk.write("p/sol/grader.c", format!("#include \"sum.h\"\n#ifdef EVAL\n{grader}#endif\n"));
    desk.write("p/sol/sum.h", "long add(long, long);\n");
    desk.write("add.c", "long add(long a, long b) { return a + b; }")
        .write("low.c", "long add(long a, long b) { return a % 100 + b; }");
    desk
}

fn with_manager() -> Desk {
    let desk = with_grader();
    std::fs::remove_file(desk.path("p/sol/grader.c")).unwrap();
    let open = r#"FILE *from = fopen(words[1], "r"), *to = fopen(words[2], "w");"#;
    let stub = r#"fscanf(from, "%ld %ld", &a, &b); fprintf(to, "%ld\n", add(a, b));"#;
    desk.write(
        "p/sol/stub.c",
        format!("long add(long, long);\n{}", program(&format!("{open}{stub}"))),
    );
    let manager = r#"long sum = -1; scanf("%ld %ld", &a, &b); fprintf(to, "%ld %ld\n", a, b); fflush(to);
        fscanf(from, "%ld", &sum); printf("%d\n", sum == a + b);"#;
    desk.write("p/check/manager.c", program(&format!("{open}{manager}")));
    desk
}

#[test]
fn regen_follows_the_list_and_each_subtask_counts_as_a_whole() {
    let desk = task();
    assert_eq!(
        ["input/input0", "input/input1", "output/output3"]
            .map(|name| desk.read(&format!("p/{name}.txt"))),
        ["1 2\n", "5 6\n", "202\n"]
    );
    assert_eq!(results(&desk, &format!("p {ALL}")), "AC 100|WA 30|WA 70|RTE 0");
    assert_eq!(desk.run("grade p right.c --json").json()[0]["limits"]["time_seconds"], 1.5);
    assert!(succeeds(&desk, "verify p").contains("0 errors"));
    edit(&desk, "p/gen/GEN", "5 6", "500 6");
    desk.run("regen p").is_refused("gen/validator.c");
}

#[test]
fn a_site_builds_the_stub_and_offers_the_attachments() {
    let desk = with_manager();
    desk.write("p/att/template.c", "").write("p/statement/statement.md", "Add them.");
    let page = super::served(&desk, "low.c", ("WA", 30.0));
    assert!(page.contains("Add them.") && page.contains("template.c"), "{page}");
}

#[test]
fn line_breaks_count_without_a_checker() {
    let desk = task();
    desk.write("spaced.c", super::printing("a + b").replace(r"%ld\n", r"  %ld \r\n\n"));
    desk.write("late.c", super::printing("a + b").replace(r"%ld\n", r"\n%ld"));
    assert_eq!(results(&desk, "p spaced.c late.c"), "AC 100|WA 0");
}

#[test]
fn a_checker_gives_shares() {
    let desk = with_checker();
    assert_eq!(results(&desk, "p right.c small.c large.c"), "AC 100|AC 65|WA 70");
    desk.write("p/check/checker.c", program(r#"puts("many");"#));
    desk.run("grade p right.c --json").is("JE", "malformed score `many`");
}

#[test]
fn a_grader_is_built_with_the_submission() {
    assert_eq!(results(&with_grader(), "p add.c low.c"), "AC 100|WA 30");
}

#[test]
fn a_manager_talks_to_the_stub_through_two_files() {
    let desk = with_manager();
    desk.write("chatty.c", "#include <stdio.h>\nlong add(long a, long b) { puts(\"7\"); fflush(stdout); return a + b; }");
    assert_eq!(results(&desk, "p add.c low.c chatty.c"), "AC 100|WA 30|AC 100");
    desk.write("p/task.yaml", format!("{TASK}num_processes: 2\n"));
    desk.run("grade p add.c")
        .is_refused("task.yaml: line 7: a communication task with 2 processes");
}

#[test]
fn the_files_are_input_txt_and_output_txt_unless_the_task_says_otherwise() {
    let desk = task();
    edit(&desk, "p/task.yaml", "infile: ''\noutfile: ''\n", "");
    let named = r#"fscanf(fopen("input.txt", "r"), "%ld %ld", &a, &b); fprintf(fopen("output.txt", "w"), "%ld", a + b);"#;
    desk.write("named.c", program(named));
    assert_eq!(results(&desk, "p named.c right.c"), "AC 100|WA 0");
}

#[test]
fn an_output_only_task_takes_files() {
    let desk = task();
    desk.write("p/task.yaml", format!("{TASK}output_only: true\n"));
    desk.write("out/output_000.txt", "3\n")
        .write("out/output_001.txt", "11\n")
        .write("out/output_002.txt", "101\n");
    assert_eq!(results(&desk, "p out"), "WA 30");
    desk.write("out/output_003.txt", "202\n");
    assert_eq!(results(&desk, "p out"), "AC 100");
}

#[test]
fn the_newer_list_has_named_subtasks_that_depend_on_others() {
    let desk = desk();
    desk.write("p/task.yaml", TASK).write("p/sol/solution.c", desk.read("right.c"));
    desk.write("p/gen/make.c", generator()).write("p/gen/check.c", validator());
    let list = ":GEN default gen/make.c\n:VAL default gen/check.c\n:SUBTASK 30 small\n1 2\n:SUBTASK 70 large\n:STDEP small\n100 1\n";
    desk.write("p/gen/cases.gen", list);
    succeeds(&desk, "regen p");
    assert_eq!(results(&desk, "p right.c small.c large.c"), "AC 100|WA 30|WA 0");
}

#[test]
fn bad_files_are_refused_with_their_lines() {
    let desk = task();
    desk.write("p/task.yaml", TASK.replace("1.5", "[1"));
    desk.run("grade p right.c").is_refused("task.yaml: line ");
    desk.write("p/task.yaml", format!("{TASK}score_type: GroupThreshold\n"));
    desk.run("grade p right.c").is_refused("task.yaml: line 7: the score type GroupThreshold");
    desk.write("p/task.yaml", format!("{TASK}# {}", "x".repeat(5 << 20)));
    desk.run("grade p right.c").is_refused("task.yaml: larger than the limit");
    desk.write("p/task.yaml", TASK);
    edit(&desk, "p/gen/GEN", "#ST: 70", "#ST: most");
    desk.run("grade p right.c").is_refused("GEN: line 5");
}

#[test]
#[ignore = "needs awk and python3"]
fn export_keeps_verdicts_and_scores() {
    let desk = task();
    survives_export(&desk, ALL);
    assert!(succeeds(&desk, "verify out.zip").contains("0 errors"));
    survives_export(&with_checker(), ALL);
    survives_export(&with_grader(), "add.c low.c");
    survives_export(&with_manager(), "add.c low.c");
}
