//! Sokoban's searches, as the rest of gridjudge calls them.

use std::collections::HashMap;

use gridjudge_base::Error;
use gridjudge_base::text::TextFile;
use gridjudge_puzzles::flags::{Flag, Flags, Takes, Usage};
use gridjudge_puzzles::sokoban::{
    Level, Metric, Notation, Recording, Sokoban, Solution, notation_of, solutions_for,
};
use gridjudge_puzzles::variant::Variant;
use serde_json::json;

use super::aim::Aim;
use super::generate::Recipe;
use super::generate::arguments::Arguments;
use super::{explain, hint, shrink, solver};
use crate::engine::{Answer, Engine, Generating, NoAnswer, Shown, Template};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Advice, Effort, Hint};
use crate::scheduler::Demands;
use crate::shrink::several;
use crate::{Budget, Defect, Outcome, Report};

pub struct Options {
    aim: Aim,
    notation: Notation,
    /// By the level's index, the best of the solutions given to `--improve`.
    given: HashMap<usize, Solution>,
}

impl Engine for Sokoban {
    const SOLVE: Usage = Usage {
        about: "Print MOVES PUSHES and the steps for each level: -1 if it has no solution, ? if the solver gave up",
        examples: &[
            "gridjudge solve sokoban levels.sok --time-limit 10 --json",
            "gridjudge solve sokoban level.xsb --improve mine.txt --time-limit 60",
            "gridjudge solve sokoban levels.sok --level 3 --picture solution.gif",
            "gridjudge solve sokoban map.txt --notation cody",
        ],
        files: &[],
        flags: &[
            Flag {
                name: "metric",
                takes: Takes::OneOf(&["moves+pushes", "moves", "pushes", "any"]),
                help: "What to minimise; `any` takes the first solution found",
            },
            Flag {
                name: "notation",
                takes: Takes::OneOf(&["lurd", "cody"]),
                help: "How to write the steps: as letters, or as a Cody vector",
            },
            Flag {
                name: "improve",
                takes: Takes::File,
                help: "Start from these solutions: LURD or a vector, one for each level; or a .sok with boards and solutions",
            },
        ],
    };
    const GENERATE: Usage = Usage {
        about: "Print new levels, in XSB or as digit maps",
        examples: &[
            "gridjudge generate sokoban --seed 7 --count 20 --cost 80..150 > levels.xsb",
            "gridjudge generate sokoban --size 8x7 --boxes 2 --notation cody",
        ],
        files: &[],
        flags: &[],
    };
    const TEMPLATE: Template = Template {
        rules: include_str!("template/rules.md"),
        formats: &[include_str!("template/sokoban.md"), include_str!("template/sokoban-cody.md")],
        challenge: include_str!("template/challenge.yaml"),
        generate: include_str!("template/generate.yaml"),
    };
    const VALIDATOR: &str = include_str!("validator.py");

    type Options = Options;
    type Solution = Solution;
    type Arguments = Arguments;
    type Generator = Recipe;

    fn options(flags: &Flags, chosen: &[(usize, &Level)]) -> Result<(Options, Demands), Error> {
        let aim = flags.text("metric").and_then(Metric::named).map_or(Aim::Any, Aim::Best);
        let given = match (flags.files.get("improve"), aim) {
            (None, _) => HashMap::new(),
            (Some(_), Aim::Any) => {
                return Err(Error::input(
                    "--improve needs a metric to minimise, and `any` is none",
                ));
            }
            (Some(file), aim) => read_given(file, aim.metric(), chosen)?,
        };
        let notation =
            if flags.text("notation") == Some("cody") { Notation::Cody } else { Notation::Lurd };
        Ok((
            Options { aim, notation, given },
            Demands { needs_proof: aim != Aim::Any, ..Demands::default() },
        ))
    }

    fn solve(
        (index, level): (usize, &Level),
        options: &Options,
        known: Option<&Solution>,
        budget: &Budget<'_>,
    ) -> Result<Report<Solution>, Defect> {
        solver::solve_from(level, options.aim, known.or(options.given.get(&index)), budget)
    }

