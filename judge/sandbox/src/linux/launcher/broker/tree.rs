//! The files that a program under Landlock can see, and the resolution of its paths among them.
//!
//! It is the tree that the namespaces would show. What is exposed has its own name on the host.
//! `/tmp` and `/dev/shm` lead to scratch folders. The folders on the way to all those have empty
//! placeholders, since a real one's listing, size and dates would tell of its other files. Every other
//! name does not exist.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::caller::Caller;
use crate::Role;
use crate::linux::launcher::rights::MACHINE_INFO;
use crate::linux::launcher::scratch::Scratch;
use crate::linux::protocol::Setup;
use crate::linux::view::DEVICES;

/// The kernel follows as many links in one path.
const MAX_LINKS: u32 = 40;

/// What a process may see of itself in /proc. The rest tells of the host's mounts and sockets.
#[rustfmt::skip]
const OWN_PROC_ENTRIES: [&str; 18] = [
    "auxv", "cgroup", "cmdline", "comm", "cwd", "environ", "exe", "fd", "fdinfo", "io", "limits",
    "maps", "root", "smaps", "smaps_rollup", "stat", "statm", "status",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// It can be written to, but not changed.
    Device,
    /// The top of a writable folder, which cannot be moved or removed.
    Top,
    Write,
}

/// What becomes of a path's last name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastName {
    Follow,
    /// A link stands for itself, unless a slash follows it.
    Keep,
    /// It is opened and made if need be, so no slash may follow it.
    Create {
        follows: bool,
    },
    /// It is to be made, moved or removed, so a link always stands for itself.
    Entry,
}

/// Where a path leads.
pub(super) struct Resolved {
    /// Its name inside, with no links.
    pub name: PathBuf,
    /// Its name on the host. Only the last part may be missing, or be a link that is meant itself.
    pub real: PathBuf,
    pub access: Access,
    /// The kernel would come to the same file by the same path.
    pub is_literal: bool,
    /// Holds a file that has no name. Then `real` is the link to this descriptor.
    pub held: Option<OwnedFd>,
}

enum Rule {
    Masked,
    Shown(Access),
    /// Writable, and kept in this folder.
    Moved(PathBuf),
}

pub(super) struct Tree {
    /// The longest match decides. The keys are bytes, which hash faster than paths do.
    rules: HashMap<OsString, Rule>,
    /// The names that have a placeholder, which outranks the rules, with its type.
    placeholders: HashMap<OsString, FileType>,
    /// The folder that holds the placeholders.
    skeleton: PathBuf,
}

impl Tree {
    pub fn new(setup: &Setup, scratch: &Scratch) -> io::Result<Self> {
        let (view, shown) = (&setup.view, Rule::Shown);
        let mut rules: Vec<(PathBuf, Rule)> = Vec::new();
        rules.extend(scratch.shared().map(|(name, real)| (name.into(), Rule::Moved(real.clone()))));
        rules.extend(MACHINE_INFO.map(|path| (path.into(), shown(Access::Read))));
        for (path, readable) in &view.rules {
            rules.push((path.clone(), if *readable { shown(Access::Read) } else { Rule::Masked }));
        }
        rules.extend(DEVICES.map(|path| (path.into(), shown(Access::Device))));
        let program = if setup.role == Role::Build { Access::Write } else { Access::Read };
        rules.push((setup.program.clone(), shown(program)));
        rules.push((scratch.path().to_owned(), shown(Access::Write)));

        let is_hidden = |path: &Path| !view.is_readable(path);
        let own_links = ["/proc/self", "/proc/thread-self"].map(|name| (name.into(), ".".into()));
        let all_links = || view.links.iter().chain(&own_links);
        // Under an exposed folder or another link, a name resolves already.
        let links: Vec<_> = all_links()
            .filter(|(name, _)| is_hidden(name) && !name.iter().any(|part| part == ".."))
            .filter(|(name, _)| {
                !all_links().any(|(other, _)| other != name && name.starts_with(other))
            })
            .collect();
        let mut folders = BTreeSet::new();
        let visible = rules.iter().filter(|(_, rule)| !matches!(rule, Rule::Masked));
        for path in visible.map(|(path, _)| path).chain(links.iter().map(|(name, _)| name)) {
            folders.extend(path.ancestors().skip(1).filter(|folder| is_hidden(folder)));
        }
        let masked = view.rules.iter().filter(|(_, readable)| !readable);
        folders.extend(masked.filter_map(|(path, _)| path.parent()));
        folders.retain(|folder| scratch.shared().all(|(name, _)| *folder != Path::new(name)));

        let mut tree = Self {
            rules: HashMap::new(),
            placeholders: HashMap::new(),
            skeleton: setup.own_dir.join("root"),
        };
        for folder in folders {
            fs::create_dir_all(tree.placeholder(folder))?;
            tree.placeholders.insert(folder.into(), FileType::Directory);
        }
        for (name, target) in links {
            let name: PathBuf = name.components().collect();
            if !tree.placeholders.contains_key(name.as_os_str()) {
                let link = tree.placeholder(&name);
                fs::create_dir_all(link.parent().unwrap_or(&link))?;
                std::os::unix::fs::symlink(target, link)?;
                tree.placeholders.insert(name.into(), FileType::Symlink);
            }
        }
        tree.rules = rules.into_iter().map(|(path, rule)| (path.into(), rule)).collect();
        Ok(tree)
    }

