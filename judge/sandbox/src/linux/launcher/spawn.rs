//! Starts a program without copying the launcher's address space.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::{Pid, WaitOptions};

use super::syscalls::ExecToken;
use crate::request::Step;
use crate::{Command, Error};

const STACK_BYTES: usize = 256 << 10;

pub(super) struct Spawner {
    /// `u128` gives it the alignment that a stack needs.
    stack: Vec<u128>,
    token: ExecToken,
    /// Without a filter there is no listener, and the kernel may be too old to unshare them.
    shares_descriptors: bool,
}

impl Spawner {
    pub fn new(token: ExecToken, shares_descriptors: bool) -> Self {
        Self { stack: vec![0; STACK_BYTES / size_of::<u128>()], token, shares_descriptors }
    }

    /// Runs `confine` in the new process, and then the command. An empty command exits instead.
    ///
    /// The child shares our memory. It starts with our descriptor table too, so that the listener
    /// that `confine` opens is ours, and takes its own before it connects the `streams`.
    pub fn spawn(
        &mut self,
        command: &Command,
        scratch: &Path,
        streams: &[OwnedFd; 3],
        confine: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Pid, Error> {
        let scratch = scratch.display();
        let own = [format!("HOME={scratch}"), format!("TMPDIR={scratch}")];
        let given = command.environment.iter().map(|(name, value)| format!("{name}={value}"));
        let (arguments, environment) =
            (c_strings(command.arguments.iter().cloned())?, c_strings(given.chain(own))?);
        let (argv, envp) = (pointers(&arguments), pointers(&environment));

        let ([first, second, third], is_shared) =
            (self.token.0.map(u64::from), self.shares_descriptors);
        let mut execute = || -> Result<Infallible, Error> {
            confine()?;
            if is_shared {
                unshare_descriptors().step("taking its own descriptors")?;
            }
            let [stdin, stdout, stderr] = streams;
            rustix::stdio::dup2_stdin(stdin).step("connecting standard input")?;
            rustix::stdio::dup2_stdout(stdout).step("connecting standard output")?;
            rustix::stdio::dup2_stderr(stderr).step("connecting standard error")?;
            let Some(executable) = arguments.first() else { super::exit() };
            // SAFETY: both lists end in null, and point to strings that outlive the call.
            unsafe {
                libc::syscall(
                    libc::SYS_execve,
                    executable.as_ptr(),
                    argv.as_ptr(),
                    envp.as_ptr(),
                    first,
                    second,
                    third,
                )
            };
            Err(io::Error::last_os_error()).step(format_args!("starting {}", command.arguments[0]))
        };
        let mut failure = None;
        let mut child: &mut dyn FnMut() = &mut || failure = execute().err();
        let files = if is_shared { libc::CLONE_FILES } else { 0 };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | files | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        // SAFETY: CLONE_VFORK suspends the launcher's only thread until the child has executed or
        // exited, so the child alone uses the shared heap, `child` and the stack that we lend it.
        // No signal handler is installed that could run in between.
        let pid = unsafe { libc::clone(call, stack_top, flags, (&raw mut child).cast()) };
        let pid = Pid::from_raw(pid.max(0))
            .ok_or_else(io::Error::last_os_error)
            .step("starting a process")?;
        if let Some(error) = failure {
            rustix::process::waitpid(Some(pid), WaitOptions::empty())
                .step("reaping a failed start")?;
            return Err(error);
        }
        Ok(pid)
    }
}

/// Docker forbids `unshare`, but allows `close_range`, which can do the same.
fn unshare_descriptors() -> io::Result<()> {
    // SAFETY: the range holds no descriptor, so none is closed.
    match unsafe {
        libc::syscall(libc::SYS_close_range, u32::MAX, u32::MAX, libc::CLOSE_RANGE_UNSHARE)
    } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

extern "C" fn call(closure: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a pointer to its `child`, and stays suspended while we use it.
    unsafe { (*closure.cast::<&mut dyn FnMut()>())() };
    1
}

fn c_strings(texts: impl Iterator<Item = String>) -> Result<Vec<CString>, Error> {
    texts.map(CString::new).collect::<Result<_, _>>().step("encoding the command line")
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
