//! Keeps a failing input as a case.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::{Case, Problem};

use super::trial::Mistake;

/// The answer and then the input, which must both be new.
pub fn files_to_save(name: &Path, problem: &Problem) -> Result<[PathBuf; 2], Error> {
    let refuse = |path: &Path, cause| Err(Error::in_file(path, cause));
    if name.is_dir() {
        return refuse(name, "this is a folder; add a name for the case");
    }
    let folder = files::folder_of(name);
    if !folder.exists() && problem.root.join(folder).is_dir() {
        let meant = problem.root.join(name);
        return Err(Error::in_file(
            folder,
            format!("no such folder; to add a case, give {}", meant.display()),
        ));
    }
    // A case that was named unlike the others would get a warning from then on.
    let is_out = |case: &Case| case.answer == case.input.with_extension("out");
    let joins_outs = files::lies_in(folder, &problem.root)
        && !problem.cases.is_empty()
        && problem.cases.iter().all(is_out);
    let answer = if joins_outs { "out" } else { "ans" };
    let stem = if files::extension(name) == "in" { name.with_extension("") } else { name.into() };
    let paths = [answer, "in"].map(|extension| stem.with_added_extension(extension));
    match paths.iter().rev().find(|path| path.symlink_metadata().is_ok()) {
        Some(taken) => refuse(taken, "this exists, and --save overwrites nothing"),
        None => Ok(paths),
    }
}

/// The answer goes first, since an input without one would stop all grading.
pub fn save([answer, input]: &[PathBuf; 2], mistake: &Mistake) -> Result<(), Error> {
    let write = |path: &Path, content: &Content| {
        let write = || -> io::Result<()> {
            let folder = files::folder_of(path);
            fs::create_dir_all(folder)?;
            let mut draft =
                tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            io::copy(&mut content.open()?, &mut draft)?;
            Ok(draft.persist_noclobber(path).map(drop)?)
        };
        write().map_err(|cause| Error::in_file(path, format!("cannot be written: {cause}")))
    };
    write(answer, &mistake.answer)?;
    write(input, &mistake.input).inspect_err(|_| _ = fs::remove_file(answer))?;
    Ok(())
}
