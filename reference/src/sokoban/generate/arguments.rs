//! The flags of `generate sokoban`.

use gridjudge_base::Error;
use gridjudge_puzzles::sokoban::{CODY, LURD, Metric};

use super::Recipe;
use crate::engine::Generating;
use crate::generate::arguments::{Request, Size, metric, refusal};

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
    #[arg(long, default_value = "moves+pushes", value_parser = metric(Metric::NAMES))]
    metric: usize,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Notation {
    // What `solve` calls the notation that goes with it.
    #[value(alias = "lurd")]
    Xsb,
    Cody,
}

impl Arguments {
    pub fn plan(&self) -> Result<Generating<Recipe>, Error> {
        let &Self { ref request, size: size @ Size { width, height }, boxes, metric, .. } = self;
        let metric = Metric::ALL[metric];
        let mut recipe = Recipe { width, height, boxes: boxes.unwrap_or(1), metric };
        recipe.check().map_err(|cause| refusal("level", size, &cause))?;
        let order = request.order(recipe.usual_costs());
        recipe.boxes = boxes.unwrap_or_else(|| recipe.usual_boxes(&order.costs));
        Ok(Generating {
            generator: recipe,
            order,
            metric: metric.name(),
            variant: match self.notation {
                Notation::Xsb => &LURD,
                Notation::Cody => &CODY,
            },
        })
    }
}
