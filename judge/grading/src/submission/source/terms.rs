//! Which languages a problem takes, and what it includes in each.

use std::collections::BTreeMap;

use gridjudge_base::Error;
use gridjudge_base::files::Found;
use gridjudge_problem::Problem;

use super::file::narrow;
use super::included::Included;
use crate::language::{Files, Language, Languages};
use crate::submission::names;

const DEFAULT: &str = "default";

/// The default has no such terms, as befits a problem's own programs.
#[derive(Default)]
pub(super) struct Terms<'a> {
    included: Vec<Included<'a>>,
    /// Ids, and the names of languages that are unknown here; empty for all.
    allowed: Vec<String>,
    /// These are the same languages, as people name them.
    allowed_names: Vec<String>,
    code_limit_kib: Option<u64>,
}

impl<'a> Terms<'a> {
    /// An error is the problem's fault.
    pub fn of(problem: &Problem, languages: &'a Languages) -> Result<Self, Error> {
        let refuse = |cause: String| Error::in_file(&problem.root.join("include"), cause);
        let found = problem
            .submissions
            .include
            .as_deref()
            .map(|folder| problem.files_of(folder))
            .transpose()?;
        let id_of = |name: &str| languages.named(name).map_or(name, Language::id).to_lowercase();
        let mut folders: BTreeMap<String, (String, Vec<Found>)> = BTreeMap::new();
        for Found { name, path } in found.unwrap_or_default() {
            let Some((folder, name)) = name.split_once('/') else {
                let Some(language) = languages.of_file(&name) else { continue };
                let id = language.id();
                return Err(refuse(format!("{name} is in no language's folder; move it to {id}/")));
            };
            let (first, files) =
                folders.entry(id_of(folder)).or_insert_with(|| (folder.to_owned(), Vec::new()));
            if first != folder {
                return Err(refuse(format!("{first} and {folder} are one language; keep one")));
            }
            files.push(Found { name: name.to_owned(), path });
        }

        let mut terms =
            Self { code_limit_kib: problem.submissions.code_limit_kib, ..Self::default() };
        let stated = folders.clone();
        for language in languages.all() {
            let own = folders.remove(&language.id().to_lowercase());
            let own = own.or_else(|| stated.get(language.base()?).cloned());
            let are_own = own.is_some();
            let Some((_, files)) = own.or_else(|| folders.get(DEFAULT).cloned()) else { continue };
            terms
                .included
                .push(Included::new(languages, language, files, are_own).map_err(refuse)?);
        }
        let mut allowed = problem.submissions.languages.clone();
        if allowed.is_empty() {
            let is_lent = |language: &Language| {
                language.base().is_some() && !stated.contains_key(language.id())
            };
            let with_harness = terms
                .included
                .iter()
                .filter(|included| included.driver.is_some() && !is_lent(included.language));
            allowed.extend(with_harness.map(|included| included.language.id().to_owned()));
            // A harness in a language that is unknown here rules out the others too.
            let is_main = |file: &Found| names::folded(names::stem(&file.name)) == "main";
            folders.retain(|name, (_, files)| name != DEFAULT && files.iter().any(is_main));
            allowed.extend(folders.into_keys());
        }
        for name in allowed {
            let (id, shown) = match languages.named(&name) {
                Ok(language) => (language.id().to_owned(), language.name().to_owned()),
                Err(_) => (name.clone(), name),
            };
            if !terms.allowed.contains(&id) {
                terms.allowed.push(id);
                terms.allowed_names.push(shown);
            }
        }
        Ok(terms)
    }

    pub fn included(&self, language: &Language) -> Option<&Included<'a>> {
        self.included.iter().find(|included| included.language == language)
    }

    pub fn harness(&self, language: &Language) -> Option<&Included<'a>> {
        self.included(language).filter(|included| included.driver.is_some())
    }

    /// The allowed languages whose harness takes this header for a submission.
    pub fn languages_of_header(&self, name: &str) -> Vec<&'a Language> {
        let takes = |included: &&Included<'_>| {
            included.driver.is_some()
                && included.language.has_header(name)
                && self.allows(included.language)
        };
        let mut harnesses = Vec::from_iter(self.included.iter().filter(takes));
        narrow(&mut harnesses, |harness| harness.needs_header());
        harnesses.iter().map(|harness| harness.language).collect()
    }

    pub fn allow_all(&mut self) {
        self.allowed.clear();
        self.code_limit_kib = None;
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.allowed.is_empty() || self.allowed.iter().any(|id| id == language.id())
    }

    pub fn refusal(&self, language: &Language) -> Option<String> {
        let (own, allowed) = (language.name(), self.allowed_names.join(", "));
        (!self.allows(language)).then(|| format!("this problem takes no {own}, only {allowed}"))
    }

    /// The refusal of a program that is longer than the problem allows.
    pub fn excess(&self, files: &Files) -> Option<String> {
        let bytes: usize = files.contents.values().chain(files.data.values()).map(Vec::len).sum();
        let limit =
            self.code_limit_kib.filter(|limit| bytes as u64 > limit.saturating_mul(1024))?;
        Some(format!("the source has {bytes} bytes, and the code limit is {limit} KiB"))
    }
}

impl Languages {
    /// Those in which a problem takes programs: those that it states, or else those that have a
    /// harness, or else all.
    pub fn allowed_in(&self, problem: &Problem) -> Result<Vec<&Language>, Error> {
        let terms = Terms::of(problem, self)?;
        Ok(self.all().iter().filter(|language| terms.allows(language)).collect())
    }

    /// Refuses a problem whose `include` cannot be read, or whose settings name an unknown language.
    pub fn require_known_in(&self, problem: &Problem) -> Result<(), Error> {
        let (own, settings) = (&problem.submissions, problem.root.join("gridjudge.yaml"));
        let factors = problem.timing.factors.keys().map(|name| ("time_factor", name));
        for (key, name) in
            factors.chain(own.compiler_flags.keys().map(|name| ("compiler_flags", name)))
        {
            let cause = match self.named(name).map(Language::id) {
                Ok(id) if id == name => continue,
                Ok(id) => format!("write `{id}` for `{name}`"),
                Err(error) => error.cause,
            };
            return Err(Error::in_file(&settings, format!("{key}: {cause}")));
        }
        for name in &own.standards {
            self.require_standard(name).map_err(|cause| Error::in_file(&settings, cause))?;
        }
        let unknown = problem.submissions.languages.iter().find_map(|name| self.named(name).err());
        if let Some((file, unknown)) = problem.submissions.languages_file.as_ref().zip(unknown) {
            return Err(Error::in_file(file, format!("languages: {unknown}")));
        }
        Terms::of(problem, self).map(drop)
    }
}
