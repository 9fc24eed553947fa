//! Runs a submission against the reference on fresh inputs until they disagree.
//!
//! Inputs are numbered and taken in order, and so are the steps of shrinking. The clock only ever
//! ends the work, so a seed gives the same result with any number of jobs.

mod save;
mod trial;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use gridjudge_base::parallel::in_order;
use gridjudge_base::{Content, Error, Fault, salted};
use gridjudge_grading::{Judge, Runner};
use gridjudge_problem::generation::{Delivery, GeneratorCommand, Invocation};
use gridjudge_problem::{Case, Checker, Problem, Reference, Verdict};
use gridjudge_reference::Builtin;

pub use self::save::{files_to_save, save};
pub use self::trial::Mistake;
use self::trial::{Trial, Tried};
use crate::generator::Generators;
use crate::reference;

const BATCH: usize = 1024;
/// How many more inputs are made, in the hope of a smaller one, where none can be shrunk.
const FURTHER_INPUTS: usize = 30;

pub struct Stress<'a> {
    trial: Trial<'a>,
    generators: Generators<'a>,
    /// They are taken in turn, and there is one at least.
    supplies: Vec<Supply<'a>>,
    request: Request<'a>,
}

pub struct Request<'a> {
    pub generator: Option<GeneratorCommand>,
    pub reference: Option<&'a str>,
    pub seed: u64,
    pub count: usize,
    /// For finding a failure, and again for making it smaller.
    pub time: Duration,
    pub jobs: usize,
}

/// One kind of input.
struct Supply<'a> {
    /// `None` for the inputs that come with a puzzle.
    invocation: Option<Invocation>,
    /// Its inputs are validated and judged as this case is.
    like: &'a Case,
}

#[derive(Default)]
pub struct Finding {
    /// How many inputs were judged, up to and including the first that failed.
    pub tried: usize,
    /// How many of them passed with fewer than full points.
    pub short_of_best: usize,
    /// `None` if all passed.
    pub mistake: Option<Mistake>,
    /// The time ran out while the input was being made smaller.
    pub was_cut_short: bool,
}

pub enum Stage {
    /// So many inputs have passed.
    Searching(usize),
    /// The smallest failing input has so many bytes.
    Shrinking(u64),
}

/// A request that has been checked, so that a wrong one is refused before the submission is built.
pub struct Plan<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    reference: Reference,
    generators: Generators<'a>,
    supplies: Vec<Supply<'a>>,
    request: Request<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        request: Request<'a>,
    ) -> Result<Self, Error> {
        let supplies = supplies(problem, request.generator.as_ref())?;
        let is_users =
            request.generator.as_ref().is_some_and(|command| Path::new(&command.program).exists());
        let commands =
            supplies.iter().filter_map(|supply| Some(&supply.invocation.as_ref()?.command));
        let generators = Generators::find(
            judge,
            problem,
            if is_users { Path::new("") } else { &problem.root },
            commands,
        )?;
        let reference = match (request.reference, &problem.checker) {
            // A program could not tell which levels have no solution, and so are no cases.
            (None, Checker::Puzzle(puzzle)) => Reference::Builtin(puzzle.builtin),
            (Some(_), Checker::Puzzle(_)) => Err(Error::input(
                "--reference has no use with a puzzle, whose built-in solver proves every answer",
            ))?,
            (Some(name), _) => reference::named(problem, name, Path::new(""))?,
            (None, _) => reference::of(problem, judge.languages())?,
        };
        Ok(Self { judge, problem, reference, generators, supplies, request })
    }

    /// Builds the reference and the problem's own programs.
    pub fn against(self, submission: Runner<'a>) -> Result<Stress<'a>, Error> {
        let Self { judge, problem, reference, generators, supplies, request } = self;
        let trial = Trial::new(judge, problem, &reference, submission)?;
        Ok(Stress { trial, generators, supplies, request })
    }
}

