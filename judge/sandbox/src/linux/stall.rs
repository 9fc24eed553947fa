//! Notices when the judge itself stood still, as after Ctrl-Z. It then drained no pipe and passed
//! on no message, so a program may have waited for it.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, Timespec, poll};

use crate::request::Step;
use crate::{Disturbance, End, Error, Exceeded, Run};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The wall limit leaves a program at least this much more than it needs.
const STALL: Duration = Duration::from_secs(1);

pub(super) struct StallDetector {
    last: Instant,
    has_stalled: bool,
}

impl StallDetector {
    pub fn new() -> Self {
        Self { last: Instant::now(), has_stalled: false }
    }

    /// Waits for the sources, but only briefly, so that a long gap between two returns is a stall.
    pub fn wait(
        &mut self,
        sources: &mut [PollFd<'_>],
        timeout: Option<Duration>,
    ) -> Result<(), Error> {
        let timeout =
            Timespec::try_from(timeout.map_or(POLL_INTERVAL, |time| time.min(POLL_INTERVAL))).ok();
        rustix::io::retry_on_intr(|| poll(sources, timeout.as_ref()))
            .step("waiting for the program")?;
        let now = Instant::now();
        self.has_stalled |= now - std::mem::replace(&mut self.last, now) > STALL;
        Ok(())
    }

    /// Marks a run whose end a stall may explain.
    pub fn review(&self, mut run: Run) -> Run {
        if self.has_stalled && matches!(run.end, End::Stopped(Exceeded::Wall { .. })) {
            run.disturbance = Some(Disturbance::Stalled);
        }
        run
    }
}
