//! Starts a program without copying the launcher's address space.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::path::Path;

use rustix::process::{Pid, WaitOptions};

use crate::request::Step;
use crate::{Command, Error};

const STACK_BYTES: usize = 256 << 10;

pub(super) struct Spawner {
    /// Made of `u128` for its alignment.
    stack: Vec<u128>,
}

impl Spawner {
    pub fn new() -> Self {
        Self { stack: vec![0; STACK_BYTES / size_of::<u128>()] }
    }

    /// Runs `confine` in the new process, and then the command. An empty command exits instead.
    ///
    /// The child shares our memory but has its own descriptor table, so `confine` must close only
    /// descriptors that it opened.
    pub fn spawn(
        &mut self,
        command: &Command,
        scratch: &Path,
        confine: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Pid, Error> {
        let scratch = scratch.display();
        let own = [format!("HOME={scratch}"), format!("TMPDIR={scratch}")];
        let given = command.environment.iter().map(|(name, value)| format!("{name}={value}"));
        let (arguments, environment) =
            (c_strings(command.arguments.iter().cloned())?, c_strings(given.chain(own))?);
        let (argv, envp) = (pointers(&arguments), pointers(&environment));

        let mut execute = || -> Result<Infallible, Error> {
            confine()?;
            let Some(executable) = arguments.first() else { super::exit() };
            // SAFETY: both lists end in null, and point to strings that outlive the call.
            unsafe { libc::execve(executable.as_ptr(), argv.as_ptr(), envp.as_ptr()) };
            Err(io::Error::last_os_error()).step(format_args!("starting {}", command.arguments[0]))
        };
        let mut failure = None;
        let mut child: &mut dyn FnMut() = &mut || failure = execute().err();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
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
