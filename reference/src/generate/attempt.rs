//! One attempt: a hill climb from a random draft to one that holds a start of the right cost.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};

use gridjudge_puzzles::grid::Grid;

use super::deadline::{Deadline, Stopped};
use super::random::Random;
use super::{Made, Order};
use crate::{Budget, Defect, Limit, Outcome, Report};

const CONFIRMATION_POSITIONS: u64 = 500_000;
const CONFIRMATION_BYTES: u64 = 128 << 20;

pub trait Generator: Sync {
    /// What stays the same in all positions of a puzzle.
    type Draft;
    type Board: Send;
    type Solution;

    /// How many drafts start from nothing, before the best is varied.
    const SKETCHES: u32;
    /// An attempt is given up after this many drafts in a row that are no better.
    const STALE_DRAFTS: u32 = 150;
    /// Once a draft is in the range, better ones are sought until this many positions are spent.
    const POLISH: usize;
    /// The flag that gives it more boards to choose from.
    const SIZE_FLAG: &str = "--size";

    /// The lowest cost of a puzzle that does not start solved.
    fn least_cost(&self) -> u32;

    fn sketch(&self, random: &mut Random) -> Option<Self::Draft>;

    /// A draft with one small change.
    fn vary(&self, draft: &Self::Draft, random: &mut Random) -> Option<Self::Draft>;

    /// Proves the optimum of a draft's positions, and chooses one with a cost that is `wanted`.
    fn survey(
        &self,
        draft: &Self::Draft,
        wanted: RangeInclusive<u32>,
        random: &mut Random,
        deadline: &Deadline,
    ) -> Result<Survey<Self::Board>, Stopped>;

    /// The reference solver, which shares no search with [`Generator::survey`].
    fn solve(
        &self,
        board: &Self::Board,
        budget: &Budget<'_>,
    ) -> Result<Report<Self::Solution>, Defect>;

    /// What two puzzles must differ in.
    fn likeness(board: &Self::Board) -> Grid<u8>;

    /// Writes a likeness with its pieces renamed in reading order, so that turned ones compare.
    fn spell(likeness: &Grid<u8>) -> String;
}

pub struct Survey<P> {
    /// The highest optimum that was proved.
    pub depth: u32,
    pub choice: Option<Made<P>>,
    /// How good a puzzle the choice is. Higher is better.
    pub quality: i32,
    /// How many positions were met, if the puzzle is one that is polished.
    pub work: usize,
}

impl<P> Survey<P> {
    pub fn fruitless(depth: u32) -> Self {
        Self { depth, choice: None, quality: 0, work: 0 }
    }

    fn rank(&self) -> (bool, i64) {
        match self.choice {
            Some(_) => (true, self.quality.into()),
            None => (false, self.depth.into()),
        }
    }
}

pub enum Ended {
    Stopped,
    Defect(Defect),
}

impl From<Stopped> for Ended {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

pub struct Attempts<'a, M> {
    pub generator: &'a M,
    pub order: &'a Order,
    pub deadline: &'a Deadline,
    /// The greatest depth of any draft.
    pub deepest: &'a AtomicU32,
}

impl<M: Generator> Attempts<'_, M> {
    pub fn make(&self, number: u64) -> Result<Option<Made<M::Board>>, Ended> {
        let made = self.climb(&mut Random::new(self.order.seed, number))?;
        made.iter().try_for_each(|made| self.confirm(made))?;
        Ok(made)
    }

    fn climb(&self, random: &mut Random) -> Result<Option<Made<M::Board>>, Stopped> {
        // A ceiling of its own spreads the costs over the range, where quality would favour the top.
        let (low, high) = self.order.costs.clone().into_inner();
        let wanted = low..=random.within(low as usize..=high as usize) as u32;
        let (mut best_draft, mut best) = (None, Survey::fruitless(0));
        let (mut drafts, mut stale, mut work) = (0, 0, 0);
        while stale < M::STALE_DRAFTS && (best.choice.is_none() || work < M::POLISH) {
            self.deadline.left()?;
            (drafts, stale) = (drafts + 1, stale + 1);
            let draft = match &best_draft {
                Some(draft) if drafts > M::SKETCHES => self.generator.vary(draft, random),
                _ => self.generator.sketch(random),
            };
            let Some(draft) = draft else { continue };
            let survey = self.generator.survey(&draft, wanted.clone(), random, self.deadline)?;
            self.deepest.fetch_max(survey.depth, Ordering::Relaxed);
            work += survey.work;
            if survey.rank() > best.rank() {
                stale = 0;
            }
            if survey.rank() >= best.rank() {
                (best_draft, best) = (Some(draft), survey);
            }
        }
        Ok(best.choice)
    }

    /// A second opinion. The survey is the proof, so a solver that gives up changes nothing, and
    /// a better solver does not change what a seed gives.
    fn confirm(&self, made: &Made<M::Board>) -> Result<(), Ended> {
        let budget = Budget {
            positions: Some(CONFIRMATION_POSITIONS),
            memory: Some(CONFIRMATION_BYTES),
            time: Some(self.deadline.left()?),
            ..Budget::default()
        };
        let Report { outcome, lower_bound, .. } =
            self.generator.solve(&made.board, &budget).map_err(Ended::Defect)?;
        let agrees = match outcome {
            Outcome::GaveUp(Limit::Time) => return Err(Ended::Stopped),
            Outcome::Optimal(_) => lower_bound == u64::from(made.cost),
            Outcome::Solved(_) | Outcome::GaveUp(_) => lower_bound <= u64::from(made.cost),
            Outcome::Unsolvable => false,
        };
        let (status, cost) = (outcome.status(), made.cost);
        agrees.then_some(()).ok_or_else(|| {
            let cause = format!("{status} at {lower_bound}, for a board made to cost {cost}");
            Ended::Defect(Defect(cause))
        })
    }
}
