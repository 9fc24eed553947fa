//! Polygon's packages.

use super::{
    ALL, checker, desk, edit, generator, program, results, succeeds, survives_export, validator,
};
use crate::support::Desk;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <names><name language="english" value="Sum &amp; more"/></names>
  <statements><statement language="english" path="statements/english/problem.tex" type="application/x-tex"/></statements>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 5 6" group="1" points="10"/>
        <test method="generated" cmd="gen 7 8" group="1" points="20"/>
        <test method="generated" cmd="many" from-file="4" group="2" points="35"/>
        <test method="generated" cmd="many" from-file="5" group="2" points="35"/>
      </tests>
      <groups>
        <group name="0" points-policy="each-test"/>
        <group name="1" points-policy="each-test"/>
        <group name="2" points="70" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/gen.c" type="c.gcc"/><binary path="files/gen.exe" type="exe.win32"/></executable>
    <executable><source path="files/many.c" type="c.gcc"/></executable>
  </executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/><binary path="check.exe" type="exe.win32"/></checker>
    <validators><validator><source path="files/val.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/right.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>
"#;

const STATEMENT: &str =
    "\\begin{problem}{Sum}{standard input}{standard output}{1.5 seconds}{128 megabytes}
Add $a$ and $b$.
\\InputFile
Two numbers.
\\Example
\\begin{example}
\\exmpfile{example.01}{example.01.a}%
\\end{example}
\\end{problem}
";

