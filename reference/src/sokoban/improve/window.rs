//! A stretch of a solution in which a few boxes are set free, while the others keep their pushes.

use std::ops::Range;

use super::line::Line;
use crate::Limit;
use crate::sokoban::ground::bits::Random;
use crate::sokoban::ground::board::{Board, Push};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::walk::{Walker, map_of};

pub const MOST_FREE: usize = 5;
/// A window reaches up to this many pushes each way, or up to 32 times as many.
const LEAST_REACH: usize = 16;
/// The estimates of one window take no more than this, nor more than half of the memory limit.
const MOST_BYTES: u64 = 64 << 20;

/// The time before one kept push, or after the last.
#[derive(Clone, Copy)]
pub struct Gap {
    /// Where the kept push before it leaves the player.
    pub entrance: usize,
    /// Where the player must be at its end. Anywhere, at the end of the solution.
    pub exit: Option<usize>,
    pub push: Option<Push>,
    /// Whether the free boxes may move in it.
    pub is_open: bool,
}

pub struct Window {
    /// Its place among the solution's pushes.
    pub range: Range<usize>,
    pub player: usize,
    /// Where the boxes stand at its start.
    pub fixed: Vec<u16>,
    pub free: Vec<u16>,
    /// Where the free boxes must end, in any order.
    pub targets: Vec<u16>,
    pub gaps: Vec<Gap>,
}

impl Window {
    /// The line must have a push. The estimates take `gap_bytes` for each gap.
    pub fn choose(
        board: &Board,
        line: &Line,
        gap_bytes: usize,
        random: &mut Random,
        clock: &mut Clock<'_>,
    ) -> Result<Self, Limit> {
        let all = &line.pushes;
        let centre = random.below(all.len());
        let most_gaps = (clock.memory() / 2).min(MOST_BYTES) as usize / gap_bytes;
        let reach = (LEAST_REACH << random.below(6)).min(most_gaps.div_ceil(2).max(1));
        let range = centre.saturating_sub(random.below(reach))
            ..all.len().min(centre + 1 + random.below(reach));
        clock.tick(all.len() / 2 + board.size)?;

        let mut boxes = board.starts.clone();
        let mut box_on = vec![0; board.size];
        boxes.iter().enumerate().for_each(|(index, &at)| box_on[usize::from(at)] = index);
        let mut play = |push: &Push, boxes: &mut [u16]| {
            let (index, to) = (box_on[usize::from(push.square)], push.target(board));
            (box_on[to], boxes[index]) = (index, to as u16);
            index
        };
        all[..range.start].iter().for_each(|push| _ = play(push, &mut boxes));
        let before = boxes.clone();
        let movers = Vec::from_iter(all[range.clone()].iter().map(|push| play(push, &mut boxes)));
        let chosen = choose_boxes(&movers, movers[centre - range.start], random);

        let player = range.start.checked_sub(1).map_or(board.player, |at| all[at].square.into());
        let (mut gaps, mut entrance, mut last) = (Vec::new(), player, None);
        // Breaking off one box's run of pushes seldom pays.
        let opens_turns = random.below(5) == 0;
        for (&push, &mover) in all[range.clone()].iter().zip(&movers) {
            if !chosen.contains(&mover) {
                let stand = push.stand(board);
                let is_open = last != Some(mover) || opens_turns && stand != entrance;
                gaps.push(Gap { entrance, exit: Some(stand), push: Some(push), is_open });
                entrance = push.square.into();
            }
            last = Some(mover);
        }
        let exit = all.get(range.end).map(|push| push.stand(board));
        gaps.push(Gap { entrance, exit, push: None, is_open: true });
        let fixed = (0..before.len()).filter(|index| !chosen.contains(index));
        Ok(Self {
            range,
            player,
            fixed: fixed.map(|index| before[index]).collect(),
            free: chosen.iter().map(|&index| before[index]).collect(),
            targets: chosen.iter().map(|&index| boxes[index]).collect(),
            gaps,
        })
    }

    /// Puts other pushes, which have the same effect, in the place of its own in the line.
    pub fn replace(
        &self,
        board: &Board,
        line: &mut Line,
        pushes: &[Push],
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let range = self.range.start..line.pushes.len().min(self.range.end + 1);
        let pushes = [pushes, &line.pushes[self.range.end..range.end]].concat();
        let map = map_of(board, &[&self.fixed[..], &self.free].concat());
        let walks = walker.lengths(board, map, self.player, &pushes, clock)?;
        line.walks.splice(range.clone(), walks);
        line.pushes.splice(range, pushes);
        Ok(())
    }
}

/// `first`, and mostly such boxes as move just before or after one that is already chosen.
fn choose_boxes(movers: &[usize], first: usize, random: &mut Random) -> Vec<usize> {
    let mut turns = movers.to_vec();
    turns.dedup();
    let mut chosen = vec![first];
    for _ in 0..random.below(MOST_FREE) {
        let anywhere = random.below(3) == 0;
        let pairs = turns.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
        let pairs = pairs.filter(|(a, b)| (anywhere || chosen.contains(a)) && !chosen.contains(b));
        let candidates = Vec::from_iter(pairs.map(|pair| pair.1));
        if !candidates.is_empty() {
            chosen.push(random.pick(&candidates));
        }
    }
    chosen
}
