//! What a position is ranked by.

use super::position::Move;

/// Less is better in each.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// The steps of the plan, or without a plan the targets, that are still to do.
    pub unpacked: u16,
    /// Into how many parts the boxes cut the floor.
    pub regions: u16,
    /// The boxes that the plan is about to cut off.
    pub late: u16,
    /// The ways round a wall, and so between rooms, that the boxes close.
    pub loops: u8,
    /// The boxes that stand in another's way.
    pub hot: u8,
}

impl Features {
    /// The features in their order of importance, and then a tie-break.
    #[inline]
    pub fn score(self, leaning: usize) -> u64 {
        let fields =
            [self.regions.min(255), self.loops.into(), self.late.min(255), self.hot.into()];
        let fields = fields.into_iter().map(u64::from);
        fields.fold(u64::from(self.unpacked), |score, field| score << 8 | field) << 16
            | leaning.min(0xffff) as u64
    }

    /// What names a cell of the feature space.
    pub fn cell(self) -> u64 {
        u64::from(self.unpacked) << 32 | u64::from(self.regions) << 16 | u64::from(self.late)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Child {
    /// The features in their order of importance. Less is better.
    pub score: u64,
    pub features: Features,
    pub step: Move,
    /// What the move wastes, where the search has a ration.
    pub waste: u16,
}

impl Child {
    pub fn rank(&self) -> (u64, Move) {
        (self.score, self.step)
    }
}
