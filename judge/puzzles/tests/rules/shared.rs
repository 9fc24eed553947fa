//! Other people's files, which stay outside the repository.

use std::path::Path;

use gridjudge_base::text::decode;
use gridjudge_puzzles::sokoban::{Collection, Level, replay};

use crate::scanner;

fn read(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/sokoban").join(name);
    decode(&std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

fn levels(name: &str) -> Vec<Level> {
    let puzzles = Collection::parse(&read(name)).unwrap().levels.into_iter();
    puzzles
        .map(|one| one.level.unwrap_or_else(|error| panic!("{}", error.in_file(name.as_ref()))))
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_level_file_loads() {
    for (name, count) in [
        ("microban1.xsb", 155),
        ("sasquatch1.xsb", 50),
        ("xsokoban.xsb", 90),
        ("sokevo-dash-floor.sok", 107),
        ("jsoko-empty-rows-rle.sok", 8),
        ("random.xsb", 100),
    ] {
        assert_eq!(levels(name).len(), count, "{name}");
    }
    let (slc, xsb) = (levels("microban1-crlf.slc"), levels("microban1.xsb"));
    assert_eq!(slc.len(), xsb.len());
    assert!(slc.iter().zip(&xsb).all(|(one, other)| one.plays_like(other)));
}

#[test]
#[ignore = "needs ../shared"]
fn all_published_solutions_replay_to_their_counts() {
    let (table, microban) = (read("solutions.tsv"), levels("microban1.xsb"));
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 152);
    for row in rows {
        let ["microban1.xsb", number, moves, pushes, steps] = row[..] else { panic!("{row:?}") };
        let level = &microban[number.parse::<usize>().unwrap() - 1];
        let replay = replay(level, &mut scanner(steps)).unwrap();
        let listed = format!("{moves}/{pushes}").parse().unwrap();
        assert_eq!((replay.flaw(), replay.counts()), (None, listed), "level {number}");
    }
}
