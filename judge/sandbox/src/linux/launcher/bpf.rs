//! Compiles a policy to a seccomp filter that finds a call by binary search. The kernel evaluates
//! a new filter for every call number, so installing a linear one costs as much as a whole spawn.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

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
        let past_last = policy.keys().next_back().map_or(0, |last| last + 1);
        let mut ranges: Vec<_> =
            (0..=past_last).map(|call| (call, policy.get(&call).unwrap_or(&unknown))).collect();
        ranges.dedup_by_key(|(_, action)| *action);
        let mut program = vec![load(4), jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0)];
        program.extend(act(&unknown));
        program.push(load(0));
        program.extend(search(&ranges));
        let own_pid_at = (0..program.len()).filter(|&index| program[index].k == OWN_PID).collect();
        // Without SPEC_ALLOW, older kernels slow the program down with speculation barriers.
        Self { program, own_pid_at, flags: libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | flags }
    }

    /// Gives the descriptor on which calls arrive, if the flags ask for one.
    pub fn install(&mut self) -> io::Result<Option<OwnedFd>> {
        if ARCHITECTURE.is_none() {
            return Err(io::Error::other("only x86-64 and AArch64 are supported"));
        }
        let pid = rustix::process::getpid().as_raw_pid() as u32;
        self.own_pid_at.iter().for_each(|&index| self.program[index].k = pid);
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

/// Each range is its first call number and its action.
fn search(ranges: &[(u32, &Action)]) -> Vec<sock_filter> {
    if let [(_, action)] = ranges {
        return act(action);
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let below = search(low);
    let mut code = match u8::try_from(below.len()) {
        Ok(distance) => vec![jump(BPF_JGE, high[0].0, distance, 0)],
        Err(_) => vec![jump(BPF_JGE, high[0].0, 0, 1), jump(BPF_JA, below.len() as u32, 0, 0)],
    };
    code.extend(below);
    code.extend(search(high));
    code
}

fn act(action: &Action) -> Vec<sock_filter> {
    match action {
        Action::Allow => vec![statement(BPF_RET, libc::SECCOMP_RET_ALLOW)],
        Action::Fail(errno) => vec![statement(BPF_RET, libc::SECCOMP_RET_ERRNO | *errno as u32)],
        Action::Ask => vec![statement(BPF_RET, libc::SECCOMP_RET_USER_NOTIF)],
        Action::Test { argument, mask, values, matched, otherwise } => {
            let otherwise = act(otherwise);
            let mut code = vec![load(16 + 8 * argument)];
            code.extend((*mask != !0).then(|| statement(BPF_ALU | BPF_AND, *mask)));
            for (index, &value) in values.iter().enumerate() {
                let distance = values.len() - index - 1 + otherwise.len();
                code.push(jump(BPF_JEQ, value, distance.try_into().expect("tests are short"), 0));
            }
            code.extend(otherwise);
            code.extend(act(matched));
            code
        }
    }
}

/// Loads a word of `seccomp_data`: the call at 0, the architecture at 4, arguments from 16.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(condition: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..statement(BPF_JMP | condition, k) }
}
