//! The settings of groups and cases: `testdata.yaml`, `test_group.yaml` and a case's own file.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gridjudge_base::Error;
use gridjudge_base::yaml::{self, Document};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::words::{Keyed, Scalar, Words, words};
use crate::scoring::Aggregation;
use crate::{Constants, ValidatorArguments};

const LEGACY_FILE: &str = "testdata.yaml";
const MODERN_FILE: &str = "test_group.yaml";
const SHARED_KEYS: &str = "input_validator_args output_validator_args args full_feedback hint description \
    input_visualizer_args output_visualizer_args";
const MODERN_KEYS: &str =
    "max_score score_aggregation require_pass static_validation_score static_validator_args";
const LEGACY_KEYS: &str = "on_reject accept_score reject_score range grading grader_flags \
    input_validator_flags output_validator_flags";

/// One file, in whichever version.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "keys with values")]
pub(super) struct Stated {
    #[serde(alias = "output_validator_args")]
    pub output_validator_flags: Option<Keyed<Words>>,
    #[serde(alias = "input_validator_args")]
    pub input_validator_flags: Option<Keyed<Words>>,
    pub args: Option<Words>,
    pub on_reject: Option<String>,
    pub accept_score: Option<Scalar>,
    pub reject_score: Option<Scalar>,
    pub range: Option<Words>,
    pub grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub max_score: Option<Scalar>,
    pub score_aggregation: Option<Aggregation>,
    pub require_pass: Option<Words>,
    pub static_validation_score: Option<Scalar>,
    pub static_validator_args: Option<Words>,
    /// As drafts of the modern version had it.
    pub scoring: Option<DraftScoring>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DraftScoring {
    pub score: Option<Scalar>,
    pub aggregation: Option<Aggregation>,
    pub require_pass: Option<Words>,
}

pub(super) struct File {
    pub document: Document,
    pub stated: Stated,
}

/// Reads each folder's file once.
pub(super) struct Groups {
    data: PathBuf,
    is_legacy: bool,
    constants: Constants,
    by_folder: HashMap<PathBuf, Option<Rc<File>>>,
    /// The texts that `regen` gives these files, whatever they hold now.
    pub listed: HashMap<PathBuf, String>,
    pub departures: Vec<Error>,
}

/// The files that bear on a case or a folder, the nearest first. Each key is inherited by itself.
pub(super) struct Chain(Vec<Rc<File>>);

impl Groups {
    pub fn new(root: &Path, is_legacy: bool, constants: Constants) -> Self {
        Self {
            data: root.join("data"),
            is_legacy,
            constants,
            by_folder: HashMap::new(),
            listed: HashMap::new(),
            departures: Vec::new(),
        }
    }

    /// The file of the group with this name, such as `secret/small`.
    pub fn own_file(&mut self, name: &str) -> Result<Option<Rc<File>>, Error> {
        self.in_folder(&self.data.join(name))
    }

    pub fn of_group(&mut self, name: &str) -> Result<Chain, Error> {
        self.of_folder(&self.data.join(name))
    }

    pub fn of_case(&mut self, input: &Path) -> Result<Chain, Error> {
        let mut chain = self.of_folder(input.parent().unwrap_or(input))?;
        if input.starts_with(&self.data) {
            chain.0.splice(..0, self.read(&input.with_extension("yaml"))?);
        }
        Ok(chain)
    }

    /// Whether the scoring follows the legacy rules. The files' keys decide, since many packages
    /// have a modern header over legacy files.
    pub fn scores_as_legacy(&self) -> bool {
        let files = || self.by_folder.values().flatten().map(|file| &file.stated);
        let is_legacy = |file: &Stated| {
            file.on_reject.is_some()
                || file.accept_score.is_some()
                || file.grader_flags.is_some()
                || file.range.is_some()
        };
        let is_modern = |file: &Stated| {
            file.max_score.is_some() || file.score_aggregation.is_some() || file.scoring.is_some()
        };
        !files().any(is_modern) && (self.is_legacy || files().any(is_legacy))
    }

    fn of_folder(&mut self, folder: &Path) -> Result<Chain, Error> {
        let data = self.data.clone();
        let folders = folder.ancestors().take_while(|folder| folder.starts_with(&data));
        folders
            .filter_map(|folder| self.in_folder(folder).transpose())
            .collect::<Result<_, _>>()
            .map(Chain)
    }

    fn in_folder(&mut self, folder: &Path) -> Result<Option<Rc<File>>, Error> {
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let name = if self.has(&folder.join(MODERN_FILE)) { MODERN_FILE } else { LEGACY_FILE };
        let file = self.read(&folder.join(name))?;
        let wanted = if self.is_legacy { LEGACY_FILE } else { MODERN_FILE };
        if file.is_some() && name != wanted {
            self.departures.push(Error::in_file(
                &folder.join(name),
                format!("this version calls the file {wanted}"),
            ));
        }
        self.by_folder.insert(folder.to_owned(), file.clone());
        Ok(file)
    }

    fn has(&self, path: &Path) -> bool {
        self.listed.contains_key(path) || path.is_file()
    }

    fn read(&mut self, path: &Path) -> Result<Option<Rc<File>>, Error> {
        let document = match self.listed.get(path) {
            Some(text) => Document::new(path, text.clone()),
            None if path.is_file() => Document::read(path, yaml::MAX_BYTES)?,
            None => return Ok(None),
        };
        let document = document.map_text(|text| self.constants.fill(text));
        let all_keys = [SHARED_KEYS, MODERN_KEYS, LEGACY_KEYS].map(str::split_whitespace);
        document.require_spelling(all_keys.into_iter().flatten().chain(["scoring"]))?;
        let stated: Stated = document.parse_as_spelt()?;
        if let Some(Keyed::ByName(pair)) = &stated.output_validator_flags
            && pair.keys().any(|key| !["name", "flags"].contains(&&**key))
        {
            return Err(document
                .error_at("output_validator_", "a map here has the keys `name` and `flags`"));
        }
        let known = if self.is_legacy {
            LEGACY_KEYS.to_owned()
        } else {
            format!("{SHARED_KEYS} {MODERN_KEYS}")
        };
        self.departures.extend(undefined_keys(path, &document.parse()?, &known));
        Ok(Some(Rc::new(File { document, stated })))
    }
}

/// A departure that names the keys of a file which are not among the words of `known`.
pub(super) fn undefined_keys(
    path: &Path,
    keys: &BTreeMap<String, IgnoredAny>,
    known: &str,
) -> Option<Error> {
    let undefined = keys.keys().filter(|key| !known.split_whitespace().any(|known| known == *key));
    let undefined: Vec<String> = undefined.map(|key| format!("`{key}`")).collect();
    (!undefined.is_empty()).then(|| {
        Error::in_file(path, format!("this version does not define {}", undefined.join(", ")))
    })
}

impl Chain {
    /// The nearest value of a key, with the file that states it.
    pub fn find<T>(&self, key: impl Fn(&Stated) -> &Option<T>) -> Option<(&T, &Document)> {
        self.0.iter().find_map(|file| Some((key(&file.stated).as_ref()?, &file.document)))
    }

    pub fn words(&self, key: impl Fn(&Stated) -> &Option<Words>) -> Vec<String> {
        words(&self.find(key).map(|(stated, _)| stated.clone()))
    }

    pub fn validator_arguments(&self) -> ValidatorArguments {
        self.find(|file| &file.input_validator_flags).map(|(own, _)| own.into()).unwrap_or_default()
    }
}
