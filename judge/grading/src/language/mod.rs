//! Languages are data: a built-in table, which a user's `languages.yaml` extends.

pub(crate) mod cargo;
mod command;
mod files;
pub(crate) mod java;
pub(crate) mod octave;
pub(crate) mod python;
mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use gridjudge_base::Error;
use gridjudge_base::text::unknown;
use gridjudge_base::yaml::{self, Document};
use serde::{Deserialize, Serialize};

pub(crate) use self::command::binary_name;
pub(crate) use self::files::Files;
pub use self::toolchain::Toolchain;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Definition {
    pub name: String,
    pub variant_of: String,
    pub runs_on: String,
    pub only_validates: bool,
    pub install: String,
    pub aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub companions: Vec<String>,
    pub links_c: bool,
    pub adapter: Option<Adapter>,
    pub tools: Vec<String>,
    pub helpers: Vec<String>,
    pub locate: Vec<String>,
    pub locate_prefix: String,
    pub version: Vec<String>,
    pub expose: Vec<PathBuf>,
    pub main_marker: String,
    pub part_marker: String,
    pub input_markers: Vec<String>,
    pub comments: Vec<String>,
    pub needs_utf8: bool,
    pub needs_identifier: bool,
    pub warm_up: Vec<String>,
    pub compile: Vec<String>,
    pub compile_fallback: Vec<String>,
    pub standards: BTreeMap<String, String>,
    pub debug: Vec<String>,
    pub debug_run: Vec<String>,
    pub debug_environment: BTreeMap<String, String>,
    pub precompiled_header: String,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub run_environment: BTreeMap<String, String>,
    pub memory_allowance: u32,
    pub out_of_memory: Vec<String>,
    pub sample: String,
}

/// Code that arranges a language's files before they are built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Adapter {
    Java,
    Octave,
    Python,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    #[serde(rename = "version")]
    _version: Option<u32>,
    languages: BTreeMap<String, Definition>,
}

/// A language, with what is known of it on this machine.
#[derive(Debug)]
pub struct Language {
    id: String,
    pub(crate) definition: Definition,
    /// The language on whose toolchain its compiler and its programs run.
    runtime: Option<Box<Language>>,
    toolchain: OnceLock<Result<Toolchain, Error>>,
    /// Held while its `warm_up` runs.
    pub(crate) warming: Mutex<()>,
    /// Whether its sample program works here, and when that was tried.
    pub(crate) health: Mutex<Option<(Result<(), Error>, Instant)>>,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Language {
    fn new(id: &str, definition: &Definition, runtime: Option<Self>) -> Self {
        let (toolchain, warming, health) = Default::default();
        let (id, definition, runtime) = (id.to_owned(), definition.clone(), runtime.map(Box::new));
        Self { id, definition, runtime, toolchain, warming, health }
    }

    /// Its name in flags and reports.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What starts a comment: `/*` one that runs to `*/`, and any other one that ends with its line.
    pub fn comment_marks(&self) -> &[String] {
        &self.definition.comments
    }

    pub fn name(&self) -> &str {
        if self.definition.name.is_empty() { &self.id } else { &self.definition.name }
    }

    /// Its name in the ICPC format.
    pub(crate) fn code(&self) -> &str {
        if self.definition.adapter == Some(Adapter::Python) { "python3" } else { &self.id }
    }

    /// The language whose files it takes when it is asked for, as PyPy takes Python's.
    pub fn base(&self) -> Option<&str> {
        Some(&*self.definition.variant_of).filter(|id| !id.is_empty())
    }

    pub(crate) fn runs_on_java(&self) -> bool {
        self.runtime.as_deref().unwrap_or(self).definition.adapter == Some(Adapter::Java)
    }

    /// The flag for the first of these standards that is one of its own.
    pub(crate) fn standard_among<'s>(
        &self,
        names: impl IntoIterator<Item = &'s String>,
    ) -> Option<&String> {
        names.into_iter().find_map(|name| self.definition.standards.get(&name.to_lowercase()))
    }

