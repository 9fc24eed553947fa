//! When a contest starts, freezes, ends and thaws.

use serde::{Deserialize, Serialize};

/// `start` and `thaw` are in milliseconds since 1970, and the others since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// Without one it waits for the jury.
    pub start: Option<i64>,
    pub duration: i64,
    /// Verdicts on what is sent from then on are hidden.
    pub freeze: Option<i64>,
    /// One before the end does not count.
    pub thaw: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Waiting,
    Running,
    /// It is still running.
    Frozen,
    /// It is still frozen.
    Ended,
    Over,
}

impl Schedule {
    pub fn end(&self) -> Option<i64> {
        Some(self.start? + self.duration)
    }

    /// When its results became public, or will.
    pub fn over_at(&self) -> Option<i64> {
        let end = self.end()?;
        if self.freeze.is_some() { self.thaw.filter(|&thaw| thaw >= end) } else { Some(end) }
    }

    pub fn phase(&self, now: i64) -> Phase {
        match self.start.map(|start| now - start) {
            None | Some(..0) => Phase::Waiting,
            _ if self.over_at().is_some_and(|over| over <= now) => Phase::Over,
            Some(elapsed) if elapsed >= self.duration => Phase::Ended,
            Some(elapsed) if self.freeze.is_some_and(|freeze| freeze <= elapsed) => Phase::Frozen,
            Some(_) => Phase::Running,
        }
    }

    /// Takes what its file has changed, and keeps the jury's changes to the rest.
    pub fn follow(&mut self, old: Self, new: Self, now: i64) {
        fn pick<T: PartialEq>(own: T, old: T, new: T) -> T {
            if old == new { own } else { new }
        }
        let duration = pick(self.duration, old.duration, new.duration);
        let frozen_for = |own: Self| own.freeze.map(|freeze| own.duration - freeze);
        let freeze = pick(frozen_for(*self), frozen_for(old), frozen_for(new))
            .map(|length| (duration - length).max(0));
        let (start, thaw) =
            (pick(self.start, old.start, new.start), pick(self.thaw, old.thaw, new.thaw));
        self.change_to(Self { start, duration, freeze, thaw }, now);
    }

    /// Takes new times. A freeze that has begun stays where it is, so that no change shows what it hid.
    pub fn change_to(&mut self, mut new: Self, now: i64) {
        if self.phase(now).is_frozen() && new.phase(now) != Phase::Waiting {
            new.freeze = [self.freeze, new.freeze]
                .into_iter()
                .flatten()
                .min()
                .map(|freeze| freeze.min(new.duration));
        }
        *self = new;
    }
}

impl Phase {
    pub fn is_running(self) -> bool {
        matches!(self, Self::Running | Self::Frozen)
    }

    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Frozen | Self::Ended)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: Schedule =
        Schedule { start: Some(100), duration: 50, freeze: Some(40), thaw: Some(170) };

    #[test]
    fn each_phase_starts_on_its_millisecond() {
        use Phase::*;
        let phases = [99, 100, 139, 140, 149, 150, 169, 170].map(|now| PLAN.phase(now));
        assert_eq!(phases, [Waiting, Running, Running, Frozen, Frozen, Ended, Ended, Over]);
        assert_eq!(Schedule { thaw: Some(149), ..PLAN }.phase(999), Ended);
        assert_eq!(Schedule { freeze: None, ..PLAN }.phase(150), Over);
    }

    #[test]
    fn a_change_never_thaws_it() {
        for freeze in [None, Some(60)] {
            let mut schedule = PLAN;
            schedule.change_to(Schedule { duration: 65, freeze, ..PLAN }, 145);
            assert_eq!((schedule.freeze, schedule.phase(145)), (Some(40), Phase::Frozen));
        }
    }
}
