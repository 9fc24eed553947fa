//! What a new process does to itself before it executes the program.

use std::os::fd::OwnedFd;
use std::path::Path;

use libc::{SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV};
use rustix::process::{self, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::bpf::Filter;
use super::rights::LandlockRules;
use super::syscalls::{self, ExecToken, Supervision};
use crate::linux::protocol::Setup;
use crate::request::Step;
use crate::{Error, Limits, MAX_THREADS, Role, Tier};

pub(super) struct Confinement {
    tier: Tier,
    role: Role,
    uid: Option<u32>,
    rights: Option<LandlockRules>,
    filter: Filter,
    /// The largest stack that the kernel will reserve for a thread, if it reserves freely.
    max_stack: Option<u64>,
}

impl Confinement {
    /// Under Landlock this binds the launcher too, which then has no more rights than a program.
    pub fn new(setup: &Setup, token: ExecToken) -> Result<Self, Error> {
        let Setup { tier, role, uid, .. } = *setup;
        let max_stack = max_stack();
        let rights = (tier == Tier::Landlock).then(|| LandlockRules::new(setup)).transpose()?;
        let (supervision, flags) = match &rights {
            // Without this flag, a signal could restart a call that the broker has already done.
            Some(_) => (Supervision::Files(token), SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV),
            None => (Supervision::Refusals, 0),
        };
        let filter = Filter::compile(
            syscalls::policy(role, supervision),
            SECCOMP_FILTER_FLAG_NEW_LISTENER | flags,
        );
        if let Some(rights) = &rights {
            rights.enforce()?;
            drop_capabilities()?;
        }
        Ok(Self { tier, role, uid, rights, filter, max_stack })
    }

    /// The steps stand in the order that security needs. Gives the filter's listener.
    pub fn apply(&mut self, start_in: &Path, limits: &Limits) -> Result<Option<OwnedFd>, Error> {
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
            return Ok(None);
        }
        if let Some(rights) = &self.rights {
            rights.enforce()?;
            return self.filter.install().step("installing a seccomp listener (Linux 5.19)");
        }
        thread::set_no_new_privs(true).step("forbidding new privileges")?;
        drop_capabilities()?;
        match self.filter.install() {
            // A process can have one listener, and WSL2 and LXD may have taken it.
            Err(error) if error.raw_os_error() == Some(libc::EBUSY) => {
                self.filter = Filter::compile(syscalls::policy(self.role, Supervision::None), 0);
                self.filter.install()
            }
            installed => installed,
        }
        .step("installing the seccomp filter")
    }

    /// These are backstops; the watchdog is what enforces time and memory. Reserved memory has no
    /// limit: one turns MLE into RTE, and leaves no room for the threads' stacks.
    fn set_resource_limits(&self, limits: &Limits) -> rustix::io::Result<()> {
        let set = |resource, wanted: u64| {
            let value = Some(wanted.min(process::getrlimit(resource).maximum.unwrap_or(wanted)));
            process::setrlimit(resource, Rlimit { current: value, maximum: value })
        };
        // glibc gives every thread a stack of this size, but only 2 MiB if it is unlimited. It is
        // beyond the memory limit, so that too deep a recursion is MLE. A program may raise it.
        let maximum = process::getrlimit(Resource::Stack).maximum;
        let stack = self.max_stack.map(|max| max.min((2 * limits.memory_bytes).max(1 << 30)));
        let current = stack.into_iter().chain(maximum).min();
        process::setrlimit(Resource::Stack, Rlimit { current, maximum })?;
        set(Resource::Core, 0)?;
        set(Resource::Cpu, limits.cpu.as_secs() + 2)?;
        // Standard output is a file too, and must be able to show that it passed its limit.
        set(Resource::Fsize, self.role.scratch_bytes().max(limits.output_bytes.saturating_add(1)))?;
        set(Resource::Nofile, 1024)?;
        // Elsewhere this limit would count all the user's other threads too.
        if matches!(self.tier, Tier::UserNamespaces | Tier::Root) {
            set(Resource::Nproc, MAX_THREADS + 8)?;
        }
        Ok(())
    }
}

/// Linux refuses a single reservation that is larger than its memory. In its strict mode it adds
/// them all up, and then only an unlimited stack, which gives threads small ones, is safe.
fn max_stack() -> Option<u64> {
    let mode = std::fs::read("/proc/sys/vm/overcommit_memory").unwrap_or_default();
    // SAFETY: `sysinfo` is plain integers, for which zero is valid, and the call only fills it.
    let machine = unsafe {
        let mut machine: libc::sysinfo = std::mem::zeroed();
        libc::sysinfo(&raw mut machine);
        machine
    };
    let mebibytes = (machine.totalram * u64::from(machine.mem_unit)) >> 20;
    (!mode.starts_with(b"2")).then_some((mebibytes * 7 / 8) << 20)
}

fn drop_capabilities() -> Result<(), Error> {
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    thread::set_capabilities(None, sets).step("dropping capabilities")
}

fn change_user(id: u32) -> rustix::io::Result<()> {
    let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
    thread::set_thread_groups(&[])?;
    thread::set_thread_res_gid(gid, gid, gid)?;
    thread::set_thread_res_uid(uid, uid, uid)
}
