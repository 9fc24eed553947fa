//! GitHub Classroom's clones: `ASSIGNMENT-submissions/ASSIGNMENT-USER/`, or a team's name for the user's.

use std::path::{Path, PathBuf};

use gridjudge_base::files;

/// What stands before the user's name in each repository's, if these entries are such clones.
pub(in crate::people) fn prefix(entries: &[PathBuf]) -> Option<String> {
    let names = Vec::from_iter(entries.iter().map(|entry| files::name_of(entry)));
    let fits_all = |prefix: &String| {
        names.iter().all(|name| name.strip_prefix(prefix).is_some_and(|user| !user.is_empty()))
    };
    let class = files::name_of(files::folder_of(entries.first()?));
    let stated =
        class.strip_suffix("submissions").filter(|start| start.ends_with('-')).map(str::to_owned);
    let is_clone = |entry: &PathBuf| Path::new(entry).join(".git").exists();
    let shared = || {
        let starts = names[0].rmatch_indices('-').map(|(at, _)| names[0][..=at].to_owned());
        starts.filter(|_| names.len() > 1 && entries.iter().all(is_clone)).find(fits_all)
    };
    stated.filter(fits_all).or_else(shared).filter(|_| entries.iter().all(|entry| entry.is_dir()))
}
