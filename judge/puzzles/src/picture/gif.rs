//! GIF, with one palette, and only the pixels that change from one image to the next.

use std::collections::HashMap;

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};
use tiny_skia::{Pixmap, PremultipliedColorU8};

use super::film::{Film, Frame, Pose};
use super::layout::{Layout, backdrop};
use super::raster::{Canvas, floats};
use super::shape::Colour;

/// The most images that sliding may take; a longer film slides more coarsely, or jumps.
const MAX_SLIDING_IMAGES: usize = 600;
const MAX_IMAGES_PER_SQUARE: usize = 4;
/// Each pair of colours gets this many shades between them, for smooth edges.
const SHADES: u32 = 6;
const UNCHANGED: u8 = u8::MAX;

impl Film {
    /// A still if the film has one frame, and otherwise an endless animation.
    pub fn gif(&self) -> Vec<u8> {
        self.encode().expect("images of the stated size can be written to memory")
    }

    fn encode(&self) -> Result<Vec<u8>, EncodingError> {
        let layout = Layout::captioned(self);
        let mut empty = Canvas::new(&layout);
        empty.draw(&backdrop(&self.stage));
        let image = |frame: &Frame, pieces: &[([f32; 2], bool)], is_resting: bool| {
            let mut canvas = empty.clone();
            for (piece, &(place, on_goal)) in self.stage.pieces.iter().zip(pieces) {
                canvas.draw_at(place, piece.look(on_goal));
            }
            canvas.draw(&self.stage.above);
            canvas.draw(&[layout.caption(frame)]);
            if is_resting {
                canvas.draw(&self.marks(frame));
                canvas.draw(&[layout.note(frame)]);
            }
            canvas.pixmap
        };
        let distance: usize = self.frames.iter().map(Frame::distance).sum();
        let per_square = (MAX_SLIDING_IMAGES / distance.max(1)).min(MAX_IMAGES_PER_SQUARE);
        let mut animation = Animation::new(&layout)?;
        let mut before: Vec<Pose> = Vec::new();
        for (frame, poses) in self.posed() {
            let images = (frame.distance() * per_square).max(1) as u32;
            let each = frame.travel_ms() / images;
            for number in 1..images {
                let pieces = on_the_way(frame, &before, number as f32 / images as f32);
                animation.add(image(frame, &pieces, false), each)?;
            }
            animation.add(image(frame, &standing(&poses), true), each + frame.rest_ms())?;
            before = poses;
        }
        animation.encoder.into_inner()
    }
}

fn standing(poses: &[Pose]) -> Vec<([f32; 2], bool)> {
    poses.iter().map(|pose| (floats(pose.place), pose.on_goal)).collect()
}

/// The pieces when they have come this `part` of the way from `before` to `frame`.
fn on_the_way(frame: &Frame, before: &[Pose], part: f32) -> Vec<([f32; 2], bool)> {
    let mut pieces = standing(before);
    for shift in &frame.shifts {
        let covered = part * shift.route.len() as f32;
        let leg = covered as usize;
        let from = leg.checked_sub(1).map_or(before[shift.piece].place, |leg| shift.route[leg]);
        let (from, to) = (floats(from), floats(shift.route[leg]));
        pieces[shift.piece].0 = [0, 1].map(|at| from[at] + (to[at] - from[at]) * covered.fract());
    }
    pieces
}

struct Animation {
    encoder: Encoder<Vec<u8>>,
    palette: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
    shown: Option<Pixmap>,
}

impl Animation {
    fn new(layout: &Layout) -> Result<Self, EncodingError> {
        let ([width, height], palette) = (layout.pixels(), palette());
        let mut encoder = Encoder::new(Vec::new(), width, height, palette.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, palette, nearest: HashMap::new(), shown: None })
    }

    fn add(&mut self, image: Pixmap, milliseconds: u32) -> Result<(), EncodingError> {
        let (shown, width) = (self.shown.take(), image.width() as usize);
        let rows = image.pixels().chunks(width).enumerate();
        let old_row = |y: usize| shown.as_ref().map(|shown| &shown.pixels()[y * width..][..width]);
        let changed: Vec<usize> =
            rows.clone().filter(|&(y, row)| old_row(y) != Some(row)).map(|(y, _)| y).collect();
        let (top, bottom) = (*changed.first().unwrap_or(&0), *changed.last().unwrap_or(&0));
        let mut indices = Vec::new();
        for (y, row) in rows.take(bottom + 1).skip(top) {
            let old = old_row(y);
            indices.extend(row.iter().enumerate().map(|(x, &pixel)| match old {
                Some(old) if old[x] == pixel => UNCHANGED,
                _ => self.index_of(pixel),
            }));
        }
        self.shown = Some(image);
        self.encoder.write_frame(&gif::Frame {
            delay: (milliseconds / 10) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: top as u16,
            width: width as u16,
            height: (bottom + 1 - top) as u16,
            buffer: indices.into(),
            ..gif::Frame::default()
        })
    }

    fn index_of(&mut self, pixel: PremultipliedColorU8) -> u8 {
        let wanted = [pixel.red(), pixel.green(), pixel.blue()];
        let error = |entry: [u8; 3]| -> u32 {
            entry.iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        let nearest =
            || (0..UNCHANGED).min_by_key(|&index| error(self.palette[usize::from(index)]));
        *self.nearest.entry(wanted).or_insert_with(|| nearest().unwrap_or(0))
    }
}

fn palette() -> Vec<[u8; 3]> {
    let pure = Colour::PALETTE.map(|rgb| [16, 8, 0].map(|shift| rgb >> shift & 0xff));
    let mut palette = pure.to_vec();
    for (index, one) in pure.iter().enumerate() {
        for (other, shade) in pure[..index].iter().flat_map(|c| (1..=SHADES).map(move |s| (c, s))) {
            let mixed =
                |at: usize| (one[at] * shade + other[at] * (SHADES + 1 - shade)) / (SHADES + 1);
            palette.push([0, 1, 2].map(mixed));
        }
    }
    palette.resize(usize::from(UNCHANGED) + 1, pure[0]);
    palette.into_iter().map(|entry| entry.map(|channel| channel as u8)).collect()
}
