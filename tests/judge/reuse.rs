//! What a second run takes from the cache, and what it must not.

use std::fs;

use crate::judge::{RIGHT, WRONG, desk};
use crate::support::{BINARY, Desk, Run};

fn class() -> Desk {
    let desk = desk();
    desk.write("class/a.rs", RIGHT).write("class/b.rs", WRONG).write("class/c.rs", "?");
    desk
}

fn grade(desk: &Desk, flags: &str) -> Run {
    desk.run(&format!("grade add --each class --json{flags}"))
}

#[test]
fn only_what_changed_is_graded_again() {
    let desk = class();
    let first = grade(&desk, "");
    assert_eq!([first.each("reused"), first.err.clone()], ["false|false|false", ""]);
    let second = grade(&desk, "");
    assert_eq!(second.each("reused"), "true|true|true");
    assert_eq!(
        [second.each("verdict"), second.each_case("wall_ms")],
        [first.each("verdict"), first.each_case("wall_ms")]
    );
    assert!(second.err.contains("3 unchanged submissions"), "{second:?}");

    let mended = grade(desk.write("class/b.rs", RIGHT), "");
    assert_eq!([mended.each("reused"), mended.each("verdict")], ["true|false|true", "AC|AC|CE"]);
    let edited = grade(desk.write("add/2.ans", "0"), "");
    assert_eq!([edited.each_case("reused"), edited.each_case("verdict")], ["true|null", "AC|WA"]);
    assert_eq!(grade(&desk, "").each("reused"), "true|true|true");
    let tolerant = grade(desk.write("add/gridjudge.yaml", "checker: tokens float_tolerance 5"), "");
    assert_eq!(tolerant.each("verdict"), "AC|AC|CE");
    for flags in [" --time-limit 3", " --memory-limit 500", " --no-isolation", " --fresh"] {
        assert_eq!(grade(&desk, flags).each("reused"), "false|false|false", "{flags}");
    }
}

#[test]
fn a_judge_error_is_never_reused() {
    let desk = desk();
    desk.write("p/gridjudge.yaml", "checker: sokoban")
        .cases("p", &[("#####\n#@$.#\n#####", "1 0\nl")]);
    desk.write("class/a.rs", "fn main() {}");
    for _ in 0..2 {
        let run = desk.run("grade p --each class --json");
        assert_eq!([run.each("verdict"), run.each("reused")], ["JE", "false"]);
    }
}

#[test]
fn results_of_another_toolchain_or_another_gridjudge_are_not_reused() {
    let desk = desk();
    let table = |version| {
        format!(
            "languages: {{shell: {{extensions: [sh], tools: [sh], version: [-c, 'cat {version}'], run: ['{{tool}}', '{{program}}/{{entry}}']}}}}"
        )
    };
    desk.write(
        "config/gridjudge/languages.yaml",
        table(desk.path("version").display().to_string()),
    );
    desk.write("class/a.sh", "echo 3");
    let reused = |version| grade(desk.write("version", version), "").each("reused");
    assert_eq!([reused("1"), reused("1"), reused("2")], ["false", "true", "false"]);

    // Another process writes the copy, since a file that any of our threads has open cannot run.
    let script = r#"cp "$0" other && echo >> other && ./other grade add --each class --json"#;
    let output = desk.command("sh", "-c").args([script, BINARY]).output();
    assert_eq!(Run::from(output.unwrap()).each("reused"), "false");
}

#[test]
fn two_processes_share_one_cache() {
    let desk = class();
    let started =
        [(); 3].map(|()| desk.command(BINARY, "grade add --each class --json").spawn().unwrap());
    for child in started {
        assert_eq!(Run::from(child.wait_with_output().unwrap()).each("verdict"), "AC|WA|CE");
    }
}

#[test]
fn the_cache_keeps_to_its_cap_and_any_part_of_it_may_be_deleted() {
    let desk = class();
    grade(&desk, "");
    for name in desk
        .snapshot("cache")
        .keys()
        .filter(|name| name.ends_with("gridjudge-program") || name.ends_with(".json"))
    {
        fs::remove_file(desk.path("cache").join(name)).unwrap();
    }
    assert_eq!(grade(&desk, "").each("verdict"), "AC|WA|CE");
    let capped =
        desk.command(BINARY, "grade add obedient.rs").env("GRIDJUDGE_CACHE_MIB", "0").output();
    assert_eq!(capped.unwrap().status.code(), Some(1));
    assert_eq!(desk.snapshot("cache").into_keys().collect::<Vec<_>>(), ["v1/guard"]);
}
