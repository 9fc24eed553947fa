//! Players' Sokoban collections: `replay`, and `solve --improve --output`.

use serde_json::json;

use crate::support::Desk;

const DETOUR: &str = "######\n#    #\n#+$  #\n######\n";
const STEP: &str = "#####\n#@$.#\n#####\n";
const BROKEN: &str = "#######\n#@$.$ #\n#######\n";
const IN_PLACE: &str = "solve sokoban c.sok --improve --output c.sok";

/// Level 1 can be improved, level 2 cannot, and level 3 has no solution yet.
fn collection() -> String {
    format!(
        "Collection: Mine\n\nDetour\n\n{DETOUR}Author: Me\n\nSolution 7/1\nurrrdlL\n\n\
         SaveGame\nur*r\n\nDull\n\n{STEP}\nReverse Mode Solution\n[r]L\n\nThird\n\n{STEP}"
    )
}

fn entry(counts: &str, moves: &str) -> String {
    format!("\nSolution {counts} (gridjudge, optimal in moves+pushes)\n{moves}\n")
}

fn improved() -> String {
    collection().replace("ur*r\n", &format!("ur*r\n{}", entry("5/1", "urrdL"))) + &entry("1/1", "R")
}

fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("c.sok", collection());
    desk
}

#[test]
fn replay_takes_only_the_solutions_for_solutions() {
    let desk = desk();
    let run = desk.run("replay sokoban c.sok --json --explain");
    let reversed = json!({"title": "Dull", "status": "solved", "moves": 1, "optimum": 2});
    run.has(0, &[json!({"title": "Detour", "moves": 7}), reversed]);
    assert!(run.err.contains("1 saved game, not replayed"), "{run:?}");
    desk.pipe("[r]L", "replay sokoban c.sok - --level 3 --json").has(0, &[json!({"score": 2})]);
    desk.pipe("[]U", "replay sokoban c.sok - --level 3 --json --explain --picture p.svg")
        .has(1, &[json!({"status": "illegal", "step": 1})]);
    desk.write("saved.sok", format!("{STEP}\nSaveGame\nR\n"));
    desk.run("replay sokoban saved.sok").is_refused("only saved games");
    desk.run("solve sokoban saved.sok --improve --output out.sok --json")
        .has(0, &[json!({"given_cost": 2, "added": true})]);
}

#[test]
fn the_better_solutions_are_added_once_and_a_table_shows_them() {
    let desk = desk();
    let run = desk.run("solve sokoban c.sok --improve --output out.sok");
    let table = "\
level  before  after  result             title
    1     7/1    5/1  improved, optimal  Detour
    2     1/1    1/1  kept, optimal      Dull
    3       -    1/1  new, optimal       Third
total     8/2    6/2
Counts are moves/pushes. The total is of the 2 levels that had a solution before.
";
    assert_eq!((run.status, &*run.out), (0, table));
    assert_eq!([desk.read("c.sok"), desk.read("out.sok")], [collection(), improved()]);
    assert_eq!(desk.pipe(&collection(), "solve sokoban --improve --output -").out, improved());
    for added in ["true|false|true", "false|false|false"] {
        assert_eq!(desk.run(&format!("{IN_PLACE} --json")).each("added"), added);
        assert_eq!(desk.read("c.sok"), improved());
    }
}

#[test]
fn one_level_another_file_or_no_start_still_writes_the_whole_collection() {
    let desk = desk();
    desk.run("solve sokoban c.sok --improve --output out.sok --level 3");
    assert_eq!(desk.read("out.sok"), collection() + &entry("1/1", "R"));
    let run = desk.run("solve sokoban c.sok --output out.sok --json");
    assert_eq!(
        (run.each("given_cost"), desk.read("out.sok")),
        ("null|null|null".into(), improved())
    );
    desk.write("mine.txt", "urrdL\n?\nR\n");
    let run = desk.run("solve sokoban c.sok --improve mine.txt --output c.sok --json");
    assert_eq!((run.each("given_cost"), desk.read("c.sok")), ("6|null|2".into(), improved()));
}

#[test]
fn the_other_count_breaks_ties() {
    let desk = Desk::empty();
    let room = "#######\n#     #\n#  $  #\n#@   .#\n#######\n";
    desk.write("c.sok", format!("{room}\nSolution 11/3\nrrrlluRRurD\n"));
    for (metric, cost) in [("pushes", 3), ("pushes/moves", 3), ("moves", 7), ("moves/pushes", 7)] {
        let best = json!({"status": "optimal", "metric": metric, "cost": cost, "moves": 7,
            "pushes": 3, "given_moves": 11, "given_pushes": 3, "added": true});
        desk.run(&format!("solve sokoban c.sok --improve --output o.sok --metric {metric} --json"))
            .has(0, &[best]);
        assert!(desk.read("o.sok").contains(&format!("7/3 (gridjudge, optimal in {metric})\n")));
    }
    let run = desk.run("solve sokoban c.sok --improve --metric pushes/moves");
    assert!(run.err.contains("pushes/moves = 3/7 (given: 3/11), proved optimal"), "{run:?}");
}

