//! Loads a problem's files, and takes them only if every solver can be judged on them.

use std::path::Path;
use std::sync::Arc;

use gridjudge_base::{Digest, Error, Fault, archive, files};
use gridjudge_grading::Judge;
use gridjudge_problem::{Problem, is_problem};
use gridjudge_workshop::challenge;

use super::hosted::Hosted;
use crate::model::{ProblemId, Version};
use crate::task::Snapshot;

/// Of a problem's cases, this many hashes are enough to know it again.
const KNOWN_CASES: usize = 64;

/// A version that passed.
pub struct Checked {
    pub snapshot: Arc<Snapshot>,
    pub version: Version,
    pub warnings: Vec<Error>,
}

/// Seconds, and a warning if they were not stated.
pub type TimeLimit = (f64, Option<String>);

/// Copies the problem in a folder or a zip, if it is ready to be judged.
pub fn snapshot(judge: &Judge, path: &Path, site_data: &Path) -> Result<Snapshot, Error> {
    let take = |root: &Path| {
        // The original is checked, so that errors name the host's own files.
        let name = archive::stem(path);
        require_ready(judge, &gridjudge_problem::load(root, &name)?)?;
        Snapshot::take(judge.cache(), &name, root, site_data)
    };
    if !archive::is_archive(path) {
        return take(path);
    }
    let folder =
        archive::unpack(path, judge.cache(), archive::MAX_LARGE_BYTES, files::Links::Inside)?;
    let taken = archive::unwrap(folder.clone(), is_problem).and_then(|root| take(&root));
    // Failing that, it goes with the scratch folder.
    let _ = std::fs::remove_dir_all(&folder);
    taken.map_err(|error| error.relocated(&folder, path))
}

fn require_ready(judge: &Judge, problem: &Problem) -> Result<(), Error> {
    problem.require_ready(&Vec::from_iter(&problem.cases))?;
    problem.cases.iter().try_for_each(|case| problem.is_proved(case).map(drop))?;
    judge.languages().require_known_in(problem)
}

/// What this machine lacks is no fault of the problem's. It blocks.
pub fn check(
    judge: &Judge,
    snapshot: Snapshot,
    (time_seconds, warning): TimeLimit,
    tries_challenge: bool,
) -> Result<Checked, Error> {
    let (snapshot, version) = version_of(snapshot, time_seconds)
        .map(|(snapshot, version)| (Arc::new(snapshot), version))?;
    let problem = &snapshot.problem;
    require_ready(judge, problem)?;
    for path in problem.judging_programs() {
        if let Err(error @ Error { fault: Fault::Input, .. }) =
            judge.build_jury_program(problem, path)
        {
            return Err(error);
        }
    }
    let hosted =
        Hosted::new(judge, ProblemId::default(), &problem.name, snapshot.clone(), &version)?;
    for board in &hosted.boards {
        let unsolvable =
            || Error::input(format!("{} has no solution; mend it, or remove it", board.case));
        let cost = board.optimum().and_then(|optimum| optimum.cost.ok_or_else(unsolvable));
        cost.map_err(|error| Error::in_file(&problem.root, error))?;
    }
    let mut warnings = [&problem.checks.warnings[..], &hosted.warnings].concat();
    if problem.generation.challenge.is_some()
        && (tries_challenge || !challenge::is_offered(problem))
    {
        warnings.extend(challenge::pose(judge, problem, 0).err());
    }
    warnings.extend(warning.map(Error::input));
    Ok(Checked { snapshot, version, warnings })
}

fn version_of(snapshot: Snapshot, time_seconds: f64) -> Result<(Snapshot, Version), Error> {
    let (problem, mut cases, mut judging) = (&snapshot.problem, Vec::new(), Digest::default());
    for case in &problem.cases {
        let (input, answer) =
            (Digest::of(&problem.file(&case.input))?, Digest::of(&problem.answer(case))?);
        cases.push(Digest::default().add(input).add(answer).finish()[..12].to_owned());
    }
    cases.sort();
    cases.dedup();
    cases.truncate(KNOWN_CASES);
    let material = &problem.material;
    for file in &snapshot.manifest.files {
        let (path, top) = (snapshot.path(file), file.name.split('/').next().unwrap_or_default());
        let is_text =
            material.statements.iter().chain(&material.private_readme).any(|own| *own == path);
        if !(is_text
            || material.public_folders.contains(&top)
            || ["submissions", "generators", "set.yaml"].contains(&top))
        {
            judging.add(&file.name).add(&file.hash);
        }
    }
    let version = Version {
        hash: snapshot.version.clone(),
        time_seconds,
        minimises: problem.scoring.minimises(),
        best: problem.scoring.best(),
        uuid: material.credits.get("uuid").and_then(|uuid| uuid.as_str()).map(str::to_owned),
        cases,
        judging: judging.add_value(&time_seconds).finish(),
        alike: vec![snapshot.short_version().to_owned()],
    };
    Ok((snapshot, version))
}
