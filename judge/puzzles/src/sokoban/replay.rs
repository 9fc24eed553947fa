//! Steps that are played and counted, whatever their notation.

use std::fmt;

use gridjudge_base::text::counted;

use super::lurd::Player;
use super::{Game, Level, Metric};
use crate::grid::Direction;
use crate::variant::{Counts, Entry, Flaw, Illegal};

/// The counts that a solution's author states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub moves: u64,
    pub pushes: u64,
}

impl std::str::FromStr for Claim {
    type Err = &'static str;

    /// Reads `96/25` or `96 25`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (moves, pushes) =
                text.split_once('/').or(text.trim().split_once(char::is_whitespace))?;
            Some(Self { moves: moves.trim().parse().ok()?, pushes: pushes.trim().parse().ok()? })
        };
        parse().ok_or("expected MOVES/PUSHES, such as 96/25")
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", counted(self.moves, "move"), counted(self.pushes, "push"))
    }
}

/// A solution, played as far as it is legal.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The position at the end, or just before the illegal step.
    pub game: Game,
    pub illegal: Option<Illegal>,
    /// What the author stated, if anything.
    pub claim: Option<Claim>,
    /// The first step whose letter has the wrong case. That is only worth a note.
    pub miscased_step: Option<u64>,
    /// The legal steps, if they are kept.
    pub(super) trail: Option<Trail>,
}

impl Replay {
    pub(super) fn new(level: &Level) -> Self {
        Self {
            game: Game::new(level),
            illegal: None,
            claim: None,
            miscased_step: None,
            trail: None,
        }
    }

    pub fn counts(&self) -> Claim {
        Claim { moves: self.game.moves(), pushes: self.game.pushes() }
    }

    pub(super) fn to_entry(&self, metric: Metric) -> Result<Entry, Flaw> {
        let by_name = vec![("moves", self.game.moves()), ("pushes", self.game.pushes())];
        self.flaw()
            .map_or(Ok(Entry::Replayed(Counts { cost: self.game.cost(metric), by_name })), Err)
    }

    /// Why this is not a solution with a true claim, if it is not.
    pub fn flaw(&self) -> Option<Flaw> {
        let message = match (&self.illegal, self.game.boxes_off_goal(), self.claim) {
            (Some(Illegal { step, reason, .. }), ..) => format!("step {step} is illegal: {reason}"),
            (_, left @ 1.., _) => format!(
                "not solved after {}: {} not on a goal",
                counted(self.game.moves(), "move"),
                counted(left, "box")
            ),
            (.., Some(claim)) if claim != self.counts() => {
                let replayed = self.counts();
                return Some(Flaw::new(format!(
                    "the claim is {claim}, but the replay has {replayed}"
                )));
            }
            _ => return None,
        };
        Some(Flaw { message, picture: self.game.draw() })
    }

    /// Tells whether the step pushed, or `None` from the first illegal step on.
    #[inline]
    pub(super) fn step(&mut self, direction: Direction) -> Option<bool> {
        if self.illegal.is_some() {
            return None;
        }
        let pushed =
            self.game.step(direction).map_err(|illegal| self.illegal = Some(illegal)).ok()?;
        if let Some(trail) = &mut self.trail {
            trail.push(direction);
        }
        Some(pushed)
    }
}

impl Player for Replay {
    fn has_failed(&self) -> bool {
        self.illegal.is_some()
    }

    #[inline]
    fn lettered_step(&mut self, direction: Direction, capital: bool) {
        if self.step(direction) == Some(!capital) {
            self.miscased_step.get_or_insert(self.game.moves());
        }
    }
}

/// Steps at two bits each, since a few bytes of run-length counts can stand for 100 million.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    bytes: Vec<u8>,
    pub length: usize,
}

impl Trail {
    pub fn push(&mut self, direction: Direction) {
        if self.length.is_multiple_of(4) {
            self.bytes.push(0);
        }
        self.bytes[self.length / 4] |= (direction as u8) << (self.length % 4 * 2);
        self.length += 1;
    }

    pub fn get(&self, index: usize) -> Direction {
        Direction::ALL[usize::from(self.bytes[index / 4] >> (index % 4 * 2) & 3)]
    }
}
