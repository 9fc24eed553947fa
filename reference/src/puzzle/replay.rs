//! Replays the solutions to a file's boards, and explains them on request.

use gridjudge_base::Error;
use gridjudge_base::text::TextFile;
use gridjudge_puzzles::rules::{Replay, Solutions};

use super::select;
use crate::engine::Engine;
use crate::explain::Explanation;
use crate::hint::Effort;

/// It takes a few seconds at most.
const EFFORT: Effort = Effort::positions(4_000_000);

pub struct ReplayRequest<'a> {
    pub file: &'a TextFile,
    /// Only the board with this number, from 1.
    pub level: Option<usize>,
    pub solutions: Solutions<'a>,
    /// The metric in which to look for waste, if that is wanted. The moves must then be kept.
    pub explain: Option<usize>,
}

pub struct Replayed<'a> {
    /// Its board's, from 1.
    pub number: usize,
    pub title: Option<&'a str>,
    pub replay: &'a dyn Replay,
    pub explanation: Option<Explanation>,
}

pub(super) fn run<E: Engine>(
    request: &ReplayRequest<'_>,
    deliver: &mut dyn FnMut(Replayed<'_>),
) -> Result<(), Error> {
    let collection = request.file.parse(E::parse)?;
    let chosen = select::chosen::<E>(&collection, request.level, request.file)?;
    for (index, replay) in E::replay_all(&collection, &chosen, &request.solutions)? {
        let explanation =
            request.explain.map(|metric| E::explain(&replay, metric, EFFORT)).transpose()?;
        deliver(Replayed {
            number: index + 1,
            title: E::title(&collection, index),
            replay: &replay,
            explanation,
        });
    }
    Ok(())
}
