//! Cargo projects, which are built offline, and so without outside dependencies.

use std::path::Path;
use std::{fs, io};

use crate::language::Files;

pub(crate) const MANIFEST: &str = "Cargo.toml";

/// Cargo reads settings from every folder above its working one, and none of those is
/// meant for it. So it starts in the root. The script is fixed, and no contestant's text enters it.
pub(crate) const COMPILE: [&str; 5] = [
    "/bin/sh",
    "-c",
    r#"cd / && exec "$0" build --release --offline --quiet --manifest-path "$1/Cargo.toml""#,
    "{home}/bin/cargo",
    "{program}",
];

/// Makes the project its own workspace, so that Cargo does not look for one above it.
pub(crate) fn arrange(files: &mut Files) {
    let manifest = files.contents.entry(MANIFEST.to_owned()).or_default();
    if memchr::memmem::find(manifest, b"[workspace").is_none() {
        manifest.extend_from_slice(b"\n[workspace]\n");
    }
}

/// Keeps the project's one executable as `binary`, and drops the rest of the build.
/// Gives the executables' names if there is not exactly one.
pub(crate) fn collect(folder: &Path, binary: &str) -> io::Result<Result<(), Vec<String>>> {
    let mut built = Vec::new();
    for entry in fs::read_dir(folder.join("target/release")).into_iter().flatten() {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_bare =
            name.strip_suffix(std::env::consts::EXE_SUFFIX).is_some_and(|stem| !stem.contains('.'));
        if is_bare && folder.join("target/release").join(&name).is_file() {
            built.push(name);
        }
    }
    built.sort();
    let [only] = &built[..] else { return Ok(Err(built)) };
    fs::rename(folder.join("target/release").join(only), folder.join(binary))?;
    gridjudge_base::remove_tree(&folder.join("target")).map(Ok)
}
