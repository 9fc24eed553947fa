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
