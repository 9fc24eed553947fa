//! The system calls that a sandboxed program may make.

use std::collections::BTreeMap;

use libc::*;

use super::bpf::{Action, OWN_PID};
use crate::Role;

/// These reach only the caller itself, or files that it has open.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_copy_file_range, SYS_splice, SYS_readahead, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_flock, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_fchdir, SYS_umask,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier, SYS_futex, SYS_set_robust_list, SYS_set_tid_address,
    SYS_rseq, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_signalfd4,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_timer_create,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_getsockname, SYS_getsockopt, SYS_getpeername, SYS_recvfrom, SYS_recvmsg,
    SYS_shutdown,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_capget,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
];

/// These take or give a path, or change a file through a descriptor that only reads it. With
/// namespaces the mounts govern them. Landlock does not govern enough, so there the broker does them.
#[rustfmt::skip]
const FILES: &[c_long] = &[
    SYS_openat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_execve,
];

/// These have a signal sent later, which the broker must know.
pub(super) const TIMERS: &[c_long] = &[
    SYS_setitimer,
    SYS_timer_settime,
    #[cfg(target_arch = "x86_64")]
    SYS_alarm,
];

/// These are refused with EPERM, which makes for clearer messages than ENOSYS. `sendmsg` could
/// name an address, or park files in a socket where nothing measures them.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_connect, SYS_bind, SYS_sendmsg, SYS_ptrace, SYS_mount, SYS_unshare, SYS_setns, SYS_setsid,
    SYS_setpgid, SYS_mknodat,
];

/// These fail as on a file system that lacks them, which libraries expect. `fallocate` can take disk
/// space without growing a file.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_fallocate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr,
    SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr,
];

/// The older forms of the calls above, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) mod legacy {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
        SYS_eventfd, SYS_pause, SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit,
        SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
    ];
    pub const FILES: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
        SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_chmod, SYS_chown, SYS_lchown,
    ];
    pub const FORBIDDEN: &[c_long] = &[SYS_mknod];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const POLL: &[c_long] = &[SYS_poll];
    pub const SELECT: &[c_long] = &[SYS_select];
    pub const EPOLL: &[c_long] = &[SYS_epoll_wait];
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) mod legacy {
    use libc::c_long;
    /// sendfile, getrlimit, setrlimit and fadvise64, which `libc` names only in part here.
    pub const HARMLESS: &[c_long] = &[71, 163, 164, 223];
    pub const RENAMEAT: c_long = 38;
    pub const FILES: &[c_long] = &[RENAMEAT];
    pub const FORBIDDEN: &[c_long] = &[];
    pub const FORK: &[c_long] = &[];
    pub const POLL: &[c_long] = &[];
    pub const SELECT: &[c_long] = &[];
    pub const EPOLL: &[c_long] = &[];
}

/// The signals with which a machine or its administrator ends a process.
pub(super) const ENDING_SIGNALS: [c_int; 5] = [SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT];

const DENY: Action = Action::Fail(EPERM);

/// Which calls the filter hands to the launcher.
#[derive(Clone, Copy)]
pub(super) enum Supervision {
    None,
    /// Those that explain a run's end: what is refused, and signals to itself. Also `memfd_create`.
    Refusals,
    /// Those, and all of [`FILES`] and [`TIMERS`].
    Files(ExecToken),
}

/// Random words that let the first `execve` bypass the broker, which is suspended until then.
/// They stand in the three arguments that the call does not use, and no program can read a filter.
#[derive(Clone, Copy)]
pub(super) struct ExecToken(pub [u32; 3]);

