//! Under a harness a person's files are parts, and not programs. This finds those that the harness
//! needs, and gives them the names by which it asks for them.

use std::collections::BTreeSet;

use gridjudge_base::files;

use super::code::{self, has_marker};
use super::file::{SourceFile, closure, labels, narrow};
use super::included::Included;
use super::needs::Need;
use super::selection::{Chosen, Selection};
use super::versions;
use crate::language::Adapter;
use crate::submission::names;

/// A part, with the name that the harness needs it to have.
type Match<'s, 'a> = (&'s SourceFile<'a>, String);

struct Fitting<'s, 'a> {
    harness: &'s Included<'a>,
    /// The files that may be parts.
    pool: Vec<&'s SourceFile<'a>>,
    matches: Vec<Match<'s, 'a>>,
}

/// Whether a file defines something that the harness mentions and lacks.
pub(super) fn serves(part: &SourceFile<'_>, harness: &Included<'_>) -> bool {
    part.defined.iter().any(|name| is_lacking(name, harness))
}

fn is_lacking(name: &str, harness: &Included<'_>) -> bool {
    harness.sources.iter().any(|file| file.words.contains(name))
        && !harness.sources.iter().any(|file| file.defined.contains(name))
}

/// Whether the harness has a file of this name, so that this is most likely a copy of that.
fn is_copy(part: &SourceFile<'_>, harness: &Included<'_>) -> bool {
    harness.sources.iter().any(|file| {
        names::unmarked(part.stem()) == file.stem()
            && files::extension(&part.name) == files::extension(&file.name)
    })
}

/// `handed_in` is not empty, and an error is a cause.
pub(super) fn select<'s, 'a>(
    handed_in: &[&'s SourceFile<'a>],
    harness: &'s Included<'a>,
    driver: &str,
) -> Result<Selection<'s, 'a>, String> {
    let (copies, mut pool): (Vec<&SourceFile<'_>>, Vec<_>) =
        handed_in.iter().partition(|part| is_copy(part, harness));
    // The work may be in a file that happens to be called as the harness is.
    let is_supplied = |name: &String| pool.iter().any(|part| part.defined.contains(name));
    let holds_work = |part: &&SourceFile<'_>| {
        let is_work = |name: &String| is_lacking(name, harness) && !is_supplied(name);
        !part.is_header && (pool.is_empty() || part.defined.iter().any(is_work))
    };
    let work = Vec::from_iter(copies.iter().copied().filter(holds_work));
    pool.extend(work);
    if pool.is_empty() {
        return Err(format!("only files that the problem has itself ({})", labels(handed_in)));
    }
    let mut fitting = Fitting { harness, pool, matches: Vec::new() };
    fitting.match_needs()?;
    let parts = fitting.parts()?;
    versions::require_settled(&parts)?;

    let mut selection = fitting.arrange(&parts, driver);
    let unused = handed_in.iter().filter(|file| !file.is_among(&parts) && !file.is_empty());
    selection.left_out.extend(unused.map(|file| {
        let is_version = |part: &&&SourceFile<'_>| !part.defined.is_disjoint(&file.defined);
        match parts.iter().find(is_version) {
            _ if file.is_among(&copies) => {
                file.left_out("the problem has its own file of this name")
            }
            Some(part) if serves(file, harness) => versions::replaced(file, part),
            _ if file.has_main => file.left_out("it has a main, and the problem brings its own"),
            _ => file.left_out("the problem's harness does not use it"),
        }
    }));
    Ok(selection)
}

impl<'s, 'a> Fitting<'s, 'a> {
    /// By a file's name first, then by what it defines, and last by its being the only one.
    fn match_needs(&mut self) -> Result<(), String> {
        let (libraries, needs): (Vec<&Need>, Vec<_>) =
            self.harness.needs.iter().partition(|need| need.is_library);
        let mut open = Vec::new();
        for &need in &needs {
            if !self.take(need, self.by_name(need))? && !self.take_package(need) {
                open.push(need);
            }
        }
        for &need in &open {
            let mut candidates = self.unclaimed(need);
            candidates.retain(|part| self.defines_for(part, need));
            self.take(need, candidates)?;
        }
        if let Some(need) = open.first().filter(|_| self.matches.is_empty()) {
            self.take(need, self.unclaimed(need))?;
        }
        // An exercise may be to write a module called `queue`.
        for need in libraries {
            let mut candidates = self.by_name(need);
            if candidates.is_empty() && needs.is_empty() {
                candidates = self.unclaimed(need);
            }
            candidates.retain(|part| self.defines_for(part, need));
            self.take(need, candidates)?;
        }
        Ok(())
    }

