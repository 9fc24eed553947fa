//! The packages of Codeforces Polygon, full or standard. Only their sources are ever built and run.

mod points;
mod programs;
mod solutions;
mod statement;
mod tests;

use std::ops::RangeInclusive;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::numbers::{MEBIBYTES, SECONDS};

use self::programs::Programs;
use super::format::Format;
use super::settings::Settings;
use super::values;
use super::xml::Element;
use crate::model::Derived;
use crate::{NamedFiles, Problem};

const FILE: &str = "problem.xml";
/// Polygon states none, and a checker may accept an output that is far longer than the answer.
const LEAST_OUTPUT_MIB: u64 = 64;

pub(super) struct Polygon;

impl Format for Polygon {
    fn markers(&self) -> &'static [&'static str] {
        &[FILE]
    }

    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error> {
        settings.refuse_generate(FILE)?;
        let xml = Element::read(&root.join(FILE))?;
        let judging = xml.child("judging")?;
        if let Some(runs) = judging.get("run-count").filter(|runs| *runs != "1") {
            return Err(
                judging.error(format!("a problem with {runs} runs for each test cannot be judged"))
            );
        }
        let testsets = judging.all("testset");
        let main = testsets.iter().find(|testset| testset.get("name") == Some("tests"));
        let testset = main.copied().map_or_else(|| judging.child("testset"), Ok)?;
        let tests = tests::read(root, testset)?;

        let mut programs = Programs::new(root, &xml);
        let checker = settings.stated_checker()?.map_or_else(|| programs.checker(judging), Ok)?;
        let is_open_ended = points::are_open_ended(testset, &checker);
        let is_scored = is_open_ended || points::are_stated(testset);
        let tells_group = programs::asks_for_group(&checker);
        let cases = tests.iter().map(|test| test.case(&checker, is_scored, tells_group));
        let mut problem = Problem::new(root, cases.collect(), checker);
        if is_scored {
            problem.scoring = points::read(testset, &tests, &mut problem.cases)?;
        }
        if is_open_ended {
            points::open_up(&mut problem);
        }
        problem.generation = programs.generation(&tests)?;
        problem.checks.input_validators = programs.validators()?;
        let examples = solutions::read(&xml, &mut programs);
        let is_accepted = |example: &&crate::Example| example.expected == "AC";
        let accepted = examples.iter().flatten().filter(is_accepted);
        problem.checks.accepted = accepted.map(|example| example.path.clone()).collect();
        problem.checks.examples = examples;
        let mut derived = Derived::default();
        problem.submissions.include = programs.graders(&mut derived)?;
        (problem.recipes, problem.files.derived) = (programs.recipes, derived);

        problem.limits.time_seconds = limit(testset, "time-limit", 1000.0, SECONDS)?;
        let sizes = *MEBIBYTES.start() as f64..=*MEBIBYTES.end() as f64;
        problem.limits.memory_mib = limit(testset, "memory-limit", 1048576.0, sizes)?.ceil() as u64;
        problem.limits.output_mib = problem.limits.output_mib.max(LEAST_OUTPUT_MIB);
        problem.timing.is_stated = true;
        if !problem.checker.is_interactive() {
            let named =
                |key, stream| judging.get(key).filter(|name| *name != stream).map(str::to_owned);
            problem.submissions.named_files =
                NamedFiles::new(named("input-file", "stdin"), named("output-file", "stdout"))
                    .map_err(|cause| judging.error(cause))?;
        }
        statement::describe(&xml, &mut problem);
        for other in testsets.iter().filter(|other| !std::ptr::eq(**other, testset)) {
            let name = other.get("name").unwrap_or_default();
            problem.checks.departures.push(other.error(format!("the testset `{name}` is not run")));
        }
        Ok(problem)
    }
}

/// The element's number, over `unit`.
fn limit(
    testset: &Element,
    name: &str,
    unit: f64,
    range: RangeInclusive<f64>,
) -> Result<f64, Error> {
    let element = testset.child(name)?;
    let value = values::amount(&element.text).map(|value| value / unit);
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        let (least, most) = (range.start() * unit, range.end() * unit);
        element.error(format!("<{name}> must be a number from {least} to {most}"))
    })
}
