//! The Sokoban solver beside a plain baseline and a peer, one process and one thread for each level.
//!
//! `cargo bench --bench speed -- sokoban [PART...]`. `docs/figures.md` says what
//! the environment variables must name. Every solution is replayed, and none may beat a bound.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::sokoban::{Collection, Level, Metric, replay};
use gridjudge_reference::sokoban::Aim;

use super::Result;

const SCORE: Metric = Metric::MovesAndPushes;
/// The seconds for a small level, and for a big one.
const SHORT: u32 = 1;
const LONG: u32 = 10;
const MEMORY_LIMIT: &str = "4096";

pub fn run(wanted: &[&str]) -> Result<()> {
    let parts = if wanted.is_empty() { &["microban", "xsokoban", "sasquatch"] } else { wanted };
    parts.iter().try_for_each(|&part| match part {
        "microban" => small(&Set::read("microban1")?),
        "xsokoban" => big(&Set::read("xsokoban")?),
        "sasquatch" => big(&Set::read("sasquatch1")?),
        "rivals" => rivals_alone(),
        _ => Err(format!("{part} is not one of microban, xsokoban, sasquatch and rivals").into()),
    })
}

/// Fills `SOKOBAN_KEEP`, so that later runs take only gridjudge's time.
fn rivals_alone() -> Result<()> {
    for (name, seconds) in [("microban1", SHORT), ("xsokoban", LONG), ("sasquatch1", LONG)] {
        let set = Set::read(name)?;
        for rival in [Rival::Festival, Rival::Baseline(SCORE)] {
            println!("{name}, {rival:?}: {}", summary(&set.by_rival(rival, seconds)?));
        }
    }
    Ok(())
}

fn small(set: &Set) -> Result<()> {
    for &metric in Metric::ALL {
        let theirs = set.by_rival(Rival::Baseline(metric), SHORT)?;
        let ours = set.by_gridjudge(Aim::Best(metric), SHORT, &theirs, |_| true)?;
        let proved = Vec::from_iter(ours.iter().map(|one| one.cost.filter(|_| one.is_optimal)));
        if proved
            .iter()
            .zip(&theirs)
            .any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
        {
            return Err("gridjudge and the baseline differ on an optimum".into());
        }
        println!("  proved {}; the baseline {}", summary(&proved), count(&theirs));
    }
    find(set, SHORT).map(drop)
}

fn big(set: &Set) -> Result<()> {
    let seconds =
        std::env::var("SOKOBAN_SCORE_SECONDS").map_or(Ok(2 * LONG), |text| text.parse())?;
    let (first, peers) = find(set, LONG)?;
    // Only the levels that both solve count, and each takes the whole time.
    let rivals = peers.as_ref().unwrap_or(&first);
    let ours =
        set.by_gridjudge(Aim::Best(SCORE), seconds, rivals, |index| rivals[index].is_some())?;
    println!("  proved {}", ours.iter().filter(|one| one.is_optimal).count());
    for (whose, theirs) in [("its own first", Some(&first)), ("the peer's", peers.as_ref())] {
        let Some(theirs) = theirs else { continue };
        let pairs = ours
            .iter()
            .zip(theirs)
            .filter_map(|(one, &other)| Some([one.cost?, other?, one.lower_bound]));
        let pairs = Vec::from_iter(pairs);
        let [own, other, bound] = [0, 1, 2].map(|n| pairs.iter().map(|pair| pair[n]).sum::<u64>());
        println!(
            "  on {} levels {own}, against {whose} {other}: {:.1}% lower, and higher on {}; bounds {bound}",
            pairs.len(),
            100.0 - 100.0 * own as f64 / other as f64,
            pairs.iter().filter(|[own, other, _]| own > other).count(),
        );
    }
    Ok(())
}

/// For each level the cost of a solution, if one was found.
type Costs = Vec<Option<u64>>;

/// The first solutions of gridjudge, and of the peer if there is one.
fn find(set: &Set, seconds: u32) -> Result<(Costs, Option<Costs>)> {
    let baselines = set.by_rival(Rival::Baseline(SCORE), seconds)?;
    let peers =
        path_in("SOKOBAN_PEER").ok().map(|_| set.by_rival(Rival::Festival, seconds)).transpose()?;
    let ours =
        set.by_gridjudge(Aim::Any, seconds, peers.as_ref().unwrap_or(&baselines), |_| true)?;
    let ours = Vec::from_iter(ours.iter().map(|one| one.cost));
    let peer = peers.as_deref().map_or("was not run".to_owned(), summary);
    println!("  solved {}; the baseline {}; the peer {peer}", summary(&ours), count(&baselines));
    Ok((ours, peers))
}

fn count(costs: &[Option<u64>]) -> usize {
    costs.iter().flatten().count()
}

fn summary(costs: &[Option<u64>]) -> String {
    let missed = (1..).zip(costs).filter(|(_, cost)| cost.is_none()).map(|(number, _)| number);
    format!("{}, not {:?}", count(costs), Vec::<usize>::from_iter(missed))
}

struct Set {
    name: &'static str,
    levels: Vec<Level>,
}

/// What gridjudge made of one level.
#[derive(Default)]
struct Attempt {
    cost: Option<u64>,
    is_optimal: bool,
    lower_bound: u64,
}

