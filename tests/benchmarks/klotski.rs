//! The Klotski solver beside a specialist and a plain baseline, as ratios from one run.
//!
//! `cargo bench --bench speed -- klotski [PART...]`. `docs/figures.md` says
//! what the environment variables must name. Every answer is checked, on both sides.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use gridjudge_puzzles::klotski::{Board, Metric, parse_boards, write_boards};
use gridjudge_reference::Budget;
use gridjudge_reference::klotski::solve;

use super::Result;

/// The numbers, in `published.in`, of the boards on which the specialist is met.
const CLASSIC_BOARDS: [usize; 2] = [6, 10];
/// How often the two sides take turns, and how often each solves a classic board in its turn.
const TURNS: usize = 7;
const SOLVES: usize = 101;
/// A run of gridjudge is short, so a disturbance weighs more in it than in one of the baseline.
const RUNS_IN_A_TURN: usize = 5;
const MEMORY_LIMIT: [&str; 2] = ["--memory-limit", "4096"];
const HUGE_LIMITS: [&str; 4] = ["--time-limit", "600", "--memory-limit", "15360"];

pub fn run(wanted: &[&str]) -> Result<()> {
    let parts = if wanted.is_empty() { &["classic", "published", "big"] } else { wanted };
    parts.iter().try_for_each(|&part| match part {
        "classic" => against_peer(),
        "published" => against_baseline("published", 1, 3),
        "big" => against_baseline("big", 2, 1),
        "huge" => huge(),
        _ => Err(format!("{part} is not one of classic, published, big and huge").into()),
    })
}

/// Times the solving alone, from a parsed board to its moves, on one thread.
fn against_peer() -> Result<()> {
    let published = Collection::read("published")?;
    for number in CLASSIC_BOARDS {
        let (board, count) = (&published.boards[number - 1], &published.counts[number - 1]);
        let input = tempfile::NamedTempFile::new()?;
        fs::write(&input, write_boards(std::slice::from_ref(board)))?;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            let peer = Run::of(&path_in("KLOTSKI_PEER")?, &[&SOLVES.to_string()], input.path())?;
            let (moves, seconds) = peer.output.split_once(' ').ok_or("the peer printed no time")?;
            agree("the peer", &[moves], &[count])?;
            theirs.push(seconds.trim().parse()?);
            let times: Result<_> = (0..SOLVES).map(|_| seconds_to_solve(board, count)).collect();
            ours.push(median(times?));
        }
        let (ours, theirs) = (median(ours) * 1e3, median(theirs) * 1e3);
        let ratio = theirs / ours;
        println!("{count}-move board: {ours:.2} ms, peer {theirs:.2} ms: {ratio:.1} times as fast");
    }
    Ok(())
}

fn seconds_to_solve(board: &Board, count: &str) -> Result<f64> {
    let started = Instant::now();
    let report = solve(board, Metric::Moves, &Budget::default())?;
    let seconds = started.elapsed().as_secs_f64();
    let solution = report.outcome.solution().ok_or("gridjudge found no solution")?;
    agree("gridjudge", &[&solution.cost.to_string()], &[count])?;
    Ok(seconds)
}

/// Times both whole processes. The baseline has only one thread.
fn against_baseline(name: &str, jobs: usize, turns: usize) -> Result<()> {
    let (collection, jobs) = (Collection::read(name)?, jobs.to_string());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..turns {
        for _ in 0..RUNS_IN_A_TURN {
            let flags = [["--jobs", &jobs], MEMORY_LIMIT].concat();
            let run = Run::gridjudge(&flags, &collection.path)?;
            let counts: Vec<_> = run.output.split_whitespace().collect();
            agree("gridjudge", &counts, &collection.counts)?;
            ours.push(run);
        }
        let run = Run::of(&path_in("KLOTSKI_BASELINE")?, &[], &collection.path)?;
        let counts: Vec<_> = run.output.lines().filter_map(|line| line.split(' ').next()).collect();
        agree("the baseline", &counts, &collection.counts)?;
        theirs.push(run);
    }
    let medians = |figure: fn(&Run) -> f64| {
        [&ours, &theirs].map(|runs| median(runs.iter().map(figure).collect()))
    };
    let [time, their_time] = medians(|run| run.seconds);
    let [memory, their_memory] = medians(|run| run.peak_mebibytes);
    println!(
        "{name}, --jobs {jobs}: {time:.2} s in {memory:.0} MiB, baseline {their_time:.1} s in \
         {their_memory:.0} MiB: {:.0} times as fast in 1/{:.1} of the memory",
        their_time / time,
        their_memory / memory,
    );
    Ok(())
}

/// These boards are beyond the baseline, and their counts unconfirmed, so this only reports.
fn huge() -> Result<()> {
    let collection = Collection::read("huge")?;
    for (number, count) in (1..).zip(&collection.counts) {
        let level = ["--json", "--level", &format!("{number}")];
        let run = Run::gridjudge(&[&level[..], &HUGE_LIMITS].concat(), &collection.path)?;
        let report: serde_json::Value = serde_json::from_str(&run.output)?;
        println!(
            "huge {number}: {}, at least {} (published {count}), {} positions, {:.1} s in {:.0} MiB",
            report["status"],
            report["lower_bound"],
            report["positions"],
            run.seconds,
            run.peak_mebibytes,
        );
    }
    Ok(())
}

struct Collection {
    path: PathBuf,
    boards: Vec<Board>,
    counts: Vec<String>,
}

impl Collection {
    fn read(name: &str) -> Result<Self> {
        let path = path_in("KLOTSKI_BOARDS")?.join(name).with_extension("in");
        let read = |path: &Path| {
            fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))
        };
        let boards = parse_boards(&read(&path)?)?;
        let counts = read(&path.with_extension("ans"))?;
        Ok(Self { path, boards, counts: counts.split_whitespace().map(String::from).collect() })
    }
}

/// A process that has ended.
struct Run {
    output: String,
    seconds: f64,
    peak_mebibytes: f64,
}

impl Run {
    fn gridjudge(flags: &[&str], input: &Path) -> Result<Self> {
        let arguments = [&["solve", "klotski"], flags].concat();
        Self::of(Path::new(env!("CARGO_BIN_EXE_gridjudge")), &arguments, input)
    }

    fn of(program: &Path, arguments: &[&str], input: &Path) -> Result<Self> {
        let started = Instant::now();
        let ended = Command::new("time")
            .args(["--format", "%M"])
            .arg(program)
            .args(arguments)
            .stdin(File::open(input)?)
            .output()
            .map_err(|cause| format!("cannot run GNU time: {cause}"))?;
        let seconds = started.elapsed().as_secs_f64();
        let notes = String::from_utf8_lossy(&ended.stderr);
        if ended.stdout.is_empty() {
            return Err(format!("{} printed nothing: {notes}", program.display()).into());
        }
        let kibibytes: f64 = notes.lines().last().unwrap_or_default().parse()?;
        let output = String::from_utf8(ended.stdout)?;
        Ok(Self { output, seconds, peak_mebibytes: kibibytes / 1024.0 })
    }
}

fn path_in(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    Ok(path.ok_or_else(|| format!("{variable} is not set; see docs/figures.md"))?)
}

fn agree(who: &str, counts: &[&str], expected: &[impl AsRef<str>]) -> Result<()> {
    match counts.iter().copied().eq(expected.iter().map(AsRef::as_ref)) {
        true => Ok(()),
        false => Err(format!("{who} gave a wrong answer among {}", counts.join(" ")).into()),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
