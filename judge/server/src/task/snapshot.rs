//! A problem's files at one moment, copied into the cache under the hash of their manifest.
//!
//! Judging reads only snapshots, so an edit to a problem never meets a job halfway.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use gridjudge_base::{Cache, CacheEntry, Digest, Error, Temporary, files};
use gridjudge_problem::Problem;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::model::Result;

const MANIFEST: &str = "manifest.json";
const PROBLEM: &str = "problem";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// An empty one can decide a problem's layout.
    folders: Vec<String>,
    pub files: Vec<Hashed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Hashed {
    /// Relative, with `/` between its parts.
    pub name: String,
    pub hash: String,
}

pub struct Snapshot {
    /// The hash of [`Manifest::bytes`].
    pub version: String,
    pub manifest: Manifest,
    pub problem: Problem,
    entry: CacheEntry,
    /// Of its files, as they were when they had been checked.
    stamp: String,
}

/// A snapshot whose files are being written.
pub struct Draft {
    pub manifest: Manifest,
    folder: Temporary,
}

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

pub fn hash_file(path: &Path) -> Result<String, Error> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map(|()| hasher.finalize().to_hex().to_string())
        .map_err(|cause| Error::in_file(path, cause))
}

/// What belongs to a problem. `site_data` is the site's own folder, which may lie within.
fn walk(root: &Path, site_data: &Path) -> impl Iterator<Item = DirEntry> {
    let belongs = move |entry: &DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_clutter = files::is_clutter(&name) && name != ".timelimit";
        let is_build = name == "target" && path.with_file_name("Cargo.toml").exists();
        let leads_out = entry.path_is_symlink() && !files::lies_in(path, root);
        let is_site =
            Some(entry.file_name()) == site_data.file_name() && files::lies_in(path, site_data);
        entry.depth() == 0 || !(is_clutter || is_build || leads_out || is_site)
    };
    let walker = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    // What cannot be read is missing from the copy, and loading that says so if it matters.
    walker.filter_entry(belongs).flatten().take(files::MAX_FILES)
}

/// Changes whenever a problem's folder or zip does, and reads no file.
pub fn fingerprint(root: &Path, site_data: &Path) -> String {
    let mut digest = Digest::default();
    for entry in walk(root, site_data) {
        digest.add(entry.path().as_os_str().as_encoded_bytes());
        add_stamp(&mut digest, entry.path());
    }
    digest.add_value(&root.join(gridjudge_problem::lock::JOURNAL).exists()).finish()
}

fn add_stamp(digest: &mut Digest, path: &Path) {
    if let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) {
        digest.add(format!("{} {:?}", file.len(), file.modified().ok()));
        #[cfg(unix)]
        {
            // Copying tools can keep both the size and the date.
            use std::os::unix::fs::MetadataExt;
            digest.add_value(&(file.ino(), file.ctime(), file.ctime_nsec()));
        }
    }
}

impl Manifest {
    fn of(root: &Path, site_data: &Path) -> Result<Self, Error> {
        let mut manifest = Self::default();
        for entry in walk(root, site_data).skip(1) {
            let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
            let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
            if entry.file_type().is_dir() {
                manifest.folders.push(name);
            } else if entry.file_type().is_file() {
                manifest.files.push(Hashed { name, hash: hash_file(entry.path())? });
            }
        }
        Ok(manifest)
    }

    /// `None` unless these bytes are that version's, and all their names lie within the problem.
    pub fn parse(bytes: &[u8], version: &str) -> Option<Self> {
        let manifest: Self =
            serde_json::from_slice(bytes).ok().filter(|_| hash(bytes) == version)?;
        let names = manifest.folders.iter().chain(manifest.files.iter().map(|file| &file.name));
        let mut parts = names.flat_map(|name| Path::new(name).components());
        let is_within = parts.all(|part| matches!(part, Component::Normal(_)));
        is_within.then_some(manifest)
    }

