//! The choices in which searches from both ends differ. No one style suits most hard levels.

use crate::sokoban::ground::bits::Random;

/// What sets one search apart from the next.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// How many pushes a closed region counts as.
    pub region_price: u32,
    /// What doubling its turns adds to a cell's score.
    pub fatigue: u32,
    pub grouping: Grouping,
    /// Whether a cell gives out its newest position, and not one at random.
    pub is_deep: bool,
    /// Whether only the closed regions with work in them or beside them count.
    pub spares_finished: bool,
    /// What an empty target adds at the far end of the board, seen from the player's start. It
    /// makes a search finish those first, and not cut itself off from them.
    pub far_price: u32,
}

/// What the positions of a cell share, besides their regions.
#[derive(Clone, Copy, Debug)]
pub enum Grouping {
    Distance,
    /// The frozen boxes and about the distance, so that each way of packing gets its turns.
    Packing,
    /// Also the square of the last push, so that each part of the board does.
    PackingAndPlace,
}

impl Style {
    /// The one that does best when it is given long.
    pub const STEADY: Self = Self {
        region_price: 3,
        fatigue: 1,
        grouping: Grouping::Packing,
        is_deep: true,
        spares_finished: false,
        far_price: 0,
    };

    pub fn random(random: &mut Random) -> Self {
        Self {
            region_price: random.pick(&[1, 2, 3, 5]),
            fatigue: random.pick(&[1, 2, 2, 4]),
            grouping: random.pick(&[
                Grouping::Distance,
                Grouping::Packing,
                Grouping::PackingAndPlace,
            ]),
            is_deep: random.below(2) == 0,
            spares_finished: random.below(2) == 0,
            far_price: random.pick(&[0, 2, 3, 5]),
        }
    }
}
