//! The flags of `generate sokoban`.

use gridjudge_puzzles::sokoban::{Level, Metric};
use gridjudge_reference::generate::Order;
use gridjudge_reference::generate::sokoban::Recipe;

use super::{Request, Size, as_error, refusal, shortfall};
use crate::Error;
use crate::flags::named;

/// Which levels to make.
#[derive(clap::Args)]
pub struct Flags {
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

impl Flags {
    /// What they ask for, on one thread.
    pub fn plan(&self) -> Result<(Recipe, Order), Error> {
        let &Self { ref request, size: size @ Size { width, height }, boxes, metric, .. } = self;
        let mut recipe = Recipe { width, height, boxes: boxes.unwrap_or(1), metric };
        recipe.check().map_err(|cause| refusal("level", size, &cause))?;
        let order = request.order(recipe.usual_costs());
        recipe.boxes = boxes.unwrap_or_else(|| recipe.usual_boxes(&order.costs));
        Ok((recipe, order))
    }

    /// In the chosen notation.
    pub fn written(&self, level: &Level) -> String {
        match self.notation {
            Notation::Xsb => level.to_string(),
            Notation::Cody => level.to_digit_map(),
        }
    }

    /// The levels, and why they are too few if they are.
    pub(super) fn text(&self) -> Result<(String, Option<String>), Error> {
        let ((recipe, order), mut levels) = (self.plan()?, Vec::new());
        let harvest = recipe
            .generate(&order, |made| levels.push(self.written(&made.puzzle)))
            .map_err(as_error)?;
        Ok((levels.join("\n"), shortfall(&order, &harvest, "level", self.metric.name())))
    }
}
