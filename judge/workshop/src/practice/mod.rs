//! Boards to play by hand: a puzzle problem's samples, and the ladder in its `practice` folder.

mod find;

use std::sync::OnceLock;

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_grading::Judgement;
use gridjudge_grading::check::puzzle::rank;
use gridjudge_problem::{PuzzleChecker, Verdict};
use gridjudge_puzzles::variant::Entry;
use gridjudge_reference::hint::{Advice, Effort, Hint};
use gridjudge_reference::puzzle::Playable;
use serde::Serialize;
use serde_json::{Value, json};

pub use self::find::boards;

const OPTIMUM_EFFORT: Effort = Effort::positions(8_000_000);
const HINT_EFFORT: Effort = Effort::positions(4_000_000);

/// One board that can be played. All its methods but [`Board::thumbnail`] may search, and so block.
pub struct Board {
    /// Such as `practice/01`, `sample/1`, or `sample/1:2` for the second board of a file.
    pub case: String,
    pub title: String,
    /// A board that is no sample is of the ladder.
    pub is_sample: bool,
    checker: PuzzleChecker,
    playable: Box<dyn Playable>,
    optimum: OnceLock<Result<Optimum, Error>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Optimum {
    /// In the problem's metric; `None` if there is no solution.
    pub cost: Option<u64>,
    /// Without a proof, it is only the best that is known.
    pub proved: bool,
}

/// What a search can say about a game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hinted {
    pub status: Prospect,
    /// The piece to move, in a puzzle that has several.
    pub tile: Option<char>,
    /// In the letters L, U, R and D: a tile's travel, or the player's steps up to the next push.
    pub path: Option<String>,
    /// What a best way from here to the goal adds to the game's cost.
    pub remaining: Option<u64>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Prospect {
    /// Here is a best move.
    Best,
    Solved,
    /// There is no way to the goal.
    Hopeless,
    /// The search gave up.
    Unknown,
}

impl Board {
    /// The stored answer's cost, or else that of a bounded search, which is made only once.
    pub fn optimum(&self) -> Result<Optimum, Error> {
        let search = || {
            let cost = match self.playable.hint("", OPTIMUM_EFFORT)? {
                Hint::Solved => Some(0),
                Hint::Best { remaining, .. } => Some(remaining),
                Hint::Hopeless => None,
                Hint::Unknown { .. } => Err(Error::judge(format!(
                    "the solver gave up on {}; it needs an answer file beside its input",
                    self.case
                )))?,
            };
            Ok(Optimum { cost, proved: true })
        };
        self.optimum.get_or_init(search).clone()
    }

    /// All that the browser's game needs. `optimum` is null if it is not known.
    pub fn view(&self) -> Value {
        let mut view = self.playable.view();
        view["puzzle"] = json!(self.checker.builtin.puzzle.name);
        view["metric"] = json!(self.checker.metric_name());
        view["requires_optimal"] = json!(self.checker.requires_optimal);
        view["optimum"] = json!(self.optimum().ok());
        view
    }

    /// A small `svg` element without styles, to stand in a page or alone. It has no size of its own.
    pub fn thumbnail(&self) -> String {
        self.playable.thumbnail()
    }

    /// Replays a game, and ranks it as the problem's checker does. The message is never empty.
    /// A wrong game comes with a player, if its moves can be read.
    pub fn judge(&self, moves: &str) -> Judgement {
        let mut judgement = self.judgement(moves).unwrap_or_else(Judgement::from);
        if judgement.verdict == Verdict::WA {
            judgement.lesson.player = self.playable.film(moves).map(|film| film.player());
        }
        judgement
    }

    /// A best move after these. Moves that are malformed or illegal give bad input.
    pub fn hint(&self, moves: &str) -> Result<Hinted, Error> {
        let without_move = |status, message: &str| Hinted {
            status,
            tile: None,
            path: None,
            remaining: (status == Prospect::Solved).then_some(0),
            message: message.to_owned(),
        };
        Ok(match self.playable.hint(moves, HINT_EFFORT)? {
            Hint::Best { next: Advice { tile, path, sentence }, remaining } => Hinted {
                status: Prospect::Best,
                tile,
                path: Some(path),
                remaining: Some(remaining),
                message: match remaining {
                    0 => format!("{sentence} That reaches the goal."),
                    _ => format!("{sentence} The goal is {} away.", self.amount(remaining)),
                },
            },
            Hint::Solved => without_move(Prospect::Solved, "It is solved already."),
            Hint::Hopeless => {
                without_move(Prospect::Hopeless, "There is no way to the goal from here.")
            }
            Hint::Unknown { .. } => {
                without_move(Prospect::Unknown, "This position is too hard for a quick search.")
            }
        })
    }

    fn judgement(&self, moves: &str) -> Result<Judgement, Error> {
        let given = match self.playable.replay(moves) {
            Ok(given) => given,
            Err(flaw) => return Ok(Judgement::new(Verdict::WA, flaw.message)),
        };
        let optimum = self.optimum()?;
        let best = optimum.cost.map_or(Entry::Unsolvable, Entry::Claimed);
        let mut judgement =
            rank(&self.checker, std::slice::from_ref(&given), &[best], optimum.proved);
        match (judgement.verdict, given.cost().zip(optimum.cost)) {
            (Verdict::JE, _) => {}
            (_, Some((cost, best))) => judgement.message = self.comparison(cost, best, optimum),
            _ if judgement.message.is_empty() => {
                judgement.message = "Right: there is no solution.".to_owned()
            }
            _ => {}
        }
        Ok(judgement)
    }

    fn comparison(&self, cost: u64, best: u64, Optimum { proved, .. }: Optimum) -> String {
        let solved = format!("Solved in {}", self.amount(cost));
        let the_best = if proved { "the best possible" } else { "the best known" };
        if cost == best {
            format!("{solved}: {the_best}.")
        } else if cost < best {
            format!("{solved}: a new record, against {best}.")
        } else if self.checker.requires_optimal {
            format!("{solved}, but {the_best} is {best}, and only that earns points here.")
        } else {
            format!("{solved}; {the_best} is {best}.")
        }
    }

    /// A cost with its unit.
    fn amount(&self, cost: u64) -> String {
        match self.checker.metric_name() {
            sum if sum.contains('+') => format!("{cost} {}", sum.replace('+', " + ")),
            plural => counted(
                cost,
                plural
                    .strip_suffix("hes")
                    .map_or(plural.trim_end_matches('s'), |_| &plural[..plural.len() - 2]),
            ),
        }
    }
}
