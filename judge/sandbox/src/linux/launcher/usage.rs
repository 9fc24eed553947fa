//! What running processes use, read from /proc.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::scratch::MAX_ENTRIES;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub threads: u64,
    pub is_runnable: bool,
    group: u64,
}

impl Usage {
    pub fn of_process(pid: Pid) -> Self {
        let folder = proc_folder(pid);
        let mut usage = Self::read(&folder).unwrap_or_default();
        // Once the first thread has exited, only the others still show the memory.
        if usage.resident_bytes == 0 {
            let threads = entries(&folder.join("task")).filter_map(|thread| Self::read(&thread));
            usage.resident_bytes = threads.map(|thread| thread.resident_bytes).fold(0, u64::max);
        }
        usage
    }

    /// The sum over a process group, which no sandboxed process can leave.
    pub fn of_group(leader: Pid) -> Self {
        let processes = entries(Path::new("/proc")).filter_map(|process| Self::read(&process));
        let members = processes.filter(|usage| usage.group == leader.as_raw_pid() as u64);
        members.fold(Self::default(), |sum, member| Self {
            cpu: sum.cpu + member.cpu,
            resident_bytes: sum.resident_bytes + member.resident_bytes,
            threads: sum.threads + member.threads,
            is_runnable: sum.is_runnable || member.is_runnable,
            group: member.group,
        })
    }

    fn read(folder: &Path) -> Option<Self> {
        let stat = fs::read(folder.join("stat")).ok()?;
        // The name in parentheses is the program's to choose, and may hold anything.
        let after_name = &stat[stat.iter().rposition(|&byte| byte == b')')? + 1..];
        let fields: Vec<&str> = str::from_utf8(after_name).ok()?.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Self {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident_bytes: field(24)? * rustix::param::page_size() as u64,
            threads: field(20)?,
            is_runnable: matches!(fields[0], "R" | "D"),
            group: field(5)?,
        })
    }
}

/// Whether the folders, with the files that `pid` holds open but has deleted, are over a limit.
pub(super) fn overfills(folders: &[&Path], pid: Pid, max_bytes: u64) -> bool {
    let open = entries(&proc_folder(pid).join("fd"));
    let mut deleted: Vec<_> = (open.filter_map(|link| link.metadata().ok()))
        .filter(|file| {
            file.is_file() && file.nlink() == 0 && folders.iter().any(|folder| is_on(folder, file))
        })
        .map(|file| (file.ino(), file.blocks() * 512))
        .collect();
    deleted.sort_unstable();
    deleted.dedup();
    let (mut bytes, mut count): (u64, u64) = (deleted.iter().map(|(_, size)| size).sum(), 0);
    for entry in folders.iter().flat_map(walkdir::WalkDir::new) {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => bytes += metadata.len(),
            Err(error)
                if error.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound) => {}
            // What cannot be measured may hold anything.
            Err(_) => return true,
        }
        count += 1;
        if bytes > max_bytes || count > MAX_ENTRIES {
            return true;
        }
    }
    false
}

fn is_on(folder: &Path, file: &fs::Metadata) -> bool {
    folder.metadata().is_ok_and(|folder| folder.dev() == file.dev())
}

fn proc_folder(pid: Pid) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}

/// The numbered entries of a folder in /proc.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit())
        .map(|entry| entry.path())
}
