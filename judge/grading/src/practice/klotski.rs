//! Klotski by hand. A game is a move list, also where the problem asks only for counts.

use std::sync::Arc;

use gridjudge_puzzles::contest::{Author, Entry, Flaw, Tally};
use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::klotski::{
    Announced, Board, EMPTY, Game, Metric, Move, Reader, Replay, WALL, parse_boards,
};
use gridjudge_puzzles::text::{ParseError, Scanner};
use gridjudge_reference::hint::{self, Effort, Hint};
use serde_json::{Value, json};

use super::thumbnail::{Paint, Sketch};
use super::{Advice, Rules, advised, in_words, refusal};
use crate::Error;
use crate::checker::PuzzleChecker;

struct Klotski {
    /// All of one file, since an answer to the whole file is taken too.
    boards: Arc<[Board]>,
    index: usize,
    metric: Metric,
}

/// The boards of an input, with `None` for one that starts solved.
pub(super) fn read(
    input: &str,
    checker: PuzzleChecker,
) -> Result<Vec<Option<Box<dyn Rules>>>, ParseError> {
    let (boards, metric) = (Arc::<[_]>::from(parse_boards(input)?), Metric::ALL[checker.metric]);
    let playable = |(index, board)| -> Option<Box<dyn Rules>> {
        let rules = Box::new(Klotski { boards: boards.clone(), index, metric });
        if Game::new(board).is_solved() { None } else { Some(rules) }
    };
    Ok(boards.iter().enumerate().map(playable).collect())
}

impl Klotski {
    fn play(&self, moves: &mut Scanner<'_>) -> Result<Replay<'_>, ParseError> {
        Reader::new(Author::Person).chosen(&self.boards, self.index, moves)
    }
}

impl Rules for Klotski {
    fn replay(&self, moves: &mut Scanner<'_>) -> Result<Entry, Flaw> {
        let replay = self.play(moves)?;
        if replay.announced == Some(Announced::Unsolvable) {
            return Ok(Entry::Unsolvable);
        }
        let tally = Tally { cost: replay.game.cost(self.metric), moves_and_pushes: None };
        replay.flaw().map_or(Ok(Entry::Replayed(tally)), Err)
    }

    fn advise(&self, moves: &mut Scanner<'_>, mut effort: Effort) -> Result<Hint<Advice>, Error> {
        let replay = self.play(moves).map_err(refusal)?;
        if let Some(flaw) = replay.illegal.as_ref().and_then(|_| replay.flaw()) {
            return Err(refusal(flaw));
        }
        advised(hint::klotski(&replay.game, self.metric, &mut effort), |Move { tile, path }| {
            let tile = char::from(tile);
            Advice {
                tile: Some(tile),
                path: path.iter().map(|direction| direction.letter()).collect(),
                sentence: format!("Move {tile} {}.", in_words(&path)),
            }
        })
    }

    fn view(&self) -> Value {
        let board = &self.boards[self.index];
        json!({
            "rows": Game::new(board).draw().lines().collect::<Vec<_>>(),
            "goal_tile": char::from(board.tiles()[board.goal_tile()].name),
            "goal": {"x": board.goal().x, "y": board.goal().y},
        })
    }

    fn thumbnail(&self) -> String {
        let board = &self.boards[self.index];
        let (squares, hero) = (board.squares(), &board.tiles()[board.goal_tile()]);
        let joined = |a: Point, b: Point| squares.get(a) == squares.get(b);
        let those = |wanted: &dyn Fn(u8) -> bool| -> Vec<Point> {
            squares.points().filter(|&point| wanted(squares[point])).collect()
        };
        let mut sketch = Sketch::new(squares.width(), squares.height());
        sketch.blocks(Paint::Floor, &those(&|_| true), 0, |_, _| true);
        sketch.blocks(Paint::Wall, &those(&|symbol| symbol == WALL), 1, joined);
        let plain = those(&|symbol| ![EMPTY, WALL, hero.name].contains(&symbol));
        sketch.blocks(Paint::Tile, &plain, 3, joined);
        sketch.blocks(Paint::Hero, &those(&|symbol| symbol == hero.name), 3, joined);
        let goal: Vec<Point> = hero.shape.iter().map(|&offset| board.goal() + offset).collect();
        sketch.dots(Paint::Goal, &goal, 3);
        sketch.finish()
    }
}
