//! Does every call that names a file, for programs under Landlock.
//!
//! Landlock stops a program from opening a masked file, but not from learning its size, its dates
//! or that it exists. So the filter hands those calls to the launcher. That copies the path once,
//! resolves it in a [`Tree`] that holds only what the program may see, and does the call itself.
//! The kernel never looks up a masked name, so no result and no delay can depend on one.
//!
//! The launcher has one thread, and only it can add, move or remove a name. So a path means the same
//! when it is used as when it was resolved. Only `chdir` and `execve` must be done by the caller's
//! own thread, and that is held by a [`Tracee`] meanwhile.

mod caller;
mod exec;
mod files;
mod legacy;
mod restarter;
mod tracee;
mod tree;

use libc::{AT_FDCWD, c_long};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;

use self::caller::Caller;
use self::files::FileCalls;
pub(super) use self::restarter::Restarter;
use self::tracee::Tracee;
use self::tree::{LastName, Tree};
use super::listener::{Answer, Call, Listener};
use super::scratch::Scratch;
use crate::linux::protocol::Setup;
use crate::request::Step;
use crate::{Command, Error, Role};

pub(super) struct Broker {
    tree: Tree,
    role: Role,
    /// An executable that has been checked, and that no run can change.
    checked: Option<String>,
    has_set_dates: bool,
}

/// Why a call that needs the caller's thread was not done.
enum CallError {
    /// The call fails, and the program goes on.
    Call(Errno),
    /// The thread did not do what it had asked for, and the run has been killed.
    Escape,
}

impl From<Errno> for CallError {
    fn from(errno: Errno) -> Self {
        Self::Call(errno)
    }
}

impl Broker {
    pub fn new(setup: &Setup, scratch: &Scratch) -> Result<Self, Error> {
        let tree = Tree::new(setup, scratch).step("laying out the sandbox's folders")?;
        Ok(Self { tree, role: setup.role, checked: None, has_set_dates: false })
    }

    /// Checks the first executable of a run, which does not come to [`Broker::serve`]. For the
    /// empty command of a trial run, checks that this machine lets the broker work.
    pub fn check_start(&mut self, command: &Command) -> Result<(), Error> {
        let Some(executable) = command.arguments.first() else {
            return tracee::try_tracing().step("tracing a child process");
        };
        if self.checked.as_ref() != Some(executable) {
            let launcher = Caller::new(rustix::process::getpid().as_raw_pid());
            exec::executables(&self.tree, &launcher, executable.as_bytes())
                .step(format_args!("starting {executable}"))?;
            self.checked = (self.role == Role::Run).then(|| executable.clone());
        }
        Ok(())
    }

    /// Whether a program has set a file's dates since the last time that this was asked.
    pub fn has_set_dates(&mut self) -> bool {
        std::mem::take(&mut self.has_set_dates)
    }

    /// Answers one call of the process group of `leader`.
    pub fn serve(&mut self, listener: &Listener, call: &Call, leader: Pid) -> Result<(), Error> {
        let caller = Caller::new(call.thread);
        self.has_set_dates |= call.number == libc::SYS_utimensat;
        let done = match call.number {
            libc::SYS_execve => exec::execute(&self.tree, &caller, listener, call, leader),
            libc::SYS_chdir => self.change_folder(&caller, listener, call, leader),
            number => {
                let (number, arguments) = legacy::to_modern(number, call.arguments);
                let answer = self.perform(&caller, number, arguments);
                answer.map(|answer| listener.answer(call, answer)).map_err(CallError::Call)
            }
        };
        match done {
            Ok(()) => {}
            Err(CallError::Call(errno)) => listener.answer(call, Answer::Error(errno)),
            Err(CallError::Escape) => {
                return Err(Error(
                    "an execve or a chdir did not do what it had asked for".to_owned(),
                ));
            }
        }
        Ok(())
    }

    fn perform(
        &self,
        caller: &Caller,
        number: c_long,
        arguments: [u64; 6],
    ) -> Result<Answer, Errno> {
        let request = FileCalls { tree: &self.tree, caller };
        let [a, b, c, d, e, _] = arguments;
        let done = match number {
            libc::SYS_openat => return request.open((a, b), c as i32, d as u32),
            libc::SYS_readlinkat => return request.read_link((a, b), c, d as i32),
            libc::SYS_getcwd => return request.working_folder(a, b),
            libc::SYS_newfstatat => request.stat((a, b), c, d as i32),
            libc::SYS_statx => request.statx((a, b), c as i32, d as u32, e),
            libc::SYS_statfs => request.statfs(a, b),
            libc::SYS_faccessat => request.access((a, b), c as i32, 0),
            libc::SYS_faccessat2 => request.access((a, b), c as i32, d as i32),
            libc::SYS_mkdirat => request.make_folder((a, b), c as u32),
            libc::SYS_unlinkat => request.remove((a, b), c as i32),
            libc::SYS_renameat2 => request.rename((a, b), (c, d), e as u32),
            libc::SYS_linkat => request.link((a, b), (c, d), e as i32),
            libc::SYS_symlinkat => request.symlink(a, (b, c)),
            libc::SYS_truncate => request.truncate(a, b, self.role.scratch_bytes()),
            libc::SYS_fchmod => request.set_mode((a, 0), b as u32, libc::AT_EMPTY_PATH),
            libc::SYS_fchmodat => request.set_mode((a, b), c as u32, 0),
            libc::SYS_fchown => request.set_owner((a, 0), [b, c], libc::AT_EMPTY_PATH),
            libc::SYS_fchownat => request.set_owner((a, b), [c, d], e as i32),
            libc::SYS_utimensat => request.set_dates((a, b), c, d as i32),
            _ => Err(Errno::NOSYS),
        };
        done.map(|()| Answer::Value(0))
    }

    /// Has the caller enter a folder that we have opened, so that it looks up no path itself.
    fn change_folder(
        &self,
        caller: &Caller,
        listener: &Listener,
        call: &Call,
        leader: Pid,
    ) -> Result<(), CallError> {
        let found =
            self.tree.find(caller, AT_FDCWD, &caller.path(call.arguments[0])?, LastName::Follow)?;
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let folder = rustix::fs::open(&found.real, flags, Mode::empty())?;
        let lent = listener.lend(call, &folder)?;
        let tracee = Tracee::hold(caller, leader)?;
        listener.answer(call, Answer::Value(0));
        tracee.enter(lent)
    }
}
