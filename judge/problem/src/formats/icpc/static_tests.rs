//! The static validator, which has a case in each group that states `static_validation_score`.

use gridjudge_base::{Error, files};

use super::groups::Groups;
use super::layout::Data;
use super::programs::programs_in;
use super::words::words;
use crate::formats::pairing::Layout;
use crate::formats::{paths, values};
use crate::scoring::CaseScoring;
use crate::{Case, Checker, Problem, Protocol};

const KEY: &str = "static_validation_score";

pub(super) fn add(groups: &mut Groups, problem: &mut Problem) -> Result<(), Error> {
    let (data, program) = (problem.root.join("data"), problem.root.join("static_validator"));
    let inner = files::children(&data.join("secret")).unwrap_or_default();
    let inner = inner.iter().filter(|path| path.is_dir()).map(|path| paths::relative(&data, path));
    let mut is_used = false;
    for group in ["sample", "secret"].map(str::to_owned).into_iter().chain(inner) {
        let Some(file) = groups.own_file(&group)? else { continue };
        let Some(worth) = &file.stated.static_validation_score else { continue };
        let refuse = |cause: &str| file.document.error_at(KEY, cause);
        if programs_in(&program).is_empty() {
            return Err(refuse("this needs a program in static_validator/, and there is none"));
        }
        let checker = Checker::custom(
            &problem.root,
            &problem.recipes,
            Protocol::Static,
            vec![program.clone()],
            None,
        )?;
        let checker = checker.with_arguments(words(&file.stated.static_validator_args));
        let nothing = problem.files.derived.write("empty", b"")?;
        let mut case =
            Case::new(format!("{group}/static_validation"), nothing.clone(), nothing, checker);
        (case.is_sample, case.is_public) = (group == "sample", group == "sample");
        if worth.text() != "pass-fail" {
            let points = values::amount(&worth.text());
            case.scoring =
                CaseScoring::UpTo(points.ok_or_else(|| refuse("expected points, or `pass-fail`"))?);
        }
        let place =
            problem.cases.partition_point(|other| Data::order(&other.name, &case.name).is_lt());
        problem.cases.insert(place, case);
        is_used = true;
    }
    if !is_used && !programs_in(&program).is_empty() {
        let cause = format!("this never runs, since no group states `{KEY}`");
        problem.checks.warnings.push(Error::in_file(&program, cause));
    }
    Ok(())
}
