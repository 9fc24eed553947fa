//! `grade --watch`: grades again whenever a submission is saved.
//!
//! It polls. A submission is a few files, and notifications miss the saves that reach a container or
//! WSL through a shared folder.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use gridjudge_base::{Error, files};
use gridjudge_grading::Submitted;

use crate::status::Status;
use crate::terminal;

const INTERVAL: Duration = Duration::from_millis(150);

/// Each file with its size and the time of its last change.
type Look = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Returns only if the first round fails, which means that the call is wrong.
pub fn repeat(
    submissions: &[&Path],
    reports: &[&Path],
    grade: impl Fn() -> Result<Status, Error>,
) -> Error {
    let is_stream = |path: &&&Path| {
        **path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir())
    };
    if let Some(stream) = submissions.iter().find(is_stream) {
        return Error::in_file(stream, "--watch needs a file or folder");
    }
    // Taken before the grading, so that a save during it is not missed.
    let mut graded = look_at(submissions, reports);
    if let Err(failure) = grade() {
        return failure;
    }
    loop {
        terminal::end_if_unread();
        terminal::note("waiting for the next save; Ctrl-C ends");
        graded = next_save(&graded, || look_at(submissions, reports));
        if let Err(failure) = grade() {
            terminal::fail(&failure);
        }
    }
}

/// Waits until the files have changed and come to rest, since an editor saves in several steps.
fn next_save(graded: &Look, look: impl Fn() -> Look) -> Look {
    let mut last = look();
    loop {
        sleep(INTERVAL);
        let now = look();
        if now == last && now != *graded {
            return now;
        }
        last = now;
    }
}

fn look_at(submissions: &[&Path], reports: &[&Path]) -> Look {
    let found =
        submissions.iter().flat_map(|path| Submitted::entry(path).files().unwrap_or_default());
    found
        .filter(|file| !reports.iter().any(|report| files::lies_in(&file.path, report)))
        .filter_map(|file| {
            let metadata = file.path.metadata().ok()?;
            Some((file.path, metadata.len(), metadata.modified().ok()))
        })
        .collect()
}
