//! The launcher process: sets up the isolation, then runs one command at a time.

mod bpf;
mod broker;
mod confinement;
mod listener;
mod namespaces;
mod output_file;
mod pipes;
mod rights;
mod scratch;
mod spawn;
mod supervisor;
mod syscalls;
mod usage;
mod watchdog;

use std::os::fd::{FromRawFd, OwnedFd};
use std::path::PathBuf;

use self::broker::Broker;
use self::confinement::Confinement;
use self::output_file::OutputFile;
use self::pipes::Pipes;
use self::scratch::Scratch;
use self::spawn::Spawner;
use self::supervisor::Supervisor;
use self::syscalls::ExecToken;
use self::watchdog::{Output, Watchdog};
use super::protocol::{Channel, Part, Report, Request, Setup};
use crate::request::Step;
use crate::{Command, End, Error, Exceeded, Role, Run, Tier};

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
    drop_inherited_state()?;
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    let mut launcher = Launcher::new(setup)?;
    channel.send(&Ok::<(), Error>(()), &[])?;
    while let Some((request, streams)) = channel.receive()? {
        if let Request::Run(command, part) = request {
            let run = launcher.run(&command, part, streams, channel)?;
            channel.send(&Ok::<_, Error>(Report::Ended(run)), &[])?;
        }
    }
    Ok(())
}

/// Drops what was inherited, so that no program inherits it in turn.
fn drop_inherited_state() -> Result<(), Error> {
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
    uid: Option<u32>,
    scratch: Scratch,
    /// The program's folder, as seen from inside.
    program: PathBuf,
    confinement: Confinement,
    /// Stands in for a root of the sandbox's own, under Landlock.
    broker: Option<Broker>,
    spawner: Spawner,
}

impl Launcher {
    fn new(setup: Setup) -> Result<Self, Error> {
        let Setup { tier, role, uid, .. } = setup;
        let (scratch, program) = match tier {
            Tier::UserNamespaces | Tier::Root => {
                namespaces::enter(&setup)?;
                (Scratch::mounted(role, uid)?, PathBuf::from(PROGRAM_DIR))
            }
            Tier::Landlock | Tier::None => {
                let own_pid = Some(rustix::process::getpid());
                rustix::process::set_child_subreaper(own_pid).step("adopting orphans")?;
                (Scratch::on_disk(setup.own_dir.join("scratch"))?, setup.program.clone())
            }
        };
        let broker = (tier == Tier::Landlock).then(|| Broker::new(&setup, &scratch)).transpose()?;
        let token = ExecToken::random().step("drawing random numbers")?;
        let confinement = Confinement::new(&setup, token)?;
        let spawner = Spawner::new(token, tier != Tier::None);
        Ok(Self { role, uid, scratch, program, confinement, broker, spawner })
    }

    fn run(
        &mut self,
        command: &Command,
        part: Part,
        streams: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> Result<Run, Error> {
        let mut streams: [OwnedFd; 3] =
            streams.try_into().map_err(|_| Error("a run needs three streams".to_owned()))?;
        let output_file = command.output_file.as_deref().filter(|_| part == Part::Alone);
        let output_file = output_file.map(|name| OutputFile::in_place_of(name, &mut streams[1]));
        let output_file = output_file.transpose().step("setting standard output aside")?;
        self.scratch.renew_if_used()?;
        self.scratch
            .populate(&command.at_hand, self.uid)
            .step("putting a file into the scratch folder")?;
        let scratch = self.scratch.path();
        if let Some(broker) = &mut self.broker {
            broker.check_start(command)?;
        }
        let is_build = self.role == Role::Build;
        let start_in = if is_build { &self.program } else { scratch };
        let (started, mut listener) = (std::time::Instant::now(), None);
        let pid = self.spawner.spawn(command, scratch, &streams, &mut || {
            listener = self.confinement.apply(start_in, &command.limits)?;
            Ok(())
        })?;
        let [stdin, stdout, _] = streams;
        let output = match part {
            Part::Alone => Output::File(stdout),
            _ => Output::Pipes(Pipes::new(part, self.uid, stdin, stdout).step("naming the pipes")?),
        };
        // A tmpfs caps itself. Folders on the host's disk must be watched.
        let build_folder = is_build.then_some(&*self.program);
        let folders: Vec<_> = self.scratch.on_host().into_iter().chain(build_folder).collect();
        let supervisor =
            Supervisor::new(pid, listener, self.broker.as_mut(), self.scratch.shared_memory());
        let watchdog = Watchdog::new(pid, self.role, command.limits, started, output, &folders);
        let mut run = watchdog.watch(channel, supervisor)?;

        if let Some(file) = output_file {
            let collected = file.collect(self.scratch.path(), command.limits.output_bytes);
            run.lacks_output_file = !collected.step("reading the output's file")?;
        }
        let has_set_dates = self.broker.as_mut().is_some_and(Broker::has_set_dates);
        let has_files = is_build || has_set_dates || !self.scratch.looks_fresh();
        if has_files
            && !matches!(run.end, End::Stopped(_))
            && usage::exceeds_quota(&folders, pid, self.role.scratch_bytes())
        {
            run.end = End::Stopped(Exceeded::Scratch);
        }
        if has_set_dates {
            self.scratch.mark_used();
        }
        Ok(run)
    }
}
