//! The tests of a testset.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;

use crate::formats::generate_list::MAX_INPUTS;
use crate::formats::xml::Element;
use crate::formats::{paths, subtasks};
use crate::{Case, Checker};

pub(super) struct Test<'x> {
    pub element: &'x Element,
    pub input: PathBuf,
    answer: PathBuf,
    /// From 1, with zeros before it.
    number: String,
    testset: &'x str,
}

pub(super) fn read<'x>(root: &Path, testset: &'x Element) -> Result<Vec<Test<'x>>, Error> {
    let elements = testset.all("tests/test");
    if let Some(count) = testset.first("test-count")
        && count.text.trim().parse() != Ok(elements.len())
    {
        return Err(
            count.error(format!("<test-count> must be {}, as <tests> says", elements.len()))
        );
    }
    if !(1..=MAX_INPUTS as usize).contains(&elements.len()) {
        return Err(testset.error(format!("a testset must have from 1 to {MAX_INPUTS} tests")));
    }
    let (inputs, answers) =
        (testset.child("input-path-pattern")?, testset.child("answer-path-pattern")?);
    let mut tests = Vec::new();
    for (number, &element) in (1..).zip(&elements) {
        let (input, answer) = (path(root, inputs, number)?, path(root, answers, number)?);
        if element.get("cmd").is_none() && !input.is_file() {
            let name = paths::relative(root, &input);
            return Err(
                element.error(format!("no generator makes this test, and {name} is missing"))
            );
        }
        let number = subtasks::padded(number, elements.len());
        tests.push(Test {
            element,
            input,
            answer,
            number,
            testset: testset.get("name").unwrap_or("tests"),
        });
    }
    Ok(tests)
}

/// Fills a pattern such as `tests/%02d.a`.
fn path(root: &Path, pattern: &Element, number: usize) -> Result<PathBuf, Error> {
    let fill = || {
        let (before, rest) = pattern.text.trim().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: usize = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(format!("{before}{number:0width$}{after}"))
    };
    let name = fill().ok_or_else(|| pattern.error("expected a pattern such as tests/%02d"))?;
    paths::inside(root, &name).map_err(|cause| pattern.error(cause))
}

impl Test<'_> {
    pub fn group(&self) -> Option<&str> {
        self.element.get("group")
    }

    /// With `tells_group`, the checker gets the arguments that a validator does.
    pub fn case(&self, checker: &Checker, is_scored: bool, tells_group: bool) -> Case {
        let is_sample = self.element.get("sample") == Some("true");
        let folder = match self.group().filter(|_| is_scored) {
            Some(group) => subtasks::group_name(group),
            None => if is_sample { "sample" } else { "secret" }.to_owned(),
        };
        let group = self.group().into_iter().flat_map(|group| ["--group", group]);
        let arguments =
            Vec::from_iter(["--testset", self.testset].into_iter().chain(group).map(str::to_owned));
        let checker = if tells_group {
            checker.clone().with_arguments(arguments.clone())
        } else {
            checker.clone()
        };
        let name = format!("{folder}/{}", self.number);
        let mut case = Case::new(name, self.input.clone(), self.answer.clone(), checker);
        (case.is_sample, case.validator_arguments.others) = (is_sample, arguments);
        case
    }
}
