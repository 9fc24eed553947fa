//! The flags of `generate klotski`.

use gridjudge_puzzles::klotski::{Metric, write_boards};
use gridjudge_reference::generate::Order;
use gridjudge_reference::generate::klotski::Recipe;

use super::{Request, Size, as_error, refusal, shortfall};
use crate::Error;
use crate::flags::named;

/// Which boards to make.
#[derive(clap::Args)]
pub struct Flags {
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

impl Flags {
    /// What they ask for, on one thread.
    pub fn plan(&self) -> Result<(Recipe, Order), Error> {
        let &Self { ref request, size: size @ Size { width, height }, shapes, walls, metric } =
            self;
        let polyominoes = shapes == Shapes::Polyominoes;
        let recipe = Recipe { width, height, polyominoes, walls, metric };
        recipe.check().map_err(|cause| refusal("board", size, &cause))?;
        Ok((recipe, request.order(recipe.usual_costs())))
    }

    /// The boards, and why they are too few if they are.
    pub(super) fn text(&self) -> Result<(String, Option<String>), Error> {
        let ((recipe, order), mut boards) = (self.plan()?, Vec::new());
        let harvest = recipe.generate(&order, |made| boards.push(made.puzzle)).map_err(as_error)?;
        Ok((write_boards(&boards), shortfall(&order, &harvest, "board", self.metric.name())))
    }
}
