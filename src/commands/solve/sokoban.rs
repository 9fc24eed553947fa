use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridjudge_puzzles::sokoban::{Collection, Level, Metric, Notation, Recording, Solution};
use gridjudge_reference::Outcome;
use gridjudge_reference::parallel::Demands;
use gridjudge_reference::sokoban::{Aim, solve_from};
use serde_json::json;

use super::{Album, Search, UNKNOWN, json_cost};
use crate::arguments::named;
use crate::failure::{Failure, Status};
use crate::files::Input;
use crate::{solutions, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    search: Search,
    /// What to minimise; `any` takes the first solution found
    #[arg(long, default_value = "moves+pushes", value_parser = aim())]
    metric: Aim,
    /// How to write the steps: as letters, or as a Cody vector
    #[arg(long, default_value = "lurd", value_parser = named(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// Start from these solutions: LURD or a vector, one for each level; or a .sok with boards and
    /// solutions
    #[arg(long, value_name = "FILE")]
    improve: Option<PathBuf>,
}

/// A level to solve.
struct Task<'a> {
    level: &'a Level,
    title: &'a Option<String>,
    /// The best of the solutions given to `--improve`.
    given: Option<Solution>,
}

fn aim() -> impl TypedValueParser<Value = Aim> {
    PossibleValuesParser::new(Metric::ALL.iter().map(|metric| metric.name()).chain(["any"]))
        .map(|name| Metric::named(&name).map_or(Aim::Any, Aim::Best))
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let input = self.search.input();
        let given = self.improve.as_deref().map(|path| Input::new(Some(path)));
        if let Some(given) = given {
            Input::distinct(&[input, given])?;
            if self.metric == Aim::Any {
                return Err(Failure::bad_input(
                    "--improve needs a metric to minimise, and `any` is none",
                ));
            }
        }
        let collection = input.parse(Collection::parse)?;
        let mut chosen = Vec::new();
        for (number, puzzle) in self.search.level.pick(&collection.puzzles, &input)? {
            let level = puzzle.level.as_ref().map_err(|error| input.malformed(error))?;
            chosen.push((number, Task { level, title: &puzzle.title, given: None }));
        }
        let metric = self.metric.metric();
        given.map(|given| read_given(given, metric, &mut chosen)).transpose()?;
        let mut album = Album::new(&self.search.picture);
        let status = self.search.run(
            Demands { needs_proof: self.metric != Aim::Any, ..Demands::default() },
            &chosen,
            |task, budget, known| {
                solve_from(task.level, self.metric, known.or(task.given.as_ref()), budget)
            },
            |number, Task { level, title, given }, report, seconds| {
                let given_cost = given.as_ref().map(|given| given.cost(metric));
                let (outcome, solution) = (&report.outcome, report.outcome.solution());
                let recording =
                    Recording::of_steps(level, solution.into_iter().flat_map(Solution::steps));
                album.add(&format!("level {number}"), recording.playback(), &[], false);
                if json {
                    return terminal::print_json(&json!({
                        "level": number,
                        "title": title,
                        "status": outcome.status(),
                        "metric": metric.name(),
                        "cost": json_cost(outcome, |solution| solution.cost(metric)),
                        "moves": solution.map(|solution| solution.counts().moves),
                        "pushes": solution.map(|solution| solution.counts().pushes),
                        "given_cost": given_cost,
                        "lower_bound": report.lower_bound,
                        "solution": solution.map(|solution| solution.write(self.notation)),
                        "positions": report.positions,
                        "seconds": seconds,
                    }));
                }
                let (solution, verdict) = match outcome {
                    Outcome::Optimal(solution) => (solution, "proved optimal".to_owned()),
                    Outcome::Solved(solution) => (
                        solution,
                        format!(
                            "not proved optimal; no solution costs less than {}",
                            report.lower_bound
                        ),
                    ),
                    Outcome::GaveUp(_) => return terminal::print(UNKNOWN),
                    Outcome::Unsolvable => {
                        // In a vector, -1 alone would be a step up.
                        terminal::print(if self.notation == Notation::Cody {
                            "unsolvable"
                        } else {
                            "-1"
                        });
                        return terminal::note(&format!(
                            "level {number}: proved to have no solution"
                        ));
                    }
                };
                terminal::print_raw(&solution.answer(self.notation));
                let (label, cost) = (metric.name().replace('+', " + "), solution.cost(metric));
                let before = given_cost.map_or(String::new(), |given| format!(" (given: {given})"));
                terminal::note(&format!("level {number}: {label} = {cost}{before}, {verdict}"));
            },
        )?;
        album.save().map(|()| status)
    }
}

/// Replays the file's solutions, and gives each task the cheapest of those that solve its level.
fn read_given(
    file: Input<'_>,
    metric: Metric,
    tasks: &mut [(usize, Task<'_>)],
) -> Result<(), Failure> {
    let levels = Vec::from_iter(tasks.iter().map(|(_, task)| task.level));
    let texts = solutions::for_levels(file, file.text()?, &levels)?;
    if texts.iter().all(Vec::is_empty) {
        return Err(Failure::bad_input(format!("{file}: holds no solution to improve")));
    }
    for ((number, task), texts) in tasks.iter_mut().zip(texts) {
        let mut flaw = None;
        for text in texts {
            let recording = text.record(task.level).map_err(|error| file.malformed(&error))?;
            match recording.solution() {
                Ok(solution) => {
                    task.given = task
                        .given
                        .take()
                        .into_iter()
                        .chain([solution])
                        .min_by_key(|one| one.cost(metric));
                }
                Err(found) => flaw = flaw.or(Some((text.line, found.message))),
            }
        }
        // A .sok may hold saved games beside a solution.
        if let (None, Some((line, cause))) = (&task.given, flaw) {
            return Err(Failure::bad_input(format!(
                "{file}: line {line}: no solution to level {number}: {cause}"
            )));
        }
    }
    Ok(())
}
