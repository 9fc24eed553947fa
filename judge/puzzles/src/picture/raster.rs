//! Shapes as pixels.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{
    ColorU8, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Stroke, StrokeDash, Transform,
};

use super::layout::{CHARACTER_WIDTH, Layout};
use super::shape::{Colour, DASHES, Figure, SQUARE, Segment, Shape};
use crate::grid::Point;

#[derive(Clone)]
pub struct Canvas {
    pub pixmap: Pixmap,
    view: Transform,
}

impl Canvas {
    pub fn new(layout: &Layout) -> Self {
        let [width, height] = layout.pixels().map(u32::from);
        let mut pixmap = Pixmap::new(width, height).expect("a layout has a small positive size");
        pixmap.fill(tiny_skia::Color::WHITE);
        let [x, y] = floats(layout.corner);
        let view = Transform::from_scale(layout.scale(), layout.scale()).pre_translate(-x, -y);
        Self { pixmap, view }
    }

    pub fn draw(&mut self, shapes: &[Shape]) {
        self.draw_at([0.0; 2], shapes);
    }

    /// `place` is in squares.
    pub fn draw_at(&mut self, place: [f32; 2], shapes: &[Shape]) {
        let view = self.view.pre_translate(place[0] * SQUARE as f32, place[1] * SQUARE as f32);
        for shape in shapes {
            self.shape(shape, view);
        }
    }

    /// Gives `None` for a shape with nothing in it.
    fn shape(&mut self, shape: &Shape, view: Transform) -> Option<()> {
        match shape {
            Shape::Fill(figure, colour) => self.pixmap.fill_path(
                &path(figure)?,
                &paint(*colour),
                FillRule::Winding,
                view,
                None,
            ),
            Shape::Stroke { figure, colour, width, dashed } => {
                let stroke = Stroke {
                    width: *width as f32,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    dash: StrokeDash::new(DASHES.to_vec(), 0.0).filter(|_| *dashed),
                    ..Stroke::default()
                };
                self.pixmap.stroke_path(&path(figure)?, &paint(*colour), &stroke, view, None);
            }
            Shape::Text { at, size, colour, text } => {
                let line = lettering(text, *colour)?;
                let (width, height) = (line.width() as f32, line.height() as f32);
                let scale = text.len() as f32 * *size as f32 * CHARACTER_WIDTH / width;
                let [x, y] = floats(*at);
                let view = view.pre_translate(x, y).pre_scale(scale, scale);
                let view = view.pre_translate(-width / 2.0, -height / 2.0);
                let smooth = PixmapPaint { quality: FilterQuality::Bilinear, ..Default::default() };
                self.pixmap.draw_pixmap(0, 0, line.as_ref(), &smooth, view, None);
            }
        }
        Some(())
    }
}

pub fn floats(point: Point) -> [f32; 2] {
    [point.x as f32, point.y as f32]
}

fn paint(colour: Colour) -> Paint<'static> {
    let [_, red, green, blue] = colour.rgb().to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn path(figure: &Figure) -> Option<Path> {
    let mut path = PathBuilder::new();
    match figure {
        Figure::Circle(at, radius) => path.push_circle(at.x as f32, at.y as f32, *radius as f32),
        Figure::Path(segments) => segments.iter().for_each(|segment| match *segment {
            Segment::Move(to) => path.move_to(to.x as f32, to.y as f32),
            Segment::Line(to) => path.line_to(to.x as f32, to.y as f32),
            Segment::Curve(via, to) => {
                path.quad_to(via.x as f32, via.y as f32, to.x as f32, to.y as f32)
            }
            Segment::Close => path.close(),
        }),
    }
    path.finish()
}

/// A line of text in a font that is part of the binary, so that every machine draws the same.
fn lettering(text: &str, colour: Colour) -> Option<Pixmap> {
    let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size32);
    let glyphs: Vec<_> = text.chars().filter_map(glyph).collect();
    let (width, height) = glyphs.first().map(|glyph| (glyph.width(), glyph.height()))?;
    let mut line = Pixmap::new((width * glyphs.len()) as u32, height as u32)?;
    let [_, red, green, blue] = colour.rgb().to_be_bytes();
    let row = |y| glyphs.iter().flat_map(move |glyph| &glyph.pixels()[y * width..][..width]);
    let coverage = (0..height).flat_map(row);
    for (pixel, &alpha) in line.pixels_mut().iter_mut().zip(coverage) {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    Some(line)
}
