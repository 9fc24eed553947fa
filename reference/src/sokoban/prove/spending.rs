//! What the proving search has spent, and what it has shown so far.

use crate::budget::Meter;
use crate::{Limit, Progress};

/// The clock is read after about this many squares have been walked.
const SQUARES_BETWEEN_CHECKS: usize = 1 << 13;

pub struct Spending<'a> {
    meter: &'a Meter<'a>,
    pub progress: Progress,
    /// How many calls go by between two looks at the meter, and how many are left.
    stride: usize,
    countdown: usize,
}

impl<'a> Spending<'a> {
    pub fn new(meter: &'a Meter<'a>, squares: usize) -> Self {
        let stride = SQUARES_BETWEEN_CHECKS / squares;
        Self { meter, progress: Progress::default(), stride, countdown: 0 }
    }

    /// Notes a piece of work, in which this many positions were new.
    #[inline]
    pub fn count(&mut self, positions: u64) -> Result<(), Limit> {
        self.progress.positions += positions;
        if self.countdown > 0 {
            self.countdown -= 1;
            return self.meter.check_positions(self.progress.positions);
        }
        self.countdown = self.stride;
        self.check()
    }

    fn check(&self) -> Result<(), Limit> {
        // The quota refuses memory before it is taken, so there is none for the meter to check.
        self.meter.check(self.progress, 0)
    }
}