impl Set {
    fn read(name: &'static str) -> Result<Self> {
        let path = path_in("SOKOBAN_LEVELS")?.join(name).with_extension("xsb");
        let text =
            fs::read_to_string(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let levels = Collection::parse(&text)?.levels.into_iter().map(|puzzle| Ok(puzzle.level?));
        Ok(Self { name, levels: levels.collect::<Result<_>>()? })
    }

    /// Its limit is on the clock, as for a user, so this also prints how much of a core it had.
    fn by_gridjudge(
        &self,
        aim: Aim,
        seconds: u32,
        known: &Costs,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Attempt>> {
        let metric = if aim == Aim::Any { "any" } else { aim.metric().name() };
        let (started, used) = (Instant::now(), seconds_of_children()?);
        let attempt = |(index, level): (usize, &Level)| {
            if !is_wanted(index) {
                return Ok(Attempt::default());
            }
            let input = tempfile::NamedTempFile::new()?;
            fs::write(&input, level.to_string())?;
            let ended = Command::new(env!("CARGO_BIN_EXE_gridjudge"))
                .args(["solve", "sokoban", "--json", "--jobs", "1", "--metric", metric])
                .args(["--time-limit", &seconds.to_string(), "--memory-limit", MEMORY_LIMIT])
                .arg(input.path())
                .output()?;
            let failed = || format!("{} {}: gridjudge is wrong: {ended:?}", self.name, index + 1);
            let report: serde_json::Value =
                serde_json::from_slice(&ended.stdout).map_err(|_| failed())?;
            let lower_bound = report["lower_bound"].as_u64().ok_or_else(failed)?;
            if report["status"] == "unsolvable"
                || known[index].is_some_and(|cost| cost < lower_bound)
            {
                return Err(failed().into());
            }
            let cost = cost_of(level, report["solution"].as_str().unwrap_or(""), aim.metric())?;
            Ok(Attempt { cost, is_optimal: report["status"] == "optimal", lower_bound })
        };
        let attempts = self.levels.iter().enumerate().map(attempt).collect::<Result<_>>()?;
        let (taken, used) = (started.elapsed().as_secs_f64(), seconds_of_children()? - used);
        let share = 100.0 * used / taken;
        println!(
            "{}, {metric}, {seconds} s each: {taken:.0} s in all, with {share:.0}% of a core",
            self.name
        );
        Ok(attempts)
    }

    fn by_rival(&self, rival: Rival, seconds: u32) -> Result<Costs> {
        let metric = if let Rival::Baseline(metric) = rival { metric } else { SCORE };
        self.levels
            .iter()
            .map(|level| cost_of(level, &rival.solve(level, seconds)?, metric))
            .collect()
    }
}

#[derive(Clone, Copy, Debug)]
enum Rival {
    Baseline(Metric),
    Festival,
}

impl Rival {
    /// Its steps, or nothing. Its limit is on processor time, so other load takes nothing from it.
    fn solve(self, level: &Level, seconds: u32) -> Result<String> {
        let (variable, arguments) = match self {
            Self::Baseline(metric) => (
                "SOKOBAN_BASELINE",
                format!("{} {} {}", metric.cost(1, 0), metric.cost(1, 1), u32::MAX),
            ),
            // It divides its own limit among eight strategies, so a short one would starve the best.
            Self::Festival => {
                ("SOKOBAN_PEER", "level.xsb -cores 1 -time 600 -out_file out.sok".to_owned())
            }
        };
        let program =
            fs::canonicalize(path_in(variable)?).map_err(|cause| format!("{variable}: {cause}"))?;
        // The peer takes half a second to clear its tables, whatever the level.
        let seconds = seconds + u32::from(matches!(self, Self::Festival));
        let script = format!("ulimit -c 0; ulimit -t {seconds}; exec \"$0\" {arguments}");
        let key =
            blake3::hash(&[fs::read(&program)?, format!("{script}{level}").into_bytes()].concat());
        let kept = path_in("SOKOBAN_KEEP").ok().map(|folder| folder.join(key.to_hex().as_str()));
        if let Some(steps) = kept.as_ref().and_then(|kept| fs::read_to_string(kept).ok()) {
            return Ok(steps);
        }
        let steps = self.run(&program, &script, level)?;
        kept.map(|kept| fs::write(kept, &steps)).transpose()?;
        Ok(steps)
    }

    fn run(self, program: &Path, script: &str, level: &Level) -> Result<String> {
        let folder = tempfile::tempdir()?;
        let input = folder.path().join("level.xsb");
        fs::write(&input, level.to_string())?;
        let mut command = Command::new("sh");
        command.args(["-c", script]).arg(program).current_dir(&folder).stderr(Stdio::inherit());
        let ended = command.stdin(File::open(&input)?).output()?;
        // Without a status, a signal has ended it: the one at its limit.
        if ended.status.code().is_some_and(|code| code != 0) {
            return Err(format!("{} failed: {}", program.display(), ended.status).into());
        }
        let steps = match self {
            Self::Baseline(_) => {
                String::from_utf8(ended.stdout)?.split_whitespace().nth(2).map(str::to_owned)
            }
            Self::Festival => {
                let text = fs::read_to_string(folder.path().join("out.sok")).unwrap_or_default();
                text.lines().skip_while(|line| line.trim() != "Solution").nth(1).map(str::to_owned)
            }
        };
        Ok(steps.unwrap_or_default())
    }
}

/// `None` for no steps, since none of these levels starts solved.
fn cost_of(level: &Level, steps: &str, metric: Metric) -> Result<Option<u64>> {
    let replay = replay(level, &mut Scanner::new(steps.as_bytes()))?;
    match replay.flaw() {
        None => Ok(Some(replay.game.cost(metric))),
        Some(_) if steps.is_empty() => Ok(None),
        Some(flaw) => Err(format!("{steps}: {}\n{level}", flaw.message).into()),
    }
}

/// The processor time of the children that have ended, which Linux gives in hundredths.
fn seconds_of_children() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/stat")?;
    let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? / 100.0)).sum()
}

fn path_in(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    Ok(path.ok_or_else(|| format!("{variable} is not set; see docs/figures.md"))?)
}
