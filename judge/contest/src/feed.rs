//! Reads an event feed, or a Contest Package, into the objects that it ends with.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use gridjudge_base::text::CaseReader;
use gridjudge_base::yaml::Document;
use gridjudge_base::{Content, Error, files};
use serde::Deserialize;
use serde_json::Value;

use crate::objects::{Collection, scalar, text};

/// The types that decide a scoreboard. Any other is passed over.
const TYPES: [&str; 7] = [
    "judgement-types",
    "problems",
    "groups",
    "organizations",
    "teams",
    "submissions",
    "judgements",
];
const MAX_FEED_BYTES: u64 = 4 << 30;
const MAX_LINE_BYTES: u64 = 256 << 20;
const MAX_YAML_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Objects {
    /// Null if there is none.
    pub contest: Value,
    collections: HashMap<&'static str, Collection>,
    none: Collection,
    pub warnings: Vec<String>,
}

/// The feed in a folder, if there is one.
pub fn feed_in(folder: &Path) -> Option<PathBuf> {
    let is_feed = |path: &PathBuf| {
        let name = files::name_of(path).to_lowercase();
        path.is_file()
            && (name.ends_with(".ndjson") || (name.contains("feed") && name.ends_with(".json")))
    };
    let usual = folder.join("event-feed.ndjson");
    usual
        .is_file()
        .then_some(usual)
        .or_else(|| files::children(folder).ok()?.into_iter().find(is_feed))
}

/// A JSON or YAML file. A fault names its line.
pub fn read_value(file: &Path) -> Result<Value, Error> {
    if files::extension(file) != "json" {
        return Document::read(file, MAX_YAML_BYTES)?.parse_as_spelt();
    }
    serde_json::from_str(&Content::Raw(file.to_owned()).text()?)
        .map_err(|error| unreadable(file, error.line(), &error))
}

fn unreadable(file: &Path, line: usize, error: &serde_json::Error) -> Error {
    let cause = error.to_string();
    Error::in_line(
        file,
        line,
        format!("this is not JSON: {}", cause.split(" at line ").next().unwrap_or_default()),
    )
}

impl Objects {
    pub fn of(&self, kind: &str) -> &Collection {
        self.collections.get(kind).unwrap_or(&self.none)
    }

    /// Its feed if it has one, and else its files.
    pub fn of_package(folder: &Path) -> Result<Self, Error> {
        let file = |name: &str| {
            ["json", "yaml"]
                .map(|ending| folder.join(format!("{name}.{ending}")))
                .into_iter()
                .find(|file| file.is_file())
        };
        if let Some(feed) = feed_in(folder) {
            return Self::of_feed(
                &feed,
                File::open(&feed).map_err(|cause| Error::in_file(&feed, cause))?,
            );
        }
        let contest = file("contest").ok_or_else(|| {
            Error::in_file(folder, "it has neither an event feed nor contest.json")
        })?;
        let mut objects = Self { contest: read_value(&contest)?, ..Self::default() };
        for (kind, file) in TYPES.into_iter().filter_map(|kind| Some((kind, file(kind)?))) {
            let Value::Array(all) = read_value(&file)? else {
                return Err(Error::in_file(&file, "this is no list"));
            };
            objects.collections.insert(kind, all.into_iter().collect());
        }
        Ok(objects)
    }

    /// A last line that breaks off is left out, since the feed may still be being written.
    pub fn of_feed(name: &Path, bytes: impl Read) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            r#type: Option<String>,
        }
        let mut reader = BufReader::new(CaseReader::new(bytes.take(MAX_FEED_BYTES)));
        let (mut objects, mut line, mut size) = (Self::default(), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            size += (&mut reader)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .map_err(|cause| Error::in_file(name, cause))? as u64;
            if line.len() as u64 == MAX_LINE_BYTES || size >= MAX_FEED_BYTES {
                return Err(Error::in_line(
                    name,
                    number,
                    "past the limit of 256 MiB for a line, or of 4 GiB for a feed",
                ));
            }
            match line.trim_ascii() {
                _ if line.is_empty() => break,
                [] => {}
                [b'<', ..] => {
                    return Err(Error::in_line(
                        name,
                        number,
                        "this is XML; only feeds in JSON are read",
                    ));
                }
                [b'[', ..] => {
                    let all: Result<Vec<Value>, _> =
                        serde_json::from_reader(line.chain(&mut reader));
                    all.map_err(|error| unreadable(name, number + error.line() - 1, &error))?
                        .into_iter()
                        .for_each(|event| objects.apply(event));
                }
                // Most lines are runs, which need no more than this look.
                event => match serde_json::from_slice::<Head>(event) {
                    Ok(Head { r#type: Some(kind) })
                        if kind.starts_with("contest") || TYPES.contains(&&*kind) =>
                    {
                        objects.apply(
                            serde_json::from_slice(event)
                                .map_err(|error| unreadable(name, number, &error))?,
                        );
                    }
                    Ok(_) => {}
                    Err(error) if error.is_eof() && number > 1 && !line.ends_with(b"\n") => {
                        objects.warnings.push(format!("line {number} breaks off, and is left out"));
                    }
                    Err(error) => return Err(unreadable(name, number, &error)),
                },
            }
        }
        Ok(objects)
    }

    /// Before 2022 an event had an `op`, and its `id` was its own and not its object's.
    fn apply(&mut self, mut event: Value) {
        let (data, kind) = (
            event.get_mut("data").map(Value::take).unwrap_or_default(),
            text(&event, "type").unwrap_or_default(),
        );
        let Some(kind) = TYPES.into_iter().find(|known| *known == kind) else {
            let contest = if data.is_array() { &data[0] } else { &data };
            if ["contest", "contests"].contains(&&*kind)
                && contest.is_object()
                && event["op"] != "delete"
            {
                self.contest = contest.clone();
            }
            return;
        };
        let collection = self.collections.entry(kind).or_default();
        match data {
            Value::Array(all) => *collection = all.into_iter().collect(),
            Value::Null => scalar(&event["id"]).into_iter().for_each(|id| collection.remove(&id)),
            object if event["op"] == "delete" => {
                text(&object, "id").into_iter().for_each(|id| collection.remove(&id))
            }
            object => collection.put(object),
        }
    }
}
