//! The files that a package's settings name. None may lie outside it.

use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found};
use gridjudge_base::text::decode;

/// A larger file beside a program is test data or a binary, and no part of it.
const MAX_PART_BYTES: u64 = 4 << 20;
/// A program in one of these names a module without its extension.
const IMPORTING: [&str; 4] = ["py", "pas", "dpr", "rs"];

/// Where a file is or will be. It fails with the cause alone.
pub(super) fn inside(root: &Path, name: &str) -> Result<PathBuf, String> {
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let path = parts.clone().fold(root.to_owned(), |path, part| path.join(part));
    let nearest = path.ancestors().find(|part| part.symlink_metadata().is_ok());
    let stays = !name.starts_with(['/', '\\'])
        && !name.contains(char::is_control)
        && parts.clone().all(|part| part != "..")
        && nearest.is_some_and(|part| files::lies_in(part, root));
    match stays && path != root {
        true => Ok(path),
        false => Err(format!("`{name}` is no file inside the problem")),
    }
}

/// As [`inside`], for a file or folder that must be there.
pub(super) fn existing(root: &Path, name: &str) -> Result<PathBuf, String> {
    let path = inside(root, name)?;
    if path.exists() { Ok(path) } else { Err(format!("there is no file {name}")) }
}

/// A path's name within `root`, with `/` between its parts.
pub(super) fn relative(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    Vec::from_iter(parts).join("/")
}

pub(super) fn stem(path: &Path) -> String {
    files::name_of(&path.with_extension(""))
}

/// Empty if it cannot be read, which building it will report.
pub(super) fn source_text(path: &Path) -> String {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_PART_BYTES);
    is_small
        .then(|| std::fs::read(path).ok())
        .flatten()
        .map(|bytes| decode(&bytes))
        .unwrap_or_default()
}

/// The files beside a program, and among `further`, that it names in quotes or imports, itself or
/// through another of them.
pub(super) fn parts_of(main: &Path, further: &[PathBuf]) -> Vec<Found> {
    let mut candidates = files::children(files::folder_of(main)).unwrap_or_default();
    candidates.extend_from_slice(further);
    candidates.retain(|path| {
        path != main
            && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_PART_BYTES)
    });
    let (mut parts, mut unread) = (Vec::new(), vec![main.to_owned()]);
    while let Some(user) = unread.pop() {
        let text = source_text(&user);
        let imports = IMPORTING.contains(&&*files::extension(&user));
        let is_named = |path: &mut PathBuf| {
            let (name, stem) = (files::name_of(path), stem(path));
            let mut words = text.split(|sign: char| !(sign.is_alphanumeric() || sign == '_'));
            ['"', '\'', '>'].iter().any(|end| text.contains(&format!("{name}{end}")))
                || (imports
                    && IMPORTING.contains(&&*files::extension(&path))
                    && words.any(|word| word == stem))
        };
        for path in candidates.extract_if(.., is_named) {
            parts.push(Found { name: files::name_of(&path), path: path.clone() });
            unread.push(path);
        }
    }
    parts
}
