//! Namespaces and a read-only root, made once for all of a program's runs.
//!
//! Nothing needs renewing between runs but the scratch folders: a run cannot fork, mount, or make a
//! named socket or an IPC object, and all its processes are reaped before the next starts.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Signal, WaitOptions};
use rustix::thread::UnshareFlags;

use super::{PROGRAM_DIR, scratch};
use crate::linux::protocol::Setup;
use crate::linux::view::{DEVICES, SHARED_FOLDERS, View};
use crate::request::Step;
use crate::{Error, Role, Tier};

/// It is not 0, so that `execve` clears the capabilities that come with a new user namespace.
const UID_INSIDE: u32 = 1000;

/// Returns in a new process, which is PID 1 of the namespaces.
pub(super) fn enter(setup: &Setup) -> Result<(), Error> {
    if setup.tier == Tier::UserNamespaces {
        enter_user_namespace()?;
    }
    let kinds =
        UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    unshare(kinds).step("creating namespaces")?;
    become_init()?;
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).step("detaching the mounts")?;
    build_root(setup)?;
    process::chdir(&setup.own_dir).step("entering the new root")?;
    process::pivot_root(".", ".").step("changing the root")?;
    mount::unmount(".", UnmountFlags::DETACH).step("dropping the old root")?;
    process::chdir("/").step("entering the new root")
}

fn unshare(kinds: UnshareFlags) -> rustix::io::Result<()> {
    // SAFETY: only unsharing the descriptor table is unsound, and no caller asks for that.
    unsafe { rustix::thread::unshare_unsafe(kinds) }
}

fn enter_user_namespace() -> Result<(), Error> {
    let (uid, gid) = (process::geteuid().as_raw(), process::getegid().as_raw());
    unshare(UnshareFlags::NEWUSER).step("creating a user namespace")?;
    let write = |name: &str, text: String| {
        fs::write(Path::new("/proc/self").join(name), text).step(format_args!("writing {name}"))
    };
    write("setgroups", "deny".to_owned())?;
    write("uid_map", format!("{UID_INSIDE} {uid} 1"))?;
    write("gid_map", format!("{UID_INSIDE} {gid} 1"))
}

/// Only a child enters a new PID namespace. The parent stays behind to wait for it.
fn become_init() -> Result<(), Error> {
    // SAFETY: the launcher has one thread, so the child's copy of every lock is free.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()).step("starting the namespace's first process"),
        0 => process::set_parent_process_death_signal(Some(Signal::KILL))
            .step("tying it to its parent"),
        _ => {
            // Whatever the result, the child has ended.
            let _ = rustix::io::retry_on_intr(|| process::wait(WaitOptions::empty()));
            super::exit()
        }
    }
}

fn build_root(setup: &Setup) -> Result<(), Error> {
    let inside =
        |path: &Path| -> PathBuf { setup.own_dir.join(path.strip_prefix("/").unwrap_or(path)) };
    mount_empty(&setup.own_dir).step("mounting the new root")?;
    // Keeps a copy of the new root out of any exposed folder that holds it.
    mount::mount_change(&setup.own_dir, MountPropagationFlags::UNBINDABLE)
        .step("marking the root")?;
    // They are sorted so that each mount comes before those that lie on it.
    let mut steps = BTreeSet::new();
    for (path, readable) in &setup.view.rules {
        steps.insert(if *readable {
            (&**path, false)
        } else {
            (path.parent().unwrap_or(path), true)
        });
    }
    for (path, holds_masked) in steps {
        let mounted = if holds_masked {
            bind_unmasked(&setup.view, path, &inside(path))
        } else {
            bind(path, &inside(path))
        };
        mounted.step(format_args!("mounting {}", path.display()))?;
    }
    for device in DEVICES.map(Path::new) {
        bind(device, &inside(device)).step(format_args!("mounting {}", device.display()))?;
    }
    for (name, target) in &setup.view.links {
        link(target, &inside(name), &setup.own_dir)
            .step(format_args!("linking {}", name.display()))?;
    }
    let (proc, program) = (inside(Path::new("/proc")), inside(Path::new(PROGRAM_DIR)));
    for folder in [&proc, &inside(Path::new(scratch::MOUNT_POINT))] {
        fs::create_dir(folder).step("making a mount point")?;
    }
    for folder in SHARED_FOLDERS {
        fs::create_dir_all(inside(Path::new(folder))).step("making a mount point")?;
    }
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", &proc, "proc", flags, None).step("mounting /proc")?;
    bind(&setup.program, &program).step("mounting the program's folder")?;
    // Parts of it are bound again over each new /tmp.
    mount::mount_change(&setup.own_dir, MountPropagationFlags::PRIVATE).step("marking the root")?;
    set_read_only(&setup.own_dir, true).step("making the root read-only")?;
    if setup.role == Role::Build {
        set_read_only(&program, false).step("making the build folder writable")?;
    }
    Ok(())
}

fn mount_empty(target: &Path) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount("tmpfs", target, "tmpfs", flags, c"mode=755,size=1m")?)
}

/// Shows a folder's entries one by one, since a mount over a masked one would leave its name.
fn bind_unmasked(view: &View, folder: &Path, target: &Path) -> io::Result<()> {
    mount_empty(target)?;
    // What cannot be listed is not shown.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (source, name) = (entry.path(), target.join(entry.file_name()));
        match fs::read_link(&source) {
            _ if !view.is_readable(&source) => {}
            Ok(original) => symlink(original, name)?,
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => bind(&source, &name)?,
            // It has gone since, or is out of this user's reach.
            Err(_) => {}
        }
    }
    Ok(())
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else if !target.exists() {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        File::create(target)?;
    }
    Ok(mount::mount_bind_recursive(source, target)?)
}

/// Makes a link on the new root's own tmpfs. Under a mount or another link the name resolves
/// already, and writing there would reach the host.
fn link(target: &Path, name: &Path, root: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let own_device = root.metadata()?.dev();
    let is_foreign = |path: &Path| {
        path.symlink_metadata().is_ok_and(|found| found.is_symlink() || found.dev() != own_device)
    };
    if name.exists() || name.ancestors().take_while(|path| *path != root).any(is_foreign) {
        return Ok(());
    }
    fs::create_dir_all(name.parent().unwrap_or(root))?;
    symlink(target, name)
}

/// Changes a mount and all those under it, which takes Linux 5.12.
fn set_read_only(target: &Path, read_only: bool) -> io::Result<()> {
    let folder: OwnedFd = rustix::fs::open(target, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let (set, clear) =
        if read_only { (libc::MOUNT_ATTR_RDONLY, 0) } else { (0, libc::MOUNT_ATTR_RDONLY) };
    let change = libc::mount_attr {
        attr_set: set | libc::MOUNT_ATTR_NOSUID,
        attr_clr: clear,
        propagation: 0,
        userns_fd: 0,
    };
    let flags = libc::AT_EMPTY_PATH | libc::AT_RECURSIVE;
    // SAFETY: the descriptor, the path and `change` outlive the call, and the size is that of `change`.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            folder.as_raw_fd(),
            c"".as_ptr(),
            flags,
            &raw const change,
            size_of_val(&change),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
