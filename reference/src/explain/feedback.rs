//! The feedback on a failed case, for each way of posing a puzzle.

use gridjudge_puzzles::contest::{Author, Contest, Entry};
use gridjudge_puzzles::klotski::{self, Announced, Reader, Replay, parse_boards};
use gridjudge_puzzles::picture::{Film, Scene};
use gridjudge_puzzles::sokoban::{self, Collection, Notation, Recording};
use gridjudge_puzzles::text::Scanner;

use super::Explanation;
use super::klotski::optimum_in;
use crate::hint::Effort;

/// Small, since a class may fail thousands of cases.
const EFFORT: Effort = Effort::positions(400_000);
const MAX_FILMED_MOVES: u64 = 300;
/// A longer output gets no feedback, since that takes many replays.
pub const MAX_OUTPUT_BYTES: u64 = 256 << 10;
/// The same for a solution that run-length counts make long.
const MAX_STEPS: u64 = 1_000_000;

const METRICS: &str = "A move is one tile's whole travel, round any corners. \
                       A slide is one straight stretch, and a step one square.";

/// A case that has been judged wrong.
pub struct Failure<'a> {
    /// The case's input, which is valid.
    pub input: &'a str,
    /// An index into the contest's metrics.
    pub metric: usize,
    /// What the expected answer establishes.
    pub best: &'a [Entry],
    /// What was judged.
    pub output: &'a [u8],
    /// Who wrote it.
    pub author: Author,
}

/// What can be learnt from a failure.
pub struct Feedback {
    /// In words and numbers.
    pub explanation: Explanation,
    /// In pictures.
    pub film: Film,
}

impl Feedback {
    fn new(title: &str, scene: impl Scene, explanation: Explanation) -> Self {
        Self {
            film: Film::shoot(title, scene, &explanation.remarks, MAX_FILMED_MOVES),
            explanation,
        }
    }
}

/// A count has no moves to show, so the film is of a best solution.
pub(crate) fn klotski_counts(failure: &Failure<'_>) -> Option<Feedback> {
    let (boards, metric) =
        (parse_boards(failure.input).ok()?, klotski::Metric::ALL[failure.metric]);
    let posed = klotski::COUNTS.pose(failure.input, failure.metric).ok()?;
    let given = posed.replay(&mut Scanner::new(failure.output), failure.author).ok()?;
    let index = given.iter().zip(failure.best).position(|(one, best)| one.cost() != best.cost())?;
    let (board, mut effort) = (&boards[index], EFFORT);
    let gist = match given[index].cost() {
        Some(count) => optimum_in(board, count, metric, &mut effort).ok()?,
        None => None,
    };
    let outcome = effort.klotski(board, metric).ok()?.outcome;
    let (title, moves) = match outcome.solution() {
        Some(best) => (format!("board {}: a best solution", index + 1), &best.moves[..]),
        None => (format!("board {}", index + 1), &[][..]),
    };
    let sentences = Vec::from_iter(gist.as_ref().map(|_| METRICS.to_owned()));
    let explanation = Explanation { gist, sentences, ..Explanation::default() };
    Some(Feedback::new(&title, Replay::of_moves(board, moves).playback(), explanation))
}

pub(crate) fn klotski_moves(failure: &Failure<'_>) -> Option<Feedback> {
    let (boards, metric) =
        (parse_boards(failure.input).ok()?, klotski::Metric::ALL[failure.metric]);
    let reader = Reader::recording(failure.author);
    let replays = reader.all(&boards, &mut Scanner::new(failure.output)).ok()?;
    let gives_up = |replay: &Replay<'_>| replay.announced == Some(Announced::Unsolvable);
    let is_worse = |(replay, best): (&Replay<'_>, &Entry)| match best.cost() {
        Some(best) => gives_up(replay) || replay.game.cost(metric) > best,
        None => false,
    };
    // The same board as in the checker's message, which puts flaws before costs.
    let flawed = replays.iter().position(|replay| !gives_up(replay) && replay.flaw().is_some());
    let index = flawed.or_else(|| replays.iter().zip(failure.best).position(is_worse))?;
    let explanation = super::klotski(&replays[index], metric, EFFORT).ok()?;
    Some(Feedback::new(&format!("board {}", index + 1), replays[index].playback(), explanation))
}

pub(crate) fn sokoban(failure: &Failure<'_>, notation: Notation) -> Option<Feedback> {
    let collection = Collection::parse(failure.input).ok()?;
    let owed = (failure.author == Author::Program).then_some(notation);
    let recording = Recording::read(collection.only_level().ok()?, failure.output, owed).ok()?;
    if recording.replay.game.moves() > MAX_STEPS {
        return None;
    }
    let explanation =
        super::sokoban(&recording, sokoban::Metric::ALL[failure.metric], EFFORT).ok()?;
    Some(Feedback::new("the submitted steps", recording.playback(), explanation))
}
