//! Ordinary programs give under `grade`, in every tier, the bytes that they give in a plain shell
//! with files for their input and output.
//!
//! Each language has a folder of its id. Its `programs.json` lists files, each with the shell
//! commands that build and run it, and the modes that it takes as its argument. All modes get the
//! same input: a count, and then that many numbers, each on a line. `ORDINARY=java,go` tries those
//! folders, and the script `all` installs every toolchain and tries them all.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use gridjudge_base::files::set_mode;
use gridjudge_grading::language::Languages;
use serde::Deserialize;

use crate::sandbox::trial::{Trial, in_best_mode, in_every_mode};
use crate::support::{Desk, Run, in_repository};

/// Their toolchains take minutes to install, so they are tried only when they are named.
const SLOW_TO_INSTALL: [&str; 2] = ["haskell", "kotlin"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    #[serde(skip)]
    language: String,
    #[serde(skip)]
    folder: PathBuf,
    file: String,
    build: Option<String>,
    run: String,
    modes: Vec<String>,
}

fn programs_of(language: &str) -> Vec<Program> {
    let folder = in_repository("tests/ordinary").join(language);
    let list = fs::read(folder.join("programs.json"))
        .unwrap_or_else(|cause| panic!("{language} has no ordinary programs: {cause}"));
    let programs: Vec<Program> = serde_json::from_slice(&list).unwrap();
    let in_place = |program: Program| {
        let path = folder.join(&program.file);
        let file = path.file_name().unwrap().to_string_lossy().into_owned();
        Program {
            language: language.to_owned(),
            folder: path.parent().unwrap().into(),
            file,
            ..program
        }
    };
    programs.into_iter().map(in_place).collect()
}

fn language_ids() -> Vec<String> {
    Languages::load(None).unwrap().all().iter().map(|language| language.id().to_owned()).collect()
}

/// More than a pipe holds.
fn input() -> String {
    let numbers = (1..=20_000).map(|index| format!("{}\n", index * 7919 % 10_007));
    format!("20000\n{}", String::from_iter(numbers))
}

/// Rust lives in a home folder, which the ordinary user may not reach.
fn lend_rust(desk: &Desk) {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    let sysroot = Path::new(str::from_utf8(&sysroot).unwrap().trim());
    set_mode(&desk.path(""), 0o755).unwrap();
    for entry in ["bin", "lib"].iter().flat_map(|part| walkdir::WalkDir::new(sysroot.join(part))) {
        let from = entry.unwrap().into_path();
        let to = desk.path("rust").join(from.strip_prefix(sysroot).unwrap());
        if from.is_dir() {
            fs::create_dir_all(to).unwrap();
        } else if fs::hard_link(&from, &to).is_err() {
            fs::copy(from, to).unwrap();
        }
    }
}

impl Program {
    fn source(&self) -> Vec<u8> {
        fs::read(self.folder.join(&self.file)).unwrap()
    }

    /// What each mode prints without a judge.
    fn in_a_plain_shell(&self, path: &str) -> Vec<Vec<u8>> {
        let desk = Desk::empty();
        desk.write(&self.file, self.source()).write("in", input());
        let shell = |line: &str| {
            let mut command = Command::new("sh");
            command.args(["-c", line]).current_dir(desk.path(""));
            let done = command.env_clear().env("PATH", path).env("LANG", "C.UTF-8").output();
            let errors = fs::read_to_string(desk.path("err"));
            assert!(done.as_ref().unwrap().status.success(), "{line}: {done:?} {errors:?}");
        };
        if let Some(build) = &self.build {
            // The build keeps the environment, in which rustup's `rustc` finds its toolchain.
            let mut command = Command::new("sh");
            let done =
                command.args(["-c", build]).current_dir(desk.path("")).env("PATH", path).output();
            assert!(done.as_ref().unwrap().status.success(), "{build}: {done:?}");
        }
        let output = |mode: &String| {
            shell(&format!("{} {mode} <in >out 2>err", self.run));
            let output = fs::read(desk.path("out")).unwrap();
            assert!(!output.is_empty(), "{} prints nothing for {mode}", self.file);
            output
        };
        self.modes.iter().map(output).collect()
    }

