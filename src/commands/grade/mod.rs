//! `grade`: compiles, runs and checks submissions.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use gridjudge_grading::{Event, Judge, Limits, Outputs, Plan, Problem, Source, Submission, Work};

use crate::arguments::{self, Jobs, Sandboxing};
use crate::failure::{Failure, Status};
use crate::problems::Located;
use crate::reports::text;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge grade sum solution.py
  gridjudge grade path/to/problem main.cpp --time-limit 1.5 --fail-fast
  gridjudge grade klotski my-solver/ --case sample --case secret/07
  gridjudge grade sokoban --outputs solutions.sok";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name
    problem: PathBuf,
    /// Source files, folders or zips
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// The submissions are answers, not programs: files named after the cases, or one .sok
    #[arg(long, conflicts_with = "language")]
    outputs: bool,
    /// CPU seconds for each case [default: the problem's, or else 2]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Resident MiB [default: the problem's, or else 1024]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    /// MiB of output [default: the problem's, or else 8]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    output_limit: Option<u64>,
    /// c, cpp, rust, python, java, javascript or octave [default: by the file's extension]
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// Only this case or group of cases; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Skip a submission's cases after its first failure; they earn no points
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let judge = self.sandboxing.judge()?;
        let located = Located::find(&self.problem, judge.cache())?;
        let problem = located.load(&judge)?;
        let cases = problem.select(&self.cases)?;
        problem.require_ready(&cases).map_err(|error| located.as_given(error))?;
        let language =
            self.language.as_deref().map(|name| judge.languages().named(name)).transpose()?;
        let mut submissions = Vec::new();
        for path in &self.submissions {
            judge.hide(path.clone());
            let work = match self.outputs {
                true => Work::Outputs(Outputs::load(&judge, path, &problem, &cases)?),
                false => Work::Program(Source::load(&judge, path, language, &problem.name)?),
            };
            submissions.push(Submission { name: path.display().to_string(), work });
        }
        let limits = self.limits(&judge, &problem)?;
        let plan = Plan {
            problem: &problem,
            cases,
            limits,
            jobs: self.jobs.count(),
            fail_fast: self.fail_fast,
        };

        let bar = terminal::Progress::start(submissions.len() * plan.cases.len());
        let status = Mutex::new(Status::Yes);
        judge.grade(&plan, &submissions, &|event| match event {
            Event::Started(index) => bar.say(&format!("{}: building", submissions[index].name)),
            Event::Judged(index, case, _) => {
                bar.say(&format!(
                    "{}: {} {}",
                    submissions[index].name, case.name, case.judgement.verdict
                ));
                bar.advance();
            }
            Event::Finished(index, report) => {
                if json {
                    terminal::print_json(report);
                } else {
                    if index > 0 {
                        terminal::print("");
                    }
                    text::print_report(report, plan.cases.len(), problem.checker.metric());
                }
                let mut status = status.lock().unwrap();
                *status = (*status).max(report.judgement.verdict.into());
            }
        })?;
        Ok(status.into_inner().unwrap())
    }

    fn limits(&self, judge: &Judge, problem: &Problem) -> Result<Limits, Failure> {
        let (time_seconds, warning) = match self.time_limit {
            Some(limit) => (limit.as_secs_f64(), None),
            None if self.outputs => (problem.limits.time_seconds, None),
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
