//! `problem.yaml`, and the files in which DOMjudge looks for a time limit.

use gridjudge_base::{Digest, Error};
use gridjudge_problem::Limits;
use serde_json::{Map, Value, json};

use super::scoring::number;
use super::{Draft, Format};

const FILE: &str = "problem.yaml";

pub(super) fn add(draft: &mut Draft<'_>, time_limit: f64) -> Result<(), Error> {
    let (problem, format) = (draft.problem, draft.format);
    if format == Format::Legacy
        && (problem.submissions.further_passes > 0 || problem.submissions.takes_answers)
    {
        return Err(draft.lacks("multi-pass and submit-answer problems"));
    }
    let old = &problem.material.credits;
    let mut keys = Map::new();
    keys.insert("problem_format_version".to_owned(), json!(format.name()));
    let carried = format.choose("uuid author source source_url license rights_owner keywords", "name uuid version credits source license rights_owner keywords embargo_until allow_file_writing constants");
    keys.insert("name".to_owned(), json!(problem.material.title));
    keys.extend(
        carried.split(' ').filter_map(|key| Some((key.to_owned(), converted(old, key, format)?))),
    );
    keys.entry("uuid").or_insert_with(|| json!(uuid_of(&problem.name, &problem.material.title)));

    let has = |word: &&str| draft.traits.contains(word);
    let is_scored = has(&"scoring");
    if format == Format::Legacy {
        let was_scored = old
            .get("validation")
            .and_then(Value::as_str)
            .is_some_and(|words| words.contains("score"));
        let words = ["custom", "interactive", "score"]
            .into_iter()
            .filter(|word| has(word) || (*word == "score" && was_scored && is_scored));
        let words = words.collect::<Vec<_>>().join(" ");
        keys.extend((!words.is_empty()).then(|| ("validation".to_owned(), json!(words))));
        keys.extend(is_scored.then(|| ("type".to_owned(), json!("scoring"))));
    } else {
        let kinds = [
            (is_scored, "scoring"),
            (has(&"interactive"), "interactive"),
            (problem.submissions.further_passes > 0, "multi-pass"),
            (problem.submissions.takes_answers, "submit-answer"),
        ];
        // DOMjudge reads only a string.
        let kinds = Vec::from_iter(kinds.iter().filter(|(holds, _)| *holds).map(|(_, kind)| *kind));
        keys.insert(
            "type".to_owned(),
            json!(if kinds.is_empty() { "pass-fail".to_owned() } else { kinds.join(" ") }),
        );
    }
    if !problem.submissions.languages.is_empty() {
        if format == Format::Legacy {
            return Err(draft.lacks("`languages`"));
        }
        let mut codes =
            Vec::from_iter(problem.submissions.languages.iter().map(|name| language_code(name)));
        codes.dedup();
        keys.insert("languages".to_owned(), json!(codes));
    }
    let mut limits =
        json!({"memory": problem.limits.memory_mib, "output": problem.limits.output_mib});
    for (name, own) in [
        ("compilation", problem.program_limits.build),
        ("validation", problem.program_limits.checker),
    ]
    .into_iter()
    .filter(|(_, own)| *own != Limits::BUILD)
    {
        limits[format!("{name}_time")] = number(own.time_seconds.ceil());
        limits[format!("{name}_memory")] = json!(own.memory_mib);
    }
    let same_meaning = format.choose(
        "code validation_output time_multiplier time_safety_margin",
        "code validation_output time_multipliers",
    );
    for key in same_meaning.split(' ') {
        old.get("limits")
            .and_then(|stated| stated.get(key))
            .into_iter()
            .for_each(|value| limits[key] = value.clone());
    }
    if problem.submissions.further_passes > 0 {
        limits["validation_passes"] = json!(1 + problem.submissions.further_passes);
    }
    if format == Format::Legacy {
        draft.add_text(".timelimit", format!("{time_limit}\n"));
        draft.add_text("domjudge-problem.ini", format!("timelimit = '{time_limit}'\n"));
    } else {
        limits["time_limit"] = number(time_limit);
        if time_limit.fract() != 0.0 {
            limits["time_resolution"] = number(time_limit);
        }
    }
    keys.insert("limits".to_owned(), limits);
    keys.extend(draft.settings.remove(FILE).unwrap_or_default());
    draft.settings.insert(FILE.to_owned(), keys);
    add_own_settings(draft);
    Ok(())
}

/// What the format cannot say goes where gridjudge reads it again.
fn add_own_settings(draft: &mut Draft<'_>) {
    let own = &draft.problem.submissions;
    let mut keys = vec![
        ("input_file", json!(own.named_files.input)),
        ("output_file", json!(own.named_files.output)),
        ("standard", json!(own.standards)),
        ("compiler_flags", json!(own.compiler_flags)),
        ("unbuffered", json!(own.is_unbuffered)),
    ];
    keys.retain(|(_, value)| ![Value::Null, json!([]), json!({}), json!(false)].contains(value));
    if !keys.is_empty() {
        let names = Vec::from_iter(keys.iter().map(|(key, _)| format!("`{key}`"))).join(", ");
        draft.warnings.push(format!(
            "the format has no {names}, so that is in gridjudge.yaml, which other judges ignore"
        ));
    }
    keys.extend(draft.problem.is_raw().then(|| ("raw", json!(true))));
    keys.into_iter().for_each(|(key, value)| draft.set("gridjudge.yaml", key, value));
}

/// The format's code for a language that gridjudge knows by this name.
pub(super) fn language_code(name: &str) -> &str {
    match name {
        "python" | "py" | "pypy" | "pypy3" => "python3",
        "c#" | "cs" => "csharp",
        "golang" => "go",
        "kt" => "kotlin",
        "ts" => "typescript",
        "hs" => "haskell",
        "ml" => "ocaml",
        "pas" | "fpc" => "pascal",
        "rb" => "ruby",
        "c++" | "cxx" => "cpp",
        "js" | "node" => "javascript",
        "matlab" => "octave",
        code => code,
    }
}

/// An old key's value as the new version wants it, so that credit and licence travel along.
fn converted(old: &Map<String, Value>, key: &str, format: Format) -> Option<Value> {
    let value = match key {
        "author" => old.get(key).or_else(|| {
            old.get("credits").map(|credits| credits.get("authors").unwrap_or(credits))
        }),
        "credits" => old.get(key).or(old.get("author")),
        "source_url" => old.get(key).or_else(|| old.get("source")?.get("url")),
        _ => old.get(key),
    }?;
    Some(match (format, key, value) {
        (Format::Legacy, "keywords", _) => json!(names(value).join(" ")),
        (Format::Legacy, ..) => json!(names(value).join(", ")),
        (Format::Modern, "keywords", Value::String(words)) => words.split_whitespace().collect(),
        (Format::Modern, "source", _) if old.contains_key("source_url") => {
            json!({"name": value, "url": old["source_url"]})
        }
        (Format::Modern, ..) => value.clone(),
    })
}

fn names(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(names).collect(),
        Value::Object(keys) => keys.get("name").map(names).unwrap_or_default(),
        other => vec![other.to_string()],
    }
}

/// A version 8 UUID, which stays the same from one export to the next.
fn uuid_of(name: &str, title: &str) -> String {
    let hex = Digest::default().add(name).add(title).finish();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