/// A standard package, which lacks the generated tests and all answers.
fn package() -> Desk {
    let desk = desk();
    desk.write("p/problem.xml", XML)
        .write("p/tests/01", "1 2\r\n")
        .write("p/statements/english/problem.tex", STATEMENT);
    desk.write("p/files/gen.c", generator()).write("p/files/val.c", validator());
    desk.write(
        "p/files/many.c",
        program(r#"fputs("100 1\n", fopen("4", "w")); fputs("3 4\n", fopen("5", "w"));"#),
    );
    desk.write(
        "p/files/check.c",
        checker([2, 3], r#"fputs(a == b ? "ok" : "wrong answer", stderr); return a != b;"#),
    );
    desk.write("p/check.exe", "#!/bin/sh\nexit 0\n");
    desk.write("p/solutions/right.c", desk.read("right.c"))
        .write("p/solutions/small.c", desk.read("small.c"));
    desk
}

fn full_package() -> Desk {
    let desk = package();
    succeeds(&desk, "regen p");
    desk
}

#[test]
fn regen_completes_a_standard_package_and_its_groups_give_the_points() {
    let desk = package();
    desk.run("grade p right.c").is_refused("gridjudge regen p");
    succeeds(&desk, "regen p");
    let files =
        ["01", "02", "02.a", "04", "05.a"].map(|name| desk.read(&format!("p/tests/{name}")));
    assert_eq!(files, ["1 2\r\n", "5 6\n", "11\n", "100 1\n", "7\n"]);
    succeeds(&desk, "regen p --check");
    assert_eq!(results(&desk, &format!("p {ALL}")), "AC 100|WA 30|WA 0|RTE 0");
    desk.write("one.c", super::printing("a + b + (a == 5)"));
    assert_eq!(results(&desk, "p one.c"), "WA 20");
    let limits = &desk.run("grade p right.c --json").json()[0]["limits"];
    assert_eq!((&limits["time_seconds"], &limits["memory_mib"]), (&1.5.into(), &128.into()));
}

#[test]
fn verify_holds_solutions_to_their_tags_and_tests_to_the_validator() {
    let desk = full_package();
    assert!(succeeds(&desk, "verify p").contains("0 errors"));
    edit(&desk, "p/problem.xml", "wrong-answer", "accepted");
    desk.write("p/tests/01", "2000 1\n");
    let run = desk.run("verify p");
    let said = run.out + &run.err;
    assert!(
        run.status == 1
            && said.contains("accepted/small.c: ")
            && said.contains("the input is invalid"),
        "{said}"
    );
}

/// No test has points of its own, and the checker gives 10 for the answer and 4 for one more.
fn heuristic_package() -> Desk {
    let desk = full_package();
    let xml = ["10", "20", "35", "70"].iter().fold(XML.to_owned(), |xml, points| {
        xml.replace(&format!("points=\"{points}\""), "points=\"0\"")
    });
    let quitp = r#"/* quitp */ if (a > b + 1) return 1; fprintf(stderr, "points %d", a == b ? 10 : 4); return 7;"#;
    desk.write("p/problem.xml", xml).write("p/files/check.c", checker([2, 3], quitp));
    desk
}

#[test]
fn points_that_only_the_checker_gives_add_up_and_fewer_keep_a_tags_promise() {
    let desk = heuristic_package();
    assert_eq!(results(&desk, "p right.c small.c large.c"), "AC 40|AC 34|WA 0");
    let examples = &desk.run("verify p --json").json()[0]["submissions"];
    assert_eq!([&examples[0]["as_expected"], &examples[1]["as_expected"]], [true; 2]);
}

#[test]
fn a_site_shows_the_statement_and_the_sample() {
    let page = super::served(&full_package(), "small.c", ("WA", 30.0));
    assert!(
        page.contains("Two numbers.") && page.contains("1 2") && !page.contains("example.01"),
        "{page}"
    );
}

#[test]
fn stress_takes_the_generator_lines() {
    let desk = package();
    desk.run("stress p large.c --count 2 --json").is("WA", "wrong answer");
}

#[test]
fn an_interactor_is_built_from_its_source() {
    let desk = full_package();
    let talk = r#"fscanf(fopen(words[1], "r"), "%ld %ld", &a, &b); printf("%ld %ld\n", a, b); fflush(stdout);
        if (scanf("%ld", &a) != 1) return 1; fprintf(fopen(words[2], "w"), "%ld\n", a);"#;
    desk.write("p/files/talk.c", program(talk));
    edit(
        &desk,
        "p/problem.xml",
        "<validators>",
        r#"<interactor><source path="files/talk.c" type="c.gcc"/></interactor><validators>"#,
    );
    assert_eq!(results(&desk, "p right.c small.c"), "AC 100|WA 30");
}

#[test]
fn a_checker_without_its_source_is_refused_and_its_executable_never_runs() {
    let desk = full_package();
    std::fs::remove_file(desk.path("p/files/check.c")).unwrap();
    desk.run("grade p small.c").is_refused("no .exe is run");
}

#[test]
fn bad_xml_is_refused_with_its_line() {
    let desk = package();
    for (old, new, said) in [
        ("</tests>", "</test>", "problem.xml: line 18"),
        (">1500<", ">soon<", "problem.xml: line 7: <time-limit>"),
        ("<problem ", "<!DOCTYPE a [<!ENTITY b \"c\">]>\n<problem ", "problem.xml: line 2"),
        ("tests/%02d<", "../%02d<", "problem.xml: line 10"),
        (
            "dependency group=\"1\"",
            "dependency group=\"2\"",
            "line 22: the groups depend on each other",
        ),
        ("<judging ", "<judging run-count=\"2\" ", "line 5: a problem with 2 runs"),
        ("<names>", &"<a>".repeat(1000), "problem.xml: line 3"),
        (
            "<names>",
            &format!("{}<names>", " ".repeat(5 << 20)),
            "problem.xml: larger than the limit of 4 MiB",
        ),
    ] {
        desk.write("p/problem.xml", XML.replacen(old, new, 1));
        desk.run("grade p right.c").is_refused(said);
    }
}

#[test]
#[ignore = "needs awk"]
fn export_keeps_verdicts_and_scores() {
    let desk = full_package();
    desk.write("one.c", super::printing("a + b + (a == 5)"));
    survives_export(&desk, &format!("{ALL} one.c"));
    assert!(succeeds(&desk, "verify out.zip").contains("0 errors"));
    survives_export(&heuristic_package(), ALL);
}
