//! A job's signs of life, which carry its verdicts so far: one letter for each case.

use std::time::Duration;

use gridjudge_problem::Verdict::{self, AC, JE, MLE, OLE, RTE, TLE, WA};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// Each report is a write to the database, so a quick job makes none.
const THROTTLE: Duration = Duration::from_millis(400);
const HEARTBEAT: Duration = Duration::from_millis(1600);
const LETTERS: [(u8, Verdict); 7] =
    [(b'A', AC), (b'W', WA), (b'T', TLE), (b'M', MLE), (b'O', OLE), (b'R', RTE), (b'J', JE)];

/// Reports go on until the last clone is dropped.
#[derive(Clone)]
pub struct Progress(watch::Sender<Vec<u8>>);

impl Progress {
    pub fn start<F: Future<Output = ()> + Send>(
        report: impl Fn(String) -> F + Send + 'static,
    ) -> Self {
        let (sender, mut receiver) = watch::channel(Vec::new());
        tokio::spawn(async move {
            loop {
                sleep(THROTTLE).await;
                let _ = timeout(HEARTBEAT, receiver.changed()).await;
                if receiver.has_changed().is_err() {
                    break;
                }
                let letters = String::from_utf8_lossy(&receiver.borrow_and_update()).into_owned();
                report(letters).await;
            }
        });
        Self(sender)
    }

    pub fn note(&self, case: usize, cases: usize, verdict: Verdict) {
        self.0.send_modify(|letters| {
            letters.resize(cases, b'.');
            letters[case] =
                LETTERS.iter().find(|pair| pair.1 == verdict).map_or(b'.', |pair| pair.0);
        });
    }
}

pub fn verdicts_so_far(letters: &str) -> Vec<Option<Verdict>> {
    let verdict = |letter| LETTERS.iter().find(|pair| pair.0 == letter).map(|pair| pair.1);
    letters.bytes().map(verdict).collect()
}
