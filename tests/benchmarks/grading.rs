//! What grading costs, as ratios to plain tools in the same run.
//!
//! `cargo bench --bench speed -- grading [PART...]`. `docs/figures.md` gives the method.
//! Every verdict is checked, so that no figure comes from work left undone.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use super::measure::{medians, peak_mebibytes, seconds};
use super::{Result, chosen};
use crate::support::{BINARY, Desk, Run};

const ADDER: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }"#;

pub fn run(wanted: &[&str]) -> Result<()> {
    let parts: [(&str, fn()); 6] = [
        ("case", further_case),
        ("paths", many_paths),
        ("class", class),
        ("compare", comparison),
        ("scale", scale),
        ("load", load),
    ];
    chosen(&parts, wanted)?.into_iter().for_each(|(_, part)| part());
    Ok(())
}

/// A desk with `adder.c`, and for each count a problem of that name with so many sums.
fn sums(counts: &[usize]) -> Desk {
    let desk = Desk::empty();
    desk.write("adder.c", ADDER);
    for count in counts {
        for case in 1..=*count {
            desk.write(&format!("{count}/{case}.in"), format!("{case} 7\n"));
            desk.write(&format!("{count}/{case}.ans"), format!("{}\n", case + 7));
        }
    }
    desk
}

/// Seconds to grade the adder on the problem with so many cases.
fn grading(desk: &Desk, cases: usize, flags: &str) -> f64 {
    let (time, run) =
        seconds(|| desk.run(&format!("grade {cases} adder.c --jobs 1 --json{flags}")));
    assert_eq!(run.is("AC", "").json()[0]["cases"].as_array().map(Vec::len), Some(cases));
    time
}

fn further_case() {
    const CASES: usize = 500;
    let desk = sums(&[1, CASES + 1]);
    let in_desk = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        // Cargo sets this, and every program's loader would search it.
        command.args(arguments).current_dir(desk.path("")).env_remove("LD_LIBRARY_PATH");
        command
    };
    succeed(&mut in_desk("gcc", &["-O2", "-pthread", "-o", "adder", "adder.c", "-lm"]));
    let adder = desk.path("adder").display().to_string();
    let spawning = |mut command: Command, times: usize| {
        let input = || File::open(desk.path("1/1.in")).unwrap();
        let all = || (0..times).for_each(|_| succeed(command.stdin(input()).stdout(Stdio::null())));
        seconds(all).0 / times as f64
    };
    let judged =
        |flags| (grading(&desk, CASES + 1, flags) - grading(&desk, 1, flags)) / CASES as f64;
    let script =
        format!("for f in {}/*.in; do ./adder <$f | cmp - ${{f%in}}ans || exit; done", CASES + 1);
    let bubblewrap = ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", &adder];
    let isolation = desk.run("grade 1 adder.c --json").each("isolation");

    let [bare, best, landlock, shell, wrapped] = medians(
        11,
        [
            &|| spawning(in_desk(&adder, &[]), CASES),
            &|| judged(""),
            &|| judged(" --sandbox landlock"),
            &|| spawning(in_desk("sh", &["-c", &script]), 1) / (CASES + 1) as f64,
            &|| spawning(in_desk("bwrap", &bubblewrap), CASES / 10),
        ],
    );
    for (way, time) in [
        ("bare spawn", bare),
        (&format!("gridjudge, {isolation} isolation"), best),
        ("gridjudge, Landlock", landlock),
        ("shell loop with cmp", shell),
        ("bubblewrap, no comparison", wrapped),
    ] {
        println!("case: {way:27} {:6.3} ms, {:5.2} bare spawns", time * 1e3, time / bare);
    }
}

/// Under Landlock the launcher does every call that names a file, and runtimes make hundreds.
fn many_paths() {
    const CASES: usize = 20;
    let desk = sums(&[1, CASES]);
    let java = "class A { public static void main(String[] a) { \
                var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
    let node =
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b);";
    desk.write("a.py", "print(sum(map(int, input().split())))")
        .write("A.java", java)
        .write("a.js", node);
    let builds = std::cell::Cell::new(0);
    for (file, cases) in [("a.py", CASES), ("a.js", CASES), ("A.java", CASES), ("a.cpp", 1)] {
        let judged = |flags| {
            // A source that is new is compiled anew.
            builds.set(builds.get() + 1);
            desk.write("a.cpp", format!("#include <iostream>\n{ADDER} // {}", builds.get()));
            let (time, run) =
                seconds(|| desk.run(&format!("grade {cases} {file} --jobs 1 --json{flags}")));
            run.is("AC", "");
            time
        };
        let [best, landlock] = medians(5, [&|| judged(""), &|| judged(" --sandbox landlock")]);
        println!(
            "paths: {file:6} on {cases:2} cases {best:5.2} s, under Landlock {:4.2} times that",
            landlock / best
        );
    }
}

