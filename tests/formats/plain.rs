//! Plain folders with named files, a testlib validator, or a standard.

use super::{desk, program, results, succeeds, survives_export, validator};
use crate::support::Desk;

fn folder(settings: &str) -> Desk {
    let desk = desk();
    desk.cases("p", &[("1 2\n", "3\n"), ("100 1\n", "101\n")]).write("p/gridjudge.yaml", settings);
    desk
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    let desk = folder("input_file: sum.in\noutput_file: sum.out\n");
    let named = r#"fscanf(fopen("sum.in", "r"), "%ld %ld", &a, &b); puts("noise"); fprintf(fopen("sum.out", "w"), "%ld", a + b);"#;
    desk.write("named.c", program(named)).write(
        "half.c",
        super::printing("a + b").replace("long a", r#"freopen("sum.out", "w", stdout); long a"#),
    );
    assert_eq!(results(&desk, "p named.c half.c"), "AC 100|WA 0");
    desk.run("grade p right.c --json").is("WA", "wrote no file sum.out");
    survives_export(&desk, "named.c half.c right.c");
    assert_eq!(desk.run("run named.c p/2.in --problem p").out, "101");
    desk.write("p/gridjudge.yaml", "output_file: ../sum.out\n");
    desk.run("grade p named.c").is_refused("gridjudge.yaml: line 1");
}

#[test]
fn a_testlib_validator_accepts_with_status_0() {
    let desk = folder("validator: testlib:valid.c\nreference: right.c\n");
    desk.write("p/valid.c", validator()).write("p/right.c", desk.read("right.c"));
    succeeds(&desk, "regen p");
    desk.write("p/3.in", "2000 1\n");
    desk.run("regen p").is_refused("valid.c exited with status 1");
}

#[test]
fn a_problem_chooses_a_standard() {
    let desk = folder("standard: [c++17, c99]\n");
    desk.write(
        "old.c",
        format!("#if __STDC_VERSION__ == 199901L\n{}#endif\n", desk.read("right.c")),
    );
    desk.run("grade p old.c --json").is("AC", "");
    desk.write("p/gridjudge.yaml", "standard: c11\n");
    desk.run("grade p old.c --json").is("CE", "");
    desk.write("p/gridjudge.yaml", "standard: c++71\n");
    desk.run("grade p old.c").is_refused("unknown standard `c++71`");
    desk.write("p/gridjudge.yaml", "compiler_flags: {c: [--no-such-flag]}\n");
    desk.run("grade p right.c --json").is("JE", "--no-such-flag");
}

#[test]
fn a_set_chooses_a_standard_for_the_problems_that_state_none() {
    let desk = folder("");
    desk.write(
        "old.c",
        format!("#if __STDC_VERSION__ == 199901L\n{}#endif\n", desk.read("right.c")),
    );
    desk.write("problems/set.yaml", "standard: c99\n").cases("problems/own", &[("1 2\n", "3\n")]);
    desk.write("problems/own/gridjudge.yaml", "standard: c11\n");
    super::served(&desk, "old.c", ("AC", 100.0));
    desk.run("grade p old.c --json").is("AC", "");
    desk.run("grade own old.c --json").is("CE", "");
    desk.write("problems/set.yaml", "standard: c98\n");
    desk.run("grade p old.c").is_refused("set.yaml: unknown standard `c98`");
}
