//! Reads the files that `submit` sends.

use std::path::{Component, Path, PathBuf};

use gridjudge_base::{Error, files};
use gridjudge_grading::{SentFile, SentWork, Submitted};

use crate::files::Input;

/// One folder, or any number of files. With no path it is standard input.
pub fn read(paths: &[PathBuf], language: Option<String>) -> Result<SentWork, Error> {
    let mut work = SentWork { language, ..SentWork::default() };
    let mut add = |name: String, input: Input<'_>| {
        work.files.push(SentFile { name, bytes: input.bytes(SentWork::MAX_BYTES as u64)? });
        work.require_within_limits()
    };
    match paths {
        [] | [_] => match Input::new(paths.first().map(PathBuf::as_path)).path() {
            None => add(SentFile::UNNAMED.to_owned(), Input::new(None))?,
            Some(path) => match Submitted::entry(path) {
                Submitted::Entry(folder) if folder.is_dir() => {
                    for file in Submitted::entry(&folder).files()? {
                        add(file.name, Input::new(Some(&file.path)))?;
                    }
                    work.folder = Some(files::name_of(&folder));
                }
                _ => add(files::name_of(path), Input::new(Some(path)))?,
            },
        },
        _ => {
            if let Some(folder) = paths.iter().find(|path| path.is_dir()) {
                return Err(Error::in_file(folder, "give one folder, or else only files"));
            }
            let absolute = paths.iter().map(|path| {
                // A link keeps its own name.
                let folder = files::folder_of(path).canonicalize();
                Ok(folder.map_err(|cause| Error::in_file(path, cause))?.join(files::name_of(path)))
            });
            let absolute = absolute.collect::<Result<Vec<_>, Error>>()?;
            let holds_all = |folder: &&Path| absolute.iter().all(|path| path.starts_with(folder));
            let shared = absolute[0]
                .ancestors()
                .skip(1)
                .find(holds_all)
                .map_or(0, |folder| folder.components().count());
            for (path, absolute) in paths.iter().zip(&absolute) {
                let parts = absolute.components().skip(shared).map(Component::as_os_str);
                add(
                    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"),
                    Input::new(Some(path)),
                )?;
            }
        }
    }
    Ok(work)
}
