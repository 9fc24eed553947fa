//! How well and how fast `similar` finds copies, beside Dolos.
//!
//! `cargo bench --bench speed -- similar`. `docs/figures.md` says what the environment must name.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::measure::{medians, peak_mebibytes, seconds};
use super::{Result, chosen};
use crate::support::{BINARY, Desk, Run};

const TASKS: [&str; 3] = ["case-01", "case-02", "case-03"];
const SUBMISSIONS: usize = 1000;
const FUNCTIONS: usize = 20;
/// Prints each pair of a folder's files as `similar --all --json` does, or only the closest.
const DOLOS: &str = "
    const { Dolos } = await import('@dodona/dolos-lib');
    const [folder, language, most] = process.argv.slice(1);
    const names = (await import('node:fs')).readdirSync(folder);
    const report = await new Dolos({ language }).analyzePaths(names.map((name) => `${folder}/${name}`));
    const name = (file) => file.path.split('/').pop();
    for (const pair of report.allPairs().sort((a, b) => b.similarity - a.similarity).slice(0, Number(most)))
        console.log(JSON.stringify({ first: name(pair.leftFile), second: name(pair.rightFile), similarity: pair.similarity }));";

type Part = fn(&Path) -> Result<()>;

pub fn run(wanted: &[&str]) -> Result<()> {
    let dolos = path_in("DOLOS")?;
    let parts: [(&str, Part); 2] = [("accuracy", accuracy), ("scale", scale)];
    chosen(&parts, wanted)?.into_iter().try_for_each(|(_, part)| part(&dolos))
}

fn path_in(variable: &str) -> Result<PathBuf> {
    Ok(std::env::var_os(variable).ok_or(format!("set {variable}; see docs/figures.md"))?.into())
}

fn dolos(home: &Path, class: &Path, language: &str, most: usize) -> Command {
    let mut command = Command::new("node");
    command.args(["--max-old-space-size=16000", "--input-type=module", "-e", DOLOS]).arg(class);
    command.args([language, &most.to_string()]).current_dir(home);
    command
}

fn accuracy(home: &Path) -> Result<()> {
    let (data, mut sums) = (path_in("IR_PLAG")?, [0.0; 2]);
    for task in TASKS {
        let (desk, root) = (Desk::empty(), data.join(task));
        for file in walkdir::WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let name = file.path().strip_prefix(&root)?.to_string_lossy().replace('/', "-");
            desk.write(&format!("class/{name}"), std::fs::read(file.path())?);
        }
        let theirs = Run::from(dolos(home, &desk.path("class"), "java", usize::MAX).output()?);
        let areas = [desk.run("similar class --all --json"), theirs].map(|run| area(&run.json()));
        println!("{task}: {:.3}, and Dolos {:.3}", areas[0], areas[1]);
        sums = [sums[0] + areas[0], sums[1] + areas[1]];
    }
    let [ours, theirs] = sums.map(|sum| sum / TASKS.len() as f64);
    println!("area under the curve: {ours:.3}, and Dolos {theirs:.3}");
    Ok(())
}

/// The chance that a copy is more like the original than independent work is.
fn area(pairs: &[Value]) -> f64 {
    let beside_original = |kind: &str| {
        let is_wanted = |pair: &&Value| {
            let has = |start| {
                [&pair["first"], &pair["second"]]
                    .iter()
                    .any(|name| name.as_str().unwrap().starts_with(start))
            };
            has("original") && has(kind)
        };
        Vec::from_iter(
            pairs.iter().filter(is_wanted).map(|pair| pair["similarity"].as_f64().unwrap()),
        )
    };
    let (copies, others) = (beside_original("plagiarized"), beside_original("non-plagiarized"));
    assert!(!copies.is_empty() && !others.is_empty());
    let wins = copies
        .iter()
        .flat_map(|copy| others.iter().map(move |other| copy.total_cmp(other) as i32 + 1));
    f64::from(wins.sum::<i32>()) / 2.0 / (copies.len() * others.len()) as f64
}

fn scale(home: &Path) -> Result<()> {
    let desk = Desk::empty();
    for number in 0..SUBMISSIONS {
        // The last is the first under other names.
        let (seed, letter) = if number + 1 == SUBMISSIONS { (0, 'w') } else { (number, 'v') };
        desk.write(&format!("class/{number}.py"), program(seed as u64, letter));
    }
    let timed = |mut command: Command| {
        let (time, output) = seconds(|| command.output().expect("it starts"));
        let closest = Run::from(output).json().remove(0).to_string();
        assert!(closest.contains("\"0.py") && closest.contains("\"999.py"), "{closest}");
        time
    };
    let ours = || desk.command(BINARY, "similar class --json");
    let ([time], memory) = (medians(5, [&|| timed(ours())]), peak_mebibytes(&ours()));
    println!("{SUBMISSIONS} submissions: {time:.2} s in {memory:.0} MiB");
    let theirs = timed(dolos(home, &desk.path("class"), "python", 1));
    println!("Dolos: {theirs:.1} s, {:.0} times as long", theirs / time);
    Ok(())
}

/// 200 lines of Python, of the kinds of statement that students write.
fn program(seed: u64, letter: char) -> String {
    let mut state = seed;
    let mut pick = move |count: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    let operands =
        ["@", "@", "#", "@[@]", "len(@)", "max(@, @)", "(@ - #)", "@.count(@)", "abs(@)"];
    let statements = [
        "@ = $",
        "@ += $",
        "@.append($)",
        "print($)",
        "@[@] = $",
        "if $ > @: return @",
        "for @ in range($): @ += @",
        "while @ < $: @ *= #",
    ];
    let mut text = String::new();
    for function in 0..FUNCTIONS {
        writeln!(text, "def {letter}{letter}{function}(@, @):").unwrap();
        for _ in 0..9 {
            let terms = Vec::from_iter((0..=pick(3)).map(|_| operands[pick(operands.len())]));
            let expression = terms.join([" + ", " * ", " - ", " % ", " // "][pick(5)]);
            writeln!(text, "    {}", statements[pick(statements.len())].replace('$', &expression))
                .unwrap();
        }
    }
    let fill = |sign| match sign {
        '@' => format!("{letter}{}", pick(8)),
        '#' => pick(20).to_string(),
        other => other.to_string(),
    };
    text.chars().map(fill).collect()
}
