//! A packing order, and how far along it a position is.

use super::freeze::keep_frozen;
use super::terrain::Terrain;
use super::workspace::Workspace;
use crate::Limit;
use crate::sokoban::ground::bits::Bits;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::sense::Sense;

/// A box goes to `to`: the one parked on `from`, or else a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub from: Option<u16>,
    pub to: u16,
}

/// How a plan is followed.
pub struct Manner {
    /// How many stages ahead a deadline counts.
    pub foresight: usize,
    /// Whether a box may freeze on a goal only when its turn has nearly come.
    pub is_strict: bool,
}

/// A box stands on `square` in the stages from `first` up to, but not including, `end`.
struct Stay {
    square: u16,
    first: usize,
    end: usize,
}

/// Stage `k` is what the first `k` steps leave on the board.
pub struct Plan {
    stays: Vec<Stay>,
    /// The first stage in which a box on each square is cut off from the rest of the plan.
    deadlines: Vec<u32>,
    foresight: usize,
    /// Under a strict plan, the stage from which a box stays on each square.
    closings: Vec<u32>,
    /// For each stage, how many of its squares lack a box, and the exclusive or of those.
    missing: Vec<(i32, u16)>,
    /// For each stage, how many boxes have a deadline by then.
    due: Vec<u16>,
    /// The stage with one box lifted, that box's deadline, and the later stages that it can bring.
    stage: usize,
    lifted_deadline: u32,
    gains: Vec<u32>,
    changes: Vec<(i32, u16)>,
}

impl Plan {
    pub fn new(
        board: &Board,
        workspace: &mut Workspace<'_>,
        steps: &[Step],
        Manner { foresight, is_strict }: Manner,
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        let end = steps.len() + 1;
        let mut stays: Vec<Stay> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            if let Some(from) = step.from
                && let Some(parked) = stays.iter_mut().rev().find(|stay| stay.square == from)
            {
                parked.end = index + 1;
            }
            stays.push(Stay { square: step.to, first: index + 1, end });
        }
        let mut closings = vec![0; board.size];
        if is_strict {
            stays.iter().for_each(|stay| closings[usize::from(stay.square)] = stay.first as u32);
            // A box that is frozen from the start is in nobody's way.
            let mut frozen = board.start_set.clone();
            let alive = &workspace.deadlocks.bare_terrain(Sense::Push).alive;
            keep_frozen(board, alive, &mut frozen, &mut Vec::new());
            frozen.iter().for_each(|square| closings[square] = 0);
        }
        let mut deadlines = vec![u32::MAX; board.size];
        let mut open = workspace.deadlocks.bare_terrain(Sense::Push).alive.clone();
        open.subtract(&board.set_of(&Vec::from_iter(steps.iter().map(|step| step.to))));
        for stage in (1..steps.len()).step_by(steps.len() / 128 + 1) {
            let (done, ahead) = stays.split_at(stage);
            let fixed = done.iter().filter(|stay| stay.end == end);
            let fixed = Vec::from_iter(fixed.map(|stay| stay.square));
            let ahead = Vec::from_iter(ahead.iter().map(|stay| stay.square));
            let terrain = Terrain::new(
                board,
                &mut workspace.obstacles,
                Sense::Push,
                (&ahead, &fixed),
                clock,
            )?;
            for square in open.iter().filter(|&square| !terrain.alive.has(square)) {
                deadlines[square] = stage as u32;
            }
            open.keep(&terrain.alive);
        }
        Ok(Self {
            stays,
            deadlines,
            foresight,
            closings,
            missing: vec![(0, 0); end + 1],
            due: vec![0; end],
            stage: 0,
            lifted_deadline: 0,
            gains: vec![0; board.size],
            changes: Vec::new(),
        })
    }

    pub fn len(&self) -> usize {
        self.stays.len()
    }

    /// The square that the step after this stage fills.
    pub fn next_square(&self, stage: usize) -> Option<u16> {
        self.stays.get(stage).map(|stay| stay.square)
    }

    /// The box with the first deadline.
    pub fn most_urgent(&self, boxes: &[u16]) -> Option<u16> {
        boxes.iter().copied().min_by_key(|&square| self.deadlines[usize::from(square)])
    }

    /// Whether a box has frozen long before a strict plan brings one there, and so may be in the
    /// way of the steps between.
    pub fn is_overtaken(&self, stage: usize, frozen: &Bits) -> bool {
        frozen.iter().any(|square| self.closings[square] as usize > stage + self.foresight)
    }

    /// Takes in a position.
    pub fn survey(&mut self, boxes: &[u16], box_set: &Bits) {
        self.missing.fill((0, 0));
        for stay in self.stays.iter().filter(|stay| !box_set.has(stay.square.into())) {
            stay.mark_missing(&mut self.missing);
        }
        self.due.fill(0);
        for &square in boxes {
            if let Some(due) = self.due.get_mut(self.deadlines[usize::from(square)] as usize) {
                *due += 1;
            }
        }
        (1..self.due.len()).for_each(|stage| self.due[stage] += self.due[stage - 1]);
    }

    pub fn lift(&mut self, square: u16) {
        self.lifted_deadline = self.deadlines[usize::from(square)];
        self.changes.clone_from(&self.missing);
        for stay in &self.stays {
            self.gains[usize::from(stay.square)] = 0;
            if stay.square == square {
                stay.mark_missing(&mut self.changes);
            }
        }
        let (mut count, mut lacking) = (0, 0);
        for (stage, change) in self.changes[..=self.stays.len()].iter().enumerate() {
            (count, lacking) = (count + change.0, lacking ^ change.1);
            match count {
                0 => self.stage = stage,
                1 => self.gains[usize::from(lacking)] = stage as u32,
                _ => {}
            }
        }
    }

    /// The last stage whose squares all have boxes, and how many boxes are about to be cut off,
    /// with the lifted box on `square`.
    #[inline]
    pub fn progress(&self, square: usize) -> (usize, u16) {
        let stage = self.stage.max(self.gains[square] as usize);
        let horizon = (stage + self.foresight).min(self.stays.len());
        let is_due = |deadline: u32| u16::from(deadline as usize <= horizon);
        (stage, self.due[horizon] + is_due(self.deadlines[square]) - is_due(self.lifted_deadline))
    }
}

impl Stay {
    /// `changes` holds the difference of each stage from the one before.
    fn mark_missing(&self, changes: &mut [(i32, u16)]) {
        for (stage, change) in [(self.first, 1), (self.end, -1)] {
            changes[stage] = (changes[stage].0 + change, changes[stage].1 ^ self.square);
        }
    }
}
