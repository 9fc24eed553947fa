//! Makes the inputs that a package's own judge makes while it grades, and writes none to its folder.

use std::collections::HashMap;
use std::ops::ControlFlow;

use gridjudge_base::parallel::in_order;
use gridjudge_base::{Error, Fault};
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;

use crate::generator::Generators;

/// Gives each case that lacks its files what its generator makes.
pub fn supply_missing(judge: &Judge, problem: &mut Problem, jobs: usize) -> Result<(), Error> {
    if !problem.generation.is_on_demand {
        return Ok(());
    }
    let inputs = problem.generation.inputs.iter();
    let listed =
        HashMap::<_, _>::from_iter(inputs.map(|listed| (problem.root.join(&listed.file), listed)));
    let lacking = problem
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| !(case.input.is_file() && case.answer.is_file()));
    let lacking = Vec::from_iter(
        lacking.filter_map(|(index, case)| Some((index, *listed.get(&case.input)?))),
    );
    let generators = Generators::of_listed(
        judge,
        problem,
        &Vec::from_iter(lacking.iter().map(|(_, listed)| *listed)),
    )?;
    let mut all = Vec::new();
    let work = |(_, listed): &(usize, &_)| generators.make_listed(listed);
    let ended = in_order(&lacking, jobs, work, |&(index, _), made| match made {
        Ok(made) => {
            all.push((index, made));
            ControlFlow::Continue(())
        }
        Err(error) => {
            ControlFlow::Break(error.about(format!("case {}", problem.cases[index].name)))
        }
    });
    drop(generators);
    match ended {
        // The status 1 would blame the submission.
        ControlFlow::Break(error) if error.fault == Fault::NoAnswer => {
            Err(error.blamed_on(Fault::Judge))
        }
        ControlFlow::Break(error) => Err(error),
        ControlFlow::Continue(()) => all.iter().try_for_each(|(index, made)| {
            problem.supply(*index, &made.input, made.answer.as_ref())
        }),
    }
}
