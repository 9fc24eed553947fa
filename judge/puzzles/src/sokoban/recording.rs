//! Solutions that are kept, to be drawn or explained.

use gridjudge_base::text::{ParseError, Scanner};

use super::replay::Trail;
use super::solution::{find_start, replay_as};
use super::{Game, Level, Notation, Replay, Solution, Strides, vector};
use crate::grid::{Direction, Point};
use crate::playback::Playback;
use crate::variant::{Author, Flaw};

#[derive(Clone, Debug)]
pub struct Recording<'a> {
    pub replay: Replay,
    /// For a vector that fails: a mix-up of rows and columns under which it solves the level.
    pub swapped: Option<Strides>,
    /// Whether it was written in reverse mode. If it solves the level, the steps are the pushes
    /// that it stands for. If not, there are none, and the game has boxes and goals exchanged.
    pub is_reversed: bool,
    level: &'a Level,
    trail: Trail,
}

impl<'a> Recording<'a> {
    /// Reads a program's output in the notation `owed`, or else a solution as a person saved it.
    pub fn read(level: &'a Level, text: &[u8], owed: Option<Notation>) -> Result<Self, ParseError> {
        let author = if owed.is_some() { Author::Program } else { Author::Person };
        let open = || {
            let mut scanner = Scanner::new(text);
            scanner.skip_space();
            (owed.unwrap_or_else(|| find_start(&mut scanner)), scanner)
        };
        let (notation, mut scanner) = open();
        let replay = replay_as(level, &mut scanner, notation, author, Self::start(level))?;
        let solves_with = |strides: &Strides| {
            let mut replay = Replay::new(level);
            let read = vector::play(&mut open().1, *strides, author, &mut replay);
            read.is_ok() && replay.flaw().is_none()
        };
        let swapped = match notation {
            Notation::Cody if replay.flaw().is_some() => {
                mix_ups(level).into_iter().find(solves_with)
            }
            _ => None,
        };
        Ok(Self::finish(level, replay, swapped))
    }

    pub fn of_steps(level: &'a Level, steps: impl IntoIterator<Item = Direction>) -> Self {
        let mut replay = Self::start(level);
        steps.into_iter().for_each(|step| _ = replay.step(step));
        Self::finish(level, replay, None)
    }

    /// A replay whose steps were not kept.
    pub(super) fn without_steps(level: &'a Level, replay: Replay) -> Self {
        Self::finish(level, replay, None)
    }

    pub fn level(&self) -> &'a Level {
        self.level
    }

    pub fn steps(&self) -> impl Iterator<Item = Direction> {
        (0..self.trail.length).map(|index| self.trail.get(index))
    }

    /// Its steps if they solve the level, whatever was claimed of them.
    pub fn solution(&self) -> Result<Solution, Flaw> {
        match (Replay { claim: None, ..self.replay.clone() }).flaw() {
            Some(flaw) => Err(flaw),
            None => Solution::checked(self.level, &Vec::from_iter(self.steps())),
        }
    }

    pub fn playback(&self) -> Cursor<'_> {
        let squares = self.level.squares();
        let boxes = squares.points().filter(|&point| squares[point].boxed).collect();
        Cursor { game: Game::new(self.level), boxes, recording: self }
    }

    fn start(level: &Level) -> Replay {
        Replay { trail: Some(Trail::default()), ..Replay::new(level) }
    }

    fn finish(level: &'a Level, mut replay: Replay, swapped: Option<Strides>) -> Self {
        Self {
            trail: replay.trail.take().unwrap_or_default(),
            replay,
            swapped,
            is_reversed: false,
            level,
        }
    }
}

/// A row-major matrix; the two directions exchanged; the number of columns taken for `nr`.
fn mix_ups(level: &Level) -> [Strides; 3] {
    let (rows, columns) = (level.cody_rows(), level.cody_columns());
    [(1, columns), (1, rows), (columns, 1)].map(|(right, down)| Strides { right, down })
}

#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    pub game: Game,
    /// Each box keeps its index, so that a picture can follow it.
    pub(super) boxes: Vec<Point>,
    pub(super) recording: &'a Recording<'a>,
}

impl Playback for Cursor<'_> {
    fn played(&self) -> u64 {
        self.game.moves()
    }

    fn length(&self) -> u64 {
        self.recording.trail.length as u64
    }

    fn advance(&mut self) {
        let direction = self.recording.trail.get(self.played() as usize);
        if self.game.step(direction).expect("only legal steps are kept") {
            let from = self.game.player();
            let pushed = self.boxes.iter_mut().find(|place| **place == from);
            *pushed.expect("a push moves a box") = from.step(direction);
        }
    }
}
