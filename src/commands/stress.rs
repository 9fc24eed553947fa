//! `stress`: finds an input on which a submission fails.

use std::path::PathBuf;
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_base::text::{counted, legible};
use gridjudge_grading::{Judge, Judgement, Runner, Source, Unbuilt};
use gridjudge_problem::generation::GeneratorCommand;
use gridjudge_problem::{Checker, Limits, Problem, Verdict};
use gridjudge_workshop::stress::{Finding, Mistake, Plan, Request, Stage, files_to_save, save};
use serde_json::json;

use crate::arguments::{self, Jobs, Sandboxing};
use crate::problems::Located;
use crate::results::{print_detail, print_excerpt, print_verdict, text_of};
use crate::status::Status;
use crate::terminal::{self, BOLD, FAINT, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge stress klotski my-solver.cpp                  needs no generator, and shrinks the board
  gridjudge stress sokoban my-solver.py --optimal
  gridjudge stress my-problem fast.cpp --generator 'small.py 5 {seed}' --time 60
  gridjudge stress my-problem fast.cpp --save my-problem/data/secret/tricky";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a zip, a name under ./problems, or a bundled problem's name
    problem: PathBuf,
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    seed: u64,
    /// Seconds for finding a failure, and as many again for making it smaller
    #[arg(long, value_name = "S", default_value = "10", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time: Duration,
    /// Make at most this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    count: Option<u32>,
    /// A program or builtin:PUZZLE with arguments, {seed} among them [default: the puzzle's own
    /// inputs, or else the seeded commands of gridjudge.yaml]
    #[arg(long, value_name = "COMMAND", value_parser = seeded_command)]
    generator: Option<GeneratorCommand>,
    /// In place of the problem's reference, such as a brute force
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// Count a puzzle's legal solution as wrong unless it is optimal
    #[arg(long)]
    optimal: bool,
    /// Write the failing input to NAME.in and its answer to NAME.ans
    #[arg(long, value_name = "NAME")]
    save: Option<PathBuf>,
    /// CPU seconds for each input [default: the problem's]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// The submission's language [default: by the file's extension]
    #[arg(long, value_name = "L")]
    language: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

fn seeded_command(line: &str) -> Result<GeneratorCommand, String> {
    let command = Some(GeneratorCommand::parse(line)?).filter(GeneratorCommand::takes_seed);
    command.ok_or_else(|| "it needs {seed} among its arguments, as in 'gen.py {seed}'".to_owned())
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        if self.save.is_some() {
            terminal::outlive_reader();
        }
        let judge = self.sandboxing.judge()?;
        let located = Located::find(&self.problem, judge.cache())?;
        let mut problem = located.load(&judge)?;
        let saved = self.save.as_deref().map(|name| files_to_save(name, &problem)).transpose()?;
        if self.optimal {
            require_optimal(&mut problem)?;
        }
        let (limits, result) =
            self.search(&judge, &problem).map_err(|error| located.as_given(error))?;
        let (finding, judgement) = match result {
            Ok(finding) => {
                let found = finding.mistake.as_ref().map(|mistake| mistake.judgement.clone());
                (finding, found.unwrap_or_else(|| Judgement::new(Verdict::AC, "")))
            }
            Err(rejection) => (Finding::default(), *rejection),
        };
        if json {
            self.print_json(&problem, limits, &finding, &judgement)?;
        } else {
            self.print(&problem, limits, &finding, &judgement);
        }
        if finding.was_cut_short {
            terminal::note("the time ran out; a longer --time may give a smaller input");
        }
        if finding.mistake.is_none() && finding.short_of_best > 0 {
            let hint = problem.checker.puzzle().map_or("", |_| "; --optimal counts that as wrong");
            let inputs = counted(finding.short_of_best, "input");
            terminal::note(&format!("{inputs} earned fewer than full points{hint}"));
        }
        if let Some((paths, mistake)) = saved.as_ref().zip(finding.mistake.as_ref()) {
            save(paths, mistake)?;
            terminal::note(&format!("saved as {} and {}", paths[1].display(), paths[0].display()));
        }
        Ok(judgement.verdict.into())
    }

    /// Gives the limits, and the finding or else the compiler's refusal.
    fn search(
        &self,
        judge: &Judge,
        problem: &Problem,
    ) -> Result<(Limits, Result<Finding, Box<Judgement>>), Error> {
        [&problem.root, &self.submission].into_iter().for_each(|path| judge.hide(path.clone()));
        let language =
            self.language.as_deref().map(|name| judge.languages().named(name)).transpose()?;
        let source = Source::load(judge, &self.submission, language, problem)?;
        let request = Request {
            generator: self.generator.clone(),
            reference: self.reference.as_deref(),
            seed: self.seed,
            count: self.count.unwrap_or(u32::MAX) as usize,
            time: self.time,
            jobs: self.jobs.count(),
        };
        let plan = Plan::new(judge, problem, request)?;
        let (time_seconds, warning) = match self.time_limit {
            Some(limit) => (limit.as_secs_f64(), None),
            None => judge.time_limit(problem, self.jobs.count())?,
        };
        warning.iter().for_each(|warning| terminal::warning(warning));
        let limits = problem
            .timing
            .for_language(source.language.id(), Limits { time_seconds, ..problem.limits });
        let bar = terminal::Progress::start(0);
        bar.say("building");
        let runner = match judge.build(&source, problem, false) {
            Ok(program) => Runner::new(judge, program, limits),
            Err(Unbuilt::Rejected(judgement)) => return Ok((limits, Err(judgement))),
            Err(Unbuilt::Failed(error)) => return Err(error),
        };
        let finding = plan.against(runner)?.run(&|stage| match stage {
            Stage::Searching(tried) => bar.say(&format!("{} passed", counted(tried, "input"))),
            Stage::Shrinking(bytes) => bar.say(&format!("it fails on {bytes} bytes; shrinking")),
        });
        Ok((limits, Ok(finding?)))
    }

    fn print_json(
        &self,
        problem: &Problem,
        limits: Limits,
        Finding { tried, mistake, .. }: &Finding,
        judgement: &Judgement,
    ) -> Result<(), Error> {
        let mistake = mistake.as_ref();
        terminal::print_json(&json!({
            "problem": problem.name,
            "submission": self.submission.display().to_string(),
            "verdict": judgement.verdict,
            "message": judgement.message,
            "detail": judgement.detail,
            "tried": tried,
            "input": mistake.map(|mistake| text_of(&mistake.input)).transpose()?,
            "answer": mistake.map(|mistake| text_of(&mistake.answer)).transpose()?,
            "generator": mistake.and_then(|mistake| mistake.command.as_ref()).map(ToString::to_string),
            "limits": limits,
        }));
        Ok(())
    }

    fn print(&self, problem: &Problem, limits: Limits, finding: &Finding, judgement: &Judgement) {
        let [submission, problem] = [&self.submission.to_string_lossy(), &*problem.name]
            .map(|name| paint(BOLD, legible(name)));
        terminal::print(format_args!("{submission} on {problem}, seed {}", self.seed));
        terminal::print(paint(FAINT, format!("limits: {limits}")));
        let tried = counted(finding.tried, "input");
        let mut facts = vec![legible(&judgement.message)];
        if let Some(Mistake { input, answer, output, command, .. }) = &finding.mistake {
            let origin = command.as_ref().map(|command| format!(", by {command}"));
            print_excerpt(&format!("input{}", origin.unwrap_or_default()), input, 0);
            print_excerpt("the reference's answer", answer, 0);
            print_excerpt("the submission's output", output, 0);
            facts.push(format!("found after {tried}"));
        } else if judgement.verdict == Verdict::AC {
            facts.push(format!("no failure in {tried}"));
        }
        let mut bare = Judgement::new(judgement.verdict, "");
        bare.score = None;
        print_verdict(&bare, facts, None);
        print_detail(judgement, 2);
    }
}

fn require_optimal(problem: &mut Problem) -> Result<(), Error> {
    for case in &mut problem.cases {
        let Checker::Puzzle(puzzle) = &mut case.checker else {
            return Err(Error::input("--optimal needs a problem with a puzzle checker"));
        };
        puzzle.requires_optimal = true;
    }
    Ok(())
}
