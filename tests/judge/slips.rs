//! Ordinary mistakes, each of which must be named with its next step.

use crate::support::{BINARY, Desk};

const DOUBLE: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", 2 * text.trim().parse::<i32>().unwrap()) }";

fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("week/double/1.in", "4\n").write("week/double/1.out", "8\n");
    desk
}

#[test]
fn slips_in_yaml_get_their_remedies() {
    let desk = desk();
    for (text, advice) in [
        ("points: {double:4}", "put a space after the colon"),
        ("title: Week 2: loops", "in quotes"),
        ("points:\n\tdouble: 4", "indent with spaces"),
    ] {
        desk.write("week/set.yaml", text).write("class/ann/double.rs", DOUBLE);
        desk.run("grade week --each class").is_refused(advice);
    }
}

#[test]
fn a_misspelt_problem_a_lost_reference_and_a_lost_input_are_named() {
    let desk = desk();
    desk.run("regen week/doubel").is_refused("did you mean `double`?");
    desk.write("week/double/gridjudge.yaml", "reference: gone.rs");
    desk.run("regen week/double").is_refused("`reference` in gridjudge.yaml names it");
    desk.write("p/problem.yaml", "name: P").write("p/data/secret/1.in", "1\n");
    desk.write("p/data/secret/1.ans", "2\n").write("p/data/secret/2.ans", "4\n");
    desk.write("a.rs", DOUBLE).run("grade p a.rs").is_refused("its input is missing");
}

#[test]
fn verify_warns_of_contest_files_that_no_site_would_host() {
    let desk = desk();
    let good = "start_time: 2030-01-01T10:00:00Z\nduration: 2:00:00";
    for (contest, teams, cause) in [
        ("duration: 2h", "team\nRed", Some("contest.yaml")),
        (good, "team,password\nRed,secret", Some("give a `username` with it")),
        (good, "Team;usrname;Password\nRed;red;secret", Some("did you mean `username`?")),
        (good, "team,username\nRed,same\nBlue,same", Some("line 2 gives the username `same`")),
        (good, "team,username,notes\nRed,red,\nRed,red,again\nBlue,,", None),
    ] {
        let run = desk
            .write("week/contest.yaml", contest)
            .write("week/teams.csv", teams)
            .run("verify week");
        assert_eq!(run.err.contains("would not host"), cause.is_some(), "{run:?}");
        assert!(cause.is_none_or(|cause| run.err.contains(cause)), "{run:?}");
    }
}

#[test]
fn stale_answers_are_not_exported() {
    let desk = desk();
    desk.write("week/double/gridjudge.yaml", "reference: own.rs\ntime_limit: 2");
    assert_eq!(desk.write("week/double/own.rs", DOUBLE).run("regen week/double").status, 0);
    desk.write("week/double/own.rs", format!("// The same answers.\n{DOUBLE}"));
    assert_eq!(desk.run("export week/double fresh.zip").status, 0);
    desk.write("week/double/own.rs", DOUBLE.replace("2 *", "3 *"));
    desk.run("export week/double stale.zip").is_refused("case 1 is stale");
    assert!(!desk.path("stale.zip").exists());
}

#[test]
fn a_saved_case_lands_in_its_problem_and_is_named_like_the_others() {
    let desk = Desk::empty();
    desk.write("p/cases/1.in", "4\n").write("p/cases/1.out", "8\n").write("right.rs", DOUBLE);
    desk.write("wrong.rs", DOUBLE.replace("2 *", "4 +"));
    desk.write("five.rs", "fn main() { println!(\"5\") }");
    let stress = |name: &str| {
        let mut command =
            desk.command(BINARY, "stress p wrong.rs --reference right.rs --count 1 --time 10000");
        command.args(["--save", name, "--generator", "five.rs {seed}"]).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&stress("cases/2").stderr).contains("give p/cases/2"));
    assert!(!desk.path("cases").exists());
    assert_eq!(stress("p/cases/2").status.code(), Some(1));
    assert_eq!(desk.read("p/cases/2.out"), "10\n");
}

#[test]
fn a_collection_after_improve_is_pointed_out() {
    let desk = Desk::empty();
    desk.write("my.sok", "#####\n#@$.#\n#####\n");
    desk.run("solve sokoban --improve my.sok").is_refused("name the collection before that flag");
}
