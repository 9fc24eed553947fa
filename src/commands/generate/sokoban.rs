use gridjudge_puzzles::sokoban::{Level, Metric};
use gridjudge_reference::generate::sokoban::Recipe;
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
    /// The level's width and height, with one ring of wall
    #[arg(long, value_name = "WxH", default_value = "10x10")]
    size: Size,
    /// How many boxes [default: 3, or fewer for a small size or cost]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    boxes: Option<usize>,
    /// How to write the levels; a Cody digit map gets a second ring of wall
    #[arg(long, default_value = "xsb")]
    notation: Notation,
    /// What --cost counts
    #[arg(long, default_value = "moves+pushes", value_parser = named(Metric::ALL, Metric::name))]
    metric: Metric,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Notation {
    // What `solve` calls the notation that goes with it.
    #[value(alias = "lurd")]
    Xsb,
    Cody,
}

impl Arguments {
    fn plan(&self) -> Result<(Recipe, Order), Failure> {
        let &Self { ref request, size: size @ Size { width, height }, boxes, metric, .. } = self;
        let mut recipe = Recipe { width, height, boxes: boxes.unwrap_or(1), metric };
        recipe.check().map_err(|cause| refusal("level", size, &cause))?;
        let order = request.order(recipe.usual_costs());
        recipe.boxes = boxes.unwrap_or_else(|| recipe.usual_boxes(&order.costs));
        Ok((recipe, order))
    }

    fn written(&self, level: &Level) -> String {
        match self.notation {
            Notation::Xsb => level.to_string(),
            Notation::Cody => level.to_digit_map(),
        }
    }

    /// What `run` prints, made on one thread, and why it is too little if it is.
    pub fn text(&self) -> Result<(String, Option<String>), Failure> {
        let ((recipe, order), mut levels) = (self.plan()?, Vec::new());
        let order = Order { threads: 1, ..order };
        let harvest = recipe.generate(&order, |made| levels.push(self.written(&made.puzzle)))?;
        Ok((levels.join("\n"), shortfall(&order, &harvest, "level", self.metric.name())))
    }

    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let ((recipe, order), metric) = (self.plan()?, self.metric);
        let bar = terminal::Progress::start(order.count);
        bar.say("making levels");
        let mut level = 0;
        let harvest = recipe.generate(&order, |Made { puzzle, cost }| {
            bar.advance();
            level += 1;
            let board = self.written(&puzzle);
            if json {
                let metric = metric.name();
                terminal::print_json(
                    &json!({ "level": level, "metric": metric, "cost": cost, "board": board }),
                );
            } else {
                terminal::print_raw(&format!("{}{board}", if level > 1 { "\n" } else { "" }));
            }
        })?;
        drop(bar);
        Ok(conclude(&order, &harvest, "level", metric.name()))
    }
}
