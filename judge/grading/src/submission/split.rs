//! Tells which of a person's files answer which problem of a homework.

use std::collections::{BTreeSet, HashSet};

use globset::{GlobBuilder, GlobMatcher};
use gridjudge_base::files::{self, Found};
use gridjudge_base::{Content, Error, archive};

use super::names;
use super::submitted::Submitted;
use crate::Judge;

/// A line with one of these words brings in other files.
const IMPORTS: [&str; 7] =
    ["import", "include", "require", "mod", "use", "uses", "require_relative"];
/// In these languages a file is used by its name alone.
const WITHOUT_IMPORTS: [&str; 4] = ["java", "kt", "cs", "m"];
/// These come with a project, and answer nothing.
const PROJECT_FILES: [&str; 6] = ["readme", "license", "makefile", "cmakelists", "cargo", "pom"];
/// A larger file is not searched for what it uses.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;

/// A problem, and how its files are known.
pub struct Wanted {
    name: String,
    /// Without any, the problem's name tells.
    patterns: Vec<(String, GlobMatcher)>,
}

pub struct Split {
    /// For each problem, the files that answer it.
    pub works: Vec<Option<Submitted>>,
    /// The files that fit no problem or several, and those that fit only loosely.
    pub notes: Vec<String>,
    /// A file that went to no problem may be a program.
    pub has_stray_program: bool,
}

/// How well a file fits a problem, the best last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The name is among the words of the file's, or of a folder's.
    Mentioned,
    Named,
    /// It lies in a folder of that name, whatever it is called itself.
    InFolder,
}

impl Wanted {
    /// A pattern is a file's or a folder's name, with or without `*`.
    pub fn new(name: &str, patterns: &[String]) -> Result<Self, Error> {
        let compile = |pattern: &String| {
            let pattern = pattern.trim_matches('/').to_owned();
            let glob =
                GlobBuilder::new(&pattern).case_insensitive(true).literal_separator(true).build();
            Ok((
                pattern,
                glob.map_err(|cause| Error::input(format!("`files`: {cause}")))?.compile_matcher(),
            ))
        };
        let patterns = patterns.iter().map(compile).collect::<Result<_, Error>>()?;
        Ok(Self { name: name.to_owned(), patterns })
    }

    fn fit(&self, file: &str) -> Option<Fit> {
        let folders = Vec::from_iter(names::folder(file).split_terminator('/').map(folder_name));
        if !self.patterns.is_empty() {
            return self
                .patterns
                .iter()
                .any(|pattern| matches(pattern, file, &folders))
                .then_some(Fit::Named);
        }
        let (name, stem) = (&*self.name, names::stem(file));
        let mut parts = folders.iter().map(String::as_str).chain([stem]);
        [
            (folders.iter().any(|folder| names::is_called(folder, name)), Fit::InFolder),
            (names::is_called(stem, name), Fit::Named),
            (parts.any(|part| names::mentions(part, name)), Fit::Mentioned),
        ]
        .into_iter()
        .find_map(|(holds, fit)| holds.then_some(fit))
    }
}

/// A zip stands for a folder.
fn folder_name(part: &str) -> String {
    let is_zip = ["zip", "tar", "tgz", "gz"].contains(&&*files::extension(part));
    if is_zip { part.split('.').next().unwrap_or(part) } else { part }.to_owned()
}

fn matches((pattern, glob): &(String, GlobMatcher), file: &str, folders: &[String]) -> bool {
    let mut tails = std::iter::once(0).chain(file.match_indices('/').map(|(at, _)| at + 1));
    let extension = files::extension(pattern);
    let is_version = (extension.is_empty() || extension == files::extension(file))
        && !pattern.contains(['*', '?', '/'])
        && names::is_called(names::stem(file), names::stem(pattern));
    is_version
        || tails.any(|start| glob.is_match(&file[start..]))
        || folders.iter().any(|folder| glob.is_match(folder))
}