impl Stress<'_> {
    /// An error means that nothing is known of the submission.
    pub fn run(&self, progress: &dyn Fn(Stage)) -> Result<Finding, Error> {
        // Status 1 would blame the submission for a crash of the problem's own programs.
        self.find(progress).map_err(|error| {
            if error.fault == Fault::NoAnswer { error.blamed_on(Fault::Judge) } else { error }
        })
    }

    fn find(&self, progress: &dyn Fn(Stage)) -> Result<Finding, Error> {
        let mut finding = Finding::default();
        let Some((number, mut mistake)) = self.search(&mut finding, progress)? else {
            return Ok(finding);
        };
        let (deadline, like) = (Instant::now() + self.request.time, self.supply(number).like);
        progress(Stage::Shrinking(mistake.bytes));
        let ended = match &like.checker {
            Checker::Puzzle(own) => {
                self.shrink(own.builtin, like, &mut mistake, deadline, progress)
            }
            _ => self.seek_smaller(number + 1, &mut mistake, deadline, progress),
        };
        if let ControlFlow::Break(Stop::Failed(failure)) = ended {
            return Err(failure);
        }
        Ok(Finding { mistake: Some(mistake), was_cut_short: ended.is_break(), ..finding })
    }

    fn supply(&self, number: usize) -> &Supply<'_> {
        &self.supplies[number % self.supplies.len()]
    }

    /// Makes the input with this number, and tries it if it has fewer than `max_bytes`.
    fn try_fresh(&self, number: usize, max_bytes: u64) -> Result<Tried, Error> {
        let (Supply { invocation, like }, seed) =
            (self.supply(number), salted(number as u64, self.request.seed));
        let Some(invocation) = invocation else {
            let Checker::Puzzle(own) = &like.checker else {
                unreachable!("only a puzzle needs no command")
            };
            return match (own.builtin.puzzle.small_input)(number, seed, own.builtin.variant)? {
                Some(text) => self.trial.run(like, Content::Bytes(text.into_bytes())),
                None => Ok(Tried::Skipped("the generator gave up".to_owned())),
            };
        };
        let command = invocation.command.with_seed(seed);
        let seeded =
            Invocation { command: command.clone(), retries: Vec::new(), ..invocation.clone() };
        let input = match self.generators.invoke(&seeded) {
            // A generator with retries is known to fail for some seeds.
            Err(error) if error.fault == Fault::NoAnswer && !invocation.retries.is_empty() => {
                return Ok(Tried::Skipped(error.to_string()));
            }
            made => made?.input,
        };
        if input.size()? >= max_bytes {
            return Ok(Tried::Skipped("it is no smaller".to_owned()));
        }
        let of_input = |failure: Error| failure.about(format_args!("the input by `{command}`"));
        match self.trial.run(like, input).map_err(of_input)? {
            Tried::Invalid(cause) => Err(of_input(Error::input(cause))),
            Tried::Failed(mistake) => {
                Ok(Tried::Failed(Mistake { command: Some(command), ..*mistake }.into()))
            }
            other => Ok(other),
        }
    }

    fn search(
        &self,
        finding: &mut Finding,
        progress: &dyn Fn(Stage),
    ) -> Result<Option<(usize, Mistake)>, Error> {
        let deadline = Instant::now() + self.request.time;
        let mut refusal = None;
        let ended = (0..self.request.count).step_by(BATCH).try_for_each(|first| {
            let numbers = Vec::from_iter((first..self.request.count).take(BATCH));
            let work = |&number: &usize| self.try_fresh(number, u64::MAX);
            in_order(&numbers, self.request.jobs, work, |&number, tried| {
                match tried {
                    Ok(Tried::Invalid(cause) | Tried::Skipped(cause)) => {
                        _ = refusal.get_or_insert(cause)
                    }
                    Ok(Tried::Passed { is_best }) => {
                        finding.tried += 1;
                        finding.short_of_best += usize::from(!is_best);
                        progress(Stage::Searching(finding.tried));
                    }
                    Ok(Tried::Failed(mistake)) => {
                        finding.tried += 1;
                        return ControlFlow::Break(Ok(Some((number, *mistake))));
                    }
                    Err(failure) => return ControlFlow::Break(Err(failure)),
                }
                by(deadline).map_break(|_| Ok(None))
            })
        });
        let found = ended.break_value().unwrap_or(Ok(None))?;
        match refusal.filter(|_| finding.tried == 0) {
            Some(cause) => Err(Error::input(format!(
                "no input could be a case of this problem; try another --generator. The first: {cause}"
            )))?,
            None => Ok(found),
        }
    }

    /// Takes the first smaller input that gets the same verdict, until there is none.
    fn shrink(
        &self,
        Builtin { puzzle, variant }: Builtin,
        like: &Case,
        mistake: &mut Mistake,
        deadline: Instant,
        progress: &dyn Fn(Stage),
    ) -> ControlFlow<Stop> {
        let mut seen = HashSet::new();
        loop {
            let input = or_stop(mistake.input.text())?;
            let mut smaller = (puzzle.shrink)(&input, variant);
            seen.insert(input);
            let mut distinct = HashSet::new();
            smaller.retain(|text| !seen.contains(text) && distinct.insert(text.clone()));
            let work = |text: &String| self.trial.run(like, Content::Bytes(text.clone().into()));
            let step = in_order(&smaller, self.request.jobs, work, |text, tried| {
                seen.insert(text.clone());
                match tried {
                    Ok(Tried::Failed(next))
                        if next.judgement.verdict == mistake.judgement.verdict =>
                    {
                        ControlFlow::Break(Ok(next))
                    }
                    Ok(_) => by(deadline).map_break(Err),
                    Err(failure) => ControlFlow::Break(Err(Stop::Failed(failure))),
                }
            });
            match step {
                ControlFlow::Continue(()) => return ControlFlow::Continue(()),
                ControlFlow::Break(Err(stop)) => return ControlFlow::Break(stop),
                ControlFlow::Break(Ok(next)) => *mistake = *next,
            }
            progress(Stage::Shrinking(mistake.bytes));
            by(deadline)?;
        }
    }

    /// Makes further inputs, and keeps the smallest that fails.
    fn seek_smaller(
        &self,
        first: usize,
        mistake: &mut Mistake,
        deadline: Instant,
        progress: &dyn Fn(Stage),
    ) -> ControlFlow<Stop> {
        // Each further failure would take the whole time limit, and tell no more.
        if mistake.judgement.verdict == Verdict::TLE {
            return ControlFlow::Continue(());
        }
        let numbers = Vec::from_iter((first..self.request.count).take(FURTHER_INPUTS));
        let least = AtomicU64::new(mistake.bytes);
        let work = |&number: &usize| self.try_fresh(number, least.load(Ordering::Relaxed));
        in_order(&numbers, self.request.jobs, work, |_, tried| {
            // Whether an input is tried at all depends on the threads, so its faults must not count.
            if let Ok(Tried::Failed(next)) = tried
                && next.bytes < mistake.bytes
            {
                *mistake = *next;
                least.store(mistake.bytes, Ordering::Relaxed);
                progress(Stage::Shrinking(mistake.bytes));
            }
            by(deadline)
        })
    }
}

