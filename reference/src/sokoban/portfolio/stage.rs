//! Plans the lanes' turns and takes in their news, until one count is settled or a limit is met.

use std::sync::Arc;

use gridjudge_puzzles::sokoban::{Level, Solution};

use super::lanes::{Role, Task};
use super::relay::Relay;
use super::seat::{End, News, Turn};
use super::shares::{Phase, Standing};
use crate::budget::Meter;
use crate::sokoban::Aim;
use crate::{Budget, Defect, Limit, Progress};

/// The prover's positions in the opening.
const HEAD_START: u64 = 30_000;
/// Turns grow between these, since long ones keep a lane's tables in the processor's cache.
const TURNS: (u64, u64) = (4_000, 32_000);
/// How many turns are planned ahead. More would keep more cores busy, and the news staler.
const AHEAD: usize = 12;
/// The prover's positions take twice as long at this many squares of work, thrice at twice that.
const PLAIN_WORK: usize = 512;

/// What outlasts a stage.
pub struct Record<'a> {
    pub level: &'a Level,
    pub budget: &'a Budget<'a>,
    pub meter: &'a Meter<'a>,
    pub best: Option<Arc<Solution>>,
    pub positions: u64,
}

impl Record<'_> {
    /// Keeps a solution if it is the best so far, and tells whether it was.
    pub fn keep(&mut self, aim: Aim, solution: Solution) -> bool {
        let is_better = aim.beats(&solution, self.best.as_deref());
        if is_better {
            self.budget.better.inspect(|tell| tell(solution.cost(aim.metric())));
            self.best = Some(Arc::new(solution));
        }
        is_better
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The best solution is what was asked for, or there is none.
    Settled,
    Open(Limit),
}

struct Member {
    role: Role,
    lane: usize,
    memory: u64,
    /// Each turn adds the inverse of its share, and the least goes next.
    due: u64,
}

pub struct Stage<'scope, 'env, 'a> {
    task: Task<'env>,
    may_prove: bool,
    record: &'env mut Record<'a>,
    relay: Relay<'scope, 'env>,
    members: Vec<Member>,
    phase: Phase,
    standing: Standing,
    /// The most memory that the prover has filled.
    cramped_in: u64,
}