impl Submitted {
    /// A file goes to the one problem that it fits best, and to those whose files use it.
    pub fn split(&self, judge: &Judge, wanted: &[Wanted]) -> Result<Split, Error> {
        if let [only] = wanted
            && only.patterns.is_empty()
        {
            return Ok(Split {
                works: vec![Some(self.clone())],
                notes: Vec::new(),
                has_stray_program: false,
            });
        }
        let (found, serials): (Vec<Found>, Vec<_>) =
            self.unpacked(judge.cache())?.into_iter().unzip();
        let fits = Vec::from_iter(found.iter().map(|file| best_fits(wanted, &file.name)));
        let (mut shares, mut notes) = (Vec::new(), Vec::new());
        for (index, problem) in wanted.iter().enumerate() {
            let fitting = |least: Fit, is_fit: &dyn Fn(&Found) -> bool| {
                let is_own =
                    |file: &usize| fits[*file].0 >= Some(least) && fits[*file].1 == [index];
                BTreeSet::from_iter(
                    (0..found.len()).filter(is_own).filter(|&file| is_fit(&found[file])),
                )
            };
            let mut own = fitting(Fit::Named, &|_| true);
            let is_source = |file: &Found| judge.languages().is_source(file);
            if !own.iter().any(|&file| is_source(&found[file])) {
                let loose = fitting(Fit::Mentioned, &is_source);
                let taken = names::listed(loose.iter().map(|&file| &*found[file].name));
                notes.extend(
                    (!loose.is_empty()).then(|| format!("{taken}: taken for {}", problem.name)),
                );
                own.extend(loose);
            }
            shares.push(with_used(own, &found));
        }
        let strays =
            (0..found.len()).filter(|file| shares.iter().all(|share| !share.contains(file)));
        let strays = Vec::from_iter(strays.filter(|&file| !is_project_file(&found[file].name)));
        let (several, none): (Vec<usize>, Vec<_>) =
            strays.iter().partition(|&&file| fits[file].1.len() > 1);
        for file in several {
            let problems = Vec::from_iter(fits[file].1.iter().map(|&index| &*wanted[index].name));
            notes.push(format!("{}: it fits {}", found[file].name, problems.join(" and ")));
        }
        if !none.is_empty() {
            let unfit = names::listed(none.iter().map(|&file| &*found[file].name));
            notes.push(format!(
                "{unfit}: used for no problem; rename it, or list it under `files` in set.yaml"
            ));
        }
        // A zip with one problem's name may hold the answers to the others too.
        let is_buried = |file: usize| {
            let is_unanswered = |(problem, share): (&Wanted, &BTreeSet<usize>)| {
                share.is_empty() && problem.fit(&found[file].name) == Some(Fit::Named)
            };
            fits[file].0 == Some(Fit::InFolder) && wanted.iter().zip(&shares).any(is_unanswered)
        };
        let buried = Vec::from_iter((0..found.len()).filter(|&file| is_buried(file)));
        let misplaced = |&file: &usize| {
            format!("{}: its folder and its name fit two problems", found[file].name)
        };
        notes.extend(buried.iter().map(misplaced));
        let may_be_program = |&file: &usize| {
            judge.languages().is_source(&found[file])
                || archive::is_archive(&found[file].path)
                || ["", "txt", "ipynb"].contains(&&*files::extension(&found[file].name))
        };
        let has_stray_program = strays.iter().chain(&buried).any(may_be_program);
        let work = |share: &BTreeSet<usize>| {
            let part = |&file: &usize| {
                let Found { name, path } = found[file].clone();
                let name = if share.len() == 1 { names::file_name(&name).to_owned() } else { name };
                (Found { name, path }, serials[file])
            };
            (!share.is_empty()).then(|| Self::of_parts(share.iter().map(part).collect()))
        };
        Ok(Split { works: shares.iter().map(work).collect(), notes, has_stray_program })
    }
}

/// The best fit, and the problems that have it.
fn best_fits(wanted: &[Wanted], file: &str) -> (Option<Fit>, Vec<usize>) {
    let fits = Vec::from_iter(wanted.iter().map(|problem| problem.fit(file)));
    let best = fits.iter().copied().max().flatten();
    (best, (0..fits.len()).filter(|&index| best.is_some() && fits[index] == best).collect())
}

fn is_project_file(name: &str) -> bool {
    PROJECT_FILES.contains(&&*names::stem(name).to_lowercase())
}

/// Adds the files that these use, and those that they use in turn.
fn with_used(mut own: BTreeSet<usize>, found: &[Found]) -> BTreeSet<usize> {
    let mut pending = Vec::from_iter(own.iter().copied());
    while let Some(user) = pending.pop() {
        let (words, folder) = (used_names(&found[user]), names::folder(&found[user].name));
        // A namesake in another problem's folder is not meant.
        let is_used = |file: &Found| {
            let Some(rest) = file.name.strip_prefix(folder) else { return false };
            let top = rest.split('/').next().unwrap_or(rest);
            words.contains(names::stem(top)) && !is_project_file(top)
        };
        pending.extend((0..found.len()).filter(|&file| is_used(&found[file]) && own.insert(file)));
    }
    own
}

/// The words by which a source file may name another.
fn used_names(file: &Found) -> HashSet<String> {
    let is_small = file.path.metadata().is_ok_and(|file| file.len() <= MAX_SEARCHED_BYTES);
    // A file that cannot be read is reported when it is graded.
    let text =
        is_small.then(|| Content::Raw(file.path.clone()).text().ok()).flatten().unwrap_or_default();
    let needs_no_import = WITHOUT_IMPORTS.contains(&&*files::extension(&file.name));
    let mut used = HashSet::new();
    for line in text.lines() {
        let words = line.split(|sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '-');
        let is_comment =
            ["//", "/*", "*", "%", "# "].iter().any(|mark| line.trim_start().starts_with(mark));
        if !is_comment && (needs_no_import || words.clone().any(|word| IMPORTS.contains(&word))) {
            used.extend(words.filter(|word| !word.eq_ignore_ascii_case("main")).map(str::to_owned));
        }
    }
    used
}