    /// The extensions of its files, the usual one first.
    pub fn extensions(&self) -> &[String] {
        &self.definition.extensions
    }

    /// The MiB that its runtime may use beyond the memory limit.
    pub(crate) fn memory_allowance(&self) -> u64 {
        self.definition.memory_allowance.into()
    }

    /// Whether a program needs a `main` to start from.
    pub(crate) fn is_compiled(&self) -> bool {
        self.definition.adapter == Some(Adapter::Java)
            || self.definition.compile.iter().any(|argument| argument.contains("{binary}"))
    }

    /// Whether its compiler is handed all sources, and does not follow imports from the first.
    pub(crate) fn compiles_all(&self) -> bool {
        self.definition.compile.iter().any(|argument| argument == "{sources}")
    }

    /// Whether a file is found by the name of its class or function alone.
    pub(crate) fn needs_no_imports(&self) -> bool {
        matches!(self.definition.adapter, Some(Adapter::Java | Adapter::Octave))
    }

    /// Whether its files are linked, so that a second `main` is an error.
    pub(crate) fn has_one_main(&self) -> bool {
        self.compiles_all() && !self.needs_no_imports()
    }

    /// Whether its programs may have parts in the other language.
    pub(crate) fn links(&self, other: &Self) -> bool {
        self.definition.links_c && other.id == "c" && self != other
    }

    /// Whether a file of this name comes along with its sources.
    pub(crate) fn has_companion(&self, name: &str) -> bool {
        self.definition.companions.contains(&gridjudge_base::files::extension(name))
    }

    /// Whether such a companion is source text, and not data.
    pub(crate) fn has_header(&self, name: &str) -> bool {
        self.has_companion(name) && self.is_compiled()
    }

    /// Whether there is a known good program to try it with.
    pub fn has_sample(&self) -> bool {
        !self.definition.sample.is_empty()
    }

    /// Whether its tools are here. Only what may be a shim is started, since some take seconds.
    pub fn is_installed(&self) -> bool {
        match self.definition.locate.is_empty() {
            true => {
                self.definition.tools.iter().any(|name| toolchain::on_path(name).is_some())
                    && self.runtime.as_deref().is_none_or(Self::is_installed)
            }
            false => self.toolchain().is_ok(),
        }
    }

    /// Its compiler or interpreter, which is looked for once.
    pub fn toolchain(&self) -> Result<&Toolchain, Error> {
        self.toolchain.get_or_init(|| Toolchain::find(self)).as_ref().map_err(Clone::clone)
    }
}

pub struct Languages {
    all: Vec<Language>,
    /// Those in which only input validators are written.
    of_validators: Vec<Language>,
    scripted: Language,
}

impl Languages {
    /// The built-in table, with `GRIDJUDGE_LANGUAGES` or the user's own file laid over it.
    pub fn from_environment() -> Result<Self, Error> {
        match std::env::var_os("GRIDJUDGE_LANGUAGES")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
        {
            Some(path) if !path.is_file() => {
                Err(Error::in_file(&path, "GRIDJUDGE_LANGUAGES names no such file"))
            }
            Some(path) => Self::load(Some(&path)),
            None => Self::load(
                dirs::config_dir().map(|base| base.join("gridjudge/languages.yaml")).as_deref(),
            ),
        }
    }

