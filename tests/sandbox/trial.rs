//! Grades in one mode, and checks that nothing is left behind.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use gridjudge_grading::Tier;

use crate::support::{BINARY, Desk, Run, processes};

/// Keeps the assembler busy for many seconds, in little memory.
pub const SLOW_TO_COMPILE: &str = r#"__asm__(".rept 2000\n.rept 100000\n.text\n.endr\n.endr");"#;

const NOBODY: u32 = 65534;

/// An ordinary user may be unable to reach the checkout, and runs the binary through this.
static OPEN_BINARY: LazyLock<File> = LazyLock::new(|| File::open(BINARY).unwrap());

/// Who grades, and in which tier.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// The user that the judge runs as, if that is not the tests' own.
    uid: Option<u32>,
    sandbox: &'static str,
    pub tier: u8,
}

const MODES: [Mode; 4] = [
    Mode { uid: Some(NOBODY), sandbox: "namespaces", tier: 1 },
    Mode { uid: Some(0), sandbox: "namespaces", tier: 2 },
    Mode { uid: Some(NOBODY), sandbox: "landlock", tier: 3 },
    Mode { uid: Some(0), sandbox: "landlock", tier: 3 },
];

/// The best tier that works for the user who runs the tests.
static BEST: LazyLock<Mode> = LazyLock::new(|| {
    let (tier, refusals) = Tier::best(Tier::UserNamespaces, &Desk::empty().path(""));
    assert_ne!(tier, Tier::None, "no sandbox works here: {refusals:?}");
    Mode { uid: None, sandbox: "namespaces", tier: tier.number() }
});

pub struct Trial {
    pub desk: Desk,
    pub mode: Mode,
    /// What `hostile.c` calls its process, so that it can be found.
    pub name: String,
}

/// Makes two tests of each function. One takes the best tier that works here, and the other, which
/// needs root, takes them all.
macro_rules! tests {
    ($($name:ident),+ $(,)?) => {
        mod best_tier {
            $(#[test]
            fn $name() {
                $crate::sandbox::trial::in_best_mode(super::$name);
            })+
        }

        mod every_tier {
            $(#[test]
            #[ignore = "needs root, user namespaces and Landlock"]
            fn $name() {
                $crate::sandbox::trial::in_every_mode(super::$name);
            })+
        }
    };
}

pub(crate) use tests;

pub fn in_best_mode(test: impl Fn(&Trial)) {
    in_mode(*BEST, test);
}

pub fn in_every_mode(test: impl Fn(&Trial)) {
    MODES.into_iter().for_each(|mode| in_mode(mode, &test));
}

fn in_mode(mode: Mode, test: impl Fn(&Trial)) {
    println!("{mode:?}");
    let desk = Desk::empty();
    desk.write("hostile.c", include_str!("../fixtures/hostile.c"));
    let name = desk.path("").file_name().unwrap().to_string_lossy().into_owned();
    let trial = Trial { desk, mode, name };
    test(&trial);
    trial.obey(&["nothing 0"], "").is("AC", "");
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
        self.mode.uid.unwrap_or_else(|| rustix::process::geteuid().as_raw())
    }

    /// All the desk's files are the user's own, so only the sandbox stands in a program's way.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command =
            self.desk.command(&format!("/proc/self/fd/{}", OPEN_BINARY.as_raw_fd()), arguments);
        command.env("GRIDJUDGE_SANDBOX", self.mode.sandbox);
        if let Some(uid) = self.mode.uid {
            for entry in walkdir::WalkDir::new(self.desk.path("")) {
                std::os::unix::fs::lchown(entry.unwrap().path(), Some(uid), Some(uid)).unwrap();
            }
            command.uid(uid).gid(uid);
            command.env("HOME", self.desk.path("")).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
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
