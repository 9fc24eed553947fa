//! Klotski's searches, as the rest of gridjudge calls them.

use gridjudge_base::Error;
use gridjudge_puzzles::flags::{Flag, Flags, Takes, Usage};
use gridjudge_puzzles::klotski::{Board, Klotski, MOVE_LISTS, Metric, Replay};
use gridjudge_puzzles::variant::Variant;

use super::generate::Recipe;
use super::generate::arguments::Arguments;
use super::solver::{self, Solution};
use super::{explain, hint, shrink};
use crate::engine::{Answer, Chosen, Engine, Generating, NoAnswer, Shown, Template};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Advice, Effort, Hint};
use crate::scheduler::Demands;
use crate::shrink::several;
use crate::{Budget, Defect, Report};

/// This takes some hundredths of a second: little to repeat, and too little for several cores.
const EASY_POSITIONS: u64 = 500_000;

pub struct Options {
    metric: Metric,
    with_moves: bool,
}

impl Engine for Klotski {
    const SOLVE: Usage = Usage {
        about: "Print the fewest moves for each board: -1 if it has no solution, ? if the solver gave up",
        examples: &[
            "gridjudge solve klotski boards.txt",
            "gridjudge solve klotski boards.txt --level 2 --metric steps --moves",
        ],
        files: &[],
        flags: &[
            Flag {
                name: "metric",
                takes: Takes::OneOf(Metric::NAMES),
                help: "What counts 1: a tile's whole travel, each straight stretch, or each square",
            },
            Flag {
                name: "moves",
                takes: Takes::Nothing,
                help: "Print move lists, not just the counts",
            },
        ],
    };
    const GENERATE: Usage = Usage {
        about: "Print new boards, in the format of the Klotski problem",
        examples: &[
            "gridjudge generate klotski --seed 7 --count 3 --cost 60..100 > boards.txt",
            "gridjudge generate klotski --size 5x5 --shapes polyominoes --walls 1",
        ],
        files: &[],
        flags: &[],
    };
    const TEMPLATE: Template = Template {
        rules: include_str!("template/rules.md"),
        formats: &[include_str!("template/klotski.md"), include_str!("template/klotski-moves.md")],
        challenge: include_str!("template/challenge.yaml"),
        generate: include_str!("template/generate.yaml"),
    };
    const VALIDATOR: &str = include_str!("validator.py");

    type Options = Options;
    type Solution = Solution;
    type Arguments = Arguments;
    type Generator = Recipe;

    fn options(flags: &Flags, _: &Chosen<'_, Self>) -> Result<(Options, Demands), Error> {
        let metric = flags.text("metric").and_then(Metric::named).unwrap_or(Metric::Moves);
        let demands = Demands { easy_positions: Some(EASY_POSITIONS), ..Demands::default() };
        Ok((Options { metric, with_moves: flags.text("moves").is_some() }, demands))
    }

    fn solve(
        (_, board): (usize, &Board),
        options: &Options,
        _: Option<&Solution>,
        budget: &Budget<'_>,
    ) -> Result<Report<Solution>, Defect> {
        solver::solve(board, options.metric, budget)
    }

    fn show<'a>(
        (_, board): (usize, &'a Board),
        options: &Options,
        report: &Report<Solution>,
    ) -> (Shown, Replay<'a>) {
        let solution = report.outcome.solution();
        let moves = solution.map_or(&[][..], |solution| &solution.moves);
        let text = report.outcome.write(|solution| solver::write(solution, options.with_moves));
        let shown = Shown {
            metric: options.metric.name(),
            cost: solution.map(|solution| solution.cost),
            solution: solution
                .map(|_| Vec::from_iter(moves.iter().map(ToString::to_string)).join("\n")),
            fields: Vec::new(),
            text: if options.with_moves { text + "\n" } else { text },
            note: None,
            change: None,
        };
        (shown, Replay::of_moves(board, moves))
    }

    fn answer(
        input: &str,
        variant: &dyn Variant,
        metric: usize,
        budget: &Budget<'_>,
    ) -> Result<Answer, NoAnswer> {
        solver::answer(input, Metric::ALL[metric], budget, variant.name() == MOVE_LISTS.name())
    }

    fn hint(
        replay: &Replay<'_>,
        metric: usize,
        mut effort: Effort,
    ) -> Result<Hint<Advice>, Defect> {
        let (game, metric) = (&replay.game, Metric::ALL[metric]);
        Ok(hint::best_move(game, metric, &mut effort)?.map(|next| {
            match hint::is_free(game, &next, metric) {
                true => Advice::to_go_on(next.tile, &next.path),
                false => Advice::to_move(next.tile, &next.path),
            }
        }))
    }

    fn explain(replay: &Replay<'_>, metric: usize, effort: Effort) -> Result<Explanation, Defect> {
        explain::explain(replay, Metric::ALL[metric], effort)
    }

    fn feedback(case: &FailedCase<'_>) -> Option<Feedback> {
        match case.variant.name() == MOVE_LISTS.name() {
            true => explain::feedback_on_moves(case),
            false => explain::feedback_on_counts(case),
        }
    }

    fn generate(arguments: &Arguments) -> Result<Generating<Recipe>, Error> {
        arguments.plan()
    }

    fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Board>>, Defect> {
        shrink::small_input(number, seed)
    }

    fn shrink(boards: &[Board]) -> Vec<Vec<Board>> {
        several(boards, shrink::smaller)
    }
}
