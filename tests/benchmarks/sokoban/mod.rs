//! The Sokoban solver beside its earlier release, a peer and a plain baseline, a process for each level.
//!
//! `cargo bench --bench speed -- sokoban [PART...]`. `docs/figures.md` says what the environment
//! variables must name. Every solution is replayed, and none may beat a bound.

mod solvers;

use std::path::PathBuf;

use gridjudge_puzzles::sokoban::{Collection, Level, Metric};
use gridjudge_reference::sokoban::Aim;

use self::solvers::{Attempt, Solver, Task};
use super::Result;

const SCORE: Aim = Aim::Best(Metric::MovesAndPushes);
const PARTS: [&str; 8] =
    ["microban", "xsokoban", "sasquatch", "hard", "proofs", "scores", "minute", "threads"];

pub fn run(wanted: &[&str]) -> Result<()> {
    let parts = if wanted.is_empty() { &PARTS } else { wanted };
    let task = |aim, seconds| Task { aim, seconds, threads: 1 };
    parts.iter().try_for_each(|&part| match part {
        "microban" => (Metric::ALL.iter().copied().map(Aim::Best).chain([Aim::Any]))
            .try_for_each(|aim| count("microban1", task(aim, 1))),
        "xsokoban" => count("xsokoban", task(Aim::Any, 10)),
        "sasquatch" => count("sasquatch1", task(Aim::Any, 10)),
        "hard" => count("hard", task(Aim::Any, 10)),
        "proofs" => count("xsokoban", task(Aim::Best(Metric::Pushes), 10)),
        "scores" => ["xsokoban", "sasquatch1"].into_iter().try_for_each(scores),
        "minute" => count("xsokoban", Task { threads: 2, ..task(Aim::Any, 60) }),
        "threads" => threads(),
        _ => Err(format!("{part} is not one of {}", PARTS.join(", ")).into()),
    })
}

/// How many levels each solver solves, or for a metric proves.
fn count(name: &str, task: Task) -> Result<()> {
    println!("{name}, {}, {} s and {} threads each", task.aim.name(), task.seconds, task.threads);
    let (levels, mut all) = (read(name)?, Vec::new());
    for solver in Solver::at_hand().filter(|solver| solver.can_do(task)) {
        let attempts = solver.attempts(levels.iter().map(Some), task)?;
        let has_met =
            |one: &Attempt| if task.aim == Aim::Any { one.cost.is_some() } else { one.is_optimal };
        let missed =
            (1..).zip(&attempts).filter(|(_, one)| !has_met(one)).map(|(number, _)| number);
        let missed = Vec::<usize>::from_iter(missed);
        println!("  {solver:?}: {}, not {missed:?}", levels.len() - missed.len());
        all.push(attempts);
    }
    agree(&all)
}

/// Moves + pushes, added up over the levels that the peer solves in 10 s and both releases solve.
fn scores(name: &str) -> Result<()> {
    let seconds = std::env::var("SOKOBAN_SCORE_SECONDS").map_or(Ok(20), |text| text.parse())?;
    println!("{name}, scores after {seconds} s");
    let (levels, first) = (read(name)?, Task { aim: Aim::Any, seconds: 10, threads: 1 });
    let peers = Solver::Festival.attempts(levels.iter().map(Some), first)?;
    let wanted = || levels.iter().zip(&peers).map(|(level, peer)| peer.cost.map(|_| level));
    let (mut solvers, mut all) = (vec![Solver::Festival], vec![peers.clone()]);
    for solver in Solver::at_hand().filter(|solver| matches!(solver, Solver::Own | Solver::Earlier))
    {
        all.push(solver.attempts(wanted(), Task { aim: SCORE, seconds, ..first })?);
        solvers.push(solver);
    }
    let shared = Vec::from_iter(
        (0..levels.len()).filter(|&at| all.iter().all(|own| own[at].cost.is_some())),
    );
    for (solver, own) in solvers.iter().zip(&all) {
        let sum =
            |figure: fn(&Attempt) -> u64| shared.iter().map(|&at| figure(&own[at])).sum::<u64>();
        println!(
            "  {solver:?}: {} on {} levels, above the peer on {}; bounds {}, proved {}",
            sum(|one| one.cost.unwrap_or(0)),
            shared.len(),
            shared.iter().filter(|&&at| own[at].cost > peers[at].cost).count(),
            sum(|one| one.lower_bound),
            sum(|one| one.is_optimal.into()),
        );
    }
    agree(&all)
}

/// One thread's time over two threads', on the levels that take one from 5 s up to the limit.
fn threads() -> Result<()> {
    let seconds = std::env::var("SOKOBAN_THREAD_SECONDS").map_or(Ok(60), |text| text.parse())?;
    let (levels, one) =
        ([read("hard")?, read("xsokoban")?].concat(), Task { aim: Aim::Any, seconds, threads: 1 });
    let alone = Solver::Own.attempts(levels.iter().map(Some), one)?;
    let is_slow = |attempt: &Attempt| attempt.cost.is_some() && attempt.seconds >= 5.0;
    let slow = levels.iter().zip(&alone).map(|(level, attempt)| is_slow(attempt).then_some(level));
    let together = Solver::Own.attempts(slow, Task { threads: 2, ..one })?;
    let pairs = Vec::from_iter(alone.iter().zip(&together).filter(|(alone, _)| is_slow(alone)));
    if pairs.iter().any(|(alone, together)| alone.steps != together.steps) {
        return Err("two threads gave another solution than one".into());
    }
    let mut gains =
        Vec::from_iter(pairs.iter().map(|(alone, together)| alone.seconds / together.seconds));
    gains.sort_by(f64::total_cmp);
    let median = gains.get(gains.len().saturating_sub(1) / 2).ok_or("no level took 5 s")?;
    println!("two threads are {median:.2} times as fast in the median of {gains:.2?}");
    Ok(())
}

/// Fails if one solver's solution beats another's bound.
fn agree(all: &[Vec<Attempt>]) -> Result<()> {
    for at in 0..all.first().map_or(0, Vec::len) {
        let best = all.iter().filter_map(|own| own[at].cost).min();
        if best.is_some_and(|best| all.iter().any(|own| own[at].lower_bound > best)) {
            return Err(format!("a solution of level {} beats a bound", at + 1).into());
        }
    }
    Ok(())
}

fn read(name: &str) -> Result<Vec<Level>> {
    let path = path_in("SOKOBAN_LEVELS")?.join(name).with_extension("xsb");
    let text =
        std::fs::read_to_string(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    Collection::parse(&text)?.levels.into_iter().map(|puzzle| Ok(puzzle.level?)).collect()
}

fn path_in(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    Ok(path.ok_or_else(|| format!("{variable} is not set; see docs/figures.md"))?)
}
