//! Sokoban's searches, as the rest of gridjudge calls them.

use std::collections::HashMap;

use gridjudge_base::{Error, files};
use gridjudge_puzzles::flags::{Flag, Flags, Takes, Usage};
use gridjudge_puzzles::sokoban::{
    Level, Metric, Notation, Recording, Sokoban, Solution, notation_of,
};
use gridjudge_puzzles::variant::Variant;
use serde_json::json;

use super::aim::Aim;
use super::collection::{self, Best};
use super::generate::Recipe;
use super::generate::arguments::Arguments;
use super::{explain, hint, shrink, solver};
use crate::engine::{
    Answer, Change, Chosen, Engine, Gain, Generating, NoAnswer, Shown, Template, WriteBack,
};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Advice, Effort, Hint};
use crate::scheduler::Demands;
use crate::shrink::several;
use crate::{Budget, Defect, Outcome, Report};

pub struct Options {
    aim: Aim,
    notation: Notation,
    /// By the level's index, what `--improve` starts from.
    given: HashMap<usize, Best>,
    /// Likewise what the file holds, if it is to be written back.
    stored: Option<HashMap<usize, Best>>,
}

impl Engine for Sokoban {
    const SOLVE: Usage = Usage {
        about: "Print MOVES PUSHES and the steps for each level: -1 if it has no solution, ? if the solver gave up",
        examples: &[
            "gridjudge solve sokoban levels.sok --time-limit 10 --json",
            "gridjudge solve sokoban mine.sok --improve --output mine.sok --metric pushes/moves --time-limit 60",
            "gridjudge solve sokoban level.xsb --improve mine.txt --time-limit 60",
            "gridjudge solve sokoban levels.sok --level 3 --picture solution.gif",
            "gridjudge solve sokoban map.txt --notation cody",
        ],
        files: &[],
        flags: &[
            Flag {
                name: "metric",
                takes: Takes::OneOf(&[
                    "moves+pushes",
                    "moves",
                    "pushes",
                    "moves/pushes",
                    "pushes/moves",
                    "any",
                ]),
                help: "What to minimise: after a `/` comes the count that breaks ties, and `any` takes the first solution found",
            },
            Flag {
                name: "notation",
                takes: Takes::OneOf(&["lurd", "cody"]),
                help: "How to write the steps: as letters, or as a Cody vector",
            },
            Flag {
                name: "improve",
                takes: Takes::OptionalFile,
                help: "Start from these solutions: LURD or a vector, one for each level; or a .sok with boards and solutions [default: those stored with the levels]",
            },
            Flag {
                name: "output",
                takes: Takes::Destination,
                help: "Write the collection with the better solutions added, and print a table of before and after; OUT may be FILE",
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
    const WRITE_BACK: Option<WriteBack> = Some(collection::write_back);

    type Options = Options;
    type Solution = Solution;
    type Arguments = Arguments;
    type Generator = Recipe;

    fn options(flags: &Flags, chosen: &Chosen<'_, Self>) -> Result<(Options, Demands), Error> {
        let (aim, file) = (aim_of(flags), flags.files.get("improve"));
        let (improves_own, output) = (flags.text("improve").is_some(), flags.text("output"));
        if aim == Aim::Any && (improves_own || file.is_some()) {
            return Err(Error::input("--improve needs a metric to minimise, and `any` is none"));
        }
        if let Some(name) = output.filter(|name| files::extension(name) == "slc") {
            let cause = "SLC has no place for solutions; name a .sok file";
            return Err(Error::in_file(name.as_ref(), cause));
        }
        let stored = (improves_own || output.is_some()).then(|| collection::stored(chosen, aim));
        let given = match file {
            Some(file) => collection::given(file, chosen, aim)?,
            None => stored.as_ref().filter(|_| improves_own).cloned().unwrap_or_default(),
        };
        let notation =
            if flags.text("notation") == Some("cody") { Notation::Cody } else { Notation::Lurd };
        Ok((
            Options { aim, notation, given, stored: stored.filter(|_| output.is_some()) },
            Demands { needs_proof: aim != Aim::Any, ..Demands::default() },
        ))
    }

    fn solve(
        (index, level): (usize, &Level),
        options: &Options,
        known: Option<&Solution>,
        budget: &Budget<'_>,
    ) -> Result<Report<Solution>, Defect> {
        let given = options.given.get(&index).and_then(|given| given.start.as_ref());
        solver::solve_from(level, options.aim, known.or(given), budget)
    }

    fn show<'a>(
        (index, level): (usize, &'a Level),
        options: &Options,
        report: &Report<Solution>,
    ) -> (Shown, Recording<'a>) {
        let (metric, solution) = (options.aim.metric(), report.outcome.solution());
        let name = if options.aim == Aim::Any { metric.name() } else { options.aim.name() };
        let given = options.given.get(&index).and_then(|given| given.start.as_ref());
        let found = |solution: &Solution, verdict: &str| {
            let (label, cost) = (name.replace('+', " + "), options.cost(solution));
            let before = given.map(|given| format!(" (given: {})", options.cost(given)));
            (
                solution.answer(options.notation),
                Some(format!("{label} = {cost}{}, {verdict}", before.unwrap_or_default())),
            )
        };
        let (text, note) = match &report.outcome {
            Outcome::Optimal(solution) => found(solution, "proved optimal"),
            Outcome::Solved(solution) => {
                let unit = if name == metric.name() {
                    String::new()
                } else {
                    format!(" in {}", metric.name())
                };
                let bound = report.lower_bound;
                found(
                    solution,
                    &format!("not proved optimal; no solution costs less than {bound}{unit}"),
                )
            }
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
            metric: name,
            cost: solution.map(|solution| solution.cost(metric)),
            solution: solution.map(|solution| solution.write(options.notation)),
            fields: vec![
                ("moves", json!(moves)),
                ("pushes", json!(pushes)),
                ("given_cost", json!(given.map(|given| given.cost(metric)))),
                ("given_moves", json!(given.map(|given| given.counts().moves))),
                ("given_pushes", json!(given.map(|given| given.counts().pushes))),
            ],
            text,
            note,
            change: options.change(index, &report.outcome),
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
        // A game in reverse mode that fails stands for no steps.
        if recording.is_reversed && recording.solution().is_err() {
            return Ok(Explanation::default());
        }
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

pub(super) fn aim_of(flags: &Flags) -> Aim {
    flags.text("metric").and_then(Aim::named).unwrap_or(Aim::Any)
}

impl Options {
    /// The cost in words, with the second count where that is proved too.
    fn cost(&self, solution: &Solution) -> String {
        match (self.aim, self.aim.rank(solution)) {
            (Aim::Best(_) | Aim::Any, _) => solution.cost(self.aim.metric()).to_string(),
            (_, (first, second)) => format!("{first}/{second}"),
        }
    }

    fn change(&self, index: usize, outcome: &Outcome<Solution>) -> Option<Change> {
        let before = self.stored.as_ref()?[&index].solution.as_ref();
        let better = outcome.solution().filter(|found| self.aim.beats(found, before));
        let counts = |solution: &Solution| vec![solution.counts().moves, solution.counts().pushes];
        // A file has no way to write the solution of a level that starts solved.
        let gain = better.filter(|better| better.counts().moves > 0).map(|better| Gain {
            index,
            solution: better.write(Notation::Lurd),
            is_optimal: matches!(outcome, Outcome::Optimal(_)),
        });
        let after = better.filter(|_| gain.is_some()).or(before);
        Some(Change { before: before.map(counts), after: after.map(counts), gain })
    }
}
