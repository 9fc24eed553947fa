use gridjudge_puzzles::klotski::{Metric, write_boards};
use gridjudge_reference::generate::klotski::Recipe;
use gridjudge_reference::generate::{Made, Order};
use serde_json::json;

use super::{Request, Size, conclude, refusal, shortfall};
use crate::arguments::named;
use crate::failure::{Failure, Status};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    request: Request,
    /// The field's width and height
    #[arg(long, value_name = "WxH", default_value = "4x5")]
    size: Size,
    /// With polyominoes, at least one tile is not a rectangle
    #[arg(long, default_value = "rectangles")]
    shapes: Shapes,
    /// How many squares are fixed walls
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    walls: usize,
    /// What --cost counts
    #[arg(long, default_value = "moves", value_parser = named(Metric::ALL, Metric::name))]
    metric: Metric,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Shapes {
    Rectangles,
    Polyominoes,
}

impl Arguments {
    fn plan(&self) -> Result<(Recipe, Order), Failure> {
        let &Self { ref request, size: size @ Size { width, height }, shapes, walls, metric } =
            self;
        let polyominoes = shapes == Shapes::Polyominoes;
        let recipe = Recipe { width, height, polyominoes, walls, metric };
        recipe.check().map_err(|cause| refusal("board", size, &cause))?;
        Ok((recipe, request.order(recipe.usual_costs())))
    }

    /// What `run` prints, made on one thread, and why it is too little if it is.
    pub fn text(&self) -> Result<(String, Option<String>), Failure> {
        let ((recipe, order), mut boards) = (self.plan()?, Vec::new());
        let order = Order { threads: 1, ..order };
        let harvest = recipe.generate(&order, |made| boards.push(made.puzzle))?;
        Ok((write_boards(&boards), shortfall(&order, &harvest, "board", self.metric.name())))
    }

    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let ((recipe, order), metric) = (self.plan()?, self.metric);
        let bar = terminal::Progress::start(order.count);
        bar.say("making boards");
        let mut boards = Vec::new();
        let harvest = recipe.generate(&order, |Made { puzzle, cost }| {
            bar.advance();
            if json {
                let (level, board) = (boards.len() + 1, puzzle.to_string());
                let metric = metric.name();
                terminal::print_json(
                    &json!({ "level": level, "metric": metric, "cost": cost, "board": board }),
                );
            }
            boards.push(puzzle);
        })?;
        drop(bar);
        // The first line is their number, which is known only now.
        if !json && !boards.is_empty() {
            terminal::print_raw(&write_boards(&boards));
        }
        Ok(conclude(&order, &harvest, "board", metric.name()))
    }
}
