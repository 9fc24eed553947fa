//! One job's work, the same on a server and on a worker.

mod progress;
pub mod snapshot;

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, OnceLock};

use gridjudge_base::text::{decode, printable};
use gridjudge_base::{Content, Error, Fault};
use gridjudge_grading::{
    CaseResult, Event, Judge, Judgement, Plan, Report, Runner, SentWork, Source, Submission,
    Unbuilt, Work,
};
use gridjudge_problem::{Case, Limits, Problem, Verdict};
use serde::{Deserialize, Serialize};

pub use self::progress::{Progress, verdicts_so_far};
pub use self::snapshot::Snapshot;
use crate::model::{CaseRecord, Details, Record, Result, Run, SubmissionId, Ticket};
use crate::system::process::DefaultTimeSlice;

/// Of samples and of secret cases each, this many failures keep their input, diff and explanation,
/// and the first few of those their replay.
const FAILURES_IN_DETAIL: usize = 20;
const REPLAYS: usize = 3;
const INPUT_BYTES: usize = 2 << 10;
const OUTPUT_BYTES: usize = 64 << 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub ticket: Ticket,
    pub submission: SubmissionId,
    pub problem: String,
    /// The snapshot's.
    pub version: String,
    pub limits: Limits,
    /// Empty for handed-in answers.
    pub language: String,
    /// Those of the problem's set, such as `c++17`.
    #[serde(default)]
    pub standards: Vec<String>,
    pub work: SentWork,
    /// The program only runs on this, and is not graded.
    pub input: Option<String>,
    /// In milliseconds since 1970.
    #[serde(default)]
    pub leased_at: i64,
}

impl Task {
    /// An error says why this machine cannot judge just now; the job should go back.
    pub async fn execute(
        self,
        judge: Arc<Judge>,
        snapshot: Arc<Snapshot>,
        threads: usize,
        progress: Progress,
    ) -> Result<Record, Error> {
        let work = move || {
            let _slice = DefaultTimeSlice::take();
            let problem = &snapshot.problem;
            let judged = Steps { task: &self, judge: &judge, problem, threads, progress }.all();
            let (judgement, details) = judged.unwrap_or_else(|error| (error.into(), Details::None));
            // A full disk or a deleted cache looks like a fault of the program's.
            if matches!(judgement.verdict, Verdict::CE | Verdict::RTE | Verdict::JE) {
                judge.cache().check_room()?;
            }
            if !snapshot.is_whole() {
                return Err(Error::judge("the cached problem has been changed or deleted"));
            }
            Ok(Record { version: Some(snapshot.short_version().to_owned()), judgement, details })
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.unwrap_or_else(|panic| Ok(Record::judge_error(panic.to_string())))
    }
}

struct Steps<'a> {
    task: &'a Task,
    judge: &'a Judge,
    problem: &'a Problem,
    threads: usize,
    progress: Progress,
}

