//! Rush Hour's searches, as the rest of gridjudge calls them.

use gridjudge_base::Error;
use gridjudge_puzzles::flags::{Flag, Flags, Takes, Usage};
use gridjudge_puzzles::rush_hour::{
    Board, Metric, Move, Replay, RushHour, parse_boards, write_list, write_moves,
};
use gridjudge_puzzles::variant::Variant;

use super::generate::{Arguments, Recipe};
use super::{explain, shrink, solver};
use crate::engine::{Answer, Chosen, Engine, Generating, NoAnswer, Shown, Template};
use crate::explain::{Explanation, FailedCase, Feedback};
use crate::hint::{Advice, Effort, Hint};
use crate::scheduler::Demands;
use crate::shrink::several;
use crate::{Budget, Defect, Report};

pub struct Options {
    metric: Metric,
    with_moves: bool,
}

impl Engine for RushHour {
    const SOLVE: Usage = Usage {
        about: "Print the fewest moves that bring car A to the right edge: -1 if it cannot get there",
        examples: &["gridjudge solve rush-hour boards.txt --moves"],
        files: &["The boards, each on one line or six [default: standard input]"],
        flags: &[
            Flag {
                name: "metric",
                takes: Takes::OneOf(Metric::NAMES),
                help: "What counts 1: a slide of any distance, or each square",
            },
            Flag { name: "moves", takes: Takes::Nothing, help: "Print the moves under each count" },
        ],
    };
    const GENERATE: Usage = Usage {
        about: "Print new boards, one on each line",
        examples: &["gridjudge generate rush-hour --seed 7 --count 5 --cost 15..25 > boards.txt"],
        files: &[],
        flags: &[],
    };
    const TEMPLATE: Template = Template {
        rules: include_str!("template/rules.md"),
        formats: &[include_str!("template/rush-hour.md")],
        challenge: include_str!("template/challenge.yaml"),
        generate: include_str!("template/generate.yaml"),
    };
    const VALIDATOR: &str = include_str!("validator.py");

    type Options = Options;
    type Solution = Vec<Move>;
    type Arguments = Arguments;
    type Generator = Recipe;

    fn options(flags: &Flags, _: &Chosen<'_, Self>) -> Result<(Options, Demands), Error> {
        let metric = flags.text("metric").and_then(Metric::named).unwrap_or(Metric::Moves);
        Ok((Options { metric, with_moves: flags.text("moves").is_some() }, Demands::default()))
    }

    fn solve(
        (_, board): (usize, &Board),
        options: &Options,
        _: Option<&Vec<Move>>,
        budget: &Budget<'_>,
    ) -> Result<Report<Vec<Move>>, Defect> {
        solver::solve(board, options.metric, budget)
    }

    fn show<'a>(
        (_, board): (usize, &'a Board),
        options: &Options,
        report: &Report<Vec<Move>>,
    ) -> (Shown, Replay<'a>) {
        let moves = report.outcome.solution().map(Vec::as_slice);
        let shown = Shown {
            metric: options.metric.name(),
            cost: moves.map(|_| report.lower_bound),
            solution: moves.map(write_moves),
            fields: Vec::new(),
            text: match options.with_moves {
                true => report.outcome.write(|moves| write_list(moves)) + "\n",
                false => report.outcome.write(|_| report.lower_bound.to_string()),
            },
            note: None,
            change: None,
        };
        (shown, Replay::of_moves(board, moves.unwrap_or_default()))
    }

    fn answer(
        input: &str,
        _: &dyn Variant,
        metric: usize,
        budget: &Budget<'_>,
    ) -> Result<Answer, NoAnswer> {
        let boards = parse_boards(input)?.boards;
        let reports = boards.iter().map(|board| solver::solve(board, Metric::ALL[metric], budget));
        Answer::of_boards(reports, "\n", |moves| write_list(moves))
    }

    fn hint(
        replay: &Replay<'_>,
        metric: usize,
        mut effort: Effort,
    ) -> Result<Hint<Advice>, Defect> {
        explain::hint(replay, Metric::ALL[metric], &mut effort)
    }

    fn explain(replay: &Replay<'_>, metric: usize, effort: Effort) -> Result<Explanation, Defect> {
        explain::explain(replay, Metric::ALL[metric], effort)
    }

    fn feedback(case: &FailedCase<'_>) -> Option<Feedback> {
        explain::feedback(case)
    }

    fn generate(arguments: &Arguments) -> Result<Generating<Recipe>, Error> {
        Ok(arguments.plan())
    }

    fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Board>>, Defect> {
        shrink::small_input(number, seed)
    }

    fn shrink(boards: &[Board]) -> Vec<Vec<Board>> {
        several(boards, shrink::smaller)
    }
}
