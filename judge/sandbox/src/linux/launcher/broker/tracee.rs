//! Holds a thread with ptrace for the length of one call, so that it runs none of its own code
//! between the kernel's work and our look at the result.

use std::time::{Duration, Instant};

use libc::{c_int, c_long};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::CallError;
use super::caller::Caller;
use crate::linux::launcher::listener::checked;

const GET_SIGNAL_MASK: u32 = 0x420a;
const SET_SIGNAL_MASK: u32 = 0x420b;
/// No call takes this long, unless its thread's code was rewritten while it was held.
const TIMEOUT: Duration = Duration::from_secs(30);

/// The kinds of stop, as `waitid` reports them.
const AFTER_EXEC: c_int = libc::SIGTRAP | libc::PTRACE_EVENT_EXEC << 8;
const INTERRUPTED: c_int = libc::SIGTRAP | libc::PTRACE_EVENT_STOP << 8;
const AT_CALL: c_int = libc::SIGTRAP | 0x80;

pub(super) struct Tracee {
    thread: libc::pid_t,
    leader: Pid,
    /// The restarter traces it, and must not miss a signal after we let it go.
    stays_traced: bool,
}

#[derive(PartialEq, Eq)]
enum State {
    Stopped(c_int),
    Ended,
}

impl Tracee {
    pub fn new(thread: libc::pid_t, leader: Pid) -> Self {
        Self { thread, leader, stays_traced: false }
    }

    pub fn seize(&self) -> Result<(), Errno> {
        let options =
            libc::PTRACE_O_EXITKILL | libc::PTRACE_O_TRACEEXEC | libc::PTRACE_O_TRACESYSGOOD;
        self.request(libc::PTRACE_SEIZE as _, 0, options as usize)
    }

    /// If the thread has stopped for a signal, delivers it, and has a call that the signal took from
    /// the broker made again. After any other stop the thread is no longer traced.
    pub fn pass_on_signal(&self) {
        let Some(State::Stopped(stop)) = self.peek() else { return };
        // These fail only for a thread that has been killed.
        if stop >= AT_CALL {
            let _ = self.request(libc::PTRACE_DETACH as _, 0, 0);
            return;
        }
        if let Ok(mut registers) = self.registers()
            && machine::force_restart(&mut registers)
        {
            let _ = self.exchange_registers(libc::PTRACE_SETREGSET as _, &mut registers);
        }
        let _ = self.request(libc::PTRACE_CONT as _, 0, stop as usize);
    }

    /// Makes a caller stop as soon as its call is over. The call must then be answered.
    pub fn hold(caller: &Caller, leader: Pid) -> Result<Self, Errno> {
        let mut tracee = Self::new(caller.thread, leader);
        // The first fails if we trace it already, and the second if it has ended since, which the
        // next wait finds.
        let seized = tracee.seize();
        tracee.stays_traced = seized.is_err();
        seized.or(tracee.request(libc::PTRACE_INTERRUPT as _, 0, 0))?;
        // That woke the thread. Some kernels lose an answer that comes before it sleeps again.
        wait_for(|| {
            let stat = std::fs::read(caller.entry("stat")).unwrap_or_default();
            let after_name = stat.rsplit(|&byte| byte == b')').next()?;
            (!after_name.starts_with(b" R")).then_some(())
        });
        Ok(tracee)
    }

    /// Lets the thread go if its `execve` succeeded and is as expected.
    pub fn release_after_exec(
        self,
        is_as_expected: impl FnOnce() -> bool,
    ) -> Result<(), CallError> {
        let is_sound = self.stops_at(AFTER_EXEC) && is_as_expected();
        self.finish(is_sound)
    }

    /// Has the thread enter and close the folder with this descriptor, in place of its `chdir`.
    pub fn enter(self, folder: c_int) -> Result<(), CallError> {
        let is_sound = self.stops_at(INTERRUPTED) && self.replace_call(folder).is_ok();
        self.finish(is_sound)
    }

    fn replace_call(&self, folder: c_int) -> Result<(), Errno> {
        let (mut saved, mut mask, all) = (self.registers()?, 0_u64, u64::MAX);
        self.request(GET_SIGNAL_MASK, size_of::<u64>(), &raw mut mask as usize)?;
        self.request(SET_SIGNAL_MASK, size_of::<u64>(), &raw const all as usize)?;
        *machine::result(&mut saved) = self.call(saved, libc::SYS_fchdir, folder)?;
        self.call(saved, libc::SYS_close, folder)?;
        self.request(SET_SIGNAL_MASK, size_of::<u64>(), &raw const mask as usize)?;
        self.exchange_registers(libc::PTRACE_SETREGSET as _, &mut saved)
    }

    /// Sends the thread back to the instruction that made its call, to make another.
    fn call(
        &self,
        mut registers: libc::user_regs_struct,
        number: c_long,
        argument: c_int,
    ) -> Result<u64, Errno> {
        machine::repeat_as(&mut registers, number as u64, argument as u64);
        self.exchange_registers(libc::PTRACE_SETREGSET as _, &mut registers)?;
        // It stops on the way in, and on the way out.
        for _ in 0..2 {
            self.request(libc::PTRACE_SYSCALL as _, 0, 0)?;
            if !self.stops_at(AT_CALL) {
                return Err(Errno::SRCH);
            }
        }
        Ok(*machine::result(&mut self.registers()?))
    }

