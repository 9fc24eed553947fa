//! Going through a recorded solution again, whatever the puzzle.

/// A position within a recorded solution. A clone goes on by itself.
pub trait Playback: Clone {
    fn played(&self) -> u64;

    /// How many moves were recorded: those that were legal.
    fn length(&self) -> u64;

    /// Makes the next move, which must exist.
    fn advance(&mut self);

    /// The position after this many moves in all, or at the end. It never goes back.
    #[must_use]
    fn after(mut self, moves: u64) -> Self {
        for _ in self.played()..moves.min(self.length()) {
            self.advance();
        }
        self
    }
}
