//! Which entries of a package are programs.

use std::path::{Path, PathBuf};

use gridjudge_base::files::{children, extension, name_of};

/// The entries of a folder that may be programs; none if there is no such folder.
pub(super) fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_note = |path: &PathBuf| {
        let name = name_of(path).to_lowercase();
        name.starts_with('-')
            || (path.is_file()
                && (name.starts_with("readme")
                    || ["md", "yaml", "h", "hpp"].contains(&&*extension(path))))
    };
    children(folder).unwrap_or_default().into_iter().filter(|path| !is_note(path)).collect()
}
