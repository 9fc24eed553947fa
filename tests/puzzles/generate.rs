use std::collections::HashSet;

use gridjudge_puzzles::grid::Grid;

use crate::support::Desk;

#[test]
fn what_is_generated_solves_to_the_cost_that_was_stated() {
    let desk = Desk::empty();
    for (puzzle, flags) in [
        ("klotski", ""),
        ("klotski", " --size 9x8 --shapes polyominoes --walls 3"),
        ("sokoban", " --size 8x7"),
        ("sokoban", " --size 7x8 --boxes 2 --notation cody"),
    ] {
        let command = format!("generate {puzzle} --seed 5 --count 3 --cost 20..40{flags}");
        let solved = desk.pipe(&desk.run(&command).out, &format!("solve {puzzle} --json"));
        assert_eq!(solved.each("status"), "optimal|optimal|optimal");
        assert_eq!(solved.each("cost"), desk.run(&(command + " --json")).each("cost"));
        assert!(solved.json().iter().all(|one| (20..=40).contains(&one["cost"].as_u64().unwrap())));
    }
}

#[test]
fn the_seed_decides_and_neither_the_jobs_nor_the_count() {
    let desk = Desk::empty();
    for puzzle in ["klotski --size 4x4", "sokoban --size 7x7"] {
        let made = |flags: &str| desk.run(&format!("generate {puzzle} --json {flags}")).out;
        let six = made("--seed 9 --count 6 --jobs 1");
        assert_eq!((six.lines().count(), &six), (6, &made("--seed 9 --count 6 --jobs 5")));
        assert_eq!(six.lines().next(), made("--seed 9").lines().next());
        assert_ne!(six.lines().next(), made("--seed 10").lines().next());
    }
}

#[test]
fn no_two_are_alike_when_turned_or_mirrored() {
    for puzzle in ["klotski --size 3x3 --cost 3..9", "sokoban --size 6x6 --boxes 1 --cost 4..20"] {
        let run = Desk::empty().run(&format!("generate {puzzle} --count 40 --json"));
        let mut seen = HashSet::new();
        for board in run.each("board").split('|') {
            let rows = board.lines().filter(|row| !row.starts_with("field")).map(Vec::from);
            let images = HashSet::<_>::from_iter(
                Grid::from_rows(&Vec::from_iter(rows), b' ').images().map(|image| {
                    // A tile is known by its first square, since its name is arbitrary.
                    let first = |symbol| image.points().find(|&point| image[point] == symbol);
                    image.map(|_, symbol| match symbol.is_ascii_alphabetic() {
                        true => Ok(first(symbol)),
                        false => Err(symbol),
                    })
                }),
            );
            assert!(images.into_iter().all(|image| seen.insert(image)), "{board}");
        }
        assert_eq!(run.json().len(), 40);
    }
}

#[test]
fn an_impossible_request_says_what_was_reached_and_keeps_what_was_made() {
    let desk = Desk::empty();
    let run = desk.run("generate sokoban --size 6x3 --cost 50..60 --time-limit 1");
    assert!(run.status == 1 && run.out.is_empty(), "{run:?}");
    assert!(run.err.contains("0 of 1 level at moves + pushes = 50..60; the range reached was 2.."));
    let run = desk.run("generate klotski --size 2x1 --count 2 --time-limit 1");
    assert!(run.status == 1 && run.err.contains("Most boards were like earlier ones"), "{run:?}");
    assert_eq!(desk.pipe(&run.out, "solve klotski").out, "1\n");
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    for (request, cause) in [
        ("klotski --cost 9..3", "the low end comes first: 3..9"),
        ("klotski --cost -1..3", "expected LOW..HIGH"),
        ("klotski --count 0", "--count"),
        ("klotski --size 4", "expected WIDTHxHEIGHT"),
        ("klotski --size 0x4", "2 squares that are not walls"),
        ("klotski --size 40x40", "1024 squares"),
        ("klotski --walls 19", "2 squares that are not walls"),
        ("klotski --size 1x9 --shapes polyominoes", "a polyomino needs"),
        ("sokoban --size 4x4", "at least 5 by 3"),
        ("sokoban --size 33x9", "the limit is 32 a side"),
        ("sokoban --boxes 0", "from 1 to 16 boxes"),
        ("sokoban --size 5x3 --boxes 2", "2 boxes leave no room"),
    ] {
        Desk::empty().run(&format!("generate {request}")).is_refused(cause);
    }
}
