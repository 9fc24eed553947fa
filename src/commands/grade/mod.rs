//! `grade`: compiles, runs and checks submissions.

mod destinations;
mod entrants;
mod watch;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_class::people::{self, Person};
use gridjudge_class::reports::{self, Row};
use gridjudge_grading::{Event, Judge, Plan, Reuse, Submission};
use gridjudge_problem::{Limits, Problem, Verdict};

use self::destinations::Destinations;
use self::entrants::Entrants;
use crate::arguments::{self, Jobs, Sandboxing};
use crate::problems::Located;
use crate::results::{self, ClassTable};
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge grade sum solution.py
  gridjudge grade path/to/problem main.cpp --time-limit 1.5 --fail-fast
  gridjudge grade sum solution.py --watch
  gridjudge grade klotski my-solver/ --case sample --case secret/07
  gridjudge grade sokoban --outputs solutions.sok
  gridjudge grade week3 --each submissions.zip --roster class.csv --csv grades.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name
    problem: PathBuf,
    #[command(flatten)]
    entrants: Entrants,
    /// CPU seconds for each case [default: the problem's, or else 2]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Resident MiB [default: the problem's, or else 1024]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    /// MiB of output [default: the problem's, or else twice the longest answer, and at least 8]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    output_limit: Option<u64>,
    /// Only this case or group of cases; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Skip a submission's cases after its first failure; they earn no points
    #[arg(long)]
    fail_fast: bool,
    /// With --each, grade unchanged submissions again too
    #[arg(long)]
    fresh: bool,
    /// Grade again whenever a submission is saved, until Ctrl-C
    #[arg(long, conflicts_with = "each")]
    watch: bool,
    #[command(flatten)]
    destinations: Destinations,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        if !self.watch {
            return self.grade(json);
        }
        let reports: Vec<_> = self.destinations.paths().collect();
        Err(watch::repeat(&self.entrants.paths(), &reports, || self.grade(json)))
    }

    fn grade(&self, json: bool) -> Result<Status, Error> {
        let judge = self.sandboxing.judge()?;
        let located = Located::find(&self.problem, judge.cache())?;
        let problem = located.snapshot(&judge, &self.cases)?;
        let cases = problem.select(&self.cases)?;
        problem.require_ready(&cases).map_err(|error| located.as_given(error))?;
        let foreign: Vec<_> = self.destinations.paths().chain([&*problem.root]).collect();
        let people = self.entrants.people(&judge, &problem, &foreign)?;
        self.destinations.check(&[self.entrants.paths(), vec![&problem.root]].concat(), json)?;
        let authors = people::authors(&people);
        let submissions = self.entrants.read(&authors, &judge, &problem, &cases)?;
        let is_class = self.entrants.is_class();
        if is_class && located.is_bundled {
            terminal::warning(&format!(
                "the answers of the bundled problems are public; `gridjudge new DIR --from {}` \
                 makes a copy with fresh secret cases",
                problem.name
            ));
        }
        let reuse = Reuse { fresh: self.fresh, needs_outputs: self.destinations.keeps_outputs() };
        let plan = Plan {
            problem: &problem,
            cases,
            limits: self.limits(&judge, &problem)?,
            jobs: self.jobs.count(),
            fail_fast: self.fail_fast,
            reuse: is_class.then_some(reuse),
        };
        let writers = self.destinations.open(&plan, &judge)?;
        let display = match json {
            true => Display::Json,
            false if self.destinations.takes_standard_output() => Display::Nothing,
            false if is_class => {
                let names = people.iter().map(|person| &*person.submission);
                Display::Table(ClassTable::start(&plan, names, judge.isolation_of(&submissions)?))
            }
            false => Display::Cases,
        };

        let bar = terminal::Progress::start(submissions.len() * plan.cases.len());
        let rows = Mutex::new(Vec::new());
        let numbered = numbered(&authors);
        let graded = judge.grade(&plan, &submissions, &|event| match event {
            Event::Started(index) => bar.say(&format!("{}: building", submissions[index].name)),
            Event::Judged(index, case, output) => {
                let Submission { name, .. } = &submissions[index];
                bar.say(&format!("{name}: {} {}", case.name, case.judgement.verdict));
                bar.advance();
                for &(number, _) in &numbered[index] {
                    writers.keep_output(number, case, output);
                }
            }
            Event::Finished(index, report) => {
                bar.advance_by(plan.cases.len() - report.cases.len());
                for &(number, person) in &numbered[index] {
                    let row = Row::new(report, person, &plan);
                    display.show(number, &row, &plan);
                    writers.keep_row(number, &row, &submissions[index].work);
                    rows.lock().expect("no listener panics").push(row);
                }
            }
        });
        graded.map_err(|error| located.as_given(error))?;
        drop(bar);
        let rows = rows.into_inner().expect("no listener panics");
        if is_class {
            display.sum_up(&rows);
        }
        writers.finish(&rows)?;
        let verdicts = rows.iter().map(|row| row.report.judgement.verdict);
        let counted = verdicts.filter(|verdict| !is_class || *verdict == Verdict::JE);
        Ok(counted.map(Status::from).fold(Status::Yes, Status::max))
    }

    fn limits(&self, judge: &Judge, problem: &Problem) -> Result<Limits, Error> {
        let (time_seconds, warning) = match self.time_limit {
            Some(limit) => (limit.as_secs_f64(), None),
            None if self.entrants.are_outputs() => (problem.limits.time_seconds, None),
            None => judge.time_limit(problem, self.jobs.count())?,
        };
        warning.iter().for_each(|warning| terminal::warning(warning));
        Ok(Limits {
            time_seconds,
            memory_mib: self.memory_limit.unwrap_or(problem.limits.memory_mib),
            output_mib: self.output_limit.unwrap_or(problem.limits.output_mib),
        })
    }
}

/// Each submission's authors, with the numbers of their rows.
fn numbered<'p>(authors: &[&'p [Person]]) -> Vec<Vec<(usize, &'p Person)>> {
    let mut numbers = 0..;
    let with_numbers = |people: &&'p [Person]| {
        people.iter().zip(&mut numbers).map(|(person, number)| (number, person)).collect()
    };
    authors.iter().map(with_numbers).collect()
}

/// What goes to standard output as each result arrives.
enum Display {
    Json,
    Cases,
    Table(ClassTable),
    Nothing,
}

impl Display {
    fn show(&self, index: usize, row: &Row<'_>, plan: &Plan<'_>) {
        match self {
            Self::Json => terminal::print_json(row),
            Self::Cases => {
                if index > 0 {
                    terminal::print("");
                }
                results::print_report(&row.report, row.due_cases, plan.problem.checker.metric());
            }
            Self::Table(table) => table.print(row),
            Self::Nothing => {}
        }
    }

    fn sum_up(&self, rows: &[Row<'_>]) {
        if let Self::Table(_) = self {
            terminal::print(reports::words::summary(rows));
        }
        let whole = rows.iter().filter(|row| row.report.reused).count();
        let in_part =
            |row: &&Row<'_>| !row.report.reused && row.report.cases.iter().any(|case| case.reused);
        let reused =
            [(whole, "unchanged submission"), (rows.iter().filter(in_part).count(), "submission")];
        let what = ["the earlier results of", "the unchanged cases of"];
        let parts = what.iter().zip(reused).filter(|(_, (count, _))| *count > 0);
        let parts: Vec<String> =
            parts.map(|(what, (count, noun))| format!("{what} {}", counted(count, noun))).collect();
        if !parts.is_empty() {
            terminal::note(&format!(
                "reused {}; --fresh grades everything again",
                parts.join(", and ")
            ));
        }
    }
}