    fn finish(self, is_sound: bool) -> Result<(), CallError> {
        let release = if self.stays_traced { libc::PTRACE_CONT } else { libc::PTRACE_DETACH };
        if is_sound && self.request(release as _, 0, 0).is_ok() {
            return Ok(());
        }
        // A thread that is merely dying, as when another has called `exit`, has done no wrong.
        let has_escaped = self.state() != Some(State::Ended);
        if has_escaped {
            // It fails only if they have all ended.
            let _ = process::kill_process_group(self.leader, Signal::KILL);
            wait_for(|| self.peek().filter(|state| *state == State::Ended));
        }
        // Its parent hears of its end only once we have. The leader is left for the watchdog.
        if self.thread != self.leader.as_raw_pid() {
            // SAFETY: a null status is allowed.
            unsafe {
                libc::waitpid(self.thread, std::ptr::null_mut(), libc::__WALL | libc::WNOHANG)
            };
        }
        if has_escaped { Err(CallError::Escape) } else { Ok(()) }
    }

    fn stops_at(&self, stop: c_int) -> bool {
        self.state() == Some(State::Stopped(stop))
    }

    /// Gives `None` if it neither stops nor ends in time.
    fn state(&self) -> Option<State> {
        wait_for(|| self.peek())
    }

    fn peek(&self) -> Option<State> {
        let options = libc::WEXITED | libc::WSTOPPED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
        // SAFETY: zero is valid for `siginfo_t`, and `waitid` fills the fields of a child's signal.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            match libc::waitid(libc::P_PID, self.thread as libc::id_t, &raw mut info, options) {
                0 if info.si_pid() == 0 => None,
                0 if info.si_code == libc::CLD_TRAPPED => Some(State::Stopped(info.si_status())),
                _ => Some(State::Ended),
            }
        }
    }

    fn registers(&self) -> Result<libc::user_regs_struct, Errno> {
        // SAFETY: registers are plain integers, for which zero is valid.
        let mut registers = unsafe { std::mem::zeroed() };
        self.exchange_registers(libc::PTRACE_GETREGSET as _, &mut registers).map(|()| registers)
    }

    fn exchange_registers(
        &self,
        request: u32,
        registers: &mut libc::user_regs_struct,
    ) -> Result<(), Errno> {
        let iov_len = size_of_val(registers);
        let mut span = libc::iovec { iov_base: std::ptr::from_mut(registers).cast(), iov_len };
        self.request(request, libc::NT_PRSTATUS as usize, &raw mut span as usize)
    }

    fn request(&self, request: u32, address: usize, data: usize) -> Result<(), Errno> {
        // SAFETY: each request in this file passes numbers, or the address of a live local of the
        // type that it takes.
        checked(unsafe {
            libc::syscall(
                libc::SYS_ptrace,
                c_long::from(request),
                c_long::from(self.thread),
                address,
                data,
            )
        })
        .map(drop)
    }
}

/// Asks less and less often, until there is an answer or [`TIMEOUT`] is over.
fn wait_for<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let answer = ask();
        if answer.is_some() || started.elapsed() > TIMEOUT {
            return answer;
        }
        std::thread::sleep(started.elapsed() / 8);
    }
}

/// Fails where Yama or a container's filter keeps a process from its children.
pub(super) fn try_tracing() -> Result<(), Errno> {
    static KNOWN: u8 = 0;
    // SAFETY: the launcher has one thread, and the child only sleeps until it is killed.
    let child = match checked(unsafe { libc::fork() }.into())? {
        0 => {
            std::thread::sleep(TIMEOUT);
            crate::linux::launcher::exit()
        }
        id => Pid::from_raw(id as libc::pid_t).ok_or(Errno::SRCH)?,
    };
    let tracee = Tracee::new(child.as_raw_pid(), child);
    let read = Caller::new(tracee.thread).read(&raw const KNOWN as u64, &mut [0]);
    let seized = tracee.seize();
    process::kill_process(child, Signal::KILL)?;
    process::waitpid(Some(child), WaitOptions::empty())?;
    read.and(seized)
}

#[cfg(target_arch = "x86_64")]
mod machine {
    pub fn repeat_as(registers: &mut libc::user_regs_struct, number: u64, argument: u64) {
        (registers.rip, registers.rax, registers.rdi) =
            (registers.rip.wrapping_sub(2), number, argument);
    }

    pub fn result(registers: &mut libc::user_regs_struct) -> &mut u64 {
        &mut registers.rax
    }

    /// Tells whether a brokered call was interrupted, and makes that one restart in any case.
    pub fn force_restart(registers: &mut libc::user_regs_struct) -> bool {
        // The kernel's own ERESTARTSYS and ERESTARTNOINTR.
        const IF_ASKED: u64 = -512_i64 as u64;
        const ALWAYS: u64 = -513_i64 as u64;
        let is_brokered = crate::linux::launcher::syscalls::is_brokered(registers.orig_rax as i64);
        let applies = is_brokered && registers.rax == IF_ASKED;
        if applies {
            registers.rax = ALWAYS;
        }
        applies
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    pub fn repeat_as(registers: &mut libc::user_regs_struct, number: u64, argument: u64) {
        (registers.pc, registers.regs[8], registers.regs[0]) =
            (registers.pc.wrapping_sub(4), number, argument);
    }

    pub fn result(registers: &mut libc::user_regs_struct) -> &mut u64 {
        &mut registers.regs[0]
    }

    /// On this architecture the kernel decides about a restart before the thread stops.
    pub fn force_restart(_: &mut libc::user_regs_struct) -> bool {
        false
    }
}