impl<'scope, 'env, 'a: 'env> Stage<'scope, 'env, 'a> {
    /// Also gives the lower bound, at the task's prices.
    pub fn run(
        task: Task<'env>,
        may_prove: bool,
        record: &'env mut Record<'a>,
    ) -> Result<(Verdict, u64), Defect> {
        let (meter, cores) = (record.meter, 1 + record.budget.extra_threads);
        std::thread::scope(|scope| {
            let mut stage = Stage {
                task,
                may_prove,
                record,
                relay: Relay::new(scope, meter, cores),
                members: Vec::new(),
                phase: Phase::Opening,
                standing: Standing::default(),
                cramped_in: 0,
            };
            Ok((stage.settle()?, stage.standing.lower_bound))
        })
    }

    fn settle(&mut self) -> Result<Verdict, Defect> {
        let mut next = Some(Phase::Opening);
        loop {
            self.standing.positions = self.record.positions;
            self.standing.cost = self.record.best.as_ref().map(|best| self.task.prices.cost(best));
            let Standing { positions, lower_bound, cost, .. } = self.standing;
            if cost.is_some_and(|cost| self.task.aim == Aim::Any || cost <= lower_bound) {
                return Ok(Verdict::Settled);
            }
            // A tie-break's bound would mean nothing to the user.
            let best = self.record.best.as_ref().map(|best| best.cost(self.task.aim.metric()));
            let lower_bound = lower_bound.min(best.unwrap_or(u64::MAX));
            let checked = self.record.meter.check(Progress { positions, lower_bound }, 0);
            if let Err(limit) =
                checked.and_then(|()| next.map_or(Ok(()), |phase| self.enter(phase)))
            {
                return Ok(Verdict::Open(limit));
            }
            self.plan_turns();
            let Some((lane, news)) = self.relay.next_news() else {
                if self.phase == Phase::Alone {
                    return Ok(Verdict::Open(Limit::Memory));
                }
                next = self.next_phase(false);
                continue;
            };
            let is_settled = news.end == Some(End::Settled);
            let has_gained = self.take_in(lane, news)?;
            if is_settled {
                return Ok(Verdict::Settled);
            }
            next = self.next_phase(has_gained);
        }
    }

    fn has(&self, is_wanted: impl Fn(Role) -> bool) -> bool {
        self.members.iter().any(|member| is_wanted(member.role))
    }

    fn next_phase(&self, has_gained: bool) -> Option<Phase> {
        let is_solved = self.record.best.is_some();
        let is_ending = |role| matches!(role, Role::Prover | Role::Thrift);
        match self.phase {
            Phase::Opening if !is_solved => Some(Phase::Finding),
            Phase::Opening | Phase::Finding if is_solved => Some(Phase::Improving),
            Phase::Proving | Phase::Alone if has_gained => Some(Phase::Improving),
            Phase::Finding if !self.has(|role| !is_ending(role)) => Some(Phase::Alone),
            Phase::Improving if !self.has(|role| !is_ending(role)) => Some(Phase::Proving),
            // Without a limit, the thrifty search would go on for ever.
            Phase::Proving
                if self.members.is_empty()
                    || !self.task.has_end && !self.has(|role| role == Role::Prover) =>
            {
                Some(Phase::Alone)
            }
            _ => None,
        }
    }

    /// Dismisses the lanes that the phase does not have, and adds those that it lacks.
    fn enter(&mut self, phase: Phase) -> Result<(), Limit> {
        self.phase = phase;
        let mut roles = self.task.roles(phase);
        // A prover that has filled its memory starts again only with much more, or with all.
        let is_worthwhile = |memory: u64| match phase {
            Phase::Alone => memory > self.cramped_in,
            _ => memory / 2 >= self.cramped_in,
        };
        roles.retain(|&(role, memory)| {
            role != Role::Prover || self.may_prove && is_worthwhile(memory)
        });
        let is_kept = |member: &mut Member| roles.iter().any(|&(role, _)| role == member.role);
        for member in self.members.extract_if(.., |member| !is_kept(member)) {
            self.relay.dismiss(member.lane);
        }
        self.members.iter_mut().for_each(|member| member.due = 0);
        for (role, memory) in roles {
            if let Some(member) = self.members.iter_mut().find(|member| member.role == role) {
                member.memory = memory;
            } else {
                let task = self.task;
                let lane = self.relay.add(move |seat| task.run(role, seat))?;
                self.members.push(Member { role, lane, memory, due: 0 });
            }
        }
        Ok(())
    }

    fn plan_turns(&mut self) {
        let (ahead, length) = match self.phase {
            Phase::Opening => (1, HEAD_START),
            _ => (AHEAD, (self.record.positions / 128).clamp(TURNS.0, TURNS.1)),
        };
        let left = self
            .record
            .budget
            .positions
            .map_or(u64::MAX, |all| (all - self.record.positions).saturating_add(1));
        while self.relay.planned() < ahead {
            let share = |member: &Member| self.task.share(member.role, &self.standing);
            let turns = self.members.iter().enumerate().filter(|(_, member)| share(member) > 0);
            let Some((index, now)) =
                turns.map(|(index, member)| (index, member.due)).min_by_key(|turn| turn.1)
            else {
                return;
            };
            let share = share(&self.members[index]);
            // A lane that has had no share does not make up for it later.
            self.members.iter_mut().for_each(|member| member.due = member.due.max(now));
            let member = &mut self.members[index];
            member.due += (length << 8) / share;
            let weight = match member.role {
                Role::Prover => 1 + (self.task.floor.work_per_position() / PLAIN_WORK) as u64,
                _ => 1,
            };
            let (positions, best) = (length.div_ceil(weight).min(left), self.record.best.clone());
            self.relay.plan(member.lane, Turn { positions, memory: member.memory, best });
        }
    }

    /// Replays and keeps what a lane has found, and tells whether it was the best so far.
    fn take_in(&mut self, lane: usize, news: News) -> Result<bool, Defect> {
        let index = self.members.iter().position(|member| member.lane == lane);
        let index = index.expect("a dismissed lane has no turns");
        let Member { role, memory, .. } = self.members[index];
        let solution = news.steps.map(|steps| Solution::checked(self.record.level, &steps));
        let solution = solution.transpose().map_err(|flaw| Defect(flaw.message))?;
        let has_gained = solution.is_some_and(|solution| self.record.keep(self.task.aim, solution));
        self.record.positions += news.positions;
        self.standing.lower_bound = self.standing.lower_bound.max(news.lower_bound);
        if let Role::Improver(_) = role {
            self.standing.note_improving(news.positions, has_gained);
        }
        if news.end.is_some() {
            self.relay.dismiss(self.members.remove(index).lane);
            self.standing.has_slowed |= matches!(role, Role::Improver(_));
            if role == Role::Prover {
                self.cramped_in = memory;
            }
        }
        Ok(has_gained)
    }
}
