//! Finds the best tier that works on this machine.

use std::path::Path;
use std::time::Duration;

use crate::request::Step;
use crate::{Command, End, Error, Limits, Role, Sandbox, Spec, Tier};

/// Why a tier is not in force.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub tier: Tier,
    pub error: Error,
}

impl Tier {
    /// The best tier from `ceiling` down whose whole setup works here, and why better ones do not.
    /// It is [`Tier::None`] if nothing else works.
    pub fn best(ceiling: Self, temp: &Path) -> (Self, Vec<Refusal>) {
        // Root ignores process limits, so it must change its uid, and never takes the first tier.
        let namespaces = if is_root() { Self::Root } else { Self::UserNamespaces };
        let mut refusals = Vec::new();
        for tier in [namespaces, Self::Landlock].into_iter().filter(|tier| *tier >= ceiling) {
            match tier.attempt(temp) {
                Ok(()) => return (tier, refusals),
                Err(error) => refusals.push(Refusal { tier, error }),
            }
        }
        (Self::None, refusals)
    }

    /// Goes through every step of a run but the program itself.
    fn attempt(self, temp: &Path) -> Result<(), Error> {
        let program = tempfile::tempdir_in(temp).step("making a folder")?;
        let spec = Spec {
            role: Role::Build,
            program: program.path().to_owned(),
            exposed: Vec::new(),
            hidden: Vec::new(),
            temp: temp.to_owned(),
        };
        let timeout = Duration::from_secs(60);
        let limits = Limits { cpu: timeout, wall: timeout, memory_bytes: 1 << 30, output_bytes: 0 };
        let nothing = Command {
            arguments: Vec::new(),
            environment: Vec::new(),
            at_hand: Vec::new(),
            output_file: None,
            limits,
        };
        match Sandbox::open(self, &spec)?
            .run(&nothing, &mut std::io::empty(), &mut std::io::sink())?
            .end
        {
            End::Exited(0) => Ok(()),
            end => Err(Error(format!("the trial run ended with {end:?}"))),
        }
    }
}

fn is_root() -> bool {
    #[cfg(target_os = "linux")]
    return rustix::process::geteuid().is_root();
    #[cfg(not(target_os = "linux"))]
    false
}