impl Steps<'_> {
    fn all(&self) -> Result<(Judgement, Details), Error> {
        let Self { task, judge, problem, .. } = *self;
        let judged = task.work.open(judge, problem, |mut work| {
            if let Work::Program(source) = &mut work {
                source.set_standards(judge, &task.standards)?;
            }
            match (work, &task.input) {
                (work, None) => self.grade(work),
                (Work::Program(source), Some(input)) => self.run(&source, input),
                (_, Some(_)) => blame(Error::input("only a program can be run"), Verdict::CE),
            }
        });
        judged.unwrap_or_else(|error| blame(error, Verdict::CE))
    }

    fn grade(&self, work: Work<'_>) -> Result<(Judgement, Details), Error> {
        let Self { task, judge, problem, threads: jobs, ref progress } = *self;
        let cases = Vec::from_iter(&problem.cases);
        let places: HashMap<&str, usize> = cases.iter().map(|case| &*case.name).zip(0..).collect();
        let plan =
            Plan { problem, cases, limits: task.limits, jobs, fail_fast: false, reuse: None };
        let submission = Submission { name: task.submission.to_string(), work };
        let finished = OnceLock::new();
        judge.grade(&plan, &[submission], &|event| match event {
            Event::Started(_) => {}
            Event::Judged(_, case, _) => {
                progress.note(places[&*case.name], places.len(), case.judgement.verdict);
            }
            Event::Finished(_, report) => drop(finished.set(report.clone())),
        })?;
        let Report {
            judgement, isolation, limits, minimises, groups, cases, entry, left_out, ..
        } = finished.into_inner().ok_or_else(|| Error::judge("grading gave no result"))?;
        let mut failures = [0, 0];
        let cases = cases.into_iter().map(|result| {
            let case = &problem.cases[places[&*result.name]];
            case_record(problem, case, result, &mut failures[usize::from(case.is_sample)])
        });
        let cases = cases.collect();
        Ok((
            judgement,
            Details::Program { isolation, limits, minimises, groups, cases, entry, left_out },
        ))
    }

    fn run(&self, source: &Source<'_>, input: &str) -> Result<(Judgement, Details), Error> {
        let Self { task, judge, problem, .. } = *self;
        let program = match judge.build(source, problem, false) {
            Ok(program) => program,
            Err(Unbuilt::Rejected(judgement)) => return Ok((*judgement, Details::None)),
            Err(Unbuilt::Failed(error)) => return Err(error),
        };
        let runner =
            Runner::new(judge, program, problem.timing.for_language(&task.language, task.limits));
        let execution = match runner.run(&Content::Bytes(input.into())) {
            // A Cody function is called with a level, which this input must then be.
            Err(error) => return blame(error, Verdict::RTE),
            Ok(execution) => execution,
        };
        let details = Details::Run(Run {
            output: excerpt(&execution.output, OUTPUT_BYTES)?,
            stderr: printable(&execution.stderr),
            cpu_ms: execution.cpu.as_micros().div_ceil(1000) as u64,
            memory_kib: execution.memory_bytes >> 10,
        });
        let mut judgement = execution.failure.unwrap_or_else(|| Judgement::new(Verdict::AC, ""));
        if problem.checker.is_interactive() && judgement.verdict != Verdict::AC {
            judgement.message += "; this problem is interactive, but in a run no judge answers, \
                so the input must hold every line that the program reads";
        }
        Ok((Judgement { score: None, detail: String::new(), ..judgement }, details))
    }
}

/// Bad input is the submission's, and earns this verdict. Any other error stays the judge's.
fn blame(error: Error, verdict: Verdict) -> Result<(Judgement, Details), Error> {
    let judgement = Judgement::new(verdict, error.to_string());
    (error.fault == Fault::Input).then_some((judgement, Details::None)).ok_or(error)
}

fn case_record(
    problem: &Problem,
    case: &Case,
    mut result: CaseResult,
    failures: &mut usize,
) -> CaseRecord {
    let judgement = &mut result.judgement;
    let has_failed = judgement.verdict != Verdict::AC;
    *failures += usize::from(has_failed);
    let is_in_detail = has_failed && *failures <= FAILURES_IN_DETAIL;
    if has_failed && !is_in_detail {
        judgement.detail.clear();
        *judgement.lesson = Default::default();
    }
    // An interactor's input is its secret, even in a sample.
    let is_secret = case.is_sample && problem.checker.is_interactive();
    let input = || {
        if is_secret {
            Some(String::new())
        } else {
            excerpt(&problem.file(&case.input), INPUT_BYTES).ok()
        }
    };
    CaseRecord {
        is_sample: case.is_public,
        input: is_in_detail.then(input).flatten(),
        public_message: judgement.public_message.take(),
        player: judgement.lesson.player.take().filter(|_| has_failed && *failures <= REPLAYS),
        result,
    }
}

fn excerpt(content: &Content, most: usize) -> Result<String, Error> {
    let (text, is_cut) = start_of(content, most)?;
    Ok(printable(text.as_bytes()) + if is_cut { "\n[...]" } else { "" })
}

/// Up to `most` bytes as text, and whether there is more.
pub fn start_of(content: &Content, most: usize) -> Result<(String, bool), Error> {
    let mut bytes = Vec::new();
    let read =
        content.open().and_then(|reader| reader.take(most as u64 + 1).read_to_end(&mut bytes));
    let is_cut = read.map_err(|cause| Error::own_file(content.path(), cause))? > most;
    if is_cut {
        // Half a character would make UTF-8 look like another encoding.
        bytes.truncate(bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(most));
    }
    Ok((decode(&bytes), is_cut))
}

/// The ids of the languages whose tools are on this machine. It blocks.
pub fn installed_languages(judge: &Judge) -> Vec<String> {
    std::thread::scope(|scope| {
        for language in judge.languages().all() {
            scope.spawn(|| language.is_installed());
        }
    });
    let installed = judge.languages().all().iter().filter(|language| language.is_installed());
    installed.map(|language| language.id().to_owned()).collect()
}
