//! Sokoban by hand. A game is written in either notation.

use gridjudge_puzzles::contest::{Author, Entry, Flaw};
use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::sokoban::{Collection, Game, Level, Metric, replay};
use gridjudge_puzzles::text::{ParseError, Scanner};
use gridjudge_reference::hint::{self, Effort, Hint};
use serde_json::{Value, json};

use super::thumbnail::{Paint, Sketch};
use super::{Advice, Rules, advised, in_words, refusal};
use crate::Error;
use crate::checker::PuzzleChecker;

/// The symbol of a square that is not drawn.
const OUTSIDE: char = '_';
/// A hint stops here even if it has not come to a push.
const MAX_HINTED_STEPS: usize = 40;

struct Sokoban {
    input: String,
    level: Level,
    checker: PuzzleChecker,
}

/// The level of an input, or `None` if it starts solved.
pub(super) fn read(
    input: &str,
    checker: PuzzleChecker,
) -> Result<Vec<Option<Box<dyn Rules>>>, ParseError> {
    let level = Collection::parse(input)?.only_level()?.clone();
    if Game::new(&level).is_solved() {
        return Ok(vec![None]);
    }
    Ok(vec![Some(Box::new(Sokoban { input: input.to_owned(), level, checker }))])
}

impl Sokoban {
    /// The level's XSB symbols, without its margins and the walls that only pad it.
    fn symbols(&self) -> Grid<char> {
        let (squares, interior) = (self.level.squares(), self.level.interior());
        let is_in_play = |point| {
            squares.get(point).is_some_and(|square| interior[point] || square.boxed || square.goal)
        };
        let is_shown = |&point: &Point| {
            let mut around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| point + Point { x, y }));
            is_in_play(point) || (squares[point].wall && around.any(is_in_play))
        };
        let shown: Vec<Point> = squares.points().filter(is_shown).collect();
        let left = shown.iter().map(|point| point.x).min().unwrap_or(0);
        let corner = Point { x: left, y: shown[0].y };
        let width = shown.iter().map(|point| point.x - left + 1).max().unwrap_or(0);
        let height = shown[shown.len() - 1].y - corner.y + 1;
        let mut symbols = Grid::filled(width as usize, height as usize, OUTSIDE);
        for point in shown {
            symbols[point - corner] = squares[point].xsb(point == self.level.player());
        }
        symbols
    }

    /// Follows best steps from `first` up to a push, as far as the effort lasts.
    fn way_to_a_push(&self, mut game: Game, first: Direction, effort: &mut Effort) -> Advice {
        let (mut walk, mut step) = (Vec::new(), first);
        let push = loop {
            if game.step(step) == Ok(true) {
                break Some(step);
            }
            walk.push(step);
            match hint::sokoban(&game, self.metric(), effort) {
                Ok(Hint::Best { next, .. }) if walk.len() < MAX_HINTED_STEPS => step = next,
                _ => break None,
            }
        };
        let sentence = match (&walk[..], push) {
            ([], _) => format!("Push {first}."),
            (_, Some(push)) => format!("Walk {}, and push {push}.", in_words(&walk)),
            (_, None) => format!("Walk {}.", in_words(&walk)),
        };
        let path = walk.into_iter().chain(push).map(Direction::letter).collect();
        Advice { tile: None, path, sentence }
    }

    fn metric(&self) -> Metric {
        Metric::ALL[self.checker.metric]
    }
}

impl Rules for Sokoban {
    fn replay(&self, moves: &mut Scanner<'_>) -> Result<Entry, Flaw> {
        let posed = self.checker.builtin.contest.pose(&self.input, self.checker.metric)?;
        Ok(posed.replay(moves, Author::Person)?[0])
    }

    fn advise(&self, moves: &mut Scanner<'_>, mut effort: Effort) -> Result<Hint<Advice>, Error> {
        let replay = replay(&self.level, moves).map_err(refusal)?;
        if let Some(flaw) = replay.illegal.as_ref().and_then(|_| replay.flaw()) {
            return Err(refusal(flaw));
        }
        let hint = hint::sokoban(&replay.game, self.metric(), &mut effort);
        advised(hint, |first| self.way_to_a_push(replay.game, first, &mut effort))
    }

    fn view(&self) -> Value {
        let symbols = self.symbols();
        json!({"rows": symbols.draw(|point| symbols[point]).lines().collect::<Vec<_>>()})
    }

    fn thumbnail(&self) -> String {
        let symbols = self.symbols();
        let those = |wanted: &str| -> Vec<Point> {
            symbols.points().filter(|&point| wanted.contains(symbols[point])).collect()
        };
        let mut sketch = Sketch::new(symbols.width(), symbols.height());
        sketch.blocks(Paint::Floor, &those(" .$*@+"), 0, |_, _| true);
        sketch.blocks(Paint::Wall, &those("#"), 1, |_, _| true);
        sketch.blocks(Paint::Hero, &those("$*"), 4, |_, _| false);
        sketch.dots(Paint::Player, &those("@+"), 7);
        sketch.dots(Paint::Goal, &those(".*+"), 3);
        sketch.finish()
    }
}
