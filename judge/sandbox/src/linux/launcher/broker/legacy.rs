//! Rewrites an older call as the newer one that does the same.

use libc::*;

#[cfg(target_arch = "x86_64")]
#[expect(non_upper_case_globals, reason = "these are the kernel's names")]
pub(super) fn to_modern(number: c_long, arguments: [u64; 6]) -> (c_long, [u64; 6]) {
    let [a, b, c, d, ..] = arguments;
    let (here, no_follow) = (AT_FDCWD as u64, AT_SYMLINK_NOFOLLOW as u64);
    match number {
        SYS_open => (SYS_openat, [here, a, b, c, 0, 0]),
        SYS_creat => (SYS_openat, [here, a, (O_CREAT | O_WRONLY | O_TRUNC) as u64, b, 0, 0]),
        SYS_stat => (SYS_newfstatat, [here, a, b, 0, 0, 0]),
        SYS_lstat => (SYS_newfstatat, [here, a, b, no_follow, 0, 0]),
        SYS_access => (SYS_faccessat, [here, a, b, 0, 0, 0]),
        SYS_readlink => (SYS_readlinkat, [here, a, b, c, 0, 0]),
        SYS_mkdir => (SYS_mkdirat, [here, a, b, 0, 0, 0]),
        SYS_rmdir => (SYS_unlinkat, [here, a, AT_REMOVEDIR as u64, 0, 0, 0]),
        SYS_unlink => (SYS_unlinkat, [here, a, 0, 0, 0, 0]),
        SYS_rename => (SYS_renameat2, [here, a, here, b, 0, 0]),
        SYS_renameat => (SYS_renameat2, [a, b, c, d, 0, 0]),
        SYS_link => (SYS_linkat, [here, a, here, b, 0, 0]),
        SYS_symlink => (SYS_symlinkat, [a, here, b, 0, 0, 0]),
        SYS_chmod => (SYS_fchmodat, [here, a, b, 0, 0, 0]),
        SYS_chown => (SYS_fchownat, [here, a, b, c, 0, 0]),
        SYS_lchown => (SYS_fchownat, [here, a, b, c, no_follow, 0]),
        _ => (number, arguments),
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn to_modern(number: c_long, arguments: [u64; 6]) -> (c_long, [u64; 6]) {
    let [a, b, c, d, ..] = arguments;
    match number {
        crate::linux::launcher::syscalls::legacy::RENAMEAT => (SYS_renameat2, [a, b, c, d, 0, 0]),
        _ => (number, arguments),
    }
}
