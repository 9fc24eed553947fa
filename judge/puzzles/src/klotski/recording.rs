//! Move lists that are kept, to be drawn or explained.

use super::move_list::{Leg, Way};
use super::{Board, Game, Metric, Move, Replay};
use crate::grid::Point;
use crate::playback::Playback;

impl<'a> Replay<'a> {
    pub fn of_moves(board: &'a Board, moves: &[Move]) -> Self {
        let mut replay = Self::new(board, true);
        for Move { tile, path } in moves {
            path.iter().for_each(|&direction| replay.play(*tile, Way::Step(direction)));
        }
        replay
    }

    /// The start of the list, which must have been read by [`super::Reader::recording`].
    pub fn playback(&self) -> Cursor<'_> {
        let ahead = self.legs.as_deref().expect("the moves were kept");
        Cursor { game: Game::new(self.game.board()), ahead, replay: self }
    }
}

/// A position within a move list.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    pub game: Game<'a>,
    ahead: &'a [Leg],
    pub(super) replay: &'a Replay<'a>,
}

impl<'a> Cursor<'a> {
    /// The next move's tile, and the places on its way; `None` if it has more than `limit` legs.
    pub(super) fn route(&self, limit: usize) -> Option<(usize, Vec<Point>)> {
        let legs = Some(self.next_legs()).filter(|legs| legs.len() <= limit)?;
        let tile = usize::from(legs.first()?.tile);
        let (mut game, mut route) = (self.game.clone(), Vec::new());
        for &leg in legs {
            let before = game.clone();
            repeat(leg, &mut game);
            route.extend(before.route(tile, game.places()[tile]));
        }
        Some((tile, route))
    }

    fn next_legs(&self) -> &'a [Leg] {
        self.ahead.chunk_by(|one, other| one.tile == other.tile).next().unwrap_or_default()
    }
}

impl Playback for Cursor<'_> {
    fn played(&self) -> u64 {
        self.game.cost(Metric::Moves)
    }

    fn length(&self) -> u64 {
        self.replay.game.cost(Metric::Moves)
    }

    fn advance(&mut self) {
        let legs = self.next_legs();
        legs.iter().for_each(|&leg| repeat(leg, &mut self.game));
        self.ahead = &self.ahead[legs.len()..];
    }
}

fn repeat(Leg { tile, way }: Leg, game: &mut Game<'_>) {
    let name = game.board().tiles()[usize::from(tile)].name;
    way.go(game, name).expect("only legal moves are kept");
}
