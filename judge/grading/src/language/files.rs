//! The files of one program, as a compiler and a run need them.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub(crate) struct Files {
    /// By relative name.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// The other files that the sources name.
    pub data: BTreeMap<String, Vec<u8>>,
    /// The file, or for Java once arranged the class, that starts the program.
    pub entry: String,
    /// The Java class that is known to start it.
    pub main_class: Option<String>,
    pub compiled: Vec<String>,
    /// See [`Source::set_standards`](crate::Source::set_standards).
    pub standards: Vec<String>,
    /// What the problem adds to the compiler's command.
    pub flags: Vec<String>,
    /// The scripts besides the entry whose syntax is checked.
    pub checked: Vec<String>,
    /// Data files and folders that a run finds in its working folder.
    pub at_hand: BTreeSet<String>,
    /// The entry is one of the problem's files.
    pub has_harness: bool,
    /// The files whose `main` would clash with the harness's.
    pub own_mains: Vec<String>,
    /// It reads the input as a matrix's rows, however the case is written.
    pub reads_matrix: bool,
    /// See [`Source::left_out`](crate::Source::left_out).
    pub left_out: Vec<String>,
}

impl Files {
    /// Gives the main file a name that could be a module's, and that no tool takes for a test's.
    pub fn name_entry_plainly(&mut self) {
        let (folder, name) =
            self.entry.split_at(self.entry.rfind('/').map_or(0, |slash| slash + 1));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_odd = |sign: char| !sign.is_ascii_alphanumeric();
        if stem.starts_with(|sign: char| sign.is_ascii_alphabetic()) && !stem.contains(is_odd) {
            return;
        }
        let plain = format!("{folder}main_{}_.{extension}", stem.replace(is_odd, "_"));
        let old = std::mem::replace(&mut self.entry, plain.clone());
        self.compiled
            .iter_mut()
            .filter(|name| **name == old)
            .for_each(|name| name.clone_from(&plain));
        let bytes = self.contents.remove(&old).unwrap_or_default();
        self.contents.insert(plain, bytes);
    }
}