    /// The modes that do not give their answers under `grade`.
    fn failures(&self, trial: &Trial, path: &str, answers: &[Vec<u8>]) -> Vec<String> {
        let (desk, language) = (&trial.desk, &self.language);
        let problem = format!("{language}-{}", self.file.replace('.', "-"));
        desk.write(&self.file, self.source());
        desk.write(&format!("{problem}/problem.yaml"), "problem_format_version: 2025-09\n");
        desk.write(&format!("{problem}/gridjudge.yaml"), "checker: exact\nraw: true\n");
        for (mode, answer) in self.modes.iter().zip(answers) {
            let case = format!("{problem}/data/secret/{mode}");
            desk.write(&format!("{case}.in"), input()).write(&format!("{case}.ans"), answer);
            desk.write(&format!("{case}.yaml"), format!("args: [{mode}]\n"));
        }
        let flags = "--json --jobs 2 --time-limit 30 --memory-limit 256";
        let mut command =
            trial.command(&format!("grade {problem} {} --language {language} {flags}", self.file));
        let run = Run::from(command.env("PATH", path).output().unwrap());
        let report = run.json().pop().unwrap_or_else(|| panic!("{run:#?}"));
        let cases = report["cases"].as_array().unwrap();
        assert_eq!(cases.len(), self.modes.len(), "{run:#?}");
        assert_eq!(report["isolation"], if trial.mode.tier == 3 { "partial" } else { "full" });
        let failed = cases.iter().filter(|case| case["verdict"] != "AC");
        failed.map(|case| format!("{} in {:?}: {case}", self.file, trial.mode)).collect()
    }
}

#[test]
fn every_language_has_ordinary_programs() {
    let languages = Languages::load(None).unwrap();
    for id in language_ids() {
        let programs = programs_of(&id);
        assert!(programs.iter().any(|program| !program.modes.is_empty()), "{id} has no modes");
        for program in programs {
            let extension = gridjudge_base::files::extension(&program.file);
            assert!(languages.named(&id).unwrap().extensions().contains(&extension));
            assert!(!program.source().is_empty());
        }
    }
}

#[test]
fn ordinary_c_and_rust_print_what_they_print_in_a_plain_shell() {
    let ids = ["c", "rust"].map(String::from);
    compare(&ids, &std::env::var("PATH").unwrap(), |test| in_best_mode(test));
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn ordinary_programs_print_what_they_print_in_a_plain_shell() {
    let tools = Desk::empty();
    lend_rust(&tools);
    let further = std::env::var("ORDINARY_PATH").map(|path| format!(":{path}")).unwrap_or_default();
    let path =
        format!("{}:/usr/local/bin:/usr/bin:/bin{further}", tools.path("rust/bin").display());
    let mut ids = language_ids();
    match std::env::var("ORDINARY").as_deref() {
        Ok("all") => {}
        Ok(named) => ids = named.split(',').map(str::to_owned).collect(),
        Err(_) => ids.retain(|id| !SLOW_TO_INSTALL.contains(&&**id)),
    }
    compare(&ids, &path, |test| in_every_mode(test));
}

fn compare(ids: &[String], path: &str, in_modes: impl Fn(&dyn Fn(&Trial))) {
    let programs: Vec<Program> = ids.iter().flat_map(|id| programs_of(id)).collect();
    let answers = Vec::from_iter(programs.iter().map(|program| program.in_a_plain_shell(path)));
    let failures = Mutex::new(Vec::new());
    in_modes(&|trial| {
        for (program, answers) in programs.iter().zip(&answers) {
            failures.lock().unwrap().extend(program.failures(trial, path, answers));
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
