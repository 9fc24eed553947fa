//! What is graded on: one problem, or a homework's problems with their rules.

use std::path::{Path, PathBuf};

use gridjudge_base::text::unknown;
use gridjudge_base::{Error, archive, files};
use gridjudge_class::homework::Homework;
use gridjudge_grading::{Judge, Wanted};
use gridjudge_problem::set::{self, Set};
use gridjudge_problem::{Case, Problem, find_problems, holds_other_problems, is_problem};

use super::at_home;
use super::entrants::Entrants;
use crate::problems::{Located, OUTER_SETS};
use crate::terminal;

pub struct Subject {
    pub root: PathBuf,
    pub set: Set,
    /// Its reports cover all problems together.
    pub is_homework: bool,
    name: String,
    problems: Vec<(Located, Problem)>,
}

impl Subject {
    /// `own_files` are those that the command reads or writes, which may lie among the problems.
    pub fn find(
        argument: &Path,
        judge: &Judge,
        entrants: &Entrants,
        own_files: &[&Path],
        cases: &[String],
    ) -> Result<Self, Error> {
        let whole = Located::find(argument, judge.cache())?;
        let (root, name) = (whole.root.clone(), whole.name.clone());
        let has_rules = set::file_in(&root).is_some();
        let is_set = entrants.is_class()
            && (!is_problem(&root) || (has_rules && holds_other_problems(&root)));
        if !entrants.is_class() && !is_problem(&root) && !find_problems(&root)?.is_empty() {
            terminal::note("to grade a class on a folder of problems, give its work as --each DIR");
        }
        let inner = if is_set { problems_in(&whole, own_files, judge)? } else { Vec::new() };
        let has_several = !inner.is_empty();
        let set = match has_several || (has_rules && entrants.is_class()) {
            true => rules_of(&root).map_err(|error| whole.as_given(error))?,
            false => Set::default(),
        };
        let is_homework = has_several
            || entrants.adjustments().is_some()
            || set.due.is_some()
            || !set.points.is_empty();
        if is_homework && !cases.is_empty() {
            return Err(Error::input(
                "--case has no use with a homework; name one of its problems",
            ));
        }
        if entrants.is_class() && whole.is_bundled {
            terminal::warning(&format!(
                "the answers of the bundled problems are public; `gridjudge new DIR --from {name}` \
                 makes a copy with fresh secret cases"
            ));
        }
        let mut located = if has_several { inner } else { vec![whole] };
        located.sort_by(|a, b| set.compare(&a.name, &b.name));
        require_known(&set, &located, &root)?;
        let load = |one: Located| one.snapshot(judge, cases).map(|problem| (one, problem));
        let problems = located.into_iter().map(load).collect::<Result<_, _>>()?;
        Ok(Self {
            root,
            set: if is_homework { set } else { Set::default() },
            is_homework,
            name,
            problems,
        })
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().map(|(_, problem)| problem)
    }

    pub fn problems_mut(&mut self) -> impl Iterator<Item = &mut Problem> {
        self.problems.iter_mut().map(|(_, problem)| problem)
    }

    /// For each problem, those with these names, or all.
    pub fn cases(&self, names: &[String]) -> Result<Vec<Vec<&Case>>, Error> {
        let mut all = Vec::new();
        for (located, problem) in &self.problems {
            let cases = at_home::to_grade(problem, names)?;
            problem.require_ready(&cases).map_err(|error| located.as_given(error))?;
            all.push(cases);
        }
        Ok(all)
    }

    pub fn homework(&self) -> Homework {
        let title = self.set.title.as_ref().unwrap_or(&self.name);
        Homework::new(title.clone(), self.set.clone(), &Vec::from_iter(self.problems()))
    }

    /// How each problem's files are known. A lone problem takes all of them.
    pub fn wanted(&self) -> Result<Option<Vec<Wanted>>, Error> {
        let wanted = |Problem { name, .. }: &Problem| {
            Wanted::new(name, self.set.files.get(name).map_or(&[], Vec::as_slice))
        };
        self.is_homework.then(|| self.problems().map(wanted).collect()).transpose()
    }

    /// An error of the problem with this index, as the user names it.
    pub fn as_given(&self, problem: usize, error: Error) -> Error {
        self.problems[problem].0.as_given(error)
    }
}

fn problems_in(set: &Located, own_files: &[&Path], judge: &Judge) -> Result<Vec<Located>, Error> {
    let is_own = |path: &Path| {
        own_files.iter().any(|own| files::lies_in(path, own) && !files::lies_in(&set.root, own))
    };
    let (mut located, mut others) = (Vec::new(), Vec::new());
    let mut children = files::children(&set.root)?;
    children.retain(|child| (child.is_dir() || archive::is_archive(child)) && !is_own(child));
    for child in children {
        let found = Vec::from_iter(find_problems(&child)?.into_iter().filter(|path| !is_own(path)));
        if !found.is_empty() && !is_problem(&child) && set::file_in(&child).is_some() {
            return Err(set.as_given(Error::in_file(
                &child,
                "this is a set of its own; grade one set at a time",
            )));
        }
        others.extend(found.is_empty().then(|| files::name_of(&child)));
        for path in found {
            let one = Located::at(&path, judge.cache())?;
            let within = |copy: &String| Path::new(copy).join(&one.name).display().to_string();
            located
                .push(Located { copy_of: one.copy_of.or(set.copy_of.as_ref().map(within)), ..one });
        }
    }
    if !others.is_empty() && !located.is_empty() {
        terminal::warning(&format!(
            "not taken for a problem, since it has no cases: {}",
            others.join(", ")
        ));
    }
    Ok(located)
}

/// With what it inherits from the sets around it, as on a site.
fn rules_of(root: &Path) -> Result<Set, Error> {
    let read = |folder: &Path| set::file_in(folder).map(|file| Set::read(&file)).transpose();
    let mut set = read(root)?.flatten().unwrap_or_default();
    let whole = std::path::absolute(root).map_err(|cause| Error::in_file(root, cause))?;
    for folder in whole.ancestors().skip(1).take(OUTER_SETS) {
        if let Some(outer) = read(folder)?.flatten() {
            let before = set.clone();
            set.inherit(&outer);
            if set != before {
                terminal::note(&format!(
                    "some rules come from {}",
                    folder.join(set::FILE_NAME).display()
                ));
            }
        }
    }
    Ok(set)
}

/// `problems` are in order.
fn require_known(set: &Set, problems: &[Located], root: &Path) -> Result<(), Error> {
    let names = Vec::from_iter(problems.iter().map(|one| &*one.name));
    if let Some([twin, _]) = names.array_windows().find(|[one, next]| one == next) {
        return Err(Error::in_file(
            root,
            format!("two of its problems are called `{twin}`; rename one"),
        ));
    }
    match set.named_problems().find(|(_, name)| !names.contains(&name.as_str())) {
        Some((key, name)) => Err(Error::in_file(
            &root.join(set::FILE_NAME),
            format!("`{key}`: {}", unknown("problem", name, &names)),
        )),
        None => Ok(()),
    }
}
