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
    /// A signal has stopped it.
    pub is_stopped: bool,
    /// It has begun to exit, and may have closed its files for that reason.
    pub is_exiting: bool,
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
        members(leader).fold(Self::default(), |sum, (_, member)| Self {
            cpu: sum.cpu + member.cpu,
            resident_bytes: sum.resident_bytes + member.resident_bytes,
            threads: sum.threads + member.threads,
            is_runnable: sum.is_runnable || member.is_runnable,
            is_stopped: sum.is_stopped || member.is_stopped,
            ..member
        })
    }

    /// Reads the folder of a process or a thread.
    pub fn read(folder: &Path) -> Option<Self> {
        let stat = fs::read(folder.join("stat")).ok()?;
        // The name in parentheses is the program's to choose, and may hold anything.
        let after_name = &stat[stat.iter().rposition(|&byte| byte == b')')? + 1..];
        let fields: Vec<&str> = str::from_utf8(after_name).ok()?.split_whitespace().collect();
        // The fields are numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Self {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident_bytes: field(24)? * rustix::param::page_size() as u64,
            threads: field(20)?,
            is_runnable: matches!(fields[0], "R" | "D"),
            is_stopped: fields[0] == "T",
            is_exiting: field(9)? & libc::PF_EXITING as u64 != 0,
        })
    }
}

fn members(leader: Pid) -> impl Iterator<Item = (PathBuf, Usage)> {
    // Asking for the group is far cheaper than reading every other process's file.
    let is_member = move |process: &PathBuf| {
        let id = process.file_name().and_then(|name| name.to_str()?.parse().ok());
        // SAFETY: `getpgid` takes a number and touches no memory.
        id.is_some_and(|id| unsafe { libc::getpgid(id) } == leader.as_raw_pid())
    };
    let processes = entries(Path::new("/proc")).filter(is_member);
    processes.filter_map(|process| Usage::read(&process).map(|usage| (process, usage)))
}

/// The folders of all the threads in a process group.
pub(super) fn threads(leader: Pid) -> Vec<PathBuf> {
    members(leader).flat_map(|(process, _)| entries(&process.join("task"))).collect()
}

/// The longest that one thread of the group has been ready to run with no processor free.
pub(super) fn time_in_queue(leader: Pid) -> Duration {
    let waited = |thread: &PathBuf| {
        fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok()
    };
    Duration::from_nanos(threads(leader).iter().filter_map(waited).fold(0, u64::max))
}

/// Whether the folders, with the files that `pid` holds open but has deleted, are over a limit.
pub(super) fn exceeds_quota(folders: &[&Path], pid: Pid, max_bytes: u64) -> bool {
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
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit())
        .map(|entry| entry.path())
}
