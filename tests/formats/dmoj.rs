//! DMOJ's problems.

use super::{ALL, checker, desk, program, results, succeeds, survives_export};
use crate::support::{Desk, zipped};

const CASES: &str = "test_cases:
- {in: 1.in, out: 1.out, points: 5}
- points: 25
  batched:
  - {in: 1.in, out: 1.out}
  - {in: 2.in, out: 2.out}
- points: 70
  dependencies: [1]
  batched:
  - {in: 3.in, out: 3.out}
";

fn problem(keys: &str) -> Desk {
    let desk = desk();
    let files = [
        ("1.in", "1 2"),
        ("1.out", "3"),
        ("2.in", "5 6\r\n"),
        ("2.out", "11\r\n"),
        ("3.in", "100 1\n"),
        ("3.out", "101\n"),
    ];
    desk.write("p/data.zip", zipped(&files.map(|(name, text)| (name, text.as_bytes()))));
    desk.write("p/init.yml", format!("archive: data.zip\n{keys}{CASES}"));
    desk
}

fn with_checker() -> Desk {
    let desk = problem("checker: {name: bridged, args: {files: check.c, lang: C, type: coci}}\n");
    desk.write(
        "p/check.c",
        checker(
            [2, 3],
            r#"if (a != b + 1) return a != b; fputs("partial 1/2\n", stderr); return 7;"#,
        ),
    );
    desk
}

fn with_interactor() -> Desk {
    let desk = problem("unbuffered: true\ninteractive: {files: talk.c, lang: C}\n");
    let talk = r#"long sum; fscanf(fopen(words[1], "r"), "%ld %ld", &a, &b); printf("%ld %ld\n", a, b);
        return scanf("%ld", &sum) != 1 || sum != a + b;"#;
    desk.write("p/talk.c", program(talk));
    desk
}

fn with_signature() -> Desk {
    let desk = problem("signature_grader: {entry: main.c, header: sum.h}\n");
    desk.write("p/sum.h", "typedef long number;\nnumber add(number, number);\n");
    desk.write("p/main.c", format!("#include \"sum.h\"\n{}", super::printing("add(a, b)")));
    desk.write(
        "add.c",
        "number add(number a, number b) { return a + b; }\nint main() { return 1; }",
    );
    desk.write("low.c", "number add(number a, number b) { return a % 100 + b; }");
    desk
}

/// Each standard checker with an answer, outputs, and what they earn of 10 points.
const COMPARISONS: [(&str, &str, &[&str], &str); 10] = [
    ("standard", "1 2\n3\n", &["\n1  2 \n\n3", "1 2 3\n"], "AC 10|WA 0"),
    ("identical", "1 2", &["1 2\n", "1 2 \n"], "AC 10|WA 0"),
    ("floats", "x 1000.5\n", &["x 1000.5005", "x 1000.6", "x\n1000.5"], "AC 10|WA 0|WA 0"),
    ("{name: floatsabs, args: {precision: 2}}", "1000.5\n", &["1000.509", "1000.52"], "AC 10|WA 0"),
    ("rstripped", "a b\n", &["a b  \n", " a b\n", "a b"], "AC 10|WA 0|WA 0"),
    ("sorted", "1 2\n3\n", &["3\n1  2", "2 1\n3"], "AC 10|WA 0"),
    ("unordered", "1 2\n3\n", &["2 3 1", "2 3 3"], "AC 10|WA 0"),
    ("easy", "Ab c\n", &["cba", "abcc"], "AC 10|WA 0"),
    (
        "{name: linematches, args: {point_distribution: [1, 4]}}",
        "a\nb\n",
        &["x\nb", "a", "x\ny"],
        "AC 8|WA 0|WA 0",
    ),
    ("linecount", "a\nb\n", &["a \nb", "a\nx", "a\nb\nc"], "AC 10|WA 5|WA 0"),
];

/// Writes the problem and a folder for each output, and gives the arguments that name those.
fn pose(desk: &Desk, (checker, answer, outputs, _): (&str, &str, &[&str], &str)) -> String {
    desk.write(
        "p/init.yml",
        format!("checker: {checker}\ntest_cases: [{{out: answer, points: 10}}]\n"),
    )
    .write("p/answer", answer);
    let write = |(number, output)| {
        desk.write(&format!("o{number}/01.out"), output);
        format!(" o{number}")
    };
    "--outputs".to_owned() + &String::from_iter(outputs.iter().enumerate().map(write))
}

