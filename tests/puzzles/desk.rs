//! A scratch folder in which the binary runs.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The example of the Klotski statement.
pub const BOARDS: &str = "2\nfield 4 by 5 ; move B to 1 : 3\nABBC\nDBBE\nFGHI\nFJKI\nL..M\n\
                          field 5 by 4 ; move B to 3 : 1\nAADDI\nBBEG.\nBBEH.\nCCFFJ\n";
/// The example of the Cody statement.
pub const MAP: &str = "11111111\n11111111\n11042311\n11111111\n11111111\n";
/// Solved by `urrdL`, by `R`, and by nothing.
pub const LEVELS: &str = "Detour\n######\n#    #\n#+$  #\n######\n\n\
                          ; 2\n#####\n#@$.#\n#####\n\n; 3\n#####\n#$@.#\n#####\n";

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    /// Holds `boards.txt`, `map.txt` and `levels.xsb`.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("boards.txt", BOARDS).write("map.txt", MAP).write("levels.xsb", LEVELS);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = Command::new(env!("CARGO_BIN_EXE_gridjudge"))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("GRIDJUDGE_CACHE", self.path("cache"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that refuses its arguments reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }
}

impl Run {
    /// Checks the exit status, and that the JSON lines have at least the `expected` fields.
    #[track_caller]
    pub fn has(&self, status: i32, expected: &[Value]) {
        let lines = self.json();
        assert_eq!((self.status, lines.len()), (status, expected.len()), "{self:?}");
        for (line, expected) in lines.iter().zip(expected) {
            for (name, value) in expected.as_object().unwrap() {
                assert_eq!(line.get(name), Some(value), "{name} in {line}");
            }
        }
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    #[track_caller]
    pub fn is_refused(&self, message: &str) {
        assert!(self.status == 2 && self.out.is_empty() && self.err.contains(message), "{self:?}");
    }
}
