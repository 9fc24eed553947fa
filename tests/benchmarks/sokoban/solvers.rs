//! Runs each Sokoban solver on one level at a time, and replays what it finds.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::sokoban::{Level, replay};
use gridjudge_reference::sokoban::Aim;
use serde::{Deserialize, Serialize};

use super::{Result, path_in};

const MEMORY_LIMIT: &str = "4096";

#[derive(Clone, Copy)]
pub struct Task {
    pub aim: Aim,
    pub seconds: u32,
    pub threads: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Own,
    Earlier,
    Festival,
    Baseline,
}

/// What a solver made of one level.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Attempt {
    pub steps: String,
    pub cost: Option<u64>,
    pub is_optimal: bool,
    pub lower_bound: u64,
    pub seconds: f64,
    /// Processor time, by which a loaded machine shows.
    used: f64,
}

impl Solver {
    /// Those whose programs are known, and that `SOKOBAN_ONLY` names if it is set.
    pub fn at_hand() -> impl Iterator<Item = Self> {
        let is_named = |solver: &Self| {
            std::env::var("SOKOBAN_ONLY").map_or(true, |only| only.contains(&format!("{solver:?}")))
        };
        let all = [Self::Own, Self::Earlier, Self::Festival, Self::Baseline].into_iter();
        all.filter(move |solver| solver.program().is_ok() && is_named(solver))
    }

    /// The peer proves nothing, and the baseline solves no big level.
    pub fn can_do(self, task: Task) -> bool {
        match self {
            Self::Own | Self::Earlier => true,
            Self::Festival => task.aim == Aim::Any,
            Self::Baseline => task.seconds == 1,
        }
    }

    fn program(self) -> Result<PathBuf> {
        match self {
            Self::Own => path_in("SOKOBAN_PROGRAM").or(Ok(env!("CARGO_BIN_EXE_gridjudge").into())),
            Self::Earlier => path_in("SOKOBAN_EARLIER"),
            Self::Festival => path_in("SOKOBAN_PEER"),
            Self::Baseline => path_in("SOKOBAN_BASELINE"),
        }
    }

    /// Nothing is tried in place of `None`. `SOKOBAN_KEEP` keeps the attempts of these very programs.
    pub fn attempts<'a>(
        self,
        levels: impl Iterator<Item = Option<&'a Level>>,
        task: Task,
    ) -> Result<Vec<Attempt>> {
        let program =
            fs::canonicalize(self.program()?).map_err(|cause| format!("{self:?}: {cause}"))?;
        let (Task { aim, seconds, threads }, version) = (task, blake3::hash(&fs::read(&program)?));
        let attempt = |level: Option<&Level>| {
            let Some(level) = level else { return Ok(Attempt::default()) };
            let key = blake3::hash(
                format!("{version} {} {seconds} {threads} {level}", aim.name()).as_bytes(),
            );
            let kept =
                path_in("SOKOBAN_KEEP").ok().map(|folder| folder.join(key.to_hex().as_str()));
            if let Some(bytes) = kept.as_ref().and_then(|kept| fs::read(kept).ok()) {
                return Ok(serde_json::from_slice(&bytes)?);
            }
            let attempt = self.attempt(&program, level, task)?;
            let bytes = serde_json::to_vec(&attempt)?;
            kept.map(|kept| fs::write(kept, bytes)).transpose()?;
            Ok(attempt)
        };
        let attempts: Vec<Attempt> = levels.map(attempt).collect::<Result<_>>()?;
        let (taken, used) =
            attempts.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.seconds, sum.1 + one.used));
        println!("  {self:?} took {taken:.0} s, with {:.0}% of a core", 100.0 * used / taken);
        Ok(attempts)
    }

    fn attempt(self, program: &Path, level: &Level, task: Task) -> Result<Attempt> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("level.xsb"), level.to_string())?;
        let (started, used) = (Instant::now(), seconds_of_children()?);
        let mut attempt = match self {
            Self::Own | Self::Earlier => by_gridjudge(program, folder.path(), task)?,
            Self::Festival | Self::Baseline => self.by_other(program, folder.path(), task)?,
        };
        (attempt.seconds, attempt.used) =
            (started.elapsed().as_secs_f64(), seconds_of_children()? - used);
        // None of these levels starts solved.
        if !attempt.steps.is_empty() {
            let replay = replay(level, &mut Scanner::new(attempt.steps.as_bytes()))?;
            if let Some(flaw) = replay.flaw() {
                return Err(
                    format!("{self:?}: {}: {}\n{level}", attempt.steps, flaw.message).into()
                );
            }
            attempt.cost = Some(replay.game.cost(task.aim.metric()));
        }
        if self == Self::Baseline {
            (attempt.is_optimal, attempt.lower_bound) =
                (attempt.cost.is_some(), attempt.cost.unwrap_or(0));
        }
        Ok(attempt)
    }

    /// Its limit is on processor time, so other load takes nothing from it.
    fn by_other(self, program: &Path, folder: &Path, task: Task) -> Result<Attempt> {
        let (metric, is_peer) = (task.aim.metric(), self == Self::Festival);
        let arguments = if is_peer {
            // It divides its own limit among eight strategies, so a short one would starve the best.
            "level.xsb -cores 1 -time 600 -out_file out.sok".to_owned()
        } else {
            format!("{} {} {}", metric.cost(1, 0), metric.cost(1, 1), u32::MAX)
        };
        // The peer takes half a second to clear its tables, whatever the level.
        let seconds = task.seconds * task.threads + u32::from(is_peer);
        let script = format!("ulimit -c 0; ulimit -t {seconds}; exec \"$0\" {arguments}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).arg(program).current_dir(folder).stderr(Stdio::inherit());
        let ended = command.stdin(File::open(folder.join("level.xsb"))?).output()?;
        // Without a status, a signal has ended it: the one at its limit.
        if ended.status.code().is_some_and(|code| code != 0) {
            return Err(format!("{} failed: {}", program.display(), ended.status).into());
        }
        let steps = if is_peer {
            let text = fs::read_to_string(folder.join("out.sok")).unwrap_or_default();
            text.lines().skip_while(|line| line.trim() != "Solution").nth(1).map(str::to_owned)
        } else {
            String::from_utf8(ended.stdout)?.split_whitespace().nth(2).map(str::to_owned)
        };
        Ok(Attempt { steps: steps.unwrap_or_default(), ..Attempt::default() })
    }
}

/// Its limit is on the clock, as for a user.
fn by_gridjudge(program: &Path, folder: &Path, task: Task) -> Result<Attempt> {
    let ended = Command::new(program)
        .args(["solve", "sokoban", "level.xsb", "--json", "--metric", task.aim.name()])
        .args(["--jobs", &task.threads.to_string(), "--time-limit", &task.seconds.to_string()])
        .args(["--memory-limit", MEMORY_LIMIT])
        .current_dir(folder)
        .output()?;
    let failed = || format!("gridjudge is wrong: {ended:?}");
    let report: serde_json::Value = serde_json::from_slice(&ended.stdout).map_err(|_| failed())?;
    let lower_bound = report["lower_bound"].as_u64().filter(|_| report["status"] != "unsolvable");
    Ok(Attempt {
        steps: report["solution"].as_str().unwrap_or("").to_owned(),
        is_optimal: report["status"] == "optimal",
        lower_bound: lower_bound.ok_or_else(failed)?,
        ..Attempt::default()
    })
}

/// The processor time of the children that have ended, which Linux gives in hundredths.
fn seconds_of_children() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/stat")?;
    let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? / 100.0)).sum()
}
