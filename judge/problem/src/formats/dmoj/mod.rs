//! The problems of DMOJ. Whatever is written against the Python classes of its judge is refused.

mod checkers;
mod data;
mod entries;
mod matching;
mod node;
mod programs;
mod signature;

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::yaml::Document;
use serde_yaml::Value;

use self::checkers::Checkers;
use self::data::Data;
use self::entries::Entry;
use self::node::Node;
use self::programs::Programs;
use super::format::Format;
use super::settings::Settings;
use super::subtasks::{Subtasks, padded};
use crate::generation::{Generation, ListedInput, Origin};
use crate::scoring::Aggregation;
use crate::{Case, Problem};

const FILE: &str = "init.yml";
/// It has a line for each case.
const MAX_BYTES: u64 = 1 << 20;
const DEFAULT_OUTPUT_BYTES: f64 = 25_165_824.0;

pub(super) struct Dmoj;

impl Format for Dmoj {
    fn markers(&self) -> &'static [&'static str] {
        &[FILE]
    }

    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error> {
        settings.refuse_generate(FILE)?;
        let document = Document::read(&root.join(FILE), MAX_BYTES)?;
        let mut value: Value = document.parse_as_spelt()?;
        value.apply_merge().map_err(|cause| document.error_at("<<", cause.to_string()))?;
        let top = Node::top(&document, &value)?;
        let mut data = Data::open(root, &top)?;
        let matched = matching::cases(&top, &data)?;
        let entries = entries::read(&top, matched.as_ref())?;
        let nodes = Vec::from_iter(entries.iter().flat_map(|entry| &entry.cases));
        for case in &nodes {
            data.is_raw |= case.node.flag("binary_data")?.unwrap_or(false);
        }

        let mut reading = Reading {
            root,
            data,
            checkers: Checkers::new(settings.stated_checker()?),
            programs: Programs::new(root),
            generation: Generation {
                list: Some(FILE),
                is_on_demand: true,
                ..Generation::default()
            },
            cases: Vec::new(),
            subtasks: Subtasks::default(),
            count: nodes.len(),
        };
        entries.iter().try_for_each(|entry| reading.add(entry))?;
        let Reading { mut data, programs, generation, cases, subtasks, .. } = reading;
        let checker = cases[0].checker.clone();
        let mut problem = Problem::new(root, cases, checker);
        problem.scoring = subtasks.into_scoring();
        (problem.recipes, problem.generation) = (programs.recipes, generation);
        let mut output_bytes = 1.0_f64;
        for case in &nodes {
            let stated = case.node.number("output_limit_length")?;
            output_bytes = output_bytes.max(stated.unwrap_or(DEFAULT_OUTPUT_BYTES));
        }
        problem.limits.output_mib = (output_bytes.min(1e12) / 1048576.0).ceil() as u64;
        signature::add(&top, &mut data, &mut problem.submissions)?;
        if problem.checker.is_interactive() {
            problem.submissions.is_unbuffered = top.flag("unbuffered")?.unwrap_or(false);
        }
        if !settings.states_time_limit() {
            problem.checks.warnings.push(Error::in_file(
                &root.join(FILE),
                "DMOJ keeps a problem's limits in its site, so the defaults apply; state `time_limit` and `memory_limit` in gridjudge.yaml",
            ));
        }
        (problem.files.raw, problem.files.derived) = (data.is_raw, data.derived);
        Ok(problem)
    }
}

struct Reading<'r> {
    root: &'r Path,
    data: Data<'r>,
    checkers: Checkers,
    programs: Programs<'r>,
    generation: Generation,
    cases: Vec<Case>,
    subtasks: Subtasks,
    /// Of all the cases.
    count: usize,
}

impl Reading<'_> {
    fn add(&mut self, entry: &Entry<'_>) -> Result<(), Error> {
        let first = self.cases.len();
        for (index, case) in entry.cases.iter().enumerate() {
            let folder = entry.group.as_deref().unwrap_or("secret");
            let case = self.case(folder, &case.node, index + 1 == entry.cases.len())?;
            self.cases.push(case);
        }
        let points = entry.cases.iter().map(|case| case.points);
        let members = self.cases[first..].iter_mut().zip(points);
        match entry.group.clone() {
            Some(name) => {
                self.subtasks.add_group(name, Aggregation::Min, entry.requires.clone(), members)
            }
            None => members.for_each(|(case, points)| self.subtasks.add_case(case, points)),
        }
        Ok(())
    }

    /// A failure skips the rest of its batch, so only a last case can fail and still earn points.
    fn case(&mut self, folder: &str, node: &Node<'_>, is_last: bool) -> Result<Case, Error> {
        let number = padded(self.cases.len() + 1, self.count);
        let checker = self.checkers.of(node, is_last, &mut self.programs)?;
        let (input, answer) = (self.data.text_at(node, "in")?, self.data.text_at(node, "out")?);
        let generated = |ending| format!("generated/{number}.{ending}");
        let (input, answer) = match (input, answer) {
            (Some(input), Some(answer)) => (input, answer),
            (input, answer) => match self.programs.generator(node, &self.data, answer.is_none())? {
                None => (
                    input.map_or_else(|| self.data.empty(), Ok)?,
                    answer.map_or_else(|| self.data.empty(), Ok)?,
                ),
                Some(generator) => {
                    let mut listed = ListedInput::new(generated("in"), generator);
                    if let Some(input) = input {
                        listed.answer =
                            Some(std::mem::replace(&mut listed.origin, Origin::Copy(input)));
                    }
                    self.generation.inputs.push(listed);
                    (
                        self.root.join(generated("in")),
                        answer.unwrap_or_else(|| self.root.join(generated("out"))),
                    )
                }
            },
        };
        let mut case = Case::new(format!("{folder}/{number}"), input, answer, checker);
        case.answer_may_be_hint = matches!(case.checker, crate::Checker::Custom(_));
        Ok(case)
    }
}
