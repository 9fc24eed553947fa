use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridjudge_puzzles::sokoban::{Collection, Metric, Notation, Recording, Solution};
use gridjudge_reference::Outcome;
use gridjudge_reference::sokoban::{Aim, solve};
use serde_json::json;

use super::{Album, Search, UNKNOWN, json_cost};
use crate::arguments::named;
use crate::failure::{Failure, Status};
use crate::terminal;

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
}

fn aim() -> impl TypedValueParser<Value = Aim> {
    PossibleValuesParser::new(Metric::ALL.iter().map(|metric| metric.name()).chain(["any"]))
        .map(|name| Metric::named(&name).map_or(Aim::Any, Aim::Best))
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let input = self.search.input();
        let collection = input.parse(Collection::parse)?;
        let mut chosen = Vec::new();
        for (number, puzzle) in self.search.level.pick(&collection.puzzles, &input)? {
            let level = puzzle.level.as_ref().map_err(|error| input.malformed(error))?;
            chosen.push((number, (level, &puzzle.title)));
        }
        let metric = self.metric.metric();
        let mut album = Album::new(&self.search.picture);
        let status = self.search.run(
            &chosen,
            |(level, _), budget| solve(level, self.metric, budget),
            |number, (level, title), report, seconds| {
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
                        "lower_bound": report.lower_bound,
                        "solution": solution.map(|solution| solution.write(self.notation)),
                        "positions": report.positions,
                        "seconds": seconds,
                    }));
                }
                let (solution, verdict) = match outcome {
                    Outcome::Optimal(solution) => (solution, "proved optimal"),
                    Outcome::Solved(solution) => (solution, "not proved optimal"),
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
                terminal::note(&format!("level {number}: {label} = {cost}, {verdict}"));
            },
        )?;
        album.save().map(|()| status)
    }
}
