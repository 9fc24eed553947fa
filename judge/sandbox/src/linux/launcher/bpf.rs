//! Compiles a policy to a short seccomp filter. The kernel translates it to machine code for every
//! run, at a cost that grows with its length. So calls are tested 32 at a time, as bits of a word,
//! and each action is written once.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_IMM, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_LSH, BPF_MISC,
    BPF_RET, BPF_RSH, BPF_TAX, BPF_TXA, BPF_W, BPF_X, sock_filter,
};

/// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const CONVENTION: u32 = 4;
const ARGUMENTS: u32 = 16;
/// Loads the word at one of those offsets.
const LOAD: u32 = BPF_LD | BPF_W | BPF_ABS;

/// The audit number of this architecture's native calls; other conventions have other call numbers.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// Stands for the filtered process's own id, which is known only when the filter is installed.
pub(super) const OWN_PID: u32 = 0x7ead_beef;

/// What happens to a call. A denied call fails, and never kills.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Allow,
    /// With 0, the call does nothing and succeeds.
    Fail(i32),
    /// The launcher decides.
    Ask,
    /// Tests the low 32 bits of an argument, under a mask, against some values.
    Test {
        argument: u32,
        mask: u32,
        values: Vec<u32>,
        matched: Box<Action>,
        otherwise: Box<Action>,
    },
}

pub(super) struct Filter {
    program: Vec<sock_filter>,
    own_pid_at: Vec<usize>,
    flags: libc::c_ulong,
}

impl Filter {
    /// Calls that the policy does not name fail with ENOSYS, so that libraries try older ones.
    pub fn compile(policy: BTreeMap<u32, Action>, flags: libc::c_ulong) -> Self {
        let unknown = Action::Fail(libc::ENOSYS);
        let mut code = Assembler::default();
        let otherwise = code.action(&unknown);
        // For each word, the bits that lead to each action.
        let mut words: BTreeMap<u32, BTreeMap<Label, u32>> = BTreeMap::new();
        for (call, action) in &policy {
            *words.entry(call / 32).or_default().entry(code.action(action)).or_default() |=
                1 << (call % 32);
        }
        let mut next_word = otherwise;
        for (word, actions) in words.into_iter().rev() {
            let test = |rest, (action, bits)| code.jump(BPF_JSET, bits, action, rest);
            actions.into_iter().rev().fold(otherwise, test);
            let tests = code.statement(BPF_MISC | BPF_TXA, 0);
            next_word = code.jump(BPF_JEQ, word, tests, next_word);
        }
        // The call's bit goes into X, and its word into A.
        let search = code.statements(&[
            (BPF_ALU | BPF_AND, 31),
            (BPF_MISC | BPF_TAX, 0),
            (BPF_LD | BPF_IMM, 1),
            (BPF_ALU | BPF_LSH | BPF_X, 0),
            (BPF_MISC | BPF_TAX, 0),
            (LOAD, NUMBER),
            (BPF_ALU | BPF_RSH, 5),
        ]);
        // The kernel skips the filter for a call that plain comparisons show to be allowed.
        [libc::SYS_read, libc::SYS_write].into_iter().fold(search, |rest, call| {
            let action = code.action(policy.get(&(call as u32)).unwrap_or(&unknown));
            code.jump(BPF_JEQ, call as u32, action, rest)
        });
        let native = code.statement(LOAD, NUMBER);
        code.jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), native, otherwise);
        code.statement(LOAD, CONVENTION);
        let program: Vec<_> = code.reversed.into_iter().rev().collect();
        let own_pid_at = (0..program.len()).filter(|&index| program[index].k == OWN_PID).collect();
        // Without SPEC_ALLOW, older kernels slow the program down with speculation barriers.
        Self { program, own_pid_at, flags: libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | flags }
    }

    fn set_own_pid(&mut self, pid: u32) {
        self.own_pid_at.iter().for_each(|&index| self.program[index].k = pid);
    }

    /// Gives the descriptor on which calls arrive, if the flags ask for one.
    pub fn install(&mut self) -> io::Result<Option<OwnedFd>> {
        if ARCHITECTURE.is_none() {
            return Err(io::Error::other("only x86-64 and AArch64 are supported"));
        }
        self.set_own_pid(rustix::process::getpid().as_raw_pid() as u32);
        let program =
            libc::sock_fprog { len: self.program.len() as u16, filter: self.program.as_mut_ptr() };
        // SAFETY: `program` points to `len` instructions, which the kernel copies during the call.
        match unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                self.flags,
                &raw const program,
            )
        } {
            ..0 => Err(io::Error::last_os_error()),
            _ if self.flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER == 0 => Ok(None),
            // SAFETY: with that flag, the result is a new descriptor that nothing else owns.
            listener => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as i32) })),
        }
    }
}

/// An instruction's place, counted from the end.
type Label = usize;

/// Writes a filter from its end to its start, since jumps go only forward. Each method gives the
/// label of the first instruction that it stands for.
#[derive(Default)]
struct Assembler {
    reversed: Vec<sock_filter>,
    written: Vec<(Action, Label)>,
}

impl Assembler {
    fn action(&mut self, action: &Action) -> Label {
        if let Some((_, label)) = self.written.iter().find(|(written, _)| written == action) {
            return *label;
        }
        let label = match action {
            Action::Allow => self.statement(BPF_RET, libc::SECCOMP_RET_ALLOW),
            Action::Fail(errno) => self.statement(BPF_RET, libc::SECCOMP_RET_ERRNO | *errno as u32),
            Action::Ask => self.statement(BPF_RET, libc::SECCOMP_RET_USER_NOTIF),
            Action::Test { argument, mask, values, matched, otherwise } => {
                let (matched, otherwise) = (self.action(matched), self.action(otherwise));
                values
                    .iter()
                    .fold(otherwise, |rest, &value| self.jump(BPF_JEQ, value, matched, rest));
                if *mask != !0 {
                    self.statement(BPF_ALU | BPF_AND, *mask);
                }
                self.statement(LOAD, ARGUMENTS + 8 * argument)
            }
        };
        self.written.push((action.clone(), label));
        label
    }

    /// Writes statements, which are given in the order in which they run.
    fn statements(&mut self, all: &[(u32, u32)]) -> Label {
        all.iter().rev().fold(0, |_, &(code, k)| self.statement(code, k))
    }

    fn statement(&mut self, code: u32, k: u32) -> Label {
        self.push(sock_filter { code: code as u16, jt: 0, jf: 0, k })
    }

    fn jump(&mut self, condition: u32, k: u32, matched: Label, otherwise: Label) -> Label {
        let [jt, jf] = [matched, otherwise].map(|label| {
            u8::try_from(self.reversed.len() - 1 - label).expect("the filter is short")
        });
        self.push(sock_filter { code: (BPF_JMP | condition) as u16, jt, jf, k })
    }

    fn push(&mut self, instruction: sock_filter) -> Label {
        self.reversed.push(instruction);
        self.reversed.len() - 1
    }
}

#[cfg(test)]
pub(super) mod tests;
