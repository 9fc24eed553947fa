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
    pub input_markers: Vec<String>,
    pub comments: Vec<String>,
    pub needs_utf8: bool,
    pub compile: Vec<String>,
    pub compile_fallback: Vec<String>,
    pub precompiled_header: String,
    pub run: Vec<String>,
    pub environment: BTreeMap<String, String>,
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
    toolchain: OnceLock<Result<Toolchain, Error>>,
    /// Whether its sample program works here, and when that was tried.
    pub(crate) health: Mutex<Option<(Result<(), Error>, Instant)>>,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Language {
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

    /// Its compiler or interpreter, which is looked for once.
    pub fn toolchain(&self) -> Result<&Toolchain, Error> {
        self.toolchain.get_or_init(|| Toolchain::find(self)).as_ref().map_err(Clone::clone)
    }
}

pub struct Languages(Vec<Language>, Language);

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
        if let Some(path) = own {
            let document = Document::read(path, yaml::MAX_BYTES)?;
            for (id, changes) in document.parse_versioned::<Table>(VERSION)?.languages {
                // An extension belongs to the language that claims it last.
                for other in table.values_mut() {
                    other.extensions.retain(|extension| !changes.extensions.contains(extension));
                }
                let merged = overlay(table.remove(&id).unwrap_or_default(), &changes);
                if merged.extensions.is_empty() || merged.tools.is_empty() || merged.run.is_empty()
                {
                    return Err(document
                        .error_at(&id, format!("`{id}` needs `extensions`, `tools` and `run`")));
                }
                table.insert(id, merged);
            }
        }
        let language = |(id, definition)| Language {
            id,
            definition,
            toolchain: OnceLock::new(),
            health: Mutex::default(),
        };
        let scripted =
            Document::new(Path::new("scripted.yaml"), include_str!("scripted.yaml").to_owned());
        let scripted = language(("scripts".to_owned(), scripted.parse()?));
        Ok(Self(table.into_iter().map(language).collect(), scripted))
    }

    /// In the order of their ids.
    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// Stands for a problem's own program that has `build` and `run` scripts.
    pub(crate) fn scripted(&self) -> &Language {
        &self.1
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
        let ids = || self.0.iter().map(Language::id).collect::<Vec<_>>();
        self.0.iter().find(is_named).ok_or_else(|| Error::input(unknown("language", name, &ids())))
    }

    pub fn is_source(&self, file: &gridjudge_base::files::Found) -> bool {
        self.of_file(&file.name).is_some()
    }

    /// The language of a file. `.C` is C++, and otherwise the extension's case is ignored.
    pub fn of_file(&self, name: &str) -> Option<&Language> {
        let with = |extension: &str| {
            self.0
                .iter()
                .find(|language| language.definition.extensions.iter().any(|own| own == extension))
        };
        with(name.rsplit_once('.')?.1).or_else(|| with(&gridjudge_base::files::extension(name)))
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
