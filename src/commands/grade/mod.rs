//! `grade`: compiles, runs and checks submissions.

mod at_home;
mod destinations;
mod display;
mod entrants;
mod gradebook;
mod subject;
mod watch;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_class::homework::{Adjusted, Homework, Terms, Unsorted};
use gridjudge_class::people::{self, Person};
use gridjudge_class::reports::{Part, Row, Sheet};
use gridjudge_grading::{Event, Judge, Plan, Reuse, Submission};
use gridjudge_problem::{Case, Limits, Problem, Verdict};

use self::at_home::AtHome;
use self::destinations::{Destinations, Writers};
use self::display::Display;
use self::entrants::Entrants;
use self::subject::Subject;
use crate::arguments::{self, Jobs, Sandboxing};
use crate::results::ClassTable;
use crate::status::Status;
use crate::terminal::{self, Progress};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge grade sum solution.py
  gridjudge grade path/to/problem main.cpp --time-limit 1.5 --fail-fast
  gridjudge grade sum solution.py --watch
  gridjudge grade klotski my-solver/ --case sample --case secret/07
  gridjudge grade sokoban --outputs solutions.sok
  gridjudge grade week3 --each submissions.zip --roster class.csv --csv grades.csv
  gridjudge grade week3 --each submissions.zip --roster export.csv --gradebook import.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name; with --each, also a
    /// folder of problems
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
    #[arg(long = "case", value_name = "NAME", conflicts_with = "gradebook")]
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
    at_home: AtHome,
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
        let own_files =
            Vec::from_iter(self.entrants.paths().into_iter().chain(self.destinations.paths()));
        let mut subject =
            Subject::find(&self.problem, &judge, &self.entrants, &own_files, &self.cases)?;
        subject
            .problems_mut()
            .try_for_each(|problem| self.at_home.adjust(problem, self.entrants.is_class()))?;
        let cases = subject.cases(&self.cases)?;
        let foreign = Vec::from_iter(self.destinations.paths().chain([&*subject.root]));
        let people = self.entrants.people(&judge, &cases.concat(), &foreign)?;
        self.destinations.check(&[self.entrants.paths(), vec![&subject.root]].concat(), json)?;
        let homework = subject.homework();
        let terms = self.terms(&homework, &people)?;
        let (shares, unsorted) = self.entrants.sort(&judge, subject.wanted()?.as_deref(), &people);
        let mut work = Vec::new();
        for ((problem, cases), share) in subject.problems().zip(cases).zip(&shares) {
            let submissions = self.entrants.read(share, &judge, problem, &cases)?;
            work.push((self.plan(&judge, problem, cases)?, submissions));
        }
        let is_homework = subject.is_homework;
        let writers = self.destinations.open(&judge, self.entrants.roster(), is_homework)?;
        let display = match json {
            true => Display::Json,
            false if self.destinations.takes_standard_output() => Display::Nothing,
            false if is_homework => Display::Totals,
            false if self.entrants.is_class() => {
                let (names, (plan, submissions)) =
                    (people.iter().map(|person| &*person.submission), &work[0]);
                Display::Table(ClassTable::start(plan, names, judge.isolation_of(submissions)?))
            }
            false => Display::Cases,
        };

        let bar = Progress::start(
            work.iter().map(|(plan, submissions)| submissions.len() * plan.cases.len()).sum(),
        );
        let grader = Grader {
            judge: &judge,
            writers: &writers,
            bar,
            display: (!is_homework).then_some(&display),
        };
        let mut parts = Vec::new();
        for (index, ((plan, submissions), share)) in work.iter().zip(&shares).enumerate() {
            let part = grader.grade(plan, submissions, &share.people);
            parts.push(part.map_err(|error| subject.as_given(index, error))?);
        }
        drop(grader);
        let sheet = sheet(&homework, parts, &people, &terms, &unsorted);
        if self.entrants.is_class() {
            display.sum_up(&sheet, is_homework);
        }
        writers.finish(&sheet)?;
        for (plan, submissions) in &work {
            at_home::run_unanswered(
                &judge,
                plan,
                submissions,
                &self.cases,
                matches!(display, Display::Cases),
            )?;
        }
        let verdicts =
            sheet.parts.iter().flat_map(|part| &part.rows).map(|row| row.report.judgement.verdict);
        let counted =
            verdicts.filter(|verdict| !self.entrants.is_class() || *verdict == Verdict::JE);
        Ok(counted.map(Status::from).fold(Status::Yes, Status::max))
    }

    fn terms(&self, homework: &Homework, people: &[Person]) -> Result<Vec<Terms>, Error> {
        let adjusted = match self.entrants.adjustments() {
            Some(file) => Adjusted::read(file, &homework.set, &homework.names(), people)?,
            None => vec![Adjusted::default(); people.len()],
        };
        if homework.has_deadline() && people.iter().all(|person| person.timing.sent.is_none()) {
            terminal::note(
                "nothing says when the work was sent, so no penalty is taken; Moodle's worksheet as \
                 --roster, or Gradescope's export, has the times",
            );
        }
        people
            .iter()
            .zip(adjusted)
            .map(|(person, adjusted)| homework.terms(person, adjusted))
            .collect()
    }

    fn plan<'a>(
        &self,
        judge: &Judge,
        problem: &'a Problem,
        cases: Vec<&'a Case>,
    ) -> Result<Plan<'a>, Error> {
        let reuse = Reuse { fresh: self.fresh, needs_outputs: self.destinations.keeps_outputs() };
        Ok(Plan {
            problem,
            cases,
            limits: self.limits(judge, problem)?,
            jobs: self.jobs.count(),
            fail_fast: self.fail_fast,
            reuse: self.entrants.is_class().then_some(reuse),
        })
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

