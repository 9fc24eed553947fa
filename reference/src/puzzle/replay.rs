//! Replays the solutions to a file's boards, and explains them on request.

use gridjudge_base::Error;
use gridjudge_base::text::TextFile;
use gridjudge_puzzles::rules::{Replay, Solutions};

use super::select::{self, Faulty, Selection};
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
    deliver: &mut dyn FnMut(Result<Replayed<'_>, Faulty<'_>>),
) -> Result<(), Error> {
    let collection = request.file.parse(E::parse)?;
    let Selection { valid, faulty } =
        select::chosen::<E>(&collection, request.level, request.file)?;
    let solutions = Solutions { faulty: faulty.len(), ..request.solutions };
    let mut replays = E::replay_all(&collection, &valid, &solutions)?;
    replays.extend(faulty.into_iter().map(|(index, error)| (index, Err(error))));
    replays.sort_by_key(|(index, _)| *index);
    let is_alone = replays.len() == 1;
    for (index, replay) in replays {
        match replay {
            Err(error) if is_alone => return Err(error),
            Err(error) => deliver(Err(Faulty::new::<E>(&collection, index, error))),
            Ok(replay) => {
                let explanation = request
                    .explain
                    .map(|metric| E::explain(&replay, metric, EFFORT))
                    .transpose()?;
                let title = E::title(&collection, index);
                deliver(Ok(Replayed { number: index + 1, title, replay: &replay, explanation }));
            }
        }
    }
    Ok(())
}
