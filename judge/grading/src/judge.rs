//! What all grading in one process shares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use gridjudge_puzzles::text::printable;
use gridjudge_sandbox::{Command, Refusal, Role, Run, Sandbox, Spec, Tier};

use crate::checker::{Checker, TokenRules};
use crate::language::{Language, Languages};
use crate::runner::undisturbed;
use crate::{Cache, Content, Error, Limits, Runner, Source, Unbuilt, Verdict};

/// After this long a failed language is tried again, since a server outlives a full disk.
const SICK_LEAVE: Duration = Duration::from_secs(2);

/// How programs are to be isolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// In the best tier that works, from this one down. Without any, nothing runs.
    AtMost(Tier),
    /// Not at all, at the user's express wish.
    Waived,
}

/// The cache, the languages and the sandbox's tier.
pub struct Judge {
    languages: Languages,
    isolation: Isolation,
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
    pub fn new(cache: Cache, languages: Languages, isolation: Isolation) -> Self {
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

    /// Its cache.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Its languages.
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
            Isolation::AtMost(ceiling) => Tier::best(ceiling, self.cache.scratch()),
            Isolation::Waived => (Tier::None, Vec::new()),
        })
    }

    /// The tier in force. Fails where there is no isolation, unless that is waived.
    pub fn tier(&self) -> Result<Tier, Error> {
        match self.probe() {
            (Tier::None, _) if self.isolation != Isolation::Waived => Err(Error::Judge(
                "programs cannot be isolated here; `gridjudge doctor` says why. Use WSL2 or a Linux container, \
                 or give --no-isolation to run programs that you trust with all your own rights"
                    .to_owned(),
            )),
            (tier, _) => Ok(*tier),
        }
    }

    /// Builds and runs a language's sample program, once. A failed build or run is blamed on a
    /// contestant only after this has passed.
    pub fn check_health(&self, language: &Language) -> Result<(), Error> {
        let mut health = language.health.lock().unwrap_or_else(PoisonError::into_inner);
        health.take_if(|(result, tried)| result.is_err() && tried.elapsed() > SICK_LEAVE);
        health.get_or_insert_with(|| (self.try_sample(language), Instant::now())).0.clone()
    }

    fn try_sample(&self, language: &Language) -> Result<(), Error> {
        language.toolchain()?;
        if !language.has_sample() {
            return Ok(());
        }
        let broken = |judgement: crate::Judgement| {
            let (name, message, detail) = (language.name(), judgement.message, judgement.detail);
            Error::Judge(
                format!(
                    "{name} does not work here: a known good program failed ({message})\n{detail}"
                )
                .trim_end()
                .to_owned(),
            )
        };
        let source =
            Source::from_text(language, "sample", language.definition.sample.clone().into_bytes());
        let program =
            self.build_unvouched(&source, &Default::default()).map_err(
                |unbuilt| match unbuilt {
                    Unbuilt::Failed(error) => error,
                    Unbuilt::Rejected(judgement) => broken(*judgement),
                },
            )?;
        let limits = Limits { time_seconds: 30.0, ..Limits::DEFAULT };
        let execution = Runner::new(self, program, limits)
            .run_unvouched(None, &Content::Bytes(b"19 23\n".to_vec()))?;
        let compare = || {
            Checker::Tokens(TokenRules::default()).compare(
                &Content::Bytes(b"42".to_vec()),
                &execution.output,
                ["expected", "output"],
            )
        };
        match execution.failure.clone().map_or_else(compare, Ok)? {
            judgement if judgement.verdict == Verdict::AC => Ok(()),
            judgement => Err(broken(judgement)),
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

/// One of a language's commands, with its environment.
pub(crate) fn command(
    language: &Language,
    template: &[String],
    program: &Path,
    values: Vec<(&str, Vec<String>)>,
    limits: gridjudge_sandbox::Limits,
) -> Result<Command, Error> {
    let toolchain = language.toolchain()?;
    let paths = [("tool", &*toolchain.tool), ("home", &toolchain.home), ("program", program)];
    let mut values = values;
    values.extend(paths.map(|(name, path)| (name, vec![path.to_string_lossy().into_owned()])));
    values.push(("binary", vec![crate::build::binary_name()]));
    let mut environment =
        std::collections::BTreeMap::from([("PATH", &*toolchain.search_path), ("LANG", "C.UTF-8")]);
    environment
        .extend(language.definition.environment.iter().map(|(name, value)| (&**name, &**value)));
    let expanded = |value: &str| crate::language::expand(&[value.to_owned()], &values).concat();
    let environment =
        environment.into_iter().map(|(name, value)| (name.to_owned(), expanded(value))).collect();
    Ok(Command {
        arguments: crate::language::expand(template, &values),
        environment,
        at_hand: Vec::new(),
        limits,
    })
}
