//! BAPCtools' `generators/generators.yaml`, from which `regen` makes the same cases as that does.

mod case;
mod tree;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};

use self::tree::Tree;
use super::layout::is_package_data;
use super::package::Package;
use crate::formats::paths;
use crate::generation::{Generation, ListedInput, Origin};
use crate::{Problem, Recipes, lock};

pub(super) const FILE: &str = "generators/generators.yaml";

/// What a package says of the making of its cases.
pub(super) struct Listed {
    pub generation: Generation,
    recipes: Recipes,
    solution: Option<PathBuf>,
    departures: Vec<Error>,
}

impl Listed {
    pub fn new(generation: Generation) -> Self {
        Self { generation, recipes: Recipes::default(), solution: None, departures: Vec::new() }
    }

    /// Adds the package's own list, if it has one. A fault in that does not stop the grading of the
    /// cases that are there.
    pub fn add_from(&mut self, root: &Path, package: &mut Package) {
        if !root.join(FILE).is_file() || !self.generation.inputs.is_empty() {
            return;
        }
        match Tree::read(root, &package.constants) {
            Err(error) => self.generation.fault = Some(error),
            Ok(tree) if let Some(error) = mismatch(root, &tree) => self.departures.push(error),
            Ok(tree) => self.add(root, tree, package),
        }
    }

    pub fn lay_over(mut self, problem: &mut Problem) {
        let checks = &mut problem.checks;
        checks.accepted.retain(|path| Some(path) != self.solution.as_ref());
        checks.accepted.splice(..0, self.solution);
        checks.departures.append(&mut self.departures);
        checks.defects.extend(self.generation.fault.clone());
        (problem.generation, problem.recipes) = (self.generation, self.recipes);
    }

    fn add(&mut self, root: &Path, tree: Tree, package: &mut Package) {
        let generation = &mut self.generation;
        (generation.list, generation.side_files) = (Some(FILE), tree.group_files);
        for mut case in tree.cases {
            let name = |ending: &str| format!("data/{}.{ending}", case.name);
            let file = name("in");
            if is_package_data(&file)
                && let Some(origin) = case.files.remove("in")
            {
                let reference = case.solution.filter(|own| Some(own) != tree.solution.as_ref());
                let answer = case.files.remove("ans");
                generation.seeded.extend(case.open.map(|invocation| crate::generation::Seeded {
                    file: file.clone(),
                    invocation,
                }));
                generation.inputs.push(ListedInput { file, origin, answer, reference });
            } else if case.files.contains_key("out")
                && case.files.contains_key("in")
                && !case.files.contains_key("ans")
            {
                let cause = format!("{} is not made, since it states no `ans`", case.name);
                self.departures.push(Error::in_file(&root.join(FILE), cause));
                continue;
            }
            generation
                .side_files
                .extend(case.files.into_iter().map(|(ending, origin)| (name(ending), origin)));
        }
        for (name, origin) in
            generation.side_files.iter().filter(|(name, _)| name.ends_with(".yaml"))
        {
            if let Origin::Text(text) = origin {
                package.groups.listed.insert(root.join(name), text.clone());
            }
        }
        (self.recipes, self.solution) = (tree.recipes, tree.solution);
    }
}

/// Earlier versions of BAPCtools numbered the cases otherwise, and must not get each one twice.
fn mismatch(root: &Path, tree: &Tree) -> Option<Error> {
    let listed = HashSet::<PathBuf>::from_iter(
        tree.cases.iter().map(|case| root.join(format!("data/{}.in", case.name))),
    );
    let is_secret = |path: &&PathBuf| path.starts_with(root.join("data/secret"));
    if root.join(lock::FILE).exists() || listed.iter().filter(is_secret).all(|path| path.is_file())
    {
        return None;
    }
    let present = files::walk_within(&root.join("data/secret"), root, Links::Inside, |name| {
        name.ends_with(".files")
    });
    let mut inputs = present.ok()?.into_iter().filter(|file| file.name.ends_with(".in"));
    let stray =
        inputs.find(|file| !listed.contains(&file.path) && !tree.manual.contains(&file.path))?;
    let name = paths::relative(root, &stray.path);
    let cause = format!(
        "this list is not used, since it lacks {name} and names cases that are not there; remove data/secret to have them all made"
    );
    Some(Error::in_file(&root.join(FILE), cause))
}
