//! Move lists: for each board a count, then a tile and its path or place on each line.

use std::fmt;

use gridjudge_base::text::{ParseError, Scanner, counted};

use super::{Board, Game, Metric};
use crate::grid::{Direction, Point};
use crate::variant::{Announced, Author, Counts, Entry, Flaw, Illegal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub tile: u8,
    pub path: Vec<Direction>,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path: String = self.path.iter().map(|direction| direction.letter()).collect();
        write!(f, "{} {path}", self.tile as char)
    }
}

/// Writes one board's list. Neighbouring moves must be of different tiles, or the count is wrong.
pub fn write_list(moves: &[Move]) -> String {
    moves.iter().fold(format!("{}\n", moves.len()), |text, next| text + &format!("{next}\n"))
}

/// A part of a move: one step of a path, or the way to a place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// An index into the board's tiles.
    pub tile: u8,
    pub way: Way,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Step(Direction),
    Place(i16, i16),
}

impl Way {
    pub fn go(self, game: &mut Game<'_>, name: u8) -> Result<(), Illegal> {
        match self {
            Self::Step(direction) => game.step(name, direction),
            Self::Place(x, y) => game.travel(name, Point { x: x.into(), y: y.into() }),
        }
    }
}

/// One board's list, played as far as it is legal.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    pub announced: Option<Announced>,
    /// The position at the end, or just before the illegal step.
    pub game: Game<'a>,
    pub illegal: Option<Illegal>,
    /// What was legal, if the reader keeps it.
    pub(super) legs: Option<Vec<Leg>>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(board: &'a Board, keeps_moves: bool) -> Self {
        let legs = keeps_moves.then(Vec::new);
        Self { announced: None, game: Game::new(board), illegal: None, legs }
    }

    /// Plays on, unless a move was illegal.
    pub(super) fn play(&mut self, name: u8, way: Way) {
        if self.illegal.is_none() {
            self.illegal = way.go(&mut self.game, name).err();
            if let (None, Some(legs)) = (&self.illegal, &mut self.legs) {
                legs.extend(
                    self.game.board().tile_named(name).map(|tile| Leg { tile: tile as u8, way }),
                );
            }
        }
    }

    pub(super) fn to_entry(&self, metric: usize) -> Result<Entry, Flaw> {
        match self.flaw() {
            _ if self.announced == Some(Announced::Unsolvable) => Ok(Entry::Unsolvable),
            Some(flaw) => Err(flaw),
            None => Ok(Entry::Replayed(Counts {
                cost: self.game.cost(Metric::ALL[metric]),
                by_name: Vec::new(),
            })),
        }
    }

    /// Why this is not a solution with a true count, if it is not.
    pub fn flaw(&self) -> Option<Flaw> {
        let (game, board) = (&self.game, self.game.board());
        let moves = game.cost(Metric::Moves);
        let message = match (&self.illegal, self.announced) {
            (Some(Illegal { step, reason, .. }), _) => format!("move {step} is illegal: {reason}"),
            (_, Some(Announced::Unsolvable)) => {
                return Some(Flaw::new("-1 claims that there is no solution; nothing to replay"));
            }
            _ if !game.is_solved() => format!(
                "not solved after {}: tile {} lies at {}, and its goal is {}",
                counted(moves, "move"),
                board.tiles()[board.goal_tile()].name as char,
                game.places()[board.goal_tile()],
                board.goal()
            ),
            (_, Some(Announced::Count(count))) if count != moves => {
                return Some(Flaw::new(format!(
                    "the count line says {count}, but the list has {} \
                     (consecutive lines for one tile are one move)",
                    counted(moves, "move")
                )));
            }
            _ => return None,
        };
        Some(Flaw { message, picture: game.draw() })
    }
}

/// Replays one list, stopping before the next count line or at the end of the text.
pub fn replay_list<'a>(
    board: &'a Board,
    text: &mut Scanner<'_>,
    author: Author,
) -> Result<Replay<'a>, ParseError> {
    Reader::new(author).one(board, text)
}

#[derive(Clone, Copy, Debug)]
pub struct Reader {
    author: Author,
    keeps_moves: bool,
}

impl Reader {
    /// Needs memory for the boards only.
    pub fn new(author: Author) -> Self {
        Self { author, keeps_moves: false }
    }

    /// Also keeps the moves, for [`Replay::playback`].
    pub fn recording(author: Author) -> Self {
        Self { author, keeps_moves: true }
    }

