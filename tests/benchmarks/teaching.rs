//! What generating and replaying cost, as ratios to plain tools in the same run.
//!
//! `cargo bench --bench speed -- teaching`. `docs/figures.md` says what the environment variables must
//! name. The baselines confirm the cost of everything that is generated.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Collection, Game};
use serde_json::json;

use super::Result;
use super::measure::{medians, seconds};
use crate::support::{Desk, Run};

const SEEDS: u32 = 50;
const TURNS: usize = 3;
const STEPS: usize = 10_000_000;

pub fn run() -> Result<()> {
    let [klotski, sokoban, folder] =
        ["KLOTSKI_BASELINE", "SOKOBAN_BASELINE", "SOKOBAN_LEVELS"].map(path_in);
    boards(&klotski);
    levels(&sokoban, &folder.join("random.xsb"));
    replay();
    Ok(())
}

fn boards(baseline: &Path) {
    let desk = Desk::empty();
    let make = || {
        let (time, boards) = generated(&desk, "klotski --size 4x5 --cost 60..100");
        let lists = boards.iter().map(|list| list.strip_prefix("1\n").expect("one board"));
        desk.write("boards", format!("{SEEDS}\n{}", String::from_iter(lists)));
        time
    };
    let solve = || {
        let (time, costs) = solved(&desk, baseline, "30000000", &desk.path("boards"));
        confirm(&costs, 60..=100);
        5.0 * time / f64::from(SEEDS)
    };
    report("a board", "the baseline on 5 of them", medians(TURNS, [&make, &solve]));
}

fn levels(baseline: &Path, yardstick: &Path) {
    let desk = Desk::empty();
    let make = || {
        let (time, levels) = generated(&desk, "sokoban --size 10x10 --boxes 3 --cost 80..150");
        desk.write("levels", levels.join("\n"));
        time
    };
    let solve = || solved(&desk, baseline, "1 2", yardstick).0;
    report("a level", "the baseline on random.xsb", medians(TURNS, [&make, &solve]));
    let (time, costs) = solved(&desk, baseline, "1 2", &desk.path("levels"));
    confirm(&costs, 80..=150);
    println!("the baseline solves such a level in {:.0} ms", 1e3 * time / f64::from(SEEDS));
}

/// A random walk, since the processor would learn a pattern and make the replay look faster.
fn replay() {
    const LEVEL: &str = "#########\n#*      #\n# #  #  #\n#@      #\n#   #   #\n#########\n";
    let desk = Desk::empty();
    let mut game = Game::new(Collection::parse(LEVEL).unwrap().only_level().unwrap());
    let mut noise = blake3::Hasher::new().finalize_xof();
    let steps = std::iter::repeat_with(|| {
        let mut block = [0; 64];
        noise.fill(&mut block);
        block.map(|byte| Direction::ALL[usize::from(byte % 4)])
    });
    let legal = steps.flatten().filter(|&step| game.step(step).is_ok());
    let walk = String::from_iter(legal.take(STEPS).map(|step| step.letter().to_ascii_lowercase()));
    desk.write("level", LEVEL).write("walk", walk);
    let replay = || {
        let (time, run) = seconds(|| desk.run("replay sokoban level walk --json"));
        run.has(0, &[json!({"moves": STEPS})]);
        time
    };
    let hash = || {
        let (time, ended) = seconds(|| desk.command("sha256sum", "walk").output().unwrap());
        assert!(ended.status.success(), "{ended:?}");
        time
    };
    report("10 million steps", "sha256sum", medians(11, [&replay, &hash]));
}

/// The mean time of a whole process on one core, and what each seed gave.
fn generated(desk: &Desk, request: &str) -> (f64, Vec<String>) {
    let make = |seed| desk.run(&format!("generate {request} --jobs 1 --seed {seed}")).out;
    let (time, puzzles) = seconds(|| (1..=SEEDS).map(make).collect());
    (time / f64::from(SEEDS), puzzles)
}

/// The time of a baseline's whole process, and the costs that it found.
fn solved(desk: &Desk, baseline: &Path, arguments: &str, input: &Path) -> (f64, Vec<i64>) {
    let mut command = desk.command(baseline.to_str().expect("a path in UTF-8"), arguments);
    command.stdin(File::open(input).unwrap_or_else(|cause| panic!("{}: {cause}", input.display())));
    let (time, run) = seconds(|| Run::from(command.output().expect("the baseline runs")));
    assert_eq!(run.status, 0, "{run:?}");
    (time, run.out.lines().filter_map(|line| line.split(' ').next()?.parse().ok()).collect())
}

fn confirm(costs: &[i64], range: RangeInclusive<i64>) {
    let right = costs.iter().filter(|cost| range.contains(cost)).count();
    assert_eq!(right, SEEDS as usize, "not all of {costs:?} lie in {range:?}");
}

fn report(what: &str, yardstick: &str, [ours, theirs]: [f64; 2]) {
    let (ratio, ours, theirs) = (ours / theirs, 1e3 * ours, 1e3 * theirs);
    println!("{what}: {ours:.0} ms, {yardstick} {theirs:.0} ms: {ratio:.2} times as long");
}

fn path_in(variable: &str) -> PathBuf {
    let path = std::env::var_os(variable).and_then(|path| std::fs::canonicalize(path).ok());
    path.unwrap_or_else(|| panic!("{variable} must name a path that exists; see docs/figures.md"))
}
