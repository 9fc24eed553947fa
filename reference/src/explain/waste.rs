//! The first wasted move, whatever the puzzle.
//!
//! The cost so far plus the cheapest way to the goal never falls along a solution. So it equals the
//! optimum up to some move and exceeds it from there on, and bisection finds that move.

use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::picture::{Mark, Remark};
use gridjudge_puzzles::playback::Playback;

use super::bisect::Boundary;
use super::explanation::Explanation;
use crate::Defect;
use crate::hint::{Effort, Hint};

/// A puzzle's metric, with what this analysis needs to know about its positions `P`.
pub trait Analysis<P> {
    type Move;
    /// What the puzzle calls one move.
    const NOUN: &str;

    fn metric(&self) -> &'static str;
    fn spent(&self, position: &P) -> u64;
    fn hint(&self, position: &P, effort: &mut Effort) -> Result<Hint<Self::Move>, Defect>;
    fn advice(&self, position: &P, next: &Self::Move) -> BestMove;
}

pub struct BestMove {
    pub notation: String,
    pub words: String,
    /// The squares of an arrow.
    pub route: Vec<Point>,
}

/// How far a solution is known to keep its chances.
pub enum OptimalPart<P> {
    /// The puzzle never had a solution.
    Hopeless,
    Unknown,
    /// Up to this position it is optimal.
    Optimal(P),
}

/// Explains the first `end` moves from `start`.
pub fn explain<P: Playback, T: Analysis<P>>(
    analysis: &T,
    start: P,
    end: u64,
    effort: &mut Effort,
    found: &mut Explanation,
) -> Result<OptimalPart<P>, Defect> {
    let mut last_hint = analysis.hint(&start, effort)?;
    let optimum = match last_hint {
        Hint::Solved => 0,
        Hint::Best { remaining, .. } => remaining,
        Hint::Hopeless => {
            found.sentences.push("This puzzle has no solution.".to_owned());
            return Ok(OptimalPart::Hopeless);
        }
        Hint::Unknown { .. } => {
            let sentence = "The search budget is too small to find the optimum, or a wasted move.";
            found.sentences.push(sentence.to_owned());
            return Ok(OptimalPart::Unknown);
        }
    };
    let boundary = Boundary { good: start, bad: None }.narrowed(end, |position| {
        let Some(allowed) = optimum.checked_sub(analysis.spent(position)) else {
            return Ok(Some(false));
        };
        Ok(match analysis.hint(position, effort)? {
            Hint::Hopeless => Some(false),
            Hint::Best { remaining, .. } if remaining > allowed => Some(false),
            Hint::Unknown { at_least } => (at_least > allowed).then_some(false),
            hint => {
                last_hint = hint;
                Some(true)
            }
        })
    })?;
    let advice = match &last_hint {
        Hint::Best { next, .. } => Some(analysis.advice(&boundary.good, next)),
        _ => None,
    };
    found.optimum = Some(optimum);
    let metric = analysis.metric().replace('+', " + ");
    found.sentences.push(format!("The optimum, in {metric}, is {optimum}."));
    describe(T::NOUN, &boundary, end, advice, found);
    Ok(OptimalPart::Optimal(boundary.good))
}

/// `advice` is for the last good position; there is none if that is solved.
fn describe(
    noun: &str,
    boundary: &Boundary<impl Playback>,
    end: u64,
    advice: Option<BestMove>,
    found: &mut Explanation,
) {
    let good = boundary.good.played();
    found.first_wasted_move = boundary.exact();
    let (sentence, text) = match (boundary.exact(), &advice) {
        (Some(wasted), _) => {
            let better = advice.as_ref().map_or("stop", |advice| &advice.words);
            found.gist = Some(format!("{noun} {wasted} is the first wasted one"));
            let sentence = format!(
                "The first {noun} that puts it out of reach is {noun} {wasted}. Best in its place: {better}."
            );
            (sentence, format!("{noun} {wasted} is wasted; best: {better}"))
        }
        (None, Some(BestMove { words, .. })) if good == end => {
            let so_far =
                if end == 0 { "A best first" } else { "Nothing is wasted so far. A best next" };
            (format!("{so_far} {noun}: {words}."), format!("best: {words}"))
        }
        (None, None) if good == end => {
            return found.sentences.push(format!("No {noun} is wasted on the way to the goal."));
        }
        (None, _) => {
            let first = good + 1;
            let known = match boundary.bad {
                Some(bad) => format!("The first wasted {noun} is one of {first} to {bad}"),
                None => format!("Nothing is wasted before {noun} {first}"),
            };
            return found.sentences.push(format!("{known}; the search budget allowed no more."));
        }
    };
    found.sentences.push(sentence);
    let (notation, arrow) =
        advice.map(|advice| (advice.notation, Mark::Advice(advice.route))).unzip();
    found.best_move = notation;
    found.remarks.push(Remark { after: good, text, marks: arrow.into_iter().collect() });
}
