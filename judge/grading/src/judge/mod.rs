//! What all grading in one process shares.

mod retry;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use gridjudge_base::text::printable;
use gridjudge_base::{Cache, Error};
use gridjudge_problem::Limits;
use gridjudge_sandbox::{Command, Refusal, Role, Run, Sandbox, Spec, Tier};

pub(crate) use self::retry::undisturbed;
use crate::language::Languages;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IsolationPolicy {
    /// In the best tier that works, from this one down. Without any, nothing runs.
    AtMost(Tier),
    /// Programs run unconfined, at the user's express wish.
    Waived,
}

pub struct Judge {
    languages: Languages,
    isolation: IsolationPolicy,
    tier: OnceLock<(Tier, Vec<Refusal>)>,
    hidden: Mutex<BTreeSet<PathBuf>>,
    /// How many submissions have come to [`Judge::grade`].
    pub(crate) graded: AtomicUsize,
    /// How many calls of [`Judge::grade`] are under way.
    pub(crate) callers: AtomicUsize,
    /// Every build and run shares this; a run that must have the machine alone takes all of it.
    pub(crate) machine: RwLock<()>,
    /// Held while a header is precompiled.
    pub(crate) precompiling: Mutex<bool>,
    cache: Cache,
}

impl Judge {
    /// Nothing is probed until it is needed.
    pub fn new(cache: Cache, languages: Languages, isolation: IsolationPolicy) -> Self {
        let hidden = Mutex::new(BTreeSet::from([cache.root().to_owned()]));
        Self {
            cache,
            languages,
            isolation,
            tier: OnceLock::new(),
            hidden,
            graded: 0.into(),
            callers: 0.into(),
            machine: RwLock::new(()),
            precompiling: Mutex::new(false),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Keeps a problem or a submission from all programs, even if it lies among system files.
    pub fn hide(&self, path: PathBuf) {
        if !path.starts_with(self.cache.root()) {
            self.hidden.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
        }
    }

    /// The best tier that works here, and why the better ones do not.
    pub fn probe(&self) -> &(Tier, Vec<Refusal>) {
        self.tier.get_or_init(|| match self.isolation {
            IsolationPolicy::AtMost(ceiling) => Tier::best(ceiling, self.cache.scratch()),
            IsolationPolicy::Waived => (Tier::None, Vec::new()),
        })
    }

    /// The tier in force. Fails where there is no isolation, unless that is waived.
    pub fn tier(&self) -> Result<Tier, Error> {
        match self.probe() {
            (Tier::None, _) if self.isolation != IsolationPolicy::Waived => Err(Error::judge(
                "programs cannot be isolated here; `gridjudge doctor` says why. Use WSL2 or a Linux container, \
                 or give --no-isolation to run programs that you trust with all your own rights",
            )),
            (tier, _) => Ok(*tier),
        }
    }

    /// Runs a compiler in `folder`, with the command that `command` makes for the folder's name
    /// inside. Gives the run, and all that it printed with that name left out.
    pub(crate) fn run_build(
        &self,
        folder: &Path,
        exposed: &[PathBuf],
        command: impl Fn(&Path) -> Result<Command, Error>,
    ) -> Result<(Run, String), Error> {
        undisturbed(Role::Build, || {
            let mut sandbox =
                self.open_sandbox(Role::Build, folder.to_owned(), exposed.to_vec())?;
            let (command, mut printed) = (command(sandbox.program_dir())?, Vec::new());
            let _share = self.machine.read().unwrap_or_else(PoisonError::into_inner);
            let run = sandbox.run(&command, &mut std::io::empty(), &mut printed)?;
            let text = printable(&[&run.stderr[..], &printed].concat())
                .replace(&format!("{}/", sandbox.program_dir().display()), "");
            Ok((run, text))
        })
    }

    pub(crate) fn open_sandbox(
        &self,
        role: Role,
        program: PathBuf,
        exposed: Vec<PathBuf>,
    ) -> Result<Sandbox, Error> {
        let hidden =
            self.hidden.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect();
        Ok(Sandbox::open(
            self.tier()?,
            &Spec { role, program, exposed, hidden, temp: self.cache.scratch().to_owned() },
        )?)
    }
}

/// The points at which the sandbox kills.
pub(crate) fn sandbox_limits(
    limits: Limits,
    cpu: Duration,
    allowance_mib: u64,
) -> gridjudge_sandbox::Limits {
    let (memory_bytes, output_bytes) =
        ((limits.memory_mib + allowance_mib) << 20, limits.output_mib << 20);
    gridjudge_sandbox::Limits { cpu, wall: limits.wall(), memory_bytes, output_bytes }
}
