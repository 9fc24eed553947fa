//! Boards that people play by hand.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use gridjudge_base::Error;
use gridjudge_base::text::{CaseReader, ParseError, Scanner, Stream};
use gridjudge_puzzles::flags::Flags;
use gridjudge_puzzles::picture::Film;
use gridjudge_puzzles::rules::{Replay, Solutions};
use gridjudge_puzzles::variant::{Entry, Flaw};
use serde_json::Value;

use crate::engine::Engine;
use crate::explain::{Explanation, Feedback, MAX_OUTPUT_BYTES};
use crate::hint::{Advice, Effort, Hint};

/// One board of any puzzle, with a metric.
pub trait Playable: Send + Sync {
    /// Replays a whole game, as a person may have written it.
    fn replay(&self, moves: &str) -> Result<Entry, Flaw>;

    /// Replays the start of a game, and searches from where it ends. Illegal moves are bad input.
    fn hint(&self, moves: &str, effort: Effort) -> Result<Hint<Advice>, Error>;

    /// Films a game, unless it is malformed or very long. There is no advice in it, which would be
    /// a hint for nothing.
    fn film(&self, moves: &str) -> Option<Film>;

    fn view(&self) -> Value;

    fn thumbnail(&self) -> String;
}

struct Board<E: Engine> {
    /// An answer to the whole file is taken too.
    collection: Arc<E::Collection>,
    index: usize,
    board: E::Board,
    metric: usize,
}

pub(super) fn read<E: Engine>(
    input: &str,
    metric: usize,
) -> Result<Vec<Option<Box<dyn Playable>>>, ParseError> {
    let collection = Arc::new(E::parse(input)?);
    let boards = E::boards(&collection).into_iter().enumerate().map(|(index, board)| {
        let board =
            Board::<E> { collection: collection.clone(), index, board: board?.clone(), metric };
        let is_solved = board.play("")?.finding().reached_goal;
        Ok((!is_solved).then(|| Box::new(board) as Box<dyn Playable>))
    });
    boards.collect()
}

impl<E: Engine> Board<E> {
    fn play(&self, moves: &str) -> Result<E::Replay<'_>, ParseError> {
        E::replay(
            &self.collection,
            self.index,
            &mut Scanner::new(CaseReader::new(moves.as_bytes())),
        )
    }
}

impl<E: Engine> Playable for Board<E> {
    fn replay(&self, moves: &str) -> Result<Entry, Flaw> {
        self.play(moves)?.entry(self.metric)
    }

    fn hint(&self, moves: &str, effort: Effort) -> Result<Hint<Advice>, Error> {
        let replay = self.play(moves).map_err(|error| Error::input(Flaw::from(error).message))?;
        let finding = replay.finding();
        match finding.illegal_step.and(finding.flaw) {
            Some(flaw) => Err(Error::input(flaw.message)),
            None => Ok(E::hint(&replay, self.metric, effort)?),
        }
    }

    fn film(&self, moves: &str) -> Option<Film> {
        if moves.len() as u64 > MAX_OUTPUT_BYTES {
            return None;
        }
        let solutions = Solutions {
            boards: Path::new("the board"),
            is_named: true,
            faulty: 0,
            open: &|| Stream::open("the game".into(), Box::new(Cursor::new(moves.to_owned()))),
            flags: &Flags::default(),
            keeps_moves: true,
            note: &drop,
        };
        let chosen = [(self.index, &self.board)];
        let (_, replay) = E::replay_all(&self.collection, &chosen, &solutions).ok()?.pop()?;
        Some(Feedback::new("the game", &replay.ok()?, Explanation::default()).film)
    }

    fn view(&self) -> Value {
        E::view(&self.board)
    }

    fn thumbnail(&self) -> String {
        E::thumbnail(&self.board)
    }
}
