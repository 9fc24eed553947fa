//! Starts a working problem. It is made in a scratch folder, and appears only when it is whole.

mod copy;
mod draft;
mod install;
mod levels;
mod template;

use std::path::Path;

use gridjudge_base::text::TextFile;
use gridjudge_base::{Error, files};
use gridjudge_grading::Judge;
use gridjudge_problem::{Case, Problem};
use include_dir::Dir;

use self::draft::Draft;
pub use self::draft::extract;
use self::levels::Levels;
pub use self::template::Template;
use crate::regen::{Effort, propose};
use crate::{Workspace, reference};

pub struct Request<'a> {
    /// It must be new or empty.
    pub folder: &'a Path,
    pub origin: Origin,
    /// It decides the secret cases.
    pub seed: Option<u64>,
    pub jobs: usize,
    /// The bundled problems, from which a puzzle's template takes its samples and examples.
    pub bundled: &'a Dir<'a>,
}

pub enum Origin {
    /// A small problem that works as it is.
    Template(Template),
    /// A case for each board of a file, posed by a puzzle's template or as the boards suggest.
    Levels(TextFile, Option<Template>),
    Copy {
        original: Box<Problem>,
        /// Its cases are public, so the copy needs others.
        is_bundled: bool,
    },
}

pub struct Made {
    pub name: String,
    pub cases: usize,
    /// The numbers of the levels that have no case, each with the cause.
    pub left_out: Vec<(usize, String)>,
}

/// Calls `progress` after each case.
pub fn make(
    judge: &Judge,
    request: Request<'_>,
    progress: &(dyn Fn(&Case) + Sync),
) -> Result<Made, Error> {
    let folder = request.folder;
    install::require_vacant(folder)?;
    let draft = Draft { name: files::name_of(folder), root: judge.cache().new_folder()? };
    let unmade = |error: Error| {
        error.relocated(&draft.root, folder).about(format!("{} was not made", folder.display()))
    };
    let made = fill(judge, &draft, request, progress).map_err(unmade)?;
    install::install(&draft.root, folder).map(|()| made)
}

fn fill(
    judge: &Judge,
    draft: &Draft,
    request: Request<'_>,
    progress: &(dyn Fn(&Case) + Sync),
) -> Result<Made, Error> {
    if let Origin::Template(Template::Contest) = request.origin {
        let first = Request { origin: Origin::Template(Template::Plain), ..request };
        return fill(judge, &template::write_contest(draft)?, first, progress);
    }
    let Request { origin, seed, jobs, bundled, .. } = request;
    let load = || gridjudge_problem::load(&draft.root, &draft.name);
    let regenerate = |drops_unanswered| {
        let (problem, effort) =
            (load()?, Effort { jobs, redoes_all: false, drops_unanswered, offered: None });
        let proposal = propose(
            judge,
            &problem,
            &reference::of(&problem, judge.languages())?,
            effort,
            progress,
        )?;
        proposal.apply_to_new(&Workspace::open(&draft.root)?).map(|()| proposal.dropped)
    };
    let mut left_out = Vec::new();
    match origin {
        Origin::Template(template) => {
            template.write(draft, seed, bundled)?;
            regenerate(false)?;
        }
        Origin::Levels(file, template) => {
            let levels = Levels::read(&file, template)?;
            levels.write(draft)?;
            left_out = levels.left_out(&regenerate(true)?)?;
        }
        Origin::Copy { original, is_bundled } => {
            let seed = seed.or_else(|| is_bundled.then(random_seed));
            copy::write(&original, is_bundled, draft, seed)?;
            seed.map(|_| regenerate(false)).transpose()?;
        }
    }
    Ok(Made { name: draft.name.clone(), cases: load()?.cases.len(), left_out })
}

/// A known seed would make the secret cases as public as the bundled ones.
fn random_seed() -> u64 {
    uuid::Uuid::new_v4().as_u64_pair().1 % 1_000_000_000_000_000
}