fn supplies<'a>(
    problem: &'a Problem,
    generator: Option<&GeneratorCommand>,
) -> Result<Vec<Supply<'a>>, Error> {
    let last = problem.last_case();
    if generator.is_some() || problem.checker.puzzle().is_some() {
        let invocation =
            generator.map(|command| Invocation::new(command.clone(), Delivery::Printed));
        return Ok(vec![Supply { invocation, like: last }]);
    }
    if problem.generation.seeded.is_empty() {
        return Err(Error::input(format!(
            "{} has no generator: name one, as in --generator 'gen.py {{seed}}'{}",
            problem.name,
            problem
                .generation
                .list
                .map_or(", or list one with seeds under `generate` in gridjudge.yaml", |_| "")
        )));
    }
    let supplies = problem.generation.seeded.iter().map(|seeded| {
        let input = problem.root.join(&seeded.file);
        let like = problem.cases.iter().find(|case| case.input == input).unwrap_or(last);
        Supply { invocation: Some(seeded.invocation.clone()), like }
    });
    Ok(supplies.collect())
}

/// Why the work on a failing input ended early.
enum Stop {
    Late,
    Failed(Error),
}

fn by(deadline: Instant) -> ControlFlow<Stop> {
    if Instant::now() < deadline {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(Stop::Late)
    }
}

fn or_stop<T>(result: Result<T, Error>) -> ControlFlow<Stop, T> {
    result.map_or_else(|failure| ControlFlow::Break(Stop::Failed(failure)), ControlFlow::Continue)
}
