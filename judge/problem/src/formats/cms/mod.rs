//! The tasks of CMS and task-maker. Where the two differ, CMS decides, since it gives the points.

mod cases_gen;
mod gen_file;
mod plan;
mod points;
mod programs;
mod solutions;
mod statement;
mod task;

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::files::Found;

use self::plan::Plan;
use self::programs::Judging;
use self::task::Task;
use super::format::Format;
use super::paths;
use super::settings::Settings;
use crate::generation::{Generation, ListedInput};
use crate::model::Derived;
use crate::{InputValidator, Problem, Recipe, Recipes};

/// CMS lets a program write far more than any answer needs.
const LEAST_OUTPUT_MIB: u64 = 64;

pub(super) struct Cms;

impl Format for Cms {
    fn markers(&self) -> &'static [&'static str] {
        &[task::FILE, task::ORIGINAL, gen_file::FILE, cases_gen::FILE]
    }

    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error> {
        settings.refuse_generate(task::FILE)?;
        let task = Task::read(root)?;
        let plan = read_plan(root, &task)?;
        let mut recipes = Recipes::default();
        let judging = match settings.stated_checker()? {
            Some(checker) => Judging { checker, arguments: Vec::new() },
            None => Judging::read(root, &task, &mut recipes)?,
        };
        let scored = points::read(root, &task, &plan, &judging)?;
        let mut problem = Problem::new(root, scored.cases, judging.checker);
        (problem.scoring, problem.recipes) = (scored.scoring, recipes);
        problem.checks.warnings.extend(scored.warning);
        add_jury_programs(&plan, &mut problem);
        task.set_limits(&mut problem)?;
        problem.limits.output_mib = problem.limits.output_mib.max(LEAST_OUTPUT_MIB);

        let (own, mut derived) = (&mut problem.submissions, Derived::default());
        if !problem.checker.is_interactive() {
            own.named_files = task.named_files()?;
        }
        own.takes_answers = task.flag("output_only")?;
        own.languages = programs::add_graders(root, &mut derived)?;
        own.include = (!own.languages.is_empty()).then(|| derived.path("include")).transpose()?;
        let as_on_cms = ["-DEVAL", "-UONLINE_JUDGE"].map(str::to_owned).to_vec();
        own.compiler_flags = [
            ("c".to_owned(), as_on_cms.clone()),
            ("cpp".to_owned(), as_on_cms),
            ("pascal".to_owned(), ["-dEVAL", "-uONLINE_JUDGE"].map(str::to_owned).to_vec()),
        ]
        .into();
        problem.files.derived = derived;

        problem.checks.accepted = solutions::official(root);
        problem.checks.examples = solutions::read(root, &scored.scopes);
        problem.material.title = task.text(&["title", "nome"])?.unwrap_or_default();
        statement::describe(&mut problem);
        if problem.submissions.takes_answers {
            let inputs = (0..plan.tests.len()).map(|index| Found {
                name: format!("input_{index:03}.txt"),
                path: root.join(plan::input_name(index)),
            });
            problem.material.attachments.extend(inputs);
        }
        Ok(problem)
    }
}

fn read_plan(root: &Path, task: &Task) -> Result<Plan, Error> {
    if root.join("gen/gen.toml").exists() {
        return Err(Error::in_file(
            &root.join("gen/gen.toml"),
            "tests that this file lists cannot be read; list them in gen/GEN",
        ));
    }
    let stated = task.whole_number(&["n_input"])?.map(|count| count as usize);
    let plan = if root.join(cases_gen::FILE).is_file() {
        cases_gen::read(root)?
    } else if root.join(gen_file::FILE).is_file() {
        gen_file::read(root)?
    } else {
        Plan::of_inputs(root, stated)?
    };
    let count = plan.tests.len();
    if stated.is_some_and(|stated| stated != count) {
        let list = plan.list;
        return Err(task.error_at("n_input", format!("`n_input` must be {count}, as {list} says")));
    }
    plan.require_whole(root).map(|()| plan)
}

/// The generators and the validators.
fn add_jury_programs(plan: &Plan, problem: &mut Problem) {
    let mut generation =
        Generation { list: Some(plan.list), keeps_shipped: true, ..Generation::default() };
    let validators = &mut problem.checks.input_validators;
    for (index, test) in plan.tests.iter().enumerate() {
        let listed =
            test.origin.clone().map(|origin| ListedInput::new(plan::input_name(index), origin));
        generation.inputs.extend(listed);
        if let Some((path, _)) = &test.validator
            && validators.iter().all(|known| known.path != *path)
        {
            let file = Some(plan::VALIDATED_FILE);
            validators.push(InputValidator { path: path.clone(), valid_status: 0, file });
        }
    }
    let commands = generation.inputs.iter().filter_map(|input| input.origin.command());
    let generators = commands.map(|command| problem.root.join(&command.program));
    for path in generators.chain(validators.iter().map(|validator| validator.path.clone())) {
        let recipe = || Recipe { parts: paths::parts_of(&path, &[]), ..Recipe::default() };
        problem.recipes.0.entry(path.clone()).or_insert_with(recipe);
    }
    problem.generation = generation;
}
