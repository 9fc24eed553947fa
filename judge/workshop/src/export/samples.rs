//! The samples of the formats in which they lie beside the statement, and need not be cases.

use std::path::PathBuf;

use gridjudge_base::{Digest, Error};
use gridjudge_problem::Sample;

use super::{Draft, Format};

pub(super) fn add(draft: &mut Draft<'_>) -> Result<(), Error> {
    let problem = draft.problem;
    let digest = |path: &PathBuf| Digest::of(&problem.file(path));
    let lies_elsewhere = |sample: &&Sample| {
        let is_case = |path: &PathBuf| {
            problem
                .cases
                .iter()
                .any(|case| case.name == sample.name && [&case.input, &case.answer].contains(&path))
        };
        sample
            .shown
            .iter()
            .any(|(_, path)| !(is_case(path) || path.starts_with(problem.root.join("data"))))
    };
    for Sample { name, shown, .. } in problem.material.samples.iter().filter(lies_elsewhere) {
        let mut case = problem.cases.iter().find(|case| case.name == *name);
        if let (None, Some(("in", input))) = (case, shown.first()) {
            // Only what counts anyway may be judged as a sample.
            let input = digest(input)?;
            case = problem.cases.iter().find(|case| digest(&case.input).as_ref() == Ok(&input));
            draft.cases.extend(case.map(|case| (name.clone(), case)));
        }
        for (kind, path) in shown {
            let own = case.map(|case| if *kind == "in" { &case.input } else { &case.answer });
            match draft.format {
                _ if own.is_some_and(|own| digest(own) == digest(path)) => {}
                Format::Modern => {
                    _ = draft
                        .files
                        .insert(format!("data/{name}.{kind}.statement"), problem.file(path))
                }
                Format::Legacy if case.is_none() && *kind == "in" => {
                    draft.warnings.push(format!("{name} is left out, since the legacy format would judge it, and it is no case"));
                }
                Format::Legacy => {}
            }
        }
    }
    Ok(())
}
