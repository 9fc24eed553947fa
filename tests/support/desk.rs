//! A scratch folder in which the binary runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridjudge");

/// A Sokoban level that is easy to solve, and far too open to prove.
pub const HALL: &str = include_str!("../fixtures/hall.xsb");

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

impl Desk {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// Writes `1.in`, `1.ans` and so on.
    pub fn cases(&self, folder: &str, cases: &[(&str, &str)]) -> &Self {
        for (number, (input, answer)) in (1..).zip(cases) {
            self.write(&format!("{folder}/{number}.in"), input);
            self.write(&format!("{folder}/{number}.ans"), answer);
        }
        self
    }

    /// Every file under a folder, with its contents.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|file| {
            let name = file.path().strip_prefix(&root).unwrap().to_string_lossy().into_owned();
            (name, String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned())
        });
        files.collect()
    }

    /// The binary, or another name for it, with the user's own settings left out.
    pub fn command(&self, binary: &str, arguments: &str) -> Command {
        let mut command = Command::new(binary);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
            .env("GRIDJUDGE_CACHE", self.path("cache"))
            .env("XDG_CONFIG_HOME", self.path("config"));
        command.env_remove("GRIDJUDGE_LANGUAGES").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(BINARY, arguments).output().unwrap().into()
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = self.command(BINARY, arguments).stdin(Stdio::piped()).spawn().unwrap();
        // A command that refuses its arguments reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { status: output.status.code().expect(&err), out, err }
    }
}

impl Run {
    /// Checks the exit status, and that the JSON lines have at least the `expected` fields.
    #[track_caller]
    pub fn has(&self, status: i32, expected: &[Value]) -> &Self {
        let lines = self.json();
        assert_eq!((self.status, lines.len()), (status, expected.len()), "{self:#?}");
        for (line, expected) in lines.iter().zip(expected) {
            for (name, value) in expected.as_object().unwrap() {
                assert_eq!(line.get(name), Some(value), "{name} in {line}");
            }
        }
        self
    }

    /// Checks the one verdict, its exit status, and a part of what is said of it.
    #[track_caller]
    pub fn is(&self, verdict: &str, said: &str) -> &Self {
        let status = match verdict {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        };
        self.has(status, &[serde_json::json!({ "verdict": verdict })]);
        let line = &self.json()[0];
        let text = ["message", "detail"].map(|field| line[field].as_str().unwrap()).join("\n");
        assert!(text.contains(said), "no `{said}` in {text}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// One field of each JSON line, joined by `|`.
    pub fn each(&self, field: &str) -> String {
        joined(&self.json(), field)
    }

    /// One field of each case of the first JSON line, joined by `|`.
    pub fn each_case(&self, field: &str) -> String {
        joined(self.json()[0]["cases"].as_array().unwrap(), field)
    }

    #[track_caller]
    pub fn is_refused(&self, message: &str) {
        assert!(self.status == 2 && self.out.is_empty() && self.err.contains(message), "{self:#?}");
    }
}

fn joined(objects: &[Value], field: &str) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    objects.iter().map(|object| text(&object[field])).collect::<Vec<_>>().join("|")
}