struct Grader<'a> {
    judge: &'a Judge,
    writers: &'a Writers<'a>,
    bar: Progress,
    /// A homework's results are shown only once all its problems are graded.
    display: Option<&'a Display>,
}

impl Grader<'_> {
    /// One problem for all people.
    fn grade<'a>(
        &self,
        plan: &'a Plan<'a>,
        submissions: &'a [Submission<'a>],
        people: &'a [Person],
    ) -> Result<Part<'a>, Error> {
        let Self { judge, writers, bar, display } = self;
        let (assignment, numbered) =
            (writers.assignment(plan)?, numbered(&people::authors(people)));
        let rows = Mutex::new(Vec::new());
        judge.grade(plan, submissions, &|event| match event {
            Event::Started(index) => bar.say(&format!("{}: building", submissions[index].name)),
            Event::Judged(index, case, output) => {
                let Submission { name, .. } = &submissions[index];
                bar.say(&format!("{name}: {} {}", case.name, case.judgement.verdict));
                bar.advance();
                for &(number, _) in &numbered[index] {
                    writers.keep_output(number, plan, case, output);
                }
            }
            Event::Finished(index, report) => {
                bar.advance_by(plan.cases.len() - report.cases.len());
                for &(number, person) in &numbered[index] {
                    let (row, work) = (Row::new(report, person, plan), &submissions[index].work);
                    if let Some(display) = display {
                        display.show(number, &row, plan);
                        writers.keep_row(number, &row, work, &assignment);
                    }
                    rows.lock().expect("no listener panics").push((row, work));
                }
            }
        })?;
        let (rows, works) = rows.into_inner().expect("no listener panics").into_iter().unzip();
        Ok(Part { assignment, rows, works })
    }
}

fn sheet<'a>(
    homework: &'a Homework,
    mut parts: Vec<Part<'a>>,
    people: &'a [Person],
    terms: &[Terms],
    unsorted: &[Unsorted],
) -> Sheet<'a> {
    let mut grades = Vec::new();
    for (index, person) in people.iter().enumerate() {
        let rows = parts.iter().map(|part| &part.rows[index]);
        let reports =
            Vec::from_iter(rows.map(|row| row.person.submitted.as_ref().map(|_| &row.report)));
        let grade = homework.grade(person, &terms[index], &reports, &unsorted[index]);
        parts.iter_mut().for_each(|part| part.rows[index].is_late = grade.is_late);
        grades.push(grade);
    }
    Sheet { homework, parts, grades }
}

/// Each submission's authors, with the numbers of their rows.
fn numbered<'p>(authors: &[&'p [Person]]) -> Vec<Vec<(usize, &'p Person)>> {
    let mut numbers = 0..;
    let with_numbers = |people: &&'p [Person]| {
        people.iter().zip(&mut numbers).map(|(person, number)| (number, person)).collect()
    };
    authors.iter().map(with_numbers).collect()
}
