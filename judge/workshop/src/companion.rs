//! Turns what the Competitive Companion browser extension says of a problem into a new folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gridjudge_base::numbers::{MEBIBYTES, SECONDS};
use gridjudge_base::{Error, files};
use gridjudge_problem::NamedFiles;
use serde::Deserialize;
use serde_json::{Map, json};

const MAX_TESTS: usize = 1000;
const MAX_NAME_CHARS: usize = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In MiB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Task {
    pub fn parse(body: &[u8]) -> Result<Self, Error> {
        let refuse = |cause: String| {
            Error::input(format!("this is no problem from Competitive Companion: {cause}"))
        };
        let task: Self = serde_json::from_slice(body).map_err(|cause| refuse(cause.to_string()))?;
        match task.tests.len() > MAX_TESTS {
            true => Err(refuse(format!("it has more than the limit of {MAX_TESTS} tests"))),
            false => task.named_files().map(|_| task).map_err(refuse),
        }
    }

    /// Its samples then show a conversation, and are no cases.
    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    pub fn samples(&self) -> usize {
        self.tests.len()
    }

    /// Writes a folder that was not there into `parent`, and gives its path.
    pub fn write(&self, parent: &Path) -> Result<PathBuf, Error> {
        let folder = self.claim_folder(parent)?;
        let mut all = vec![
            ("gridjudge.yaml".to_owned(), self.settings()),
            ("statement.md".to_owned(), self.statement()),
        ];
        for (number, test) in (1..).zip(&self.tests).filter(|_| !self.is_interactive()) {
            all.extend(
                [("in", &test.input), ("ans", &test.output)]
                    .map(|(ending, text)| (format!("{number}.{ending}"), with_line_end(text))),
            );
        }
        let written = all
            .iter()
            .try_for_each(|(name, text)| files::create(&folder.join(name), text.as_bytes()));
        written.inspect_err(|_| _ = fs::remove_dir_all(&folder)).map(|()| folder)
    }

    fn claim_folder(&self, parent: &Path) -> Result<PathBuf, Error> {
        let lower = self.name.to_lowercase();
        let words = Vec::from_iter(
            lower.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()),
        );
        let stem = String::from_iter(words.join("-").chars().take(MAX_NAME_CHARS));
        let stem =
            Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("problem");
        let (mut folder, mut number) = (parent.join(stem), 1);
        loop {
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(folder),
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(Error::own_file(&folder, cause)),
            }
            folder = parent.join(format!("{stem}-{number}"));
        }
    }

    fn named_files(&self) -> Result<NamedFiles, String> {
        let name = |stream: &Option<Stream>| {
            stream.as_ref().filter(|own| own.kind == "file")?.file_name.clone()
        };
        NamedFiles::new(name(&self.input), name(&self.output))
    }

    fn settings(&self) -> String {
        let NamedFiles { input, output } = self.named_files().unwrap_or_default();
        let seconds =
            self.time_limit.map(|limit| limit / 1000.0).filter(|limit| SECONDS.contains(limit));
        let mebibytes = self
            .memory_limit
            .map(|limit| limit.ceil() as u64)
            .filter(|limit| MEBIBYTES.contains(limit));
        let keys = [
            ("version", json!(1)),
            ("time_limit", json!(seconds)),
            ("memory_limit", json!(mebibytes)),
            ("input_file", json!(input)),
            ("output_file", json!(output)),
            ("run_unanswered", json!(true)),
        ];
        let stated = keys.into_iter().filter(|(_, value)| !value.is_null());
        let keys = Map::from_iter(stated.map(|(key, value)| (key.to_owned(), value)));
        serde_yaml::to_string(&keys).expect("settings are plain values")
    }

    fn statement(&self) -> String {
        let line = |text: &str| text.replace(char::is_control, " ");
        let is_address = |url: &&str| {
            url.starts_with("http")
                && !url.contains(|sign: char| sign.is_whitespace() || "<>".contains(sign))
        };
        let mut parts = vec![format!("# {}", line(&self.name))];
        parts.extend(self.group.as_deref().map(line));
        parts.extend(self.url.as_deref().filter(is_address).map(|url| format!("<{url}>")));
        for test in self.tests.iter().filter(|_| self.is_interactive()) {
            for (heading, text) in
                [("The judge says:", &test.input), ("A program says:", &test.output)]
            {
                parts.extend([
                    heading.to_owned(),
                    Vec::from_iter(text.lines().map(|line| format!("    {line}"))).join("\n"),
                ]);
            }
        }
        parts.join("\n\n") + "\n"
    }
}

fn with_line_end(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
}