    pub fn bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a manifest holds only texts")
    }

    /// Changes whenever one of its files under `root` does.
    fn stamp(&self, root: &Path) -> String {
        let mut digest = Digest::default();
        self.files.iter().for_each(|file| add_stamp(&mut digest, &root.join(&file.name)));
        digest.finish()
    }

    /// The first file under `root` that is not as it is listed.
    fn first_mismatch(&self, root: &Path) -> Option<&Hashed> {
        let differs = |file: &&Hashed| hash_file(&root.join(&file.name)).as_ref() != Ok(&file.hash);
        self.files.iter().find(differs)
    }
}

impl Snapshot {
    /// Copies a problem's folder, unless the cache holds these very files.
    pub fn take(cache: &Cache, name: &str, root: &Path, site_data: &Path) -> Result<Self, Error> {
        let manifest = Manifest::of(root, site_data)?;
        if let Some(snapshot) = Self::cached(cache, name, &hash(&manifest.bytes())) {
            return snapshot;
        }
        let draft = Draft::new(cache, manifest)?;
        for file in &draft.manifest.files {
            let copy = fs::copy(root.join(&file.name), draft.path(file));
            copy.map_err(|cause| Error::own_file(&root.join(&file.name), cause))?;
        }
        if let Some(file) = draft.manifest.first_mismatch(&draft.folder.join(PROBLEM)) {
            return Err(Error::own_file(&root.join(&file.name), "it changed while it was read"));
        }
        draft.finish(cache, name)
    }

    /// A version that the cache holds, with every file checked.
    pub fn cached(cache: &Cache, name: &str, version: &str) -> Option<Result<Self, Error>> {
        let entry = cache.get(&key(version))?;
        let manifest = Manifest::parse(&fs::read(entry.path().join(MANIFEST)).ok()?, version)?;
        let is_intact = manifest.first_mismatch(&entry.path().join(PROBLEM)).is_none();
        is_intact.then(|| Self::load(entry, manifest, name))
    }

    fn load(entry: CacheEntry, manifest: Manifest, name: &str) -> Result<Self, Error> {
        let problem = gridjudge_problem::load(&entry.path().join(PROBLEM), name)?;
        let stamp = manifest.stamp(&problem.root);
        Ok(Self { version: hash(&manifest.bytes()), manifest, problem, entry, stamp })
    }

    /// The version as results record it.
    pub fn short_version(&self) -> &str {
        &self.version[..16]
    }

    pub fn path(&self, file: &Hashed) -> PathBuf {
        self.problem.root.join(&file.name)
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.entry.path().join(MANIFEST)
    }

    /// False once someone has deleted the cache, or changed one of these files.
    pub fn is_whole(&self) -> bool {
        self.entry.path().exists() && self.manifest.stamp(&self.problem.root) == self.stamp
    }
}

impl Draft {
    pub fn new(cache: &Cache, manifest: Manifest) -> Result<Self, Error> {
        let folder = cache.temporary()?;
        files::create(&folder.join(MANIFEST), &manifest.bytes())?;
        for name in [""].into_iter().chain(manifest.folders.iter().map(String::as_str)) {
            let made = fs::create_dir_all(folder.join(PROBLEM).join(name));
            made.map_err(|cause| Error::own_file(&folder, cause))?;
        }
        Ok(Self { manifest, folder })
    }

    pub fn path(&self, file: &Hashed) -> PathBuf {
        self.folder.join(PROBLEM).join(&file.name)
    }

    /// Its files have been written, and their hashes checked.
    pub fn finish(self, cache: &Cache, name: &str) -> Result<Snapshot, Error> {
        let entry = cache.replace(&key(&hash(&self.manifest.bytes())), &self.folder)?;
        Snapshot::load(entry, self.manifest, name)
    }
}

fn key(version: &str) -> String {
    Digest::default().add("snapshot").add(version).finish()
}