impl ExecToken {
    pub fn random() -> std::io::Result<Self> {
        let mut words = [0; 3];
        // SAFETY: the buffer has the stated size, and any bytes are valid in it.
        match unsafe { getrandom(words.as_mut_ptr().cast(), size_of_val(&words), 0) } {
            ..0 => Err(std::io::Error::last_os_error()),
            _ => Ok(Self(words)),
        }
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) fn is_brokered(call: c_long) -> bool {
    [FILES, legacy::FILES, TIMERS].iter().any(|list| list.contains(&call))
}

pub(super) fn policy(role: Role, supervision: Supervision) -> BTreeMap<u32, Action> {
    let (refuse, note) = match supervision {
        Supervision::None => (DENY, Action::Allow),
        _ => (Action::Ask, Action::Ask),
    };
    let mut policy = BTreeMap::new();
    let mut set = |lists: &[&[c_long]], action: Action| {
        policy.extend(lists.concat().into_iter().map(|call| (call as u32, action.clone())));
    };
    set(&[HARMLESS, legacy::HARMLESS, FILES, legacy::FILES, TIMERS], Action::Allow);
    set(&[FORBIDDEN, legacy::FORBIDDEN], DENY);
    set(&[UNSUPPORTED], Action::Fail(EOPNOTSUPP));
    if !matches!(supervision, Supervision::None) {
        set(&[&[SYS_memfd_create]], Action::Ask);
    }
    if let Supervision::Files(ExecToken(words)) = supervision {
        set(&[FILES, legacy::FILES, TIMERS], Action::Ask);
        let with_token = (3..).zip(words).fold(Action::Allow, |rest, (argument, word)| {
            test(argument, !0, &[word as c_int], rest, Action::Ask)
        });
        set(&[&[SYS_execve]], with_token);
    }

    // The broker relies on each process having its own working folder and descriptors.
    let process = match role {
        Role::Build => test(0, CLONE_FS | CLONE_FILES, &[0], Action::Allow, DENY),
        Role::Run => refuse.clone(),
    };
    set(&[legacy::FORK], if role == Role::Build { Action::Allow } else { refuse.clone() });
    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let plain = test(0, CLONE_THREAD, &[CLONE_THREAD], Action::Allow, process);
    set(&[&[SYS_clone]], test(0, namespaces | CLONE_PARENT, &[0], plain, DENY));

    // The C library tries local sockets unasked, as for nscd, so those are refused without a note.
    set(&[&[SYS_socket]], test(0, !0, &[AF_UNIX, AF_NETLINK], DENY, refuse));
    // The two ends of a pair reach only each other, as long as nothing names an address.
    set(&[&[SYS_socketpair]], only(0, &[AF_UNIX], EPERM));
    set(&[&[SYS_sendto]], only(5, &[0], EPERM));
    set(
        &[&[SYS_setsockopt]],
        only(2, &[SO_SNDBUF, SO_RCVBUF, SO_SNDTIMEO, SO_RCVTIMEO], ENOPROTOOPT),
    );

    // Signals go to the process itself or its own group; abort needs that.
    let own = OWN_PID as c_int;
    let noted = [&ENDING_SIGNALS[..], &[SIGSTOP]].concat();
    let signal = |targets: &[c_int], argument| {
        test(0, !0, targets, test(argument, !0, &noted, note.clone(), Action::Allow), DENY)
    };
    set(&[&[SYS_kill]], signal(&[own, 0], 1));
    set(&[&[SYS_tkill]], signal(&[own], 1));
    set(&[&[SYS_tgkill]], signal(&[own], 2));
    set(
        &[&[SYS_rt_sigqueueinfo]],
        test(0, !0, &[own], test(1, !0, &noted, DENY, Action::Allow), DENY),
    );
    // A program that lowered its priority would hold a worker for long. Mono insists that these succeed.
    set(&[&[SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam]], Action::Fail(0));
    set(&[&[SYS_prlimit64, SYS_sched_setaffinity]], only(0, &[0, own], EPERM));
    // Owning a file is a way to have signals sent, and a lease stalls others' reads.
    const F_SETOWN_EX: c_int = 15;
    set(
        &[&[SYS_fcntl]],
        test(1, !0, &[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY], DENY, Action::Allow),
    );
    // Node would make an output pipe non-blocking, and at its exit drop what did not fit.
    let unblock = test(0, !0, &[STDOUT_FILENO, STDERR_FILENO], Action::Fail(0), Action::Allow);
    let requests = [FIONREAD, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    set(&[&[SYS_ioctl]], test(1, !0, &[FIONBIO as c_int], unblock, only(1, &requests, ENOTTY)));
    set(&[&[SYS_prctl]], only(0, &[PR_SET_NAME, PR_GET_NAME], EINVAL));
    policy
}

fn only(argument: u32, values: &[c_int], errno: c_int) -> Action {
    test(argument, !0, values, Action::Allow, Action::Fail(errno))
}

fn test(
    argument: u32,
    mask: c_int,
    values: &[c_int],
    matched: Action,
    otherwise: Action,
) -> Action {
    let values = values.iter().map(|&value| value as u32).collect();
    Action::Test {
        argument,
        mask: mask as u32,
        values,
        matched: matched.into(),
        otherwise: otherwise.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::bpf::tests::{PID, answer, assert_compiles_faithfully};
    use super::*;

    const FILES_BROKERED: Supervision = Supervision::Files(ExecToken([7, 8, 9]));

    #[test]
    fn every_policy_compiles_faithfully() {
        for role in [Role::Build, Role::Run] {
            for supervision in [Supervision::None, Supervision::Refusals, FILES_BROKERED] {
                assert_compiles_faithfully(&policy(role, supervision), 1);
            }
        }
    }

    #[test]
    fn a_program_gets_threads_and_its_own_signals_and_no_more() {
        let policy = policy(Role::Run, FILES_BROKERED);
        let (allow, ask) = (SECCOMP_RET_ALLOW, SECCOMP_RET_USER_NOTIF);
        let deny = SECCOMP_RET_ERRNO | EPERM as u32;
        let own = PID as c_int;
        for (call, arguments, expected) in [
            (SYS_clone, [CLONE_THREAD, 0, 0, 0, 0, 0], allow),
            (SYS_clone, [CLONE_THREAD | CLONE_NEWUSER, 0, 0, 0, 0, 0], deny),
            (SYS_clone, [SIGCHLD, 0, 0, 0, 0, 0], ask),
            (SYS_clone3, [0; 6], SECCOMP_RET_ERRNO | ENOSYS as u32),
            (SYS_kill, [own, SIGABRT, 0, 0, 0, 0], allow),
            (SYS_kill, [own, SIGKILL, 0, 0, 0, 0], ask),
            (SYS_kill, [own + 1, SIGABRT, 0, 0, 0, 0], deny),
            (SYS_kill, [-1, SIGABRT, 0, 0, 0, 0], deny),
            (SYS_execve, [0, 0, 0, 7, 8, 9], allow),
            (SYS_execve, [0, 0, 0, 7, 8, 0], ask),
            (SYS_openat, [0; 6], ask),
            (SYS_ptrace, [0; 6], deny),
        ] {
            let given = answer(&policy, call, arguments.map(|argument| argument as u64));
            assert_eq!(given, expected, "{call} {arguments:?}");
        }
    }
}
