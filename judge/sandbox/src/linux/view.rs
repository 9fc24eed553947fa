//! Which of the host's files a sandbox can read.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Spec;

pub(super) const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Where programs and libraries put scratch files and semaphores. Each run has its own.
pub(super) const SHARED_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];

const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"];

/// The starts of the names in /etc that loaders and runtimes need. None holds a secret.
const SETTINGS: [&str; 6] =
    ["ld.so.cache", "ld-musl", "alternatives", "java", "crypto-policies", "localtime"];

static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let etc = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = etc.filter(|entry| {
        SETTINGS
            .iter()
            .any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
    });
    SYSTEM_FOLDERS.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())).collect()
});

/// No path here leads through a link, except the names in `links`.
#[derive(Serialize, Deserialize)]
pub(super) struct View {
    /// Each path comes with whether it is readable. The longest match decides, and parents come first.
    pub rules: Vec<(PathBuf, bool)>,
    /// Names by which exposed paths are known, with their targets: `/bin` to `/usr/bin`.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl View {
    pub fn new(spec: &Spec) -> Self {
        let resolve = |path: &PathBuf| Some((path.clone(), path.canonicalize().ok()?));
        let exposed: Vec<_> = SYSTEM.iter().chain(&spec.exposed).filter_map(resolve).collect();
        let hidden =
            spec.hidden.iter().chain([&spec.temp]).filter_map(|path| path.canonicalize().ok());
        let mut requested: Vec<(PathBuf, bool)> = hidden.map(|path| (path, false)).collect();
        requested.extend(exposed.iter().map(|(_, real)| (real.clone(), true)));
        requested.sort();
        // A path that is both hidden and exposed stays hidden.
        requested.dedup_by(|later, earlier| later.0 == earlier.0);
        let mut view = Self { rules: Vec::new(), links: Vec::new() };
        for (path, readable) in requested {
            if readable != view.is_readable(&path) {
                view.rules.push((path, readable));
            }
        }
        view.links = exposed.into_iter().filter(|(name, real)| name != real).collect();
        view.links.extend(STREAM_LINKS.map(|(name, target)| (name.into(), target.into())));
        view
    }

    /// The readable paths as whole trees, for Landlock, which cannot take back part of a grant.
    pub fn whole_trees(&self) -> Vec<PathBuf> {
        let mut trees = Vec::new();
        let mut pending: Vec<PathBuf> = self
            .rules
            .iter()
            .filter(|(_, readable)| *readable)
            .map(|(path, _)| path.clone())
            .collect();
        while let Some(path) = pending.pop() {
            if !self.rules.iter().any(|(inner, readable)| !readable && inner.starts_with(&path)) {
                trees.push(path);
            } else if self.is_readable(&path) {
                let entries = std::fs::read_dir(&path).into_iter().flatten().flatten();
                let real =
                    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
                pending.extend(real.map(|entry| entry.path()));
            }
        }
        trees
    }

    pub fn is_readable(&self, path: &Path) -> bool {
        self.rules
            .iter()
            .rfind(|(rule, _)| path.starts_with(rule))
            .is_some_and(|(_, readable)| *readable)
    }
}