#[test]
fn a_bad_level_or_solution_is_reported_and_the_rest_go_on() {
    let desk = Desk::empty();
    let text = format!("{STEP}\nSolution\nR(\n\nSolution\nL\n\n{BROKEN}\n{STEP}\nSolution\nR\n");
    desk.write("c.sok", &text);
    let run = desk.run("replay sokoban c.sok --json");
    assert_eq!((run.status, &*run.each("status")), (2, "invalid|illegal|invalid|solved"));
    assert!(run.err.contains("level 2: c.sok: line 11: this level has 2 boxes but 1"), "{run:?}");

    let run = desk.run("solve sokoban c.sok");
    assert_eq!((run.status, &*run.out), (2, "1 1\nR\n?\n1 1\nR\n"));
    let again = desk.pipe(&run.out, "replay sokoban c.sok - --json");
    assert_eq!(again.each("status"), "solved|invalid|solved");

    let run = desk.run(&format!("{IN_PLACE} --json"));
    assert_eq!((run.status, &*run.each("status")), (2, "optimal|invalid|optimal"));
    assert!(run.err.contains("line 9: no solution to level 1: step 1 is illegal"), "{run:?}");
    assert_eq!(desk.read("c.sok"), text.replace("L\n", &format!("L\n{}", entry("1/1", "R"))));
}

#[test]
fn a_destination_that_will_not_do_is_refused_before_the_search() {
    let desk = desk();
    desk.write("c.slc", "<Level><L>#####</L><L>#@$.#</L><L>#####</L></Level>");
    desk.write("c.xml", desk.read("c.slc")).write("mine.txt", "?\nR\nR\n").write("locked.sok", "");
    let mut permissions = desk.path("locked.sok").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("locked.sok"), permissions).unwrap();
    let before = desk.snapshot("");
    for (arguments, cause) in [
        ("c.sok --output gone/out.sok", "there is no folder gone"),
        ("c.sok --output .", "this is a folder"),
        ("c.sok --output locked.sok", "it is read-only"),
        ("c.sok --output - --json", "cannot both go to standard output"),
        ("c.sok --improve mine.txt --output mine.txt", "would be overwritten"),
        ("c.sok --output out.slc", "no place for solutions"),
        ("c.xml --output c.xml", "no place for solutions"),
        ("c.sok --output out.sok --level 4", "there is no level 4"),
    ] {
        desk.run(&format!("solve sokoban {arguments}")).is_refused(cause);
    }
    assert_eq!(desk.snapshot(""), before);
    desk.run("solve sokoban c.slc --improve --output out.sok");
    desk.run("replay sokoban out.sok --json").has(0, &[json!({"moves": 1})]);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{MetadataExt, symlink};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::support::{BINARY, HALL, Run};

    #[test]
    fn the_file_is_replaced_by_renaming_and_a_link_stays() {
        let desk = desk();
        gridjudge_base::files::set_mode(&desk.path("c.sok"), 0o640).unwrap();
        std::fs::hard_link(desk.path("c.sok"), desk.path("old.sok")).unwrap();
        for (link, target) in [("dangling.sok", "new.sok"), ("link.sok", "c.sok")] {
            symlink(target, desk.path(link)).unwrap();
            desk.run(&format!("solve sokoban c.sok --improve --output {link}"));
            assert!(desk.path(link).is_symlink());
            assert_eq!(desk.read(target), improved());
        }
        assert_eq!(desk.read("old.sok"), collection());
        assert_eq!(desk.path("c.sok").metadata().unwrap().mode() & 0o777, 0o640);
    }

    /// Improves an easy level and two endless ones in place. Once the first is done, `edit` changes
    /// the file and the signal is sent. The second has a finished saved game, and so always a gain.
    fn interrupted(signal: Signal, edit: impl Fn(String) -> String) -> (Desk, Run) {
        let desk = Desk::empty();
        let found = desk.pipe(HALL, "solve sokoban --metric any").out;
        let moves = found.lines().nth(1).unwrap();
        desk.write("c.sok", format!("{STEP}\n{HALL}\nSaveGame\n{moves}\n\n{HALL}"));
        let mut child = desk.command(BINARY, &format!("{IN_PLACE} --jobs 1")).spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        notes.next();
        let saved = desk.read("c.sok");
        desk.write("c.sok", edit(saved.clone()));
        kill_process(Pid::from_child(&child), signal).unwrap();
        let err = Vec::from_iter(notes).join("\n");
        assert!(saved.contains(&entry("1/1", "R")), "{saved}");
        (desk, Run { err, ..child.wait_with_output().unwrap().into() })
    }

    #[test]
    fn ctrl_c_keeps_the_gains_and_what_was_edited_meanwhile() {
        for signal in [Signal::INT, Signal::TERM] {
            let (desk, run) = interrupted(signal, |text| format!("Added\n\n{DETOUR}\n{text}"));
            assert!(run.status == 1 && run.out.contains("gave up"), "{run:?}");
            assert!(desk.read("c.sok").starts_with("Added\n"));
            let replayed = desk.run("replay sokoban c.sok --json");
            assert_eq!((replayed.status, &*replayed.each("level")), (0, "2|3"));
        }
    }

    #[test]
    fn gains_that_have_lost_their_place_go_to_another_file() {
        let (desk, run) = interrupted(Signal::INT, |_| DETOUR.to_owned());
        assert!(run.status == 2 && run.err.contains("level 1 was changed or removed"), "{run:?}");
        assert_eq!(desk.read("c.sok"), DETOUR);
        let rescued = run.err.rsplit('/').next().unwrap();
        assert_eq!(desk.run(&format!("replay sokoban {rescued} --json")).each("level"), "1|2");
    }
}
