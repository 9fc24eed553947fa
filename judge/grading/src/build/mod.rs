//! Compiles a source in the sandbox, once for any content.

mod elf;
mod precompiled;
mod warm_up;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use gridjudge_base::{CacheEntry, Digest, Error, Temporary, files};
use gridjudge_problem::{Limits, NamedFiles, Verdict};
use gridjudge_puzzles::variant::Matrix;
use gridjudge_sandbox::{Command, End, Exceeded, Role, Tier};

use crate::judge::sandbox_limits;
use crate::language::{Adapter, Files, Language, binary_name, cargo, java, octave, python};
use crate::{Judge, Judgement, Source};

const SHOWN_LINES: usize = 40;
const MAX_NAME_BYTES: usize = 255;
/// Below this heap size in MiB, Java and Node do not start.
const MIN_HEAP: u64 = 16;
const UNBUFFERED: [&str; 3] = ["/usr/bin/env", "stdbuf", "-o0"];

pub struct Program<'a> {
    pub language: &'a Language,
    pub(crate) folder: CacheEntry,
    pub(crate) entry: String,
    /// Set if it reads its input as a matrix.
    pub(crate) matrix: Option<Matrix>,
    pub(crate) at_hand: BTreeSet<String>,
    /// What its global variables take.
    pub(crate) static_bytes: u64,
    pub(crate) manner: Manner,
    /// What was handed in, if a static validator is to see it.
    pub(crate) handed_in: Option<Box<Files>>,
}

/// How a problem has a program run.
#[derive(Clone, Default)]
pub(crate) struct Manner {
    pub named_files: NamedFiles,
    pub is_unbuffered: bool,
    pub is_debugged: bool,
}

impl Program<'_> {
    /// The command that runs it from `folder`, and that is killed after `cpu`.
    pub(crate) fn command(
        &self,
        folder: &Path,
        limits: Limits,
        cpu: Duration,
    ) -> Result<Command, Error> {
        let heap = limits.memory_mib.max(MIN_HEAP);
        let young = (heap / 8).clamp(4, 64);
        let values = [
            ("young", young.to_string()),
            ("heap_and_young", (heap + young).to_string()),
            ("entry", self.entry.clone()),
            ("entry_stem", without_extension(&self.entry)),
            ("heap", heap.to_string()),
            // A runtime that claims more than the machine has does not start.
            ("first_heap", heap.min(2048).to_string()),
            // V8 holds its stack size in 32 bits of bytes.
            ("stack_kib", (heap.min(1024) << 10).to_string()),
        ];
        let mut values = values.map(|(name, value)| (name, vec![value])).to_vec();
        let (definition, is_debugged) = (&self.language.definition, self.manner.is_debugged);
        values.push(("debug", if is_debugged { definition.debug_run.clone() } else { Vec::new() }));
        let mut variables = vec![&definition.run_environment];
        variables.extend(is_debugged.then_some(&definition.debug_environment));
        let limits = sandbox_limits(limits, cpu, self.language.memory_allowance());
        let mut command =
            self.language.command(&definition.run, &variables, folder, values, limits)?;
        if self.manner.is_unbuffered {
            command.arguments.splice(..0, UNBUFFERED.map(str::to_owned));
            command.environment.push(("PYTHONUNBUFFERED".to_owned(), "1".to_owned()));
        }
        Ok(command)
    }
}

#[derive(Debug)]
pub enum Unbuilt {
    /// The source is at fault: `CE`.
    Rejected(Box<Judgement>),
    /// The judge is at fault.
    Failed(Error),
}

impl Unbuilt {
    pub(crate) fn rejected(message: impl Into<String>, detail: String) -> Self {
        Self::Rejected(Judgement::new(Verdict::CE, message).with_detail(detail).into())
    }
}

impl From<Error> for Unbuilt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Context {
    pub limits: Limits,
    /// Set if the source may be a function of a matrix.
    pub matrix: Option<Matrix>,
    /// Enough builds follow to repay a precompiled header.
    pub in_bulk: bool,
    pub manner: Manner,
}

impl Default for Context {
    fn default() -> Self {
        Self { limits: Limits::BUILD, matrix: None, in_bulk: false, manner: Manner::default() }
    }
}

