//! A task's tests and subtasks, whichever file lists them.

use std::path::{Path, PathBuf};

use gridjudge_base::yaml::MAX_BYTES;
use gridjudge_base::{Content, Error, files};

use super::task;
use crate::formats::generate_list::MAX_INPUTS;
use crate::formats::{paths, values};
use crate::generation::{GeneratorCommand, Origin};

/// What task-maker calls the input that it gives a validator.
pub(super) const VALIDATED_FILE: &str = "tm_validation_file";
/// These lie beside a program's source, under its name.
const NOT_SOURCES: [&str; 11] =
    ["h", "hpp", "o", "exe", "pyc", "class", "txt", "md", "tex", "orig", "bak"];

pub(super) struct Plan {
    /// The file that lists them.
    pub list: &'static str,
    pub tests: Vec<Test>,
    /// Empty if the list has none.
    pub subtasks: Vec<Subtask>,
}

#[derive(Default)]
pub(super) struct Test {
    pub origin: Option<Origin>,
    /// The program and its arguments.
    pub validator: Option<(PathBuf, Vec<String>)>,
}

#[derive(Clone, Default)]
pub(super) struct Subtask {
    pub points: f64,
    pub name: Option<String>,
    /// The names of those whose tests count in it too; `*` for all before it.
    pub dependencies: Vec<String>,
    /// By their indices.
    pub tests: Vec<usize>,
}

pub(super) fn input_name(index: usize) -> String {
    format!("input/input{index}.txt")
}

/// The programs in a folder under one of these names. A source outranks what was built from it.
pub(super) fn programs(folder: &Path, stems: &[&str]) -> Vec<PathBuf> {
    let mut found = files::children(folder).unwrap_or_default();
    found.retain(|path| {
        path.is_file()
            && stems.contains(&&*paths::stem(path))
            && !NOT_SOURCES.contains(&&*files::extension(path))
    });
    if found.iter().any(|path| path.extension().is_some()) {
        found.retain(|path| path.extension().is_some());
    }
    found
}

/// As [`programs`], where there may be one at most.
pub(super) fn program(folder: &Path, stems: &[&str]) -> Result<Option<PathBuf>, Error> {
    match &programs(folder, stems)[..] {
        [one, other, ..] => Err(Error::in_file(
            other,
            format!("either this or {} could be meant; keep one", files::name_of(one)),
        )),
        found => Ok(found.first().cloned()),
    }
}

/// The validator of a task whose list names none.
pub(super) fn usual_validator(root: &Path) -> Result<Option<PathBuf>, Error> {
    program(&root.join("gen"), &["validator", "valida"])
}

pub(super) fn read_list(path: &Path) -> Result<String, Error> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(Error::in_file(
            path,
            format!("larger than the limit of {} KiB", MAX_BYTES >> 10),
        ));
    }
    Content::Raw(path.to_owned()).text()
}

impl Plan {
    pub fn new(list: &'static str) -> Self {
        Self { list, tests: Vec::new(), subtasks: Vec::new() }
    }

    /// For a task without a list: `count` tests, or as many as `input` holds.
    pub fn of_inputs(root: &Path, count: Option<usize>) -> Result<Self, Error> {
        let present = || (0..).take_while(|&index| root.join(input_name(index)).is_file()).count();
        let arguments = [VALIDATED_FILE, "1"].map(str::to_owned).to_vec();
        let validator = usual_validator(root)?.map(|path| (path, arguments));
        let mut plan = Self::new(task::FILE);
        for _ in 0..count.unwrap_or_else(present) {
            let added = plan.add(Test { origin: None, validator: validator.clone() });
            added.map_err(|cause| Error::in_file(&root.join(task::FILE), cause))?;
        }
        Ok(plan)
    }

    /// It and the methods below fail with the cause alone.
    pub fn add(&mut self, test: Test) -> Result<(), String> {
        if self.tests.len() as u64 == MAX_INPUTS {
            return Err(format!("more than the limit of {MAX_INPUTS} tests"));
        }
        self.subtasks.last_mut().into_iter().for_each(|last| last.tests.push(self.tests.len()));
        self.tests.push(test);
        Ok(())
    }

    pub fn start_subtask(&mut self, points: &str) -> Result<(), String> {
        if self.subtasks.is_empty() && !self.tests.is_empty() {
            return Err("the tests before this line belong to no subtask".to_owned());
        }
        let points =
            values::amount(points).ok_or_else(|| format!("`{points}` is no number of points"))?;
        self.subtasks.push(Subtask { points, ..Subtask::default() });
        Ok(())
    }

    pub fn subtask(&mut self) -> Result<&mut Subtask, String> {
        self.subtasks.last_mut().ok_or_else(|| "no subtask has started yet".to_owned())
    }

    /// Refuses an input that nothing makes, and one that nothing lists.
    pub fn require_whole(&self, root: &Path) -> Result<(), Error> {
        for (index, test) in self.tests.iter().enumerate() {
            let path = paths::inside(root, &input_name(index))
                .map_err(|cause| Error::in_file(root, cause))?;
            if test.origin.is_none() && !path.is_file() {
                return Err(Error::in_file(
                    &path,
                    "this test is missing, and gen/ has nothing that makes it",
                ));
            }
        }
        let number =
            |path: &PathBuf| paths::stem(path).strip_prefix("input")?.parse::<usize>().ok();
        let inputs = files::children(&root.join("input")).unwrap_or_default();
        match inputs.iter().find(|path| number(path).is_some_and(|index| index >= self.tests.len()))
        {
            Some(path) => Err(Error::in_file(
                path,
                format!(
                    "the task has {} tests, counted from input0.txt, and this is none of them",
                    self.tests.len()
                ),
            )),
            None if self.tests.is_empty() => Err(Error::in_file(
                &root.join(self.list),
                "no test is listed, and there is no input/input0.txt",
            )),
            None => Ok(()),
        }
    }
}

/// A file that is gone matters only if its copy is missing too.
pub(super) fn copy_of(root: &Path, name: &str) -> Result<Option<Origin>, String> {
    Ok(Some(paths::inside(root, name)?).filter(|path| path.is_file()).map(Origin::Copy))
}

pub(super) fn run_of(root: &Path, generator: &Path, arguments: Vec<String>) -> Origin {
    Origin::printed_by(GeneratorCommand { program: paths::relative(root, generator), arguments })
}