/// Of ten people, four write C++ with `bits/stdc++.h`, three C, two Python and one Rust.
/// Every seventh person is wrong on the later cases.
fn class() {
    const PEOPLE: usize = 100;
    let desk = sums(&[20]);
    let is_wrong = |person: usize| person.is_multiple_of(7);
    for person in 0..PEOPLE {
        let modulus = if is_wrong(person) { 10 + person / 7 } else { 1000 + person };
        let (extension, source) = match person % 10 {
            0..4 => (
                "cpp",
                "#include <bits/stdc++.h>\nint main() { std::vector<long> n(2); \
                 std::cin >> n[0] >> n[1]; std::cout << (n[0] + n[1]) % MODULUS; }"
                    .to_owned(),
            ),
            4..7 => ("c", ADDER.replace("a + b", "(a + b) % MODULUS")),
            7..9 => ("py", "print(sum(map(int, input().split())) % MODULUS)".to_owned()),
            _ => (
                "rs",
                r#"fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
                let numbers = text.split_whitespace().map(|n| n.parse::<i64>().unwrap());
                println!("{}", numbers.sum::<i64>() % MODULUS) }"#
                    .to_owned(),
            ),
        };
        let source = source.replace("MODULUS", &modulus.to_string());
        desk.write(&format!("class/{person}.{extension}"), source);
    }
    let expected: Vec<_> = (0..PEOPLE).map(|one| if is_wrong(one) { "WA" } else { "AC" }).collect();
    let graded = |jobs: usize| {
        let (time, run) = seconds(|| desk.run(&format!("grade 20 --each class --json -j {jobs}")));
        assert_eq!(run.each("verdict"), expected.join("|"));
        std::fs::remove_dir_all(desk.path("cache")).unwrap();
        time
    };
    let [one, two] = medians(3, [&|| graded(1), &|| graded(2)]);
    println!("class: one job {one:.1} s, two jobs {two:.1} s: {:.2} times as fast", one / two);
}

fn comparison() {
    const BYTES: usize = 100_000_000;
    let desk = Desk::empty();
    let (mut answer, mut output) = (String::new(), String::new());
    let mut state = 1_u64;
    while answer.len() < BYTES {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        // Numbers of mixed lengths and irregular gaps, so that no branch is predictable.
        let number = (state >> 34 >> (state >> 20 & 15)).to_string();
        answer.extend([&number, "\n"]);
        output.extend([&number, [" ", "  ", " \n", "\t"][(state >> 30 & 3) as usize]]);
    }
    desk.write("p/1.in", "")
        .write("p/1.ans", &answer)
        .write("copy", answer)
        .write("output", output);
    let check = || desk.command(BINARY, "check p p/1.in output --json");
    let [plain, ours] = medians(
        11,
        [&|| seconds(|| succeed(&mut desk.command("cmp", "p/1.ans copy"))).0, &|| {
            let (time, output) = seconds(|| check().output().unwrap());
            Run::from(output).is("AC", "");
            time
        }],
    );
    println!(
        "compare: {:.0} ms in {:.0} MiB, cmp {:.0} ms: {:.2} times as long",
        ours * 1e3,
        peak_mebibytes(&check()),
        plain * 1e3,
        ours / plain,
    );
}

fn scale() {
    let desk = sums(&[1000, 10_000]);
    // Leaves the program in the cache.
    grading(&desk, 1000, "");
    let [few, many] = medians(7, [&|| grading(&desk, 1000, ""), &|| grading(&desk, 10_000, "")]);
    println!("scale: 1,000 cases {few:.2} s, 10,000 cases {many:.2} s: {:.1} times", many / few);
}

/// A fixed amount of work, under twice the time that it takes alone, while every core is busy.
fn load() {
    let desk = sums(&[100]);
    let sieve = r"static volatile char marks[1 << 24];
        for (long p = 2; p < 1 << 12; p++) for (long n = p * p; n < 1 << 24; n += 4 * p) marks[n] = 1;";
    desk.write("sieve.c", ADDER.replace("long a, b;", &format!("{sieve} long a, b;")));
    let grade = |flags: &str| {
        let run = desk.run(&format!("grade 100 sieve.c --json {flags}"));
        let times = run.each_case("cpu_ms");
        let mut times: Vec<u64> = times.split('|').map(|ms| ms.parse().unwrap()).collect();
        times.sort_unstable();
        (run.each_case("verdict").matches("AC").count(), times)
    };
    let alone = grade("--jobs 1").1[50];
    let is_over = AtomicBool::new(false);
    let churn = || {
        let mut memory = vec![0_u8; 64 << 20];
        while !is_over.load(Ordering::Relaxed) {
            std::hint::black_box(&mut memory).fill(1);
        }
    };
    let (accepted, times) = std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().map_or(1, usize::from))
            .for_each(|_| _ = scope.spawn(churn));
        let graded =
            std::panic::catch_unwind(|| grade(&format!("--time-limit {}", alone as f64 / 500.0)));
        is_over.store(true, Ordering::Relaxed);
        graded.unwrap()
    });
    println!(
        "load: {accepted} of 100 accepted under {} ms; {alone} ms alone, {} to {} ms under load",
        2 * alone,
        times[0],
        times[99],
    );
}

fn succeed(command: &mut Command) {
    let status = command.status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
}
