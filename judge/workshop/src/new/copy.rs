//! A copy of another problem, with its own secret cases if there is a seed.

use std::fs;

use gridjudge_base::{Content, Error};
use gridjudge_problem::Problem;

use super::draft::Draft;
use super::{install, template};

pub(super) fn write(
    original: &Problem,
    is_bundled: bool,
    draft: &Draft,
    seed: Option<u64>,
) -> Result<(), Error> {
    original.require_settled()?;
    install::copy_files(&original.root, &draft.root)?;
    let metadata = read(draft, "problem.yaml")?;
    if metadata.lines().any(|line| line.starts_with("uuid:")) {
        let line = format!("uuid: {}\n", uuid::Uuid::new_v4());
        draft.write("problem.yaml", without_key(&metadata, "uuid:") + &line)?;
    }
    let Some(seed) = seed else { return Ok(()) };
    let list = match original.checker.puzzle() {
        _ if !original.generation.seeded.is_empty() && original.generation.list.is_none() => "",
        Some(puzzle) if original.root.join("data").is_dir() => puzzle.template.generate,
        _ => {
            let (name, key) = (&original.name, "`generate` in its gridjudge.yaml");
            return Err(Error::input(format!(
                "{name} has no command with seeds under {key}, so --seed can make no fresh cases"
            )));
        }
    };
    let settings = without_key(&read(draft, "gridjudge.yaml")?, "salt:");
    draft.write("gridjudge.yaml", settings + &template::salt_line(seed) + list)?;

    let secret = original.cases.iter().filter(|case| !case.is_sample);
    let files = secret.flat_map(|case| [&case.input, &case.answer]);
    let names = files.filter_map(|path| path.strip_prefix(&original.root).ok());
    for path in names.map(|name| draft.root.join(name)).filter(|path| path.exists()) {
        fs::remove_file(&path).map_err(|cause| Error::own_file(&path, cause))?;
    }
    // A bundled puzzle's script would bring the public cases back.
    let scripts = draft.root.join("generators");
    if is_bundled && !list.is_empty() && scripts.exists() {
        fs::remove_dir_all(&scripts).map_err(|cause| Error::own_file(&scripts, cause))?;
    }
    Ok(())
}

/// A missing file reads as an empty one.
fn read(draft: &Draft, file: &str) -> Result<String, Error> {
    let path = draft.root.join(file);
    if path.exists() { Content::Saved(path).text() } else { Ok(String::new()) }
}

/// Edits the text and not the values, so that comments stay.
fn without_key(yaml: &str, key: &str) -> String {
    yaml.lines().filter(|line| !line.starts_with(key)).flat_map(|line| [line, "\n"]).collect()
}
