//! `run`: builds a program, runs it on one input in the sandbox, and passes on its output.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_grading::{Execution, Judge, Judgement, Runner, Source, Unbuilt};
use gridjudge_problem::{Limits, Problem};
use serde_json::json;

use crate::arguments::{self, Debugging, Sandboxing};
use crate::files::Input;
use crate::problems::Located;
use crate::results::text_of;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge run main.cpp big.in
  echo 19 23 | gridjudge run solution.py
  gridjudge run main.cpp big.in --debug
  gridjudge run main.cpp my.in --problem fence       with its limits, its files and its harness

Exits 1 if the program does not compile, crashes or passes a limit.";

const OUTPUT_MIB: u64 = 256;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// What the program reads [default: standard input]
    input: Option<PathBuf>,
    /// Build and run it as this problem does
    #[arg(long, value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Such as cpp, java or pypy [default: by the file's extension]
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// CPU seconds [default: the problem's, or else 2]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Resident MiB [default: the problem's, or else 1024]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    /// MiB of output
    #[arg(long, value_name = "M", default_value_t = OUTPUT_MIB, value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    output_limit: u64,
    #[command(flatten)]
    debugging: Debugging,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let judge = self.sandboxing.judge()?;
        let read = |name: &PathBuf| Located::find(name, judge.cache())?.read(&judge);
        let mut problem = self.problem.as_ref().map_or_else(|| Ok(Problem::bare()), read)?;
        self.debugging.adjust(&mut problem);
        let ended = self.execute(&judge, &problem)?;
        let (execution, failure) = match &ended {
            Ok(execution) => (Some(execution), execution.failure.as_ref()),
            Err(rejection) => (None, Some(&**rejection)),
        };
        if json {
            self.print_json(execution, failure)?;
        } else if let Some(Execution { output, stderr, .. }) = execution {
            terminal::pass_on(&mut output.open().map_err(|cause| output.error(cause))?);
            // With standard error gone there is nobody left to tell.
            let _ = std::io::stderr().write_all(stderr);
        }
        match failure {
            Some(Judgement { verdict, message, detail, .. }) if !json => {
                let detail = if execution.is_some() { "" } else { detail };
                Err(Error::no_answer(format!(
                    "{verdict} ({}): {message}\n{detail}",
                    verdict.meaning()
                )))
            }
            _ => Ok(Status::yes_if(failure.is_none())),
        }
    }

    /// The run, or else the compiler's refusal.
    fn execute(
        &self,
        judge: &Judge,
        problem: &Problem,
    ) -> Result<Result<Execution, Box<Judgement>>, Error> {
        self.problem.iter().for_each(|_| judge.hide(problem.root.clone()));
        let language =
            self.language.as_deref().map(|name| judge.languages().named(name)).transpose()?;
        let source = Source::load(judge, &self.submission, language, problem)?;
        let file = Input::new(self.input.as_deref());
        let input = problem
            .as_file(&mut file.open()?, judge.cache().scratch())
            .map_err(|cause| file.unreadable(&cause))?;
        let limits = Limits {
            time_seconds: self
                .time_limit
                .map_or(problem.limits.time_seconds, |limit| limit.as_secs_f64()),
            memory_mib: self.memory_limit.unwrap_or(problem.limits.memory_mib),
            output_mib: self.output_limit,
        };
        let runner = match judge.build(&source, problem, false) {
            Ok(program) => Runner::new(
                judge,
                program,
                problem.timing.for_language(source.language.id(), limits),
            ),
            Err(Unbuilt::Rejected(judgement)) => return Ok(Err(judgement)),
            Err(Unbuilt::Failed(error)) => return Err(error),
        };
        match file.path().and_then(|path| problem.case_of_input(path)) {
            Some(case) => runner.run_case(case, &input).map(Ok),
            None => runner.run(&input).map(Ok),
        }
    }

    fn print_json(
        &self,
        execution: Option<&Execution>,
        failure: Option<&Judgement>,
    ) -> Result<(), Error> {
        terminal::print_json(&json!({
            "submission": self.submission.display().to_string(),
            "verdict": failure.map(|failure| failure.verdict),
            "message": failure.map_or("", |failure| &failure.message),
            "detail": failure.map_or("", |failure| &failure.detail),
            "output": execution.map(|run| &run.output).map(text_of).transpose()?,
            "stderr": execution.map(|run| String::from_utf8_lossy(&run.stderr)),
            "cpu_ms": execution.map(|run| run.cpu.as_millis() as u64),
            "memory_kib": execution.map(|run| run.memory_bytes >> 10),
        }));
        Ok(())
    }
}