    /// Resolves `path` from the caller's descriptor `start`, one name at a time.
    pub fn find(
        &self,
        caller: &Caller,
        start: i32,
        path: &[u8],
        last: LastName,
    ) -> Result<Resolved, Errno> {
        let (mut pending, mut is_literal) = (Vec::new(), true);
        let trimmed =
            &path[..path.iter().rposition(|&byte| byte != b'/').map_or(path.len(), |end| end + 1)];
        push_names(&mut pending, if last == LastName::Entry { trimmed } else { path });
        let dots = [".", ".."]
            .into_iter()
            .find(|dots| pending.first().is_some_and(|name| name == dots.as_bytes()));
        if path.first().ok_or(Errno::NOENT)? != &b'/' {
            let real = read_link(&caller.descriptor(start)).map_err(|_| Errno::BADF)?;
            if real.is_relative() {
                return Err(Errno::NOTDIR);
            }
            let folder = self.name_of(&real);
            is_literal = folder == real;
            push_names(&mut pending, folder.as_os_str().as_bytes());
        }
        let (mut here, mut links) = (PathBuf::from("/"), 0);
        while let Some(name) = pending.pop() {
            match &name[..] {
                b"" | b"." => continue,
                b".." => {
                    here.pop();
                    continue;
                }
                name => here.push(OsStr::from_bytes(name)),
            }
            let is_last = pending.is_empty();
            if matches!(last, LastName::Create { .. })
                && !is_last
                && pending.iter().all(Vec::is_empty)
            {
                return Err(Errno::ISDIR);
            }
            if (is_last && !matches!(last, LastName::Follow | LastName::Create { follows: true }))
                || self.placeholders.get(here.as_os_str()) == Some(&FileType::Directory)
            {
                continue;
            }
            let (real, access) = self.locate(caller, &here)?;
            is_literal &= access != Access::Write || real == here;
            match rustix::fs::lstat(&real).map(|status| FileType::from_raw_mode(status.st_mode)) {
                Ok(FileType::Symlink) => {}
                Ok(FileType::Directory) => continue,
                Ok(_) | Err(Errno::NOENT) if is_last => continue,
                Ok(_) => return Err(Errno::NOTDIR),
                Err(errno) => return Err(errno),
            }
            links += 1;
            if links > MAX_LINKS {
                return Err(Errno::LOOP);
            }
            if real.starts_with("/proc") && !real.ends_with("exe") {
                is_literal = false;
                if let Some(found) = nameless(&here, &real)? {
                    return if is_last { Ok(found) } else { Err(Errno::NOTDIR) };
                }
            }
            let target = self.target_of(caller, &here, &real)?;
            push_names(&mut pending, target.as_os_str().as_bytes());
            here.pop();
            if target.is_absolute() {
                here = PathBuf::from("/");
            }
        }
        let (mut real, mut access) = self.locate(caller, &here)?;
        is_literal &= real == here;
        // The kernel has its own errors for these endings, and follows no link because of them.
        if let (LastName::Entry, Some(dots)) = (last, dots) {
            real.push(dots);
            access = if access == Access::Top { Access::Write } else { access };
        } else if last == LastName::Entry && trimmed.len() < path.len() {
            real.push("");
        }
        Ok(Resolved { name: here, real, access, is_literal, held: None })
    }

