//! The collections of boards that are kept beside the repository, against their answers.

use std::path::Path;

use gridjudge_puzzles::klotski::{Board, Metric, parse_boards};
use gridjudge_reference::Budget;
use gridjudge_reference::klotski::Plan;

use super::optimum_by;

fn collection(name: &str) -> Vec<(Board, Option<u64>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/klotski");
    let read = |ending| std::fs::read_to_string(folder.join(name).with_extension(ending)).unwrap();
    let boards = parse_boards(&read("in")).unwrap();
    let counts: Vec<Option<u64>> = (read("ans").split_whitespace())
        .map(|count| (count != "-1").then(|| count.parse().unwrap()))
        .collect();
    assert_eq!(boards.len(), counts.len());
    boards.into_iter().zip(counts).collect()
}

fn check(name: &str, plan: Plan) {
    let budget = Budget { extra_threads: 1, ..Budget::default() };
    for (board, count) in collection(name) {
        assert_eq!(optimum_by(plan, &board, Metric::Moves, &budget), count, "{plan:?}\n{board}");
    }
}

fn check_by_every_search(name: &str) {
    check(name, Plan::default());
    check(name, Plan { bitboards: false, ..Plan::default() });
    check(name, Plan { explosive_children: 0, ..Plan::default() });
}

#[test]
#[ignore = "needs ../shared"]
fn traps() {
    check_by_every_search("traps");
}

#[test]
#[ignore = "needs ../shared"]
fn random() {
    check_by_every_search("random");
}

#[test]
#[ignore = "needs ../shared"]
fn published() {
    check_by_every_search("published");
}

#[test]
#[ignore = "needs ../shared"]
fn big() {
    check("big", Plan::default());
}
