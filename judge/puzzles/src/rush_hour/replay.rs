//! One board's moves, played as far as they are legal.

use gridjudge_base::text::counted;

use super::{Board, Game, Metric, Move};
use crate::playback::Playback;
use crate::variant::{Announced, Flaw, Illegal};

/// A move list that has been played.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    /// The count before the moves, if there is one.
    pub announced: Option<Announced>,
    /// The position at the end, or just before the illegal move.
    pub game: Game<'a>,
    /// The first illegal move.
    pub illegal: Option<Illegal>,
    /// Those that were legal.
    pub moves: Vec<Move>,
}

impl<'a> Replay<'a> {
    /// Plays these moves.
    pub fn of_moves(board: &'a Board, moves: &[Move]) -> Self {
        let mut replay =
            Self { announced: None, game: Game::new(board), illegal: None, moves: Vec::new() };
        moves.iter().for_each(|&next| replay.play(next));
        replay
    }

    /// Plays on, unless a move was illegal.
    pub(super) fn play(&mut self, next: Move) {
        if self.illegal.is_none() {
            self.illegal = self.game.play(next).map(|()| self.moves.push(next)).err();
        }
    }

    /// Why this is not a solution with a true count, if it is not.
    pub fn flaw(&self) -> Option<Flaw> {
        let moves = counted(self.moves.len(), "move");
        let left = (self.game.board().goal().x - self.game.places()[0].x) as usize;
        let message = match (&self.illegal, self.announced) {
            (Some(Illegal { step, reason, .. }), _) => format!("move {step} is illegal: {reason}"),
            (_, Some(Announced::Unsolvable)) => {
                return Some(Flaw::new("-1 claims that there is no solution; nothing to replay"));
            }
            _ if left > 0 => {
                format!(
                    "not solved after {moves}: car A is {} from the right edge",
                    counted(left, "square")
                )
            }
            (_, Some(Announced::Count(count))) if count != self.moves.len() as u64 => {
                return Some(Flaw::new(format!(
                    "the count says {count}, but the list has {moves}"
                )));
            }
            _ => return None,
        };
        Some(Flaw { message, picture: self.game.draw() })
    }

    /// The start of the list.
    pub fn playback(&self) -> Cursor<'_> {
        Cursor { game: Game::new(self.game.board()), replay: self }
    }
}

/// A position within a move list.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    /// The position.
    pub game: Game<'a>,
    pub(super) replay: &'a Replay<'a>,
}

impl Playback for Cursor<'_> {
    fn played(&self) -> u64 {
        self.game.cost(Metric::Moves)
    }

    fn length(&self) -> u64 {
        self.replay.moves.len() as u64
    }

    fn advance(&mut self) {
        let next = self.replay.moves[self.played() as usize];
        self.game.play(next).expect("only legal moves are kept");
    }
}