    /// Where a link leads, as the caller must see it.
    pub fn target_of(&self, caller: &Caller, name: &Path, real: &Path) -> Result<PathBuf, Errno> {
        if name == Path::new("/proc/self") {
            Ok(caller.process()?.to_string().into())
        } else if name == Path::new("/proc/thread-self") {
            Ok(format!("{}/task/{}", caller.process()?, caller.thread).into())
        } else if real.starts_with("/proc") {
            Ok(self.name_of(&read_link(real)?))
        } else {
            read_link(real)
        }
    }

    /// The name inside of a file that the broker has opened.
    pub fn name_of(&self, real: &Path) -> PathBuf {
        let moved = self.rules.iter().filter_map(|(name, rule)| match rule {
            Rule::Moved(folder) => Some((Path::new(name), folder)),
            _ => None,
        });
        let mut places = moved.chain([(Path::new("/"), &self.skeleton)]);
        let name =
            places.find_map(|(name, folder)| Some(below(name, real.strip_prefix(folder).ok()?)));
        name.unwrap_or_else(|| real.to_owned())
    }

    /// The host's name for a name with no links before its last part. This touches no file.
    fn locate(&self, caller: &Caller, name: &Path) -> Result<(PathBuf, Access), Errno> {
        if self.placeholders.contains_key(name.as_os_str()) {
            return Ok((self.placeholder(name), Access::Read));
        }
        let ruled = name.ancestors().find_map(|top| Some((top, self.rules.get(top.as_os_str())?)));
        let writable = |top: &Path| if top == name { Access::Top } else { Access::Write };
        match ruled {
            Some((top, Rule::Shown(Access::Write))) => Ok((name.to_owned(), writable(top))),
            Some((_, Rule::Shown(access))) => Ok((name.to_owned(), *access)),
            Some((top, Rule::Moved(folder))) => Ok((
                below(folder, name.strip_prefix(top).map_err(|_| Errno::NOENT)?),
                writable(top),
            )),
            None if is_own_proc_entry(caller, name) => Ok((name.to_owned(), Access::Read)),
            Some((_, Rule::Masked)) | None => Err(Errno::NOENT),
        }
    }

    fn placeholder(&self, name: &Path) -> PathBuf {
        below(&self.skeleton, name.strip_prefix("/").unwrap_or(name))
    }
}

/// Joins like `Path::join`, but adds no slash for an empty `rest`.
fn below(folder: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() { folder.to_owned() } else { folder.join(rest) }
}

/// Pushes the names so that the first is popped first. A final slash becomes an empty name.
fn push_names(pending: &mut Vec<Vec<u8>>, path: &[u8]) {
    if path.ends_with(b"/") {
        pending.push(Vec::new());
    }
    pending.extend(
        path.rsplit(|&byte| byte == b'/').filter(|name| !name.is_empty()).map(<[u8]>::to_vec),
    );
}

fn is_own_proc_entry(caller: &Caller, name: &Path) -> bool {
    let Some(rest) = name.to_str().and_then(|name| name.strip_prefix("/proc/")) else {
        return false;
    };
    let parts: Vec<&str> = rest.split('/').collect();
    caller.process().is_ok_and(|own| parts[0] == own.to_string())
        && match parts[1..] {
            [] | ["task"] | ["task", _] => true,
            ["task", _, entry, ..] | [entry, ..] => OWN_PROC_ENTRIES.contains(&entry),
        }
}

/// The file behind a descriptor's link if no path leads to it: a stream, or a deleted file. It is
/// held open, since another thread could put another file behind that link.
fn nameless(name: &Path, link: &Path) -> Result<Option<Resolved>, Errno> {
    let held = rustix::fs::open(link, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let real = PathBuf::from(format!("/proc/self/fd/{}", held.as_raw_fd()));
    let status = rustix::fs::fstat(&held)?;
    let access = match FileType::from_raw_mode(status.st_mode) {
        _ if status.st_nlink == 0 => Access::Top,
        _ if read_link(&real)?.is_absolute() => return Ok(None),
        FileType::Fifo => Access::Device,
        _ => Access::Read,
    };
    Ok(Some(Resolved { name: name.to_owned(), real, access, is_literal: false, held: Some(held) }))
}

pub(super) fn read_link(link: &Path) -> Result<PathBuf, Errno> {
    Ok(OsString::from_vec(rustix::fs::readlink(link, Vec::new())?.into_bytes()).into())
}
