//! The system calls that a sandboxed program may make.

use std::collections::BTreeMap;

use libc::*;

use super::bpf::{Action, OWN_PID};
use crate::{Role, Tier};

/// These reach only the caller itself, or files under the mounts' or Landlock's control.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_signalfd4,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_getsockname, SYS_getsockopt, SYS_getpeername,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_capget,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
];

/// Known, and refused with EPERM, which makes for clearer messages than ENOSYS.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_ptrace, SYS_mount, SYS_unshare, SYS_setns, SYS_setsid,
    SYS_setpgid, SYS_setpriority, SYS_truncate, SYS_mknodat, SYS_fchown, SYS_fchownat, SYS_setxattr,
    SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Landlock does not govern these.
const METADATA: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat];

/// rustc talks to its linker's process over a socket pair.
const FOR_BUILDS: &[c_long] = &[SYS_socketpair, SYS_recvfrom, SYS_recvmsg];

/// The older twins of the lists above, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod legacy {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir,
        SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll,
        SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_pause, SYS_alarm, SYS_time,
        SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
    ];
    pub const FORBIDDEN: &[c_long] = &[SYS_chown, SYS_lchown, SYS_mknod];
    pub const METADATA: &[c_long] = &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const FOR_BUILDS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPEN: &[c_long] = &[SYS_open];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    /// sendfile, renameat, getrlimit, setrlimit and fadvise64, which `libc` names only in part here.
    pub const HARMLESS: &[libc::c_long] = &[71, 38, 163, 164, 223];
    pub const FORBIDDEN: &[libc::c_long] = &[];
    pub const METADATA: &[libc::c_long] = &[];
    pub const FOR_BUILDS: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
}

const DENY: Action = Action::Fail(EPERM);

pub(super) fn policy(tier: Tier, role: Role) -> BTreeMap<u32, Action> {
    let is_build = role == Role::Build;
    let allow_if = |condition| if condition { Action::Allow } else { DENY };
    let mut policy = BTreeMap::new();
    let mut set = |lists: &[&[c_long]], action: Action| {
        policy.extend(lists.concat().into_iter().map(|call| (call as u32, action.clone())));
    };
    set(&[HARMLESS, legacy::HARMLESS], Action::Allow);
    set(&[FORBIDDEN, legacy::FORBIDDEN], DENY);
    set(&[FOR_BUILDS, legacy::FOR_BUILDS], allow_if(is_build));
    // A run is refused these in every tier, so that its verdict is the same in all.
    set(&[METADATA, legacy::METADATA], allow_if(is_build && tier != Tier::Landlock));
    // It can take disk space without growing a file.
    set(&[&[SYS_fallocate]], Action::Fail(EOPNOTSUPP));

    let namespaces = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let thread = if is_build { 0 } else { CLONE_THREAD };
    set(
        &[&[SYS_clone]],
        test(0, namespaces | CLONE_PARENT | thread, &[thread], Action::Allow, DENY),
    );

    // Signals go to the process itself or its own group; abort needs that.
    let own = OWN_PID as c_int;
    set(&[&[SYS_kill]], only(0, &[own, 0], EPERM));
    set(&[&[SYS_tgkill, SYS_tkill]], only(0, &[own], EPERM));
    set(&[&[SYS_prlimit64, SYS_sched_setaffinity]], only(0, &[0, own], EPERM));
    // Owning a file is a way to have signals sent, and a lease stalls others' reads.
    const F_SETOWN_EX: c_int = 15;
    set(
        &[&[SYS_fcntl]],
        test(1, !0, &[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY], DENY, Action::Allow),
    );
    let requests = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    set(&[&[SYS_ioctl]], only(1, &requests, ENOTTY));
    set(&[&[SYS_prctl]], only(0, &[PR_SET_NAME, PR_GET_NAME], EINVAL));

    // Before Linux 6.2, Landlock lets a read-only open truncate.
    let open = |flags| {
        test(
            flags,
            O_ACCMODE | O_TRUNC,
            &[O_RDONLY | O_TRUNC, O_ACCMODE | O_TRUNC],
            DENY,
            Action::Allow,
        )
    };
    set(&[legacy::OPEN], open(1));
    set(&[&[SYS_openat]], open(2));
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
