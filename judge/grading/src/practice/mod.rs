//! Boards to play by hand: a puzzle problem's samples, and the ladder in its `practice` folder.

mod find;
mod klotski;
mod sokoban;
mod thumbnail;

use std::sync::OnceLock;

use gridjudge_puzzles::contest::{Entry, Flaw};
use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::text::{CaseReader, Scanner, counted};
use gridjudge_reference::Defect;
use gridjudge_reference::hint::{Effort, Hint};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::find::boards;
use crate::checker::PuzzleChecker;
use crate::{Error, Judgement, Verdict};

const OPTIMUM_EFFORT: Effort = Effort::positions(8_000_000);
const HINT_EFFORT: Effort = Effort::positions(4_000_000);

/// One board that can be played. All its methods but [`Board::thumbnail`] may search, and so block.
pub struct Board {
    /// Such as `practice/01`, `sample/1`, or `sample/1:2` for the second board of a file.
    pub case: String,
    /// For people.
    pub title: String,
    /// Otherwise it is of the ladder.
    pub is_sample: bool,
    checker: PuzzleChecker,
    rules: Box<dyn Rules>,
    optimum: OnceLock<Result<Optimum, Error>>,
}

/// The cost that a game is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Optimum {
    /// In the problem's metric; `None` if there is no solution.
    pub cost: Option<u64>,
    /// Otherwise it is only the best that is known.
    pub proved: bool,
}

/// The verdict on a game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Played {
    /// `AC`, `WA` or `JE`.
    pub verdict: Verdict,
    /// Points from 0 to 100; `None` after a judge error.
    pub score: Option<f64>,
    /// In the problem's metric, if the game reached the goal.
    pub cost: Option<u64>,
    /// Sokoban's steps.
    pub moves: Option<u64>,
    /// Sokoban's pushing steps.
    pub pushes: Option<u64>,
    /// For people; never empty.
    pub message: String,
}

/// What a search can say about a game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hinted {
    /// What was proved.
    pub status: Prospect,
    /// The Klotski tile to move.
    pub tile: Option<char>,
    /// In the letters L, U, R and D: a tile's travel, or the player's steps up to the next push.
    pub path: Option<String>,
    /// The cost of a best way from here to the goal.
    pub remaining: Option<u64>,
    /// For people.
    pub message: String,
}

/// How a game in progress stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Prospect {
    /// Here is a best move.
    Best,
    /// Nothing is left to do.
    Solved,
    /// There is no way to the goal.
    Hopeless,
    /// The search gave up.
    Unknown,
}

/// One board of one puzzle.
trait Rules: Send + Sync {
    /// Replays a whole game, as a person may have written it.
    fn replay(&self, moves: &mut Scanner<'_>) -> Result<Entry, Flaw>;

    /// Replays the start of a game, and searches from where it ends.
    fn advise(&self, moves: &mut Scanner<'_>, effort: Effort) -> Result<Hint<Advice>, Error>;

    /// An object with what the browser's rules read.
    fn view(&self) -> Value;

    fn thumbnail(&self) -> String;
}

/// A best move.
struct Advice {
    tile: Option<char>,
    path: String,
    sentence: String,
}

impl Board {
    /// The stored answer's cost, or else that of a bounded search, which is made only once.
    pub fn optimum(&self) -> Result<Optimum, Error> {
        let search = || {
            let cost = match self.rules.advise(&mut scanner(""), OPTIMUM_EFFORT)? {
                Hint::Solved => Some(0),
                Hint::Best { remaining, .. } => Some(remaining),
                Hint::Hopeless => None,
                Hint::Unknown { .. } => Err(Error::Judge(format!(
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
        let mut view = self.rules.view();
        view["puzzle"] = json!(self.checker.builtin.puzzle);
        view["metric"] = json!(self.checker.metric_name());
        view["requires_optimal"] = json!(self.checker.requires_optimal);
        view["optimum"] = json!(self.optimum().ok());
        view
    }

    /// A small `svg` element without styles, to stand in a page or alone. It has no size of its own.
    pub fn thumbnail(&self) -> String {
        self.rules.thumbnail()
    }

    /// Replays a game, and ranks it as the problem's checker does.
    pub fn judge(&self, moves: &str) -> Played {
        let Judgement { verdict, score, message, costs, .. } =
            self.judgement(moves).unwrap_or_else(Judgement::from);
        let (cost, moves, pushes) = (costs.cost, costs.moves, costs.pushes);
        Played { verdict, score, cost, moves, pushes, message }
    }

    /// A best move after these. Moves that are malformed or illegal give [`Error::Input`].
    pub fn hint(&self, moves: &str) -> Result<Hinted, Error> {
        let without_move = |status, message: &str| Hinted {
            status,
            tile: None,
            path: None,
            remaining: (status == Prospect::Solved).then_some(0),
            message: message.to_owned(),
        };
        Ok(match self.rules.advise(&mut scanner(moves), HINT_EFFORT)? {
            Hint::Best { next: Advice { tile, path, sentence }, remaining } => Hinted {
                status: Prospect::Best,
                tile,
                path: Some(path),
                remaining: Some(remaining),
                message: format!("{sentence} The goal is {} away.", self.amount(remaining)),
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
        let given = match self.rules.replay(&mut scanner(moves)) {
            Ok(given) => given,
            Err(flaw) => return Ok(Judgement::new(Verdict::WA, flaw.message)),
        };
        let optimum = self.optimum()?;
        let best = optimum.cost.map_or(Entry::Unsolvable, Entry::Claimed);
        let mut judgement = self.checker.rank(&[given], &[best], optimum.proved);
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
            "moves+pushes" => format!("{cost} moves + pushes"),
            "pushes" => counted(cost, "push"),
            plural => counted(cost, plural.trim_end_matches('s')),
        }
    }
}

fn scanner(moves: &str) -> Scanner<'_> {
    Scanner::new(CaseReader::new(moves.as_bytes()))
}

/// Moves that a hint cannot start from.
fn refusal(flaw: impl Into<Flaw>) -> Error {
    Error::Input(flaw.into().message)
}

/// The same finding, with its move put another way.
fn advised<M>(
    hint: Result<Hint<M>, Defect>,
    advice: impl FnOnce(M) -> Advice,
) -> Result<Hint<Advice>, Error> {
    Ok(match hint.map_err(|defect| Error::Judge(defect.to_string()))? {
        Hint::Best { next, remaining } => Hint::Best { next: advice(next), remaining },
        Hint::Solved => Hint::Solved,
        Hint::Hopeless => Hint::Hopeless,
        Hint::Unknown { at_least } => Hint::Unknown { at_least },
    })
}

/// Such as `down 2, then right`.
fn in_words(path: &[Direction]) -> String {
    let stretches = path.chunk_by(PartialEq::eq).map(|stretch| match stretch.len() {
        1 => stretch[0].to_string(),
        squares => format!("{} {squares}", stretch[0]),
    });
    stretches.collect::<Vec<_>>().join(", then ")
}
