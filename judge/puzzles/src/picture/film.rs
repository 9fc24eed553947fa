//! A solution as a limited number of frames.

use std::collections::BTreeSet;

use super::{Mark, Remark, Shape};
use crate::grid::{Grid, Point};
use crate::playback::Playback;

/// A recorded solution that can be drawn.
pub trait Scene: Playback {
    fn stage(&self) -> Stage;

    fn poses(&self) -> Vec<Pose>;

    fn counts(&self) -> Vec<(&'static str, u64)>;

    /// A piece that the next move takes further than one square, and the places on its way.
    fn next_route(&self) -> Option<(usize, Vec<Point>)> {
        None
    }

    fn ending(&self) -> Remark;
}

pub struct Stage {
    /// The top left and bottom right of the squares that are drawn.
    pub(crate) corners: [Point; 2],
    /// What the puzzle's messages call the first row and column.
    pub(crate) first_number: i32,
    /// The board without pieces, as text.
    pub(crate) symbols: Grid<char>,
    pub(crate) below: Vec<Shape>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) above: Vec<Shape>,
}

/// Something that moves, drawn as if its place were 0 : 0.
pub struct Piece {
    pub(crate) squares: Vec<Point>,
    /// Off a goal, and on one.
    pub(crate) symbols: [char; 2],
    /// Off a goal; and on one, if that looks different.
    pub(crate) looks: Vec<Vec<Shape>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub(crate) place: Point,
    pub(crate) on_goal: bool,
}

/// How a piece gets from one frame to the next.
pub(super) struct Shift {
    pub piece: usize,
    /// The places that it passes, ending where it stops. With one, it may have come from anywhere.
    pub route: Vec<Point>,
    pub on_goal: bool,
}

pub struct Frame {
    pub(super) counts: Vec<(&'static str, u64)>,
    /// In the first frame, every piece has one.
    pub(super) shifts: Vec<Shift>,
    /// Whether the pieces slide here, and do not jump.
    pub(super) slides: bool,
    /// The words of this moment's remarks; may be empty.
    pub note: String,
    pub marks: Vec<Mark>,
}

pub struct Film {
    pub(super) title: String,
    pub(super) stage: Stage,
    /// There is at least one.
    pub(super) frames: Vec<Frame>,
    /// How many moves lie between two frames, at most.
    pub(super) stride: u64,
}

#[derive(Clone, Copy)]
pub enum Span {
    /// All, or of a longer solution an even sample. The moments that have remarks are always kept.
    Whole { max_moves: u64 },
    /// Only the one after this many moves, or else the last.
    After(u64),
}

const STEP_MS: u32 = 160;
const JUMP_MS: u32 = 80;
const START_MS: u32 = 800;
const REMARK_MS: u32 = 2400;

impl Film {
    pub fn of(title: &str, scene: impl Scene, remarks: &[Remark], span: Span) -> Self {
        match span {
            Span::Whole { max_moves } => {
                let last = scene.length();
                let stride = last.div_ceil(max_moves).max(1);
                let remarked = remarks.iter().map(|remark| remark.after);
                let moments = (0..last).step_by(stride as usize).chain(remarked).chain([last]);
                Self::of_moments(title, scene, remarks, &moments.collect(), stride)
            }
            Span::After(moves) => {
                let moment = BTreeSet::from([moves.min(scene.length())]);
                Self::of_moments(title, scene, remarks, &moment, 1)
            }
        }
    }

    fn of_moments(
        title: &str,
        mut scene: impl Scene,
        remarks: &[Remark],
        moments: &BTreeSet<u64>,
        stride: u64,
    ) -> Self {
        let (stage, ending) = (scene.stage(), scene.ending());
        let mut frames = Vec::new();
        let mut before: Vec<Pose> = Vec::new();
        for &moment in moments {
            let slides = stride == 1 && !frames.is_empty();
            let mut detour = slides.then(|| scene.next_route()).flatten();
            scene = scene.after(moment);
            let poses = scene.poses();
            let shifts = poses.iter().enumerate().filter_map(|(piece, pose)| {
                let route = detour.take_if(|(moved, _)| *moved == piece).map(|(_, route)| route);
                let route = route.or((before.get(piece) != Some(pose)).then(|| vec![pose.place]))?;
                Some(Shift { piece, route, on_goal: pose.on_goal })
            });
            let here = || remarks.iter().chain([&ending]).filter(|remark| remark.after == moment);
            let words: Vec<&str> =
                here().map(|remark| &*remark.text).filter(|text| !text.is_empty()).collect();
            frames.push(Frame {
                counts: scene.counts(),
                shifts: shifts.collect(),
                slides,
                note: words.join("; "),
                marks: here().flat_map(|remark| remark.marks.clone()).collect(),
            });
            before = poses;
        }
        Self { title: title.to_owned(), stage, frames, stride }
    }

    /// How many moves lie between two frames, at most: 1 unless the film is sampled.
    pub fn stride(&self) -> u64 {
        self.stride
    }

    /// Each frame with its position as text.
    pub fn in_symbols(&self) -> impl Iterator<Item = (&Frame, Grid<char>)> {
        self.posed().map(|(frame, poses)| {
            let mut symbols = self.stage.symbols.clone();
            for (piece, pose) in self.stage.pieces.iter().zip(poses) {
                for &offset in &piece.squares {
                    symbols[pose.place + offset] = piece.symbols[usize::from(pose.on_goal)];
                }
            }
            (frame, symbols)
        })
    }

    pub(super) fn posed(&self) -> impl Iterator<Item = (&Frame, Vec<Pose>)> {
        let first: Vec<Pose> = self.frames[0].shifts.iter().map(Shift::end).collect();
        self.frames.iter().scan(first, |poses, frame| {
            frame.shifts.iter().for_each(|shift| poses[shift.piece] = shift.end());
            Some((frame, poses.clone()))
        })
    }

    pub(super) fn marks(&self, frame: &Frame) -> Vec<Shape> {
        frame.marks.iter().flat_map(|mark| mark.shapes(self.stage.corners)).collect()
    }
}

impl Piece {
    pub(super) fn look(&self, on_goal: bool) -> &[Shape] {
        self.looks.get(usize::from(on_goal)).unwrap_or(&self.looks[0])
    }
}

impl Shift {
    pub fn end(&self) -> Pose {
        Pose { place: self.route[self.route.len() - 1], on_goal: self.on_goal }
    }
}

impl Frame {
    pub fn caption(&self) -> String {
        let counts = self.counts.iter().map(|(name, count)| format!("{name} {count}"));
        counts.collect::<Vec<_>>().join(", ")
    }

    /// The time from leaving the frame before to leaving this one.
    pub fn milliseconds(&self) -> u32 {
        self.travel_ms() + self.rest_ms()
    }

    /// How many squares the pieces slide.
    pub(super) fn distance(&self) -> usize {
        let routes = self.shifts.iter().map(|shift| shift.route.len());
        if self.slides { routes.max().unwrap_or(0) } else { 0 }
    }

    pub(super) fn travel_ms(&self) -> u32 {
        self.distance() as u32 * STEP_MS
    }

    pub(super) fn rest_ms(&self) -> u32 {
        let is_start = self.counts.iter().all(|&(_, count)| count == 0);
        match (self.note.is_empty(), is_start, self.distance()) {
            (false, ..) => REMARK_MS,
            (_, true, _) => START_MS,
            (.., 0) => JUMP_MS,
            _ => 0,
        }
    }
}
