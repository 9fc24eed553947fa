//! The flags of `generate klotski`.

use gridjudge_base::Error;
use gridjudge_puzzles::klotski::{COUNTS, Metric};

use super::Recipe;
use crate::engine::Generating;
use crate::generate::arguments::{Request, Size, metric, refusal};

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
    #[arg(long, default_value = "moves", value_parser = metric(Metric::NAMES))]
    metric: usize,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Shapes {
    Rectangles,
    Polyominoes,
}

impl Arguments {
    pub fn plan(&self) -> Result<Generating<Recipe>, Error> {
        let &Self { ref request, size: size @ Size { width, height }, shapes, walls, metric } =
            self;
        let (polyominoes, metric) = (shapes == Shapes::Polyominoes, Metric::ALL[metric]);
        let recipe = Recipe { width, height, polyominoes, walls, metric };
        recipe.check().map_err(|cause| refusal("board", size, &cause))?;
        Ok(Generating {
            generator: recipe,
            order: request.order(recipe.usual_costs()),
            metric: metric.name(),
            variant: &COUNTS,
        })
    }
}
