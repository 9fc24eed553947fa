//! What a new process does to itself before it executes the program.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope,
};
use rustix::process::{self, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::bpf::Filter;
use super::syscalls;
use crate::linux::protocol::Setup;
use crate::linux::view::DEVICES;
use crate::request::Step;
use crate::{Error, Limits, MAX_THREADS, Role, Tier};

/// The newest set of Landlock rights that we ask for. An older kernel enforces those that it has,
/// and seccomp covers the rest.
const LANDLOCK: ABI = ABI::V6;

/// What runtimes read about the machine. `/proc/self` is resolved by each new process.
const MACHINE_FACTS: [&str; 5] =
    ["/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];

pub(super) struct Confinement {
    tier: Tier,
    role: Role,
    uid: Option<u32>,
    grants: Vec<(PathBuf, BitFlags<AccessFs>)>,
    filter: Filter,
}

impl Confinement {
    pub fn new(setup: &Setup, scratch: &Path) -> Self {
        let Setup { tier, role, uid, .. } = *setup;
        let mut grants = Vec::new();
        if tier == Tier::Landlock {
            let read = AccessFs::from_read(LANDLOCK);
            let special =
                AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev;
            let write = AccessFs::from_all(LANDLOCK) & !special;
            grants.extend(setup.view.whole_trees().into_iter().map(|tree| (tree, read)));
            grants.extend(MACHINE_FACTS.map(|path| (path.into(), read)));
            grants.extend(
                DEVICES.map(|path| (path.into(), AccessFs::ReadFile | AccessFs::WriteFile)),
            );
            grants.push((scratch.to_owned(), write));
            grants.push((setup.program.clone(), if role == Role::Build { write } else { read }));
        }
        Self { tier, role, uid, grants, filter: Filter::compile(syscalls::policy(tier, role)) }
    }

    /// The steps stand in the order that security needs.
    pub fn apply(
        &mut self,
        streams: &[OwnedFd],
        start_in: &Path,
        limits: &Limits,
    ) -> Result<(), Error> {
        let [stdin, stdout, stderr] = streams else {
            return Err(Error("a run needs three streams".to_owned()));
        };
        rustix::stdio::dup2_stdin(stdin).step("connecting standard input")?;
        rustix::stdio::dup2_stdout(stdout).step("connecting standard output")?;
        rustix::stdio::dup2_stderr(stderr).step("connecting standard error")?;
        process::setsid().step("starting a session")?;
        process::chdir(start_in).step("entering the working folder")?;
        self.set_resource_limits(limits).step("setting resource limits")?;
        if let Some(uid) = self.uid {
            change_user(uid).step("changing the uid")?;
        }
        // A change of uid would clear this.
        process::set_parent_process_death_signal(Some(Signal::KILL))
            .step("tying it to the launcher")?;
        if self.tier == Tier::None {
            return Ok(());
        }
        thread::set_no_new_privs(true).step("forbidding new privileges")?;
        if self.tier == Tier::Landlock {
            let enforced = self.enforce_landlock().step("applying Landlock")?;
            if enforced == RulesetStatus::NotEnforced {
                return Err(Error(
                    "the kernel has no Landlock (Linux 5.13), or has it turned off".to_owned(),
                ));
            }
        }
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        thread::set_capabilities(None, sets).step("dropping capabilities")?;
        self.filter.install().step("installing the seccomp filter")
    }

    /// These are backstops; the watchdog is what enforces time and memory. RLIMIT_AS is never set:
    /// it turns MLE into RTE, and Java and Node do not start under it.
    fn set_resource_limits(&self, limits: &Limits) -> rustix::io::Result<()> {
        let set = |resource, wanted: Option<u64>| {
            let allowed = process::getrlimit(resource).maximum;
            let value = [wanted, allowed].into_iter().flatten().min();
            process::setrlimit(resource, Rlimit { current: value, maximum: value })
        };
        set(Resource::Core, Some(0))?;
        // A large finite stack limit hangs Node. The stack counts as resident memory anyway.
        set(Resource::Stack, None)?;
        set(Resource::Cpu, Some(limits.cpu.as_secs() + 2))?;
        // Untouched reservations count here, such as a Java thread's stack.
        set(Resource::Data, Some(2 * limits.memory_bytes + (4 << 30)))?;
        set(Resource::Fsize, Some(self.role.scratch_bytes()))?;
        set(Resource::Nofile, Some(1024))?;
        // Elsewhere this limit would count all the user's other threads too.
        if matches!(self.tier, Tier::UserNamespaces | Tier::Root) {
            set(Resource::Nproc, Some(MAX_THREADS + 8))?;
        }
        Ok(())
    }

    fn enforce_landlock(&self) -> Result<RulesetStatus, RulesetError> {
        let handled = Ruleset::default().handle_access(AccessFs::from_all(LANDLOCK))?;
        let mut ruleset = handled.scope(Scope::from_all(LANDLOCK))?.create()?;
        for (path, rights) in &self.grants {
            // What cannot be opened is not granted.
            if let Ok(opened) = PathFd::new(path) {
                ruleset = ruleset.add_rule(PathBeneath::new(opened, *rights))?;
            }
        }
        Ok(ruleset.restrict_self()?.ruleset)
    }
}

fn change_user(id: u32) -> rustix::io::Result<()> {
    let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
    thread::set_thread_groups(&[])?;
    thread::set_thread_res_gid(gid, gid, gid)?;
    thread::set_thread_res_uid(uid, uid, uid)
}
