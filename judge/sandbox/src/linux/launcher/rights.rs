//! Landlock's rules. The launcher opens files for programs, so it is bound too: a mistake in the
//! broker could then tell of a masked file, but never open it.

use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};

use crate::linux::protocol::Setup;
use crate::linux::view::DEVICES;
use crate::request::Step;
use crate::{Error, Role};

/// The newest set of Landlock rights that we ask for. An older kernel enforces those that it has,
/// and seccomp covers the rest.
const LANDLOCK: ABI = ABI::V6;

/// What runtimes read about the machine.
pub(super) const MACHINE_INFO: [&str; 4] =
    ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];

pub(super) struct LandlockRules(RulesetCreated);

impl LandlockRules {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let read = AccessFs::from_read(LANDLOCK);
        let special =
            AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev;
        let write = AccessFs::from_all(LANDLOCK) & !special;
        let mut grants: Vec<(PathBuf, BitFlags<AccessFs>)> = Vec::new();
        grants.extend(setup.view.whole_trees().into_iter().map(|tree| (tree, read)));
        // A folder with something masked deep inside is no whole tree, and can still be listed.
        let folders = setup.view.rules.iter().filter(|(path, readable)| *readable && path.is_dir());
        grants.extend(folders.map(|(path, _)| (path.clone(), AccessFs::ReadDir.into())));
        grants.extend(MACHINE_INFO.iter().chain(&["/proc"]).map(|path| (path.into(), read)));
        grants.extend(DEVICES.map(|path| (path.into(), AccessFs::ReadFile | AccessFs::WriteFile)));
        grants.push((setup.own_dir.clone(), write));
        grants.push((setup.program.clone(), if setup.role == Role::Build { write } else { read }));
        ruleset(&grants).map(Self).step("making Landlock's rules")
    }

    /// Binds the calling process. A child that does so again also loses access to the launcher.
    pub fn enforce(&self) -> Result<(), Error> {
        let rules = self.0.try_clone().step("applying Landlock")?;
        match rules.restrict_self().step("applying Landlock")?.ruleset {
            RulesetStatus::NotEnforced => {
                Err(Error("the kernel has no Landlock, or has it turned off".to_owned()))
            }
            _ => Ok(()),
        }
    }
}

fn ruleset(grants: &[(PathBuf, BitFlags<AccessFs>)]) -> Result<RulesetCreated, RulesetError> {
    let handled = Ruleset::default().handle_access(AccessFs::from_all(LANDLOCK))?;
    let mut ruleset = handled.scope(Scope::from_all(LANDLOCK))?.create()?;
    for (path, rights) in grants {
        // What cannot be opened is not granted.
        if let Ok(opened) = PathFd::new(path) {
            ruleset = ruleset.add_rule(PathBeneath::new(opened, *rights))?;
        }
    }
    Ok(ruleset)
}