    /// The built-in table, with a file laid over it if that exists.
    pub fn load(own: Option<&Path>) -> Result<Self, Error> {
        let built_in =
            Document::new(Path::new("languages.yaml"), include_str!("languages.yaml").to_owned());
        let mut table = built_in.parse::<Table>()?.languages;
        for (id, own) in table.clone() {
            let Some(base) = table.get(&own.variant_of) else { continue };
            table.insert(id, overlay(base.clone(), &own));
        }
        if let Some(path) = own {
            let document = Document::read(path, yaml::MAX_BYTES)?;
            for (id, changes) in document.parse_versioned::<Table>(VERSION)?.languages {
                // An extension belongs to the language that claims it last.
                for other in table.values_mut() {
                    other.extensions.retain(|extension| !changes.extensions.contains(extension));
                }
                let mut others = [&changes.variant_of, &changes.runs_on].into_iter();
                if let Some(other) =
                    others.find(|other| !other.is_empty() && !table.contains_key(*other))
                {
                    return Err(document.error_at(other, format!("there is no language `{other}`")));
                }
                let base = table.remove(&id).or_else(|| table.get(&changes.variant_of).cloned());
                let merged = overlay(base.unwrap_or_default(), &changes);
                if merged.extensions.is_empty() || merged.tools.is_empty() || merged.run.is_empty()
                {
                    return Err(document
                        .error_at(&id, format!("`{id}` needs `extensions`, `tools` and `run`")));
                }
                table.insert(id, merged);
            }
        }
        let language = |(id, own): (&String, &Definition)| {
            let runtime = table.get(&own.runs_on).map(|its| Language::new(&own.runs_on, its, None));
            Language::new(id, own, runtime)
        };
        let (of_validators, all) =
            table.iter().map(language).partition(|own| own.definition.only_validates);
        let scripted =
            Document::new(Path::new("scripted.yaml"), include_str!("scripted.yaml").to_owned());
        Ok(Self {
            all,
            of_validators,
            scripted: Language::new("scripts", &scripted.parse()?, None),
        })
    }

    /// Those that a submission may be in, in the order of their ids.
    pub fn all(&self) -> &[Language] {
        &self.all
    }

    /// Those in which only input validators are written.
    pub fn of_validators(&self) -> &[Language] {
        &self.of_validators
    }

    /// Stands for a problem's own program that has `build` and `run` scripts.
    pub(crate) fn scripted(&self) -> &Language {
        &self.scripted
    }

    /// Refuses a name that is no language's standard. It fails with the cause alone.
    pub fn require_standard(&self, name: &String) -> Result<(), String> {
        let known = self.all.iter().flat_map(|own| own.definition.standards.keys());
        match self.all.iter().any(|own| own.standard_among([name]).is_some()) {
            true => Ok(()),
            false => Err(unknown("standard", name, &Vec::from_iter(known.map(String::as_str)))),
        }
    }

    /// The language with this id or alias.
    pub fn named(&self, name: &str) -> Result<&Language, Error> {
        let is_named = |language: &&Language| {
            language
                .definition
                .aliases
                .iter()
                .chain([&language.id])
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        let ids = || self.all.iter().map(Language::id).collect::<Vec<_>>();
        self.all
            .iter()
            .find(is_named)
            .ok_or_else(|| Error::input(unknown("language", name, &ids())))
    }

    pub fn is_source(&self, file: &gridjudge_base::files::Found) -> bool {
        self.of_file(&file.name).is_some()
    }

    /// The language of a file. `.C` is C++, and otherwise the extension's case is ignored.
    pub fn of_file(&self, name: &str) -> Option<&Language> {
        let with = |extension: &str| {
            let mut claimants = self.all.iter().filter(|language| language.base().is_none());
            claimants
                .find(|language| language.definition.extensions.iter().any(|own| own == extension))
        };
        with(name.rsplit_once('.')?.1).or_else(|| with(&gridjudge_base::files::extension(name)))
    }

    /// The same, or `wanted` if that is a variant of it.
    pub(crate) fn of_file_as<'a>(
        &'a self,
        name: &str,
        wanted: Option<&'a Language>,
    ) -> Option<&'a Language> {
        let own = self.of_file(name)?;
        wanted.filter(|wanted| wanted.base() == Some(own.id())).or(Some(own))
    }
}

/// `base`, with each key that `changes` sets.
fn overlay(base: Definition, changes: &Definition) -> Definition {
    let [mut merged, changes, unset] =
        [&base, changes, &Definition::default()].map(|definition| serde_json::json!(definition));
    for (key, value) in
        changes.as_object().into_iter().flatten().filter(|(key, value)| **value != unset[key])
    {
        merged[key] = value.clone();
    }
    serde_json::from_value(merged).unwrap_or(base)
}
