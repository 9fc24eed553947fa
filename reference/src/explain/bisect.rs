//! Finds the move at which something is lost that no later move can win back.

use gridjudge_puzzles::playback::Playback;

use crate::Defect;

/// What was proved on either side of the loss.
pub struct Boundary<P> {
    /// The last position that is known to be good.
    pub good: P,
    /// The fewest moves after which the position is known to be bad.
    pub bad: Option<u64>,
}

impl<P: Playback> Boundary<P> {
    /// Narrows it down, looking no further than `end` moves. `is_good` gives `None` where it
    /// cannot tell, and the search then goes on among the earlier positions.
    pub fn narrowed(
        mut self,
        end: u64,
        mut is_good: impl FnMut(&P) -> Result<Option<bool>, Defect>,
    ) -> Result<Self, Defect> {
        let mut ceiling = self.bad.unwrap_or(end + 1);
        // The last position comes first: if it is good, so are all.
        let mut probe = ceiling.saturating_sub(1);
        while probe > self.good.played() {
            let position = self.good.clone().after(probe);
            match is_good(&position)? {
                Some(true) => self.good = position,
                Some(false) => (ceiling, self.bad) = (probe, Some(probe)),
                None => ceiling = probe,
            }
            probe = self.good.played().midpoint(ceiling);
        }
        Ok(self)
    }

    /// The move that made the loss, if no unknown position lies between good and bad.
    pub fn exact(&self) -> Option<u64> {
        self.bad.filter(|&bad| bad == self.good.played() + 1)
    }
}
