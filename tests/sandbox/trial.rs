//! Grades in one mode, and checks that nothing is left behind.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::support::processes;
use crate::support::{BINARY, Desk, Run};

/// Keeps the assembler busy for many seconds, in little memory.
pub const SLOW_TO_COMPILE: &str = r#"__asm__(".rept 2000\n.rept 100000\n.text\n.endr\n.endr");"#;

const NOBODY: u32 = 65534;

/// An ordinary user may be unable to reach the checkout, and runs the binary through this.
static OPEN_BINARY: LazyLock<File> = LazyLock::new(|| File::open(BINARY).unwrap());

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    uid: u32,
    sandbox: &'static str,
    pub tier: u8,
}

const MODES: [Mode; 4] = [
    Mode { uid: NOBODY, sandbox: "namespaces", tier: 1 },
    Mode { uid: 0, sandbox: "namespaces", tier: 2 },
    Mode { uid: NOBODY, sandbox: "landlock", tier: 3 },
    Mode { uid: 0, sandbox: "landlock", tier: 3 },
];

pub struct Trial {
    pub desk: Desk,
    pub mode: Mode,
    /// What `hostile.c` calls its process, so that it can be found.
    pub name: String,
}

pub fn in_every_mode(test: impl Fn(&Trial)) {
    for mode in MODES {
        println!("{mode:?}");
        let desk = Desk::empty();
        desk.write("hostile.c", include_str!("../fixtures/hostile.c"));
        let name = desk.path("").file_name().unwrap().to_string_lossy().into_owned();
        let trial = Trial { desk, mode, name };
        test(&trial);
        trial.obey(&["nothing 0"], "").is("AC", "");
    }
}

/// Polls for up to a minute, so that a busy machine fails no test.
#[track_caller]
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let met =
        (0..6000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(met, "it never happened that {what}");
}

impl Trial {
    pub fn uid(&self) -> u32 {
        self.mode.uid
    }

    /// All the desk's files are the user's own, so only the sandbox stands in a program's way.
    pub fn command(&self, arguments: &str) -> Command {
        for entry in walkdir::WalkDir::new(self.desk.path("")) {
            std::os::unix::fs::lchown(entry.unwrap().path(), Some(self.uid()), Some(self.uid()))
                .unwrap();
        }
        let mut command =
            self.desk.command(&format!("/proc/self/fd/{}", OPEN_BINARY.as_raw_fd()), arguments);
        command.uid(self.uid()).gid(self.uid()).env("GRIDJUDGE_SANDBOX", self.mode.sandbox);
        command.env("HOME", self.desk.path("")).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
    }

    /// Makes the problem `p`, with a case for each order.
    pub fn pose(&self, orders: &[&str]) {
        let _ = fs::remove_dir_all(self.desk.path("p"));
        let inputs: Vec<String> =
            orders.iter().map(|order| format!("{} {order}\n", self.name)).collect();
        self.desk.cases("p", &inputs.iter().map(|input| (&**input, "done\n")).collect::<Vec<_>>());
    }

    /// Grades `hostile.c` on these orders.
    #[track_caller]
    pub fn obey(&self, orders: &[&str], flags: &str) -> Run {
        self.pose(orders);
        self.grade(&format!("hostile.c{flags}"))
    }

    /// Grades a source that must print `done`.
    #[track_caller]
    pub fn submit(&self, name: &str, source: &str, flags: &str) -> Run {
        self.pose(&["nothing 0"]);
        self.desk.write(name, source);
        self.grade(&format!("{name}{flags}"))
    }

    #[track_caller]
    pub fn grade(&self, arguments: &str) -> Run {
        let run = Run::from(
            self.command(&format!("grade p --json --jobs 1 {arguments}")).output().unwrap(),
        );
        let isolation = match self.mode.tier {
            _ if arguments.contains("--no-isolation") => "none",
            3 => "partial",
            _ => "full",
        };
        assert_eq!(run.each("isolation"), isolation, "{run:?}");
        assert_eq!(self.processes(), [] as [u32; 0]);
        assert_eq!(self.scratch_folders(), 0);
        assert!(!fs::read_to_string("/proc/self/mountinfo").unwrap().contains(&self.name));
        run
    }

    pub fn scratch_folders(&self) -> usize {
        fs::read_dir(self.desk.path("cache/v1/scratch")).unwrap().count()
    }

    /// The live processes of this trial: the judge's work in the desk, and the program has its name.
    fn processes(&self) -> Vec<u32> {
        let is_ours = |process: &u32| {
            let folder = fs::read_link(format!("/proc/{process}/cwd"));
            folder.is_ok_and(|folder| folder.starts_with(self.desk.path("")))
                || processes::live_name(*process).is_some_and(|name| name == self.name)
        };
        processes::all().filter(is_ours).collect()
    }
}