impl Judge {
    /// Builds a source, or finds it built. Here a broken toolchain looks like a broken source.
    pub(crate) fn build_source<'a>(
        &self,
        source: &Source<'a>,
        context: &Context,
    ) -> Result<Program<'a>, Unbuilt> {
        let language = source.language;
        let mut files = source.files.clone();
        match language.definition.adapter {
            Some(Adapter::Java) => java::arrange(&mut files),
            Some(Adapter::Octave) => octave::arrange(&mut files, context.matrix.is_some()),
            Some(Adapter::Python) => python::arrange(&mut files),
            None if files.entry == cargo::MANIFEST => cargo::arrange(&mut files),
            None if language.definition.needs_identifier => files.name_entry_plainly(),
            None => {}
        }
        if context.manner.is_debugged {
            files.flags.extend_from_slice(&language.definition.debug);
        }
        for (name, bytes) in std::mem::take(&mut files.data) {
            files.contents.entry(name).or_insert(bytes);
        }
        let mut key = self.build_key(language)?;
        key.add_value(&(
            &files.entry,
            &files.compiled,
            &files.checked,
            &files.flags,
            context.limits,
        ));
        for (name, bytes) in &files.contents {
            key.add(name).add(bytes);
        }
        let folder = match self.cache().get(&key.finish()) {
            Some(built) => built,
            None => {
                let built = self.compile(language, &files, context);
                self.cache()
                    .insert(&key.finish(), &built.map_err(|cause| explained(cause, &files))?)?
            }
        };
        let static_bytes = elf::static_bytes(&folder.path().join(binary_name())).unwrap_or(0);
        Ok(Program {
            language,
            folder,
            entry: files.entry,
            matrix: context.matrix.filter(|_| files.reads_matrix),
            at_hand: files.at_hand,
            static_bytes,
            manner: context.manner.clone(),
            handed_in: None,
        })
    }

    /// All that a build's result depends on, but for its files.
    pub(crate) fn build_key(&self, language: &Language) -> Result<Digest, Error> {
        let mut key = Digest::default();
        // An unconfined compiler may have read what a confined one could not.
        let is_confined = self.tier()? != Tier::None;
        key.add(env!("CARGO_PKG_VERSION")).add_value(&(
            &language.definition,
            language.toolchain()?,
            is_confined,
        ));
        Ok(key)
    }

    /// Gives a new folder with the sources and all that was built from them.
    fn compile(
        &self,
        language: &Language,
        files: &Files,
        context: &Context,
    ) -> Result<Temporary, Unbuilt> {
        let definition = &language.definition;
        let folder = self.cache().temporary()?;
        for (name, bytes) in &files.contents {
            // A Java file is named after its class.
            if name.split('/').any(|part| part.len() > MAX_NAME_BYTES) {
                return Err(Unbuilt::rejected(
                    "a name is too long for a file",
                    gridjudge_base::text::shortened(name, 80),
                ));
            }
            files::create(&folder.join(name), bytes)?;
        }
        // A problem's `build` script must be able to run.
        seal(&folder).map_err(|cause| Error::own_file(&folder, cause))?;
        let header = self.precompiled_header(language, files, context);
        let header = header.as_ref().map(CacheEntry::path);
        let warmed = self.warmed(language)?;
        let warmed = warmed.as_ref().map(CacheEntry::path);
        // With `./`, no file's name can pass for an option.
        let attempt_on = |entry: &String, template: &[String]| {
            let precompiled = header.iter().map(|folder| format!("-I{}", folder.display()));
            let values = vec![
                ("entry", vec![format!("./{entry}")]),
                ("sources", source_arguments(language, files)),
                ("precompiled", precompiled.collect()),
                ("entry_stem", vec![format!("./{}", without_extension(entry))]),
                ("warmed", Vec::from_iter(warmed.map(|folder| folder.display().to_string()))),
                ("flags", if *entry == cargo::MANIFEST { Vec::new() } else { files.flags.clone() }),
            ];
            self.run_compiler(
                language,
                template,
                values,
                &folder,
                header.or(warmed),
                context.limits,
            )
        };
        let attempt = |template: &[String]| {
            let checks_one = template.iter().any(|argument| argument == "{entry}");
            let mut entries = files.checked.iter().filter(|_| checks_one).chain([&files.entry]);
            entries.try_for_each(|entry| attempt_on(entry, template))
        };
        let own_fault = |cause| Error::own_file(&folder, cause);
        if files.entry == cargo::MANIFEST {
            attempt(&cargo::COMPILE.map(str::to_owned))?;
            seal(&folder).map_err(own_fault)?;
            cargo::collect(&folder, &binary_name()).map_err(own_fault)?.map_err(|built| {
                let message =
                    format!("the Cargo project must build one program, and builds {}", built.len());
                Unbuilt::rejected(message, built.join("\n"))
            })?;
        } else if !definition.compile.is_empty() {
            match attempt(&definition.compile) {
                Err(Unbuilt::Rejected(first))
                    if !definition.compile_fallback.is_empty()
                        && first.message == DID_NOT_COMPILE =>
                {
                    attempt(&definition.compile_fallback).map_err(|_| Unbuilt::Rejected(first))?;
                }
                result => result?,
            }
        }
        seal(&folder).map_err(own_fault)?;
        if definition.run[0].ends_with("{binary}") && !folder.join(binary_name()).is_file() {
            return Err(Unbuilt::rejected("the compiler made no program", String::new()));
        }
        Ok(folder)
    }

    fn run_compiler(
        &self,
        language: &Language,
        template: &[String],
        values: Vec<(&str, Vec<String>)>,
        folder: &Path,
        also_exposed: Option<&Path>,
        limits: Limits,
    ) -> Result<(), Unbuilt> {
        let mut exposed = language.toolchain()?.exposed.clone();
        exposed.extend(also_exposed.map(Path::to_owned));
        let mut template = template.to_vec();
        if values.iter().any(|(name, _)| *name == "flags")
            && !template.iter().any(|word| word == "{flags}")
        {
            template.push("{flags}".to_owned());
        }
        let (run, text) = self.run_build(folder, &exposed, |inside| {
            let limits = sandbox_limits(limits, limits.time(), 0);
            language.command(&template, &[], inside, values.clone(), limits)
        })?;
        let message = match run.end {
            End::Exited(0) => return Ok(()),
            End::Exited(_) | End::Signalled(_) => DID_NOT_COMPILE.to_owned(),
            End::Stopped(Exceeded::Cpu | Exceeded::Wall { .. }) => {
                format!("compiling took more than {} s", limits.time_seconds)
            }
            End::Stopped(Exceeded::Memory) => {
                format!("compiling took more than {} MiB of memory", limits.memory_mib)
            }
            End::Stopped(Exceeded::Output) => {
                format!("the compiler printed more than {} MiB", limits.output_mib)
            }
            End::Stopped(Exceeded::Threads) => "compiling started too many processes".to_owned(),
            End::Stopped(Exceeded::Scratch) => {
                format!("compiling wrote more than {} MiB", Role::Build.scratch_bytes() >> 20)
            }
        };
        if text.contains("No space left on device") && self.cache().check_room().is_err() {
            return Err(Error::own_file(self.cache().root(), "the disk is full").into());
        }
        let shown = text
            .lines()
            .take(SHOWN_LINES)
            .map(|line| gridjudge_base::text::shortened(line, 300) + "\n");
        Err(Unbuilt::rejected(message, shown.collect()))
    }
}

