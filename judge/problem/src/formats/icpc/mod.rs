//! The ICPC problem package format, in all its versions and in DOMjudge's dialect.
//!
//! Few packages follow a version exactly. Whatever has a clear meaning is read, and noted as a
//! departure. What would change a verdict and cannot be honoured is refused, never ignored.

mod annotation;
mod examples;
mod generators;
mod groups;
mod layout;
mod metadata;
mod package;
mod programs;
mod samples;
mod scores;
mod static_tests;
mod words;

use std::fs::File;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};

use self::package::Package;
use self::programs::programs_in;
pub use self::samples::STAND_INS;
use super::format::Format;
use super::pairing::{self, Layout};
use super::settings::Settings;
use crate::statement::STATEMENT_FORMATS;
use crate::{Case, Checker, InputValidator, Problem, SelfTest, TokenRules};

pub(super) struct Icpc;

impl Format for Icpc {
    fn markers(&self) -> &'static [&'static str] {
        &["problem.yaml", "data/sample", "data/secret"]
    }

    fn recognises(&self, root: &Path, settings: &Settings) -> bool {
        let mut listed = settings.generation.inputs.iter();
        root.join("data/sample").is_dir()
            || root.join("data/secret").is_dir()
            || (root.join("problem.yaml").is_file() && root.join(generators::FILE).is_file())
            || listed.any(|input| layout::is_package_data(&input.file))
    }

    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error> {
        let (mut problem, mut package) =
            read_parts::<layout::Data>(root, settings, TokenRules::default())?;
        for case in &mut problem.cases {
            case.is_sample = case.name.starts_with("sample/");
            // An interactor's files are never shown, so there is nothing to keep back.
            case.is_public = case.is_sample
                && (case.checker.is_interactive() || !samples::has_stand_ins(root, &case.name));
            case.answer_may_be_hint = !case.is_sample && matches!(case.checker, Checker::Custom(_));
        }
        problem.material.samples = samples::read(&problem)?;
        static_tests::add(&mut package.groups, &mut problem)?;
        problem.scoring = package.scoring(&mut problem.cases)?;
        problem.timing.is_derived = true;
        problem.material.practice = Some(root.join("practice")).filter(|folder| folder.is_dir());
        problem.checks.departures.append(&mut package.groups.departures);
        if problem.cases.iter().all(|case| case.is_sample) {
            problem.checks.defects.push(Error::input("there is no case in data/secret"));
        }
        if !problem.cases[0].is_sample && problem.require_batch().is_ok() {
            problem.checks.departures.push(Error::input("there is no case in data/sample"));
        }
        let checker = package.checker(settings, TokenRules::default())?;
        problem.checks.self_tests = self_tests(root, &mut package, &checker);
        Ok(problem)
    }
}

/// Reads the cases in a layout, and the parts of a package that lie beside them.
pub(super) fn read_parts<L: Layout>(
    root: &Path,
    settings: &Settings,
    tokens: TokenRules,
) -> Result<(Problem, Package), Error> {
    let mut package = Package::read(root)?;
    let bare_checker = package.checker(settings, tokens)?;
    let mut listed = generators::Listed::new(settings.generation.clone());
    if L::HAS_GROUPS {
        listed.add_from(root, &mut package);
    }
    let found = pairing::find_cases::<L>(root, &listed.generation, &bare_checker);
    // Without its list, a package that has yet to be generated has no cases.
    let (mut cases, leftovers) =
        found.map_err(|error| listed.generation.fault.clone().unwrap_or(error))?;
    cases.iter_mut().try_for_each(|case| package.settle(case))?;
    // Flags that every folder states are the whole problem's.
    let checker =
        match cases.iter().all(|case| case.checker.to_string() == cases[0].checker.to_string()) {
            true => cases[0].checker.clone(),
            false => package.with_flags(&bare_checker)?,
        };
    let mut problem = Problem::new(root, cases, checker);
    for folder in problem.cases.iter().flat_map(|case| &case.files) {
        for file in problem.files_of(folder)? {
            File::open(&file.path).map_err(|cause| Error::in_file(&file.path, cause))?;
        }
    }
    package.describe(&mut problem)?;
    problem.submissions.include = Some(root.join("include")).filter(|folder| folder.is_dir());
    problem.material.statements = statements(root);
    let is_readme = |path: &mut PathBuf| files::name_of(path).to_lowercase().starts_with("readme");
    problem.material.private_readme = problem.material.statements.extract_if(.., is_readme).last();
    problem.material.public_folders = &["statement", "problem_statement", "attachments"];
    let validators = ["input_validators", "input_format_validators"]
        .map(|folder| programs_in(&root.join(folder)));
    let validator = |path| InputValidator { path, valid_status: 42, file: None };
    problem.checks.input_validators = validators.concat().into_iter().map(validator).collect();
    problem.checks.examples = examples::read(root, package.is_legacy);
    problem.checks.accepted =
        files::children(&root.join("submissions/accepted")).unwrap_or_default();
    let is_not_right = |path: &PathBuf| {
        let mut examples = problem.checks.examples.iter().flatten();
        examples.any(|example| example.path == *path && example.expected != "AC")
    };
    problem.checks.accepted.retain(|path| !is_not_right(path));
    problem.checks.warnings.extend(leftovers);
    listed.lay_over(&mut problem);
    Ok((problem, package))
}

/// Those in the first place that has any.
fn statements(root: &Path) -> Vec<PathBuf> {
    let among = |folder: PathBuf, stems: &[&str]| {
        let mut paths = files::children(&folder).unwrap_or_default();
        paths.retain(|path| {
            let name = files::name_of(path).to_lowercase();
            stems.contains(&name.split('.').next().unwrap_or_default())
                && STATEMENT_FORMATS.contains(&&*files::extension(path))
        });
        paths
    };
    let in_package =
        ["statement", "problem_statement"].map(|folder| among(root.join(folder), &["problem"]));
    let at_top =
        [&["problem", "statement"][..], &["readme"]].map(|stems| among(root.to_owned(), stems));
    in_package.into_iter().chain(at_top).find(|paths| !paths.is_empty()).unwrap_or_default()
}

fn self_tests(
    root: &Path,
    package: &mut Package,
    checker: &Checker,
) -> Result<Vec<(SelfTest, Case)>, Error> {
    let mut tests = Vec::new();
    for name in ["invalid_input", "valid_output", "invalid_output"] {
        let Some(folder) = Some(root.join("data").join(name)).filter(|folder| folder.is_dir())
        else {
            continue;
        };
        for file in files::walk_within(&folder, root, Links::Inside, |_| false)? {
            let Some(stem) = file.name.strip_suffix(".in") else { continue };
            let (answer, output) =
                (file.path.with_extension("ans"), file.path.with_extension("out"));
            let mut case = Case::new(format!("{name}/{stem}"), file.path, answer, checker.clone());
            case.scoring = crate::scoring::CaseScoring::Nothing;
            package.settle(&mut case)?;
            let test = match name {
                "invalid_input" => SelfTest::InvalidInput,
                "valid_output" => SelfTest::ValidOutput(output),
                _ => SelfTest::InvalidOutput(output),
            };
            tests.push((test, case));
        }
    }
    Ok(tests)
}
