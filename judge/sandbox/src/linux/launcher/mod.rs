//! The launcher process: sets up the isolation, then runs one command at a time.

mod bpf;
mod confinement;
mod namespaces;
mod scratch;
mod spawn;
mod syscalls;
mod usage;
mod watchdog;

use std::os::fd::{FromRawFd, OwnedFd};
use std::path::PathBuf;

use self::confinement::Confinement;
use self::scratch::Scratch;
use super::protocol::{Channel, Order, Setup};
use crate::request::Step;
use crate::{Command, Error, Role, Run, Tier};

/// Set in the launcher's environment, and nowhere else.
pub(super) const MARKER: &str = "GRIDJUDGE_INTERNAL_LAUNCHER";
/// Where the program's folder is mounted.
pub(super) const PROGRAM_DIR: &str = "/program";

/// Runs before `main`, so that any executable that links this crate is a launcher, tests included.
#[used]
// SAFETY: the loader calls the entries of `.init_array` as C functions that return nothing.
#[unsafe(link_section = ".init_array")]
static ENTRY: extern "C" fn() = enter;

extern "C" fn enter() {
    if std::env::var_os(MARKER).is_none() {
        return;
    }
    // SAFETY: the judge passes the socket as descriptor 0, and nothing else has run to claim it.
    let mut channel = Channel::new(unsafe { OwnedFd::from_raw_fd(0) });
    if let Err(error) = serve(&mut channel) {
        // If the judge is gone, there is nobody to tell.
        let _ = channel.send(&Err::<(), _>(error), &[]);
    }
    exit();
}

/// Leaves without running the exit handlers of a program whose `main` never ran.
fn exit() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(0) }
}

fn serve(channel: &mut Channel) -> Result<(), Error> {
    forget_the_judge()?;
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    let mut launcher = Launcher::new(setup)?;
    channel.send(&Ok::<(), Error>(()), &[])?;
    while let Some((order, streams)) = channel.receive()? {
        if let Order::Run(command) = order {
            let run = launcher.run(&command, streams, channel)?;
            channel.send(&Ok::<Run, Error>(run), &[])?;
        }
    }
    Ok(())
}

/// Drops what was inherited, so that no program inherits it in turn.
fn forget_the_judge() -> Result<(), Error> {
    // A signal to the judge's process group must leave us alive to clean up.
    rustix::process::setsid().step("leaving the judge's session")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let open = std::fs::read_dir("/proc/self/fd").step("listing descriptors")?;
    let inherited: Vec<i32> =
        open.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: no Rust value owns a descriptor above 2 yet; the signal set is initialised before it
    // is read; and default dispositions run no code of ours.
    unsafe {
        for descriptor in inherited.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
    }
    Ok(())
}

struct Launcher {
    role: Role,
    scratch: Scratch,
    /// The program's folder, as seen from inside.
    program: PathBuf,
    confinement: Confinement,
    spawner: spawn::Spawner,
}

impl Launcher {
    fn new(setup: Setup) -> Result<Self, Error> {
        let (scratch, program) = match setup.tier {
            Tier::UserNamespaces | Tier::Root => {
                namespaces::enter(&setup)?;
                (Scratch::mounted(setup.role, setup.uid)?, PathBuf::from(PROGRAM_DIR))
            }
            Tier::Landlock | Tier::None => {
                let own_pid = Some(rustix::process::getpid());
                rustix::process::set_child_subreaper(own_pid).step("adopting orphans")?;
                (Scratch::on_disk(setup.own_dir.join("scratch"))?, setup.program.clone())
            }
        };
        let confinement = Confinement::new(&setup, scratch.path());
        Ok(Self { role: setup.role, scratch, program, confinement, spawner: spawn::Spawner::new() })
    }

    fn run(
        &mut self,
        command: &Command,
        streams: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> Result<Run, Error> {
        self.scratch.renew_if_used()?;
        let scratch = self.scratch.path();
        for path in &command.at_hand {
            let link = scratch.join(path.file_name().unwrap_or_default());
            std::os::unix::fs::symlink(path, link)
                .step("linking a file into the scratch folder")?;
        }
        let is_build = self.role == Role::Build;
        let start_in = if is_build { &self.program } else { scratch };
        let started = std::time::Instant::now();
        let pid = self.spawner.spawn(command, scratch, &mut || {
            self.confinement.apply(&streams, start_in, &command.limits)
        })?;
        drop(streams);
        // A tmpfs caps itself. Folders on the host's disk must be watched.
        let on_disk = [(scratch, !self.scratch.is_mounted()), (&self.program, is_build)];
        let folders =
            on_disk.iter().filter(|(_, watched)| *watched).map(|(path, _)| *path).collect();
        watchdog::Watchdog { pid, role: self.role, limits: command.limits, started, folders }
            .watch(channel)
    }
}