const DID_NOT_COMPILE: &str = "the source does not compile";

fn without_extension(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
}

/// A C++ compiler takes a `.c` file for C++, which links only where nothing says `extern "C"`.
fn source_arguments(language: &Language, files: &Files) -> Vec<String> {
    let says_c = |bytes: &Vec<u8>| {
        let mut places = memchr::memmem::find_iter(bytes, b"\"C\"");
        places.any(|at| bytes[..at].trim_ascii_end().ends_with(b"extern"))
    };
    let wants_c = language.definition.links_c && files.contents.values().any(says_c);
    let arguments = |name: &String| match (wants_c && name.ends_with(".c"), format!("./{name}")) {
        (true, path) => ["-x", "c", &path, "-x", "none"].map(str::to_owned).to_vec(),
        (false, path) => vec![path],
    };
    files.compiled.iter().flat_map(arguments).collect()
}

/// A compiler says nothing of use about a file that is not text.
fn explained(mut cause: Unbuilt, files: &Files) -> Unbuilt {
    let has_nul =
        |name: &&String| files.contents.get(*name).is_some_and(|bytes| bytes.contains(&0));
    if let Unbuilt::Rejected(judgement) = &mut cause
        && let Some(name) = files.compiled.iter().find(has_nul)
    {
        judgement.message += &format!(
            ": {name} holds NUL bytes, as UTF-16 without a byte-order mark does; save it as UTF-8"
        );
    }
    cause
}

/// Leaves only plain files and folders, which any uid can read and run. Under Landlock a linker
/// cannot set the mode itself, and a link could lead the judge out of the folder.
pub(crate) fn seal(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_dir() || entry.file_type().is_file() {
            files::set_mode(entry.path(), 0o755)?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
