//! The files that a harness asks for by name, and does not have itself.

use std::collections::BTreeSet;

use gridjudge_base::files;

use super::code::{self, has_marker};
use super::file::SourceFile;
use crate::language::{Adapter, python};
use crate::submission::names;

/// Some people put these in quotes too.
const SYSTEM_HEADERS: &str = "assert ctype errno float inttypes limits malloc math memory pthread \
    signal stdarg stdbool stdc++ stddef stdint stdio stdlib string strings time unistd";

const SYSTEM_UNITS: &str =
    "baseunix classes crt ctypes dateutils dos fgl math strings strutils sysutils unix";

pub(super) struct Need {
    pub file: String,
    /// What the harness seems to take from it.
    pub words: BTreeSet<String>,
    /// A library has this name, and may be what is meant.
    pub is_library: bool,
    /// The harness takes in its text, and does not import it.
    pub is_text: bool,
}

/// `provided` are the names of all the harness's files.
pub(super) fn of(sources: &[SourceFile<'_>], provided: &[&str]) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    for source in sources {
        let asked = source.code.lines().flat_map(|line| asked_on(line, source));
        for (file, is_text) in asked {
            let module = names::folder(&file).to_owned() + names::stem(&file);
            let is_provided = |name: &&str| match is_text {
                true => format!("/{name}").ends_with(&format!("/{}", names::file_name(&file))),
                false => {
                    name.strip_prefix(&module).is_some_and(|rest| rest.starts_with(['.', '/']))
                }
            };
            if provided.iter().any(is_provided) || needs.iter().any(|need| need.file == file) {
                continue;
            }
            let words = taken_from(names::stem(&file), source);
            let is_library = source.language.definition.adapter == Some(Adapter::Python)
                && !is_text
                && python::is_library(module.split('/').next().unwrap_or_default());
            needs.push(Need { file, words, is_library, is_text });
        }
    }
    needs
}

/// The words on the lines that import a module, and the members that are read from it.
fn taken_from(module: &str, source: &SourceFile<'_>) -> BTreeSet<String> {
    let lines = source.imports.lines().filter(|line| has_marker(line, module));
    let mut words = Vec::from_iter(lines.flat_map(code::words));
    let alias = |three: &[&str]| match *three {
        [own, "as", alias] if own == module => Some(alias.to_owned()),
        [alias, "require" | "from", own] if own == module => Some(alias.to_owned()),
        _ => None,
    };
    let owners = Vec::from_iter(words.windows(3).filter_map(alias).chain([module.to_owned()]));
    for (at, owner) in owners.iter().flat_map(|owner| source.code.match_indices(owner)) {
        let rest = &source.code[at + owner.len()..];
        words.extend(code::words(rest).next().filter(|_| rest.starts_with(['.', ':'])));
    }
    words.into_iter().map(str::to_owned).collect()
}

/// Each with whether it is taken in as text.
fn asked_on(line: &str, source: &SourceFile<'_>) -> Vec<(String, bool)> {
    let (language, is_import) = (source.language, code::is_import(line));
    let usual = language.extensions().first().map_or("", String::as_str);
    let folder = names::folder(&source.name);
    let mut asked = Vec::new();
    if language.definition.adapter == Some(Adapter::Python) {
        let file = |module: &str| (format!("{}.{usual}", module.replace('.', "/")), false);
        asked.extend(python::imported_on(line).into_iter().map(file));
    }
    let words = Vec::from_iter(code::words(line));
    // Where an attribute gives a module's path, that counts as a literal below.
    if line.trim_end().ends_with(';') && !source.code.contains("#[path") {
        let modules = words.windows(2).filter(|pair| pair[0] == "mod");
        let modules = modules.filter(|pair| has_marker(line, &format!("mod {} ;", pair[1])));
        asked.extend(modules.map(|pair| (format!("{folder}{}.{usual}", pair[1]), false)));
    }
    if language.id() == "pascal" && code::has_line_with_start(line, "uses") {
        let units = words[1..].iter().map(|unit| unit.to_lowercase());
        let own = units.filter(|unit| !SYSTEM_UNITS.split(' ').any(|known| known == unit));
        asked.extend(own.map(|unit| (format!("{folder}{unit}.{usual}"), false)));
    }
    // A script may also open a source by itself.
    for literal in code::literals(line).filter(|_| is_import || !language.is_compiled()) {
        let path = literal.trim_start_matches("./");
        let is_system = SYSTEM_HEADERS.split(' ').any(|header| header == names::stem(path));
        if language.extensions().contains(&files::extension(path))
            || (language.has_header(path) && !is_system)
        {
            asked.push((format!("{folder}{path}"), true));
        } else if is_import && path != literal && !path.contains('.') {
            asked.push((format!("{folder}{path}.{usual}"), false));
        }
    }
    let is_plain = |part: &str| {
        part.starts_with(|sign: char| sign.is_alphanumeric() || sign == '_')
            && part.chars().all(|sign| sign.is_alphanumeric() || "_-.+".contains(sign))
    };
    asked.retain(|(file, _)| file.split('/').all(is_plain));
    asked
}