    fn show<'a>(
        (index, level): (usize, &'a Level),
        options: &Options,
        report: &Report<Solution>,
    ) -> (Shown, Recording<'a>) {
        let (metric, solution) = (options.aim.metric(), report.outcome.solution());
        let given = options.given.get(&index).map(|given| given.cost(metric));
        let found = |solution: &Solution, verdict: &str| {
            let (label, cost) = (metric.name().replace('+', " + "), solution.cost(metric));
            let before = given.map_or(String::new(), |given| format!(" (given: {given})"));
            (
                solution.answer(options.notation),
                Some(format!("{label} = {cost}{before}, {verdict}")),
            )
        };
        let (text, note) = match &report.outcome {
            Outcome::Optimal(solution) => found(solution, "proved optimal"),
            Outcome::Solved(solution) => found(
                solution,
                &format!("not proved optimal; no solution costs less than {}", report.lower_bound),
            ),
            Outcome::GaveUp(_) => ("?\n".to_owned(), None),
            Outcome::Unsolvable => {
                // In a vector, -1 alone would be a step up.
                let word = if options.notation == Notation::Cody { "unsolvable" } else { "-1" };
                (format!("{word}\n"), Some("proved to have no solution".to_owned()))
            }
        };
        let (moves, pushes) =
            solution.map(Solution::counts).map(|counts| (counts.moves, counts.pushes)).unzip();
        let shown = Shown {
            metric: metric.name(),
            cost: solution.map(|solution| solution.cost(metric)),
            solution: solution.map(|solution| solution.write(options.notation)),
            fields: vec![
                ("moves", json!(moves)),
                ("pushes", json!(pushes)),
                ("given_cost", json!(given)),
            ],
            text,
            note,
        };
        (shown, Recording::of_steps(level, solution.into_iter().flat_map(Solution::steps)))
    }

    fn answer(
        input: &str,
        variant: &dyn Variant,
        metric: usize,
        budget: &Budget<'_>,
    ) -> Result<Answer, NoAnswer> {
        solver::answer(input, Metric::ALL[metric], budget, notation_of(variant))
    }

    fn hint(
        recording: &Recording<'_>,
        metric: usize,
        mut effort: Effort,
    ) -> Result<Hint<Advice>, Defect> {
        let (game, metric) = (&recording.replay.game, Metric::ALL[metric]);
        let step = hint::best_step(game, metric, &mut effort)?;
        Ok(step.map(|first| hint::way_to_a_push(game.clone(), metric, first, &mut effort)))
    }

    fn explain(
        recording: &Recording<'_>,
        metric: usize,
        effort: Effort,
    ) -> Result<Explanation, Defect> {
        explain::explain(recording, Metric::ALL[metric], effort)
    }

    fn feedback(case: &FailedCase<'_>) -> Option<Feedback> {
        explain::feedback(case)
    }

    fn generate(arguments: &Arguments) -> Result<Generating<Recipe>, Error> {
        arguments.plan()
    }

    fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Level>>, Defect> {
        Ok(shrink::small_input(number, seed)?.map(|level| vec![level]))
    }

    fn shrink(levels: &[Level]) -> Vec<Vec<Level>> {
        several(levels, shrink::smaller)
    }
}

/// Replays the file's solutions, and gives each level the cheapest of those that solve it.
fn read_given(
    file: &TextFile,
    metric: Metric,
    levels: &[(usize, &Level)],
) -> Result<HashMap<usize, Solution>, Error> {
    let texts = solutions_for(levels, &file.name, file.text.clone())?;
    if texts.iter().all(Vec::is_empty) {
        return Err(Error::in_file(&file.name, "holds no solution to improve"));
    }
    let mut given = HashMap::new();
    for (&(index, level), texts) in levels.iter().zip(texts) {
        let (mut solutions, mut flaw) = (Vec::new(), None);
        for text in texts {
            match text.record(level).map_err(|error| error.in_file(&file.name))?.solution() {
                Ok(solution) => solutions.push(solution),
                Err(found) => flaw = flaw.or(Some((text.line, found.message))),
            }
        }
        // A .sok may hold saved games beside a solution.
        match (solutions.into_iter().min_by_key(|solution| solution.cost(metric)), flaw) {
            (None, Some((line, cause))) => {
                return Err(Error::in_line(
                    &file.name,
                    line,
                    format!("no solution to level {}: {cause}", index + 1),
                ));
            }
            (best, _) => given.extend(best.map(|best| (index, best))),
        }
    }
    Ok(given)
}
