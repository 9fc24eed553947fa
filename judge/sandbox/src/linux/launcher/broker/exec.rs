//! `execve`, which only the caller's own thread can do.
//!
//! The kernel reads the path again, and then the name of the file's interpreter. Another thread or
//! process may have changed either since our check. So the thread is held until we have seen that
//! the call succeeded with what we checked. Otherwise the run is killed, whatever the kernel found.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::AT_FDCWD;
use rustix::fs::{Access, FileType, Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;

use super::CallError;
use super::caller::Caller;
use super::tracee::Tracee;
use super::tree::{LastName, Tree};
use crate::linux::launcher::listener::{Answer, Call, Listener};

/// A script, four scripts as its interpreters, a binary and its loader: as many as the kernel takes.
const MAX_FILES: usize = 7;
/// How much of a file the kernel reads to tell its kind.
const HEAD_BYTES: usize = 256;
const MACHINE: u16 = if cfg!(target_arch = "x86_64") { libc::EM_X86_64 } else { libc::EM_AARCH64 };

/// A file that an `execve` opens, with the interpreter that it names.
type Executable = (PathBuf, Option<Vec<u8>>);

pub(super) fn execute(
    tree: &Tree,
    caller: &Caller,
    listener: &Listener,
    call: &Call,
    leader: Pid,
) -> Result<(), CallError> {
    let path = caller.path(call.arguments[0])?;
    let checked = executables(tree, caller, &path)?;
    // Another thread could change the working folder, and any but the first changes its id.
    if caller.threads()? > 1 && !(path.starts_with(b"/") && caller.process()? == caller.thread) {
        return Err(Errno::PERM.into());
    }
    let tracee = Tracee::hold(caller, leader)?;
    listener.answer(call, Answer::Proceed);
    // The kernel executes no file that is open for writing, and only we could open one since.
    tracee.release_after_exec(|| {
        executed_path(caller).is_some_and(|executed| executed == path)
            && checked.iter().all(|(file, named)| interpreter(file).as_ref() == Ok(named))
    })
}

/// The files that executing `path` opens, if the program may see and execute them all.
pub(super) fn executables(
    tree: &Tree,
    caller: &Caller,
    path: &[u8],
) -> Result<Vec<Executable>, Errno> {
    let (mut files, mut next) = (Vec::new(), Some(path.to_vec()));
    while let Some(path) = next {
        let found = tree.find(caller, AT_FDCWD, &path, LastName::Follow)?;
        let kind = FileType::from_raw_mode(rustix::fs::stat(&found.real)?.st_mode);
        let is_relative_interpreter = !files.is_empty() && !path.starts_with(b"/");
        if kind != FileType::RegularFile || !found.is_literal || is_relative_interpreter {
            return Err(Errno::ACCESS);
        }
        if files.len() == MAX_FILES {
            return Err(Errno::LOOP);
        }
        rustix::fs::access(&found.real, Access::EXEC_OK)?;
        next = interpreter(&found.real)?;
        files.push((found.real, next.clone()));
    }
    Ok(files)
}

/// What a script's first line or a binary's `PT_INTERP` names.
fn interpreter(path: &Path) -> Result<Option<Vec<u8>>, Errno> {
    let file = File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?);
    let mut head = [0; HEAD_BYTES];
    rustix::io::pread(&file, &mut head, 0)?;
    match head.strip_prefix(b"#!") {
        Some(line) => script_interpreter(line).map(Some),
        None => loader(&file, &head),
    }
    .ok_or(Errno::NOEXEC)
}

fn script_interpreter(line: &[u8]) -> Option<Vec<u8>> {
    let name = &line[line.iter().position(|byte| !b" \t".contains(byte))?..];
    let length = name.iter().position(|byte| b" \t\n\0".contains(byte))?;
    (length > 0).then(|| name[..length].to_vec())
}

/// `None` for anything but a regular binary of this machine, and `Some(None)` for a static one.
fn loader(file: &File, head: &[u8; HEAD_BYTES]) -> Option<Option<Vec<u8>>> {
    const ENTRY_BYTES: usize = size_of::<libc::Elf64_Phdr>();
    let half = |offset: usize| u16::from_ne_bytes([head[offset], head[offset + 1]]);
    let (machine, entry_bytes, entries) = (half(18), usize::from(half(54)), usize::from(half(56)));
    if !head.starts_with(b"\x7fELF")
        || machine != MACHINE
        || entry_bytes != ENTRY_BYTES
        || entries == 0
    {
        return None;
    }
    let mut table = vec![0; entries * ENTRY_BYTES];
    file.read_exact_at(&mut table, word(head, 32)).ok()?;
    let mut segments = table.chunks(ENTRY_BYTES);
    let Some(segment) =
        segments.find(|segment| segment.starts_with(&libc::PT_INTERP.to_ne_bytes()))
    else {
        return Some(None);
    };
    let length = Some(word(segment, 32)).filter(|length| *length <= libc::PATH_MAX as u64)?;
    let mut name = vec![0; length as usize];
    file.read_exact_at(&mut name, word(segment, 8)).ok()?;
    name.truncate(name.iter().position(|&byte| byte == 0)?);
    Some(Some(name))
}

/// The path that the kernel was given, from the new program's memory, which nothing has touched.
fn executed_path(caller: &Caller) -> Option<Vec<u8>> {
    let vector = std::fs::read(caller.entry("auxv")).ok()?;
    let entry = vector.chunks_exact(16).find(|entry| word(entry, 0) == libc::AT_EXECFN)?;
    caller.path(word(entry, 8)).ok()
}

fn word(bytes: &[u8], offset: usize) -> u64 {
    u64::from_ne_bytes(std::array::from_fn(|index| bytes[offset + index]))
}