    /// Replays one list for each board, and expects the text to end there.
    /// A list with an illegal move ends the replay of its own board only.
    pub fn all<'a>(
        self,
        boards: &'a [Board],
        text: &mut Scanner<'_>,
    ) -> Result<Vec<Replay<'a>>, ParseError> {
        self.remaining(boards, Vec::new(), text)
    }

    /// Replays one board from a text that holds either its list alone or all the boards' lists.
    pub fn chosen<'a>(
        self,
        boards: &'a [Board],
        index: usize,
        text: &mut Scanner<'_>,
    ) -> Result<Replay<'a>, ParseError> {
        let first = self.one(&boards[index], text)?;
        if text.peek().is_none() {
            return Ok(first);
        }
        Ok(self.remaining(boards, vec![first], text)?.swap_remove(index))
    }

    fn one<'a>(self, board: &'a Board, text: &mut Scanner<'_>) -> Result<Replay<'a>, ParseError> {
        skip_to_content(text, self.author);
        let mut replay = Replay::new(board, self.keeps_moves);
        replay.announced = count_ahead(text);
        if replay.announced.is_some() {
            text.skip_line();
            skip_to_content(text, self.author);
        }
        while text.peek().is_some() && count_ahead(text).is_none() {
            if replay.announced == Some(Announced::Unsolvable) {
                return Err(text.error("no move may follow -1"));
            }
            replay_line(&mut replay, text)?;
            skip_to_content(text, self.author);
        }
        Ok(replay)
    }

    fn remaining<'a>(
        self,
        boards: &'a [Board],
        mut replays: Vec<Replay<'a>>,
        text: &mut Scanner<'_>,
    ) -> Result<Vec<Replay<'a>>, ParseError> {
        for (board, number) in boards.iter().zip(1..).skip(replays.len()) {
            skip_to_content(text, self.author);
            if boards.len() > 1 && count_ahead(text).is_none() {
                return Err(text.unexpected(&format!("the number of moves for board {number}")));
            }
            replays.push(self.one(board, text)?);
        }
        match text.peek() {
            Some(_) => {
                Err(text.error(format!("more lists than the {}", counted(boards.len(), "board"))))
            }
            None => Ok(replays),
        }
    }
}

fn skip_to_content(text: &mut Scanner<'_>, author: Author) {
    text.skip_space();
    if author != Author::Program {
        text.skip_comments();
        while is_title(text.word()) {
            text.skip_line();
            text.skip_comments();
        }
    }
}

/// A word that no slip of the hand makes of a move, as `ARR` is of `A RR`.
fn is_title(first_word: &[u8]) -> bool {
    let is_prose =
        |byte: &&u8| byte.is_ascii_alphabetic() && Direction::from_letter(**byte).is_none();
    first_word.iter().skip(1).filter(is_prose).count() >= 2
}

/// A count stands alone on its line, which tells it from a tile that a digit names.
fn count_ahead(text: &mut Scanner<'_>) -> Option<Announced> {
    Announced::parse(text.ahead_while(|byte| byte != b'\n').trim_ascii_end())
}

fn replay_line(replay: &mut Replay<'_>, text: &mut Scanner<'_>) -> Result<(), ParseError> {
    let tile = match *text.word() {
        [name] if name.is_ascii_alphanumeric() => name,
        _ => return Err(text.unexpected("a move such as `L RR` or `L 2 4`")),
    };
    text.bump();
    text.skip_blanks();
    if text.peek().and_then(Direction::from_letter).is_some() {
        while let Some(direction) = text.peek().and_then(Direction::from_letter) {
            replay.play(tile, Way::Step(direction));
            text.bump();
            text.skip_blanks();
        }
    } else {
        let x = coordinate(text, "a path of U, D, L and R, or a place X Y")?;
        text.skip_while(|byte| b" \t,:".contains(&byte));
        let y = coordinate(text, "the place's Y")?;
        replay.play(tile, Way::Place(x, y));
        text.skip_blanks();
    }
    match text.peek() {
        None | Some(b'\n') => Ok(()),
        Some(_) => Err(text.unexpected("the end of the move (a path has only U, D, L and R)")),
    }
}

fn coordinate(text: &mut Scanner<'_>, wanted: &str) -> Result<i16, ParseError> {
    let digits = text.ahead_while(|byte| byte.is_ascii_digit() || byte == b'-');
    let length = digits.len();
    let value = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    let value = value.ok_or_else(|| text.unexpected(wanted))?;
    text.advance(length);
    Ok(value)
}