#[test]
fn batches_in_an_archive_give_their_points() {
    let desk = problem("");
    desk.write("one.c", super::printing("a + b + (a == 5)"));
    assert_eq!(results(&desk, &format!("p {ALL} one.c")), "AC 100|WA 30|WA 0|RTE 0|WA 5");
    assert!(succeeds(&desk, "grade p right.c").contains("state `time_limit`"));
}

#[test]
fn a_site_reads_the_archive() {
    super::served(&with_checker(), "small.c", ("AC", 65.0));
}

#[test]
fn stress_takes_a_generator_and_a_reference() {
    let desk = with_checker();
    desk.write("gen.c", program(r#"printf("1 %s\n", words[1]);"#));
    let mut command = desk.command(
        crate::support::BINARY,
        "stress p large.c --reference right.c --count 1 --json --generator",
    );
    crate::support::Run::from(command.arg("gen.c {seed}").output().unwrap()).is("WA", "");
}

#[test]
fn the_standard_checkers_compare_as_on_dmoj() {
    let desk = Desk::empty();
    for comparison @ (name, .., expected) in COMPARISONS {
        assert_eq!(results(&desk, &format!("p {}", pose(&desk, comparison))), expected, "{name}");
    }
}

#[test]
fn a_native_checker_gives_shares() {
    assert_eq!(results(&with_checker(), "p right.c small.c large.c"), "AC 100|AC 65|WA 0");
}

#[test]
fn a_native_interactor_need_not_flush() {
    assert_eq!(results(&with_interactor(), "p right.c small.c"), "AC 100|WA 30");
}

#[test]
fn a_signature_grader_brings_its_header_and_its_main() {
    assert_eq!(results(&with_signature(), "p add.c low.c"), "AC 100|WA 30");
}

#[test]
fn a_generator_makes_inputs_and_answers_for_each_grading_until_regen_stores_them() {
    let desk = desk();
    desk.write("p/init.yml", "generator: gen.c\ntest_cases:\n- {generator_args: [1, 2], points: 4}\n- {generator_args: [100, 2], points: 6}\n");
    desk.write("p/gen.c", program(r#"a = atol(words[1]), b = atol(words[2]); printf("%ld %ld", a, b); fprintf(stderr, "%ld", a + b);"#));
    let before = desk.snapshot("p");
    assert_eq!(results(&desk, "p right.c small.c"), "AC 10|WA 4");
    assert_eq!(desk.snapshot("p"), before);
    succeeds(&desk, "regen p");
    assert_eq!(
        [desk.read("p/generated/02.in"), desk.read("p/generated/02.out")],
        ["100 2\n", "102\n"]
    );
    succeeds(&desk, "regen p --check");
    assert_eq!(results(&desk, "p right.c small.c"), "AC 10|WA 4");
}

#[test]
fn what_cannot_be_run_is_refused_by_name_and_line() {
    for (keys, said) in [
        ("custom_judge: grader.py\n", "init.yml: line 2: `custom_judge`"),
        (
            "checker: mine.py\n",
            "init.yml: line 2: the checker mine.py is written against DMOJ's Python classes",
        ),
        ("checker: flots\n", "init.yml: line 2: unknown checker `flots`"),
        ("checker: [\n", "init.yml: line "),
        (&format!("# {}\n", "x".repeat(2 << 20)), "init.yml: larger than the limit"),
    ] {
        problem(keys).run("grade p right.c").is_refused(said);
    }
    let desk = desk();
    desk.write("p/init.yml", "test_cases:\n- {in: ../right.c, points: 1}\n");
    desk.run("grade p right.c").is_refused("init.yml: line 2");
}

#[test]
#[ignore = "needs awk and python3"]
fn export_keeps_verdicts_and_scores() {
    survives_export(&problem(""), ALL);
    survives_export(&with_checker(), ALL);
    survives_export(&with_interactor(), "right.c small.c");
    survives_export(&with_signature(), "add.c low.c");
    let desk = Desk::empty();
    for comparison in &COMPARISONS[..9] {
        survives_export(&desk, &pose(&desk, *comparison));
    }
    let outputs = pose(&desk, COMPARISONS[9]);
    assert!(succeeds(&desk, "export p out.zip").contains("some right lines is AC"));
    assert_eq!(results(&desk, &format!("out.zip {outputs}")), "AC 10|AC 5|WA 0");
}