    fn defines_for(&self, part: &SourceFile<'_>, need: &Need) -> bool {
        part.defined.intersection(&need.words).any(|name| is_lacking(name, self.harness))
    }

    fn unmatched(&self) -> impl Iterator<Item = &'s SourceFile<'a>> {
        let is_matched =
            |part: &SourceFile<'_>| self.matches.iter().any(|(one, _)| one.label == part.label);
        self.pool.iter().copied().filter(move |part| !is_matched(part))
    }

    fn by_name(&self, need: &Need) -> Vec<&'s SourceFile<'a>> {
        let (stem, is_header) =
            (names::stem(&need.file), self.harness.language.has_header(&need.file));
        let is_anothers = |part: &SourceFile<'_>| {
            let is_asked_for = self
                .pool
                .iter()
                .chain(&Vec::from_iter(&self.harness.sources))
                .any(|user| user.uses(part));
            is_asked_for && !names::is_called(part.stem(), stem)
        };
        let fits = |part: &&SourceFile<'_>| {
            part.is_header == is_header
                && names::may_be_version_of(part.stem(), stem)
                && !is_anothers(part)
        };
        let mut candidates = Vec::from_iter(self.unmatched().filter(fits));
        narrow(&mut candidates, |part| {
            format!("/{}", names::folder(&part.name))
                .ends_with(&format!("/{}", names::folder(&need.file)))
        });
        candidates
    }

    /// The files that are not spoken for, and could take this name.
    fn unclaimed(&self, need: &Need) -> Vec<&'s SourceFile<'a>> {
        let is_header = self.harness.language.has_header(&need.file);
        let is_used = |part: &SourceFile<'_>| self.matches.iter().any(|(user, _)| user.uses(part));
        let is_free = |part: &&SourceFile<'_>| !is_used(part) && !part.includes(&need.file);
        let mut candidates = Vec::from_iter(self.unmatched().filter(is_free));
        narrow(&mut candidates, |part| part.is_header == is_header);
        candidates
    }

    /// Gives the need its file, if there is a candidate.
    fn take(
        &mut self,
        need: &Need,
        mut candidates: Vec<&'s SourceFile<'a>>,
    ) -> Result<bool, String> {
        narrow(&mut candidates, |part| !part.is_side_file());
        narrow(&mut candidates, |part| serves(part, self.harness));
        let all = candidates.clone();
        narrow(&mut candidates, |part| !all.iter().any(|other| other.builds_on(part)));
        let Some(top) = candidates.iter().map(|part| part.depth()).min() else { return Ok(false) };
        candidates.retain(|part| part.depth() == top);
        let part = versions::newest(&candidates).ok_or_else(|| {
            versions::unsettled(&format!("files could be {}", need.file), &labels(&candidates))
        })?;
        self.matches.push((part, need.file.clone()));
        Ok(true)
    }

    /// A module may be a folder of files.
    fn take_package(&mut self, need: &Need) -> bool {
        let folder = format!("/{}{}/", names::folder(&need.file), names::stem(&need.file));
        let inside = |part: &'s SourceFile<'a>| {
            let name = format!("/{}", part.name);
            name.rfind(&folder).map(|at| (part, name[at + 1..].to_owned()))
        };
        let package = Vec::from_iter(self.unmatched().filter_map(inside));
        let is_asked_for = |(part, _): &Match<'_, '_>| {
            part.stands_for_folder() || need.words.contains(part.stem())
        };
        let fits = !need.is_text && package.iter().any(is_asked_for);
        self.matches.extend(package.into_iter().filter(|_| fits));
        fits
    }

    /// The matched files, and all that they and the harness need in turn.
    fn parts(&self) -> Result<Vec<&'s SourceFile<'a>>, String> {
        let language = self.harness.language;
        let mut parts = Vec::from_iter(self.matches.iter().map(|(part, _)| *part));
        if language.has_one_main() {
            let links =
                |part: &&SourceFile<'_>| !(part.is_header || part.has_main || part.is_side_file());
            parts.extend(self.unmatched().filter(links));
        }
        let needs = |user: &SourceFile<'_>, part: &SourceFile<'_>| match language.has_one_main() {
            true => user.includes(&part.name) || (part.is_header && user.uses(part)),
            // A script can import a file in more ways than can be read off its lines.
            false if !language.needs_no_imports() => {
                let is_mentioned =
                    user.words.contains(part.stem()) && !user.defined.contains(part.stem());
                user.uses(part) || (is_mentioned && !part.has_main && !serves(part, self.harness))
            }
            false => false,
        };
        let is_included = |part: &&SourceFile<'_>| {
            part.is_header && self.harness.sources.iter().any(|user| user.uses(part))
        };
        parts.extend(self.unmatched().filter(is_included));
        loop {
            parts = closure(parts, needs, &self.pool);
            let Some(supplier) = self.supplier(&parts)? else { break };
            parts.push(supplier);
        }
        // The compiler or the run then says what is missing.
        if parts.is_empty() {
            parts.clone_from(&self.pool);
            narrow(&mut parts, |part| !part.is_side_file());
        }
        Ok(parts)
    }

    /// Where files need no import: one that defines what the harness or these parts lack.
    fn supplier(&self, parts: &[&'s SourceFile<'a>]) -> Result<Option<&'s SourceFile<'a>>, String> {
        let language = self.harness.language;
        let users = || self.harness.sources.iter().chain(parts.iter().copied());
        let mentioned: BTreeSet<&str> = match () {
            _ if language.has_one_main() => {
                users().flat_map(|user| code::calls(&user.code)).collect()
            }
            _ if language.needs_no_imports() => {
                users().flat_map(|user| user.words.iter().map(String::as_str)).collect()
            }
            _ => return Ok(None),
        };
        let others =
            || self.pool.iter().copied().filter(|part| !part.is_header && !part.is_among(parts));
        let is_lacking = |name: &&String| {
            mentioned.contains(&***name) && !users().any(|user| user.defined.contains(*name))
        };
        let Some(name) = others().flat_map(|part| &part.defined).find(is_lacking) else {
            return Ok(None);
        };
        let mut candidates = Vec::from_iter(others().filter(|part| part.defined.contains(name)));
        narrow(&mut candidates, |part| !part.is_side_file());
        narrow(&mut candidates, |part| names::may_be_version_of(part.stem(), name));
        let unsettled =
            || versions::unsettled(&format!("files define {name}"), &labels(&candidates));
        versions::newest(&candidates).ok_or_else(unsettled).map(Some)
    }

    /// Names the parts, and says which are compiled and whose `main` must give way.
    fn arrange(&self, parts: &[&'s SourceFile<'a>], driver: &str) -> Selection<'s, 'a> {
        let (harness, language) = (self.harness, self.harness.language);
        let all = Vec::from_iter(parts.iter().map(|part| &*part.name));
        let root = match self.matches.first().filter(|_| !language.has_one_main()) {
            Some((part, name)) => {
                part.name.strip_suffix(name).unwrap_or(names::folder(&part.name)).to_owned()
            }
            None => names::shared_folder(&all, |_| false),
        };
        let mut selection = Selection::new(language, driver.to_owned(), root.clone());
        selection.files.has_harness = true;
        for &part in parts {
            let needed = self.matches.iter().find(|(one, _)| one.label == part.label);
            let is_needed = |name: &str| self.matches.iter().any(|(_, needed)| needed == name);
            let is_used = parts.iter().any(|user| user.uses(part));
            let own = part.name.strip_prefix(&root).unwrap_or(&part.name);
            let own = match part.defined.first() {
                // Octave knows a function by its file's name.
                Some(name) if language.definition.adapter == Some(Adapter::Octave) => {
                    names::with_stem(own, name)
                }
                // The harness may ask for it in a way that cannot be read off its lines.
                _ if parts.len() == 1 => names::with_stem(own, names::unmarked(part.stem())),
                _ => own.to_owned(),
            };
            let own = harness.free_name(own);
            let name = needed.map_or(&own, |(_, name)| name).clone();
            let is_text = harness.needs.iter().any(|need| need.is_text && need.file == name);
            let is_included = is_text || parts.iter().any(|user| user.includes(&part.name));
            let files = &mut selection.files;
            if !part.is_header && !is_included {
                files.compiled.push(name.clone());
            }
            if !language.is_compiled() {
                files.checked.push(name.clone());
                files.at_hand.extend(name.split('/').next().filter(|_| is_text).map(str::to_owned));
            }
            let is_in_the_way = language.has_one_main() || (language.is_compiled() && is_text);
            if is_in_the_way && has_marker(&part.code, &language.definition.main_marker) {
                files.own_mains.push(name.clone());
                selection
                    .left_out
                    .push(part.left_out("only its main, as the problem brings its own"));
            }
            // The person's other files still know it by its own name.
            if is_used && !is_needed(&own) && own != name {
                selection.chosen.push(Chosen { file: part, name: own });
            }
            selection.chosen.push(Chosen { file: part, name });
        }
        selection.used = parts.to_vec();
        selection
    }
}
