//! Timing for the benchmarks.

use std::process::Command;
use std::time::Instant;

/// How long `work` took, and what it gave.
pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed().as_secs_f64(), result)
}

/// The median figure of each way. The ways take turns, so that noise falls on all alike.
pub fn medians<const N: usize>(turns: usize, ways: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..turns).map(|_| ways.map(|way| way())).collect();
    std::array::from_fn(|way| {
        let mut figures: Vec<f64> = rounds.iter().map(|round| round[way]).collect();
        figures.sort_by(f64::total_cmp);
        figures[turns / 2]
    })
}

/// A command's peak resident size, from GNU time. Started from here, it would be charged ours.
pub fn peak_mebibytes(command: &Command) -> f64 {
    let mut timed = Command::new("time");
    timed.args(["--format", "%M"]).arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    let ended = timed.output().expect("GNU time runs");
    assert!(ended.status.success(), "{ended:?}");
    let notes = String::from_utf8_lossy(&ended.stderr);
    notes.lines().last().and_then(|line| line.parse::<f64>().ok()).expect("a size in KiB") / 1024.0
}
