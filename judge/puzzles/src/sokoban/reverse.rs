//! Games in reverse mode: the boxes start on the goals, and are pulled to where they came from.
//!
//! Such a game opens with a jump, as in `[rr]LLu`. The player sets out from the level's own start,
//! a jump passes over anything, and a capital pulls. A finished game is turned into pushes, which
//! are then replayed like any others.

use std::collections::VecDeque;

use gridjudge_base::text::{ParseError, Scanner};

use super::lurd::{self, Player};
use super::replay::Trail;
use super::{Game, Level, Recording, Replay, Square};
use crate::grid::{Direction, Grid, Point};
use crate::variant::{Author, Illegal};

/// Each jump after the first pull costs a search for a way to walk.
const MAX_JUMPS: usize = 1000;

/// Whether a text starts with a jump, and so is no Cody vector.
pub(super) fn opens(text: &[u8]) -> bool {
    let Some(rest) = text.trim_ascii_start().strip_prefix(b"[") else { return false };
    let is_passed = |byte: &&u8| byte.is_ascii_whitespace() || b"]()0123456789".contains(byte);
    rest.iter()
        .find(|byte| !is_passed(byte))
        .is_some_and(|&it| Direction::from_letter(it).is_some())
}

pub(super) fn read<'a>(
    level: &'a Level,
    text: &mut Scanner<'_>,
) -> Result<Recording<'a>, ParseError> {
    let mut game = Backwards::new(level);
    lurd::play(text, Author::Person, &mut game)?;
    if game.landing.is_some() {
        return Err(text.error("a `[` is never closed"));
    }
    if game.illegal.is_none() && game.is_back() && game.pulls > 0 && !game.walk_to(level.player()) {
        game.fail("the boxes are back, but the player cannot walk to the start".to_owned());
    }
    let mut recording = if game.illegal.is_none() && game.is_back() {
        let steps = (0..game.trail.length).rev().map(|index| game.trail.get(index).opposite());
        Recording::of_steps(level, steps)
    } else {
        let stopped = Game::resumed(game.squares, game.player, game.moves, game.pulls);
        Recording::without_steps(
            level,
            Replay { game: stopped, illegal: game.illegal, ..Replay::new(level) },
        )
    };
    recording.is_reversed = true;
    Ok(recording)
}

struct Backwards {
    /// The level's, with boxes and goals exchanged.
    squares: Grid<Square>,
    interior: Grid<bool>,
    player: Point,
    /// Where the jump under way has come to.
    landing: Option<Point>,
    moves: u64,
    pulls: u64,
    jumps: usize,
    /// The steps from the first pull on. Those before it would follow the last push.
    trail: Trail,
    illegal: Option<Illegal>,
}

impl Backwards {
    fn new(level: &Level) -> Self {
        let exchanged = |_, it: Square| Square { goal: it.boxed, boxed: it.goal, ..it };
        Self {
            squares: level.squares().map(exchanged),
            interior: level.interior(),
            player: level.player(),
            landing: None,
            moves: 0,
            pulls: 0,
            jumps: 0,
            trail: Trail::default(),
            illegal: None,
        }
    }

    fn is_back(&self) -> bool {
        self.squares.points().all(|point| self.squares[point].boxed == self.squares[point].goal)
    }

    fn is_free(&self, point: Point) -> bool {
        self.interior.get(point) == Some(true) && !self.squares[point].boxed
    }

    fn fail(&mut self, reason: String) {
        let reason = format!("in reverse mode, {reason}");
        self.illegal.get_or_insert(Illegal { step: self.moves + 1, reason, collision: None });
    }

    fn fail_to(&mut self, action: &str) {
        let (row, column) = (self.player.y + 1, self.player.x + 1);
        self.fail(format!("the player at row {row}, column {column} {action}"));
    }

    fn land(&mut self, landing: Point) {
        if !self.is_free(landing) {
            return self.fail_to("jumps to a square that is not free");
        }
        if self.pulls > 0 && landing != self.player {
            self.jumps += 1;
            if self.jumps > MAX_JUMPS {
                return self.fail(format!("the limit is {MAX_JUMPS} jumps"));
            }
            if !self.walk_to(landing) {
                return self.fail_to("jumps to a square that cannot be walked to");
            }
        }
        self.player = landing;
    }

    /// Takes a shortest way, and tells whether there is one.
    fn walk_to(&mut self, target: Point) -> bool {
        let mut onward = self.interior.map(|_, _| None);
        let mut queue = VecDeque::from_iter(self.is_free(target).then_some(target));
        while let Some(point) = queue.pop_front() {
            for direction in Direction::ALL {
                let next = point.step(direction);
                if next != target && self.is_free(next) && onward[next].is_none() {
                    onward[next] = Some(direction.opposite());
                    queue.push_back(next);
                }
            }
        }
        while let Some(direction) = onward[self.player] {
            self.trail.push(direction);
            self.player = self.player.step(direction);
        }
        self.player == target
    }
}

impl Player for Backwards {
    fn lettered_step(&mut self, direction: Direction, pulls: bool) {
        if self.illegal.is_some() {
            return;
        }
        if let Some(landing) = &mut self.landing {
            *landing = landing.step(direction);
            self.moves += 1;
            return;
        }
        let (next, behind) = (self.player.step(direction), self.player.step(direction.opposite()));
        if !self.is_free(next) {
            let obstacle = if self.squares[next].wall { "wall" } else { "box" };
            return self.fail_to(&format!("walks {direction} into a {obstacle}"));
        }
        if pulls {
            if !self.squares[behind].boxed {
                return self.fail_to(&format!("pulls {direction} with no box behind"));
            }
            self.squares[behind].boxed = false;
            self.squares[self.player].boxed = true;
            self.pulls += 1;
        }
        if self.pulls > 0 {
            self.trail.push(direction);
        }
        self.player = next;
        self.moves += 1;
    }

    fn has_failed(&self) -> bool {
        self.illegal.is_some()
    }

    fn take_bracket(&mut self, byte: u8) -> bool {
        match (byte, self.landing) {
            (b'[', None) => self.landing = Some(self.player),
            (b']', Some(landing)) => {
                self.landing = None;
                if self.illegal.is_none() {
                    self.land(landing);
                }
            }
            _ => return false,
        }
        true
    }
}
