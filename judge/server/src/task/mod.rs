//! One job's work, the same on a server and on a worker.

mod progress;
pub mod snapshot;

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, OnceLock};

use gridjudge_base::text::{carried_bytes, decode, printable};
use gridjudge_base::{Content, Error, Fault};
use gridjudge_grading::{
    CaseResult, Event, Judge, Judgement, Plan, Report, Runner, Source, Submission, Unbuilt, Work,
};
use gridjudge_problem::{Case, Limits, Problem, Verdict};
use serde::{Deserialize, Serialize};

use crate::model::{CaseRecord, Details, Record, Result, SubmissionId, Ticket};
use crate::system::process::DefaultTimeSlice;

pub use self::progress::{Progress, verdicts_so_far};
pub use self::snapshot::Snapshot;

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
    pub language: String,
    pub source: String,
    /// Under which it was uploaded.
    pub file_name: Option<String>,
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
            let _turns = DefaultTimeSlice::take();
            let record = self.record(&judge, &snapshot, threads, &progress);
            // A full disk or a deleted cache looks like a fault of the program's.
            let verdict = record.judgement.verdict;
            if matches!(verdict, Verdict::CE | Verdict::RTE | Verdict::JE) {
                judge.cache().check_room()?;
            }
            if !snapshot.is_whole() {
                return Err(Error::judge("the cached problem has been changed or deleted"));
            }
            Ok(record)
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.unwrap_or_else(|panic| Ok(Record::judge_error(panic.to_string())))
    }

    fn record(
        &self,
        judge: &Judge,
        snapshot: &Snapshot,
        threads: usize,
        progress: &Progress,
    ) -> Record {
        let judged = judge.languages().named(&self.language).and_then(|language| {
            let (name, bytes) = (self.file_name.as_deref(), carried_bytes(&self.source));
            let source = match Source::of_upload(judge, name, bytes, language, &snapshot.problem) {
                Err(cause) if cause.fault == Fault::Input => {
                    return Ok((Judgement::new(Verdict::CE, cause.to_string()), Details::None));
                }
                other => other?,
            };
            match &self.input {
                Some(input) => self.run(judge, &snapshot.problem, &source, input),
                None => self.grade(judge, &snapshot.problem, source, threads, progress),
            }
        });
        let (judgement, details) = judged.unwrap_or_else(|error| (error.into(), Details::None));
        Record { version: Some(snapshot.short_version().to_owned()), judgement, details }
    }

    fn grade(
        &self,
        judge: &Judge,
        problem: &Problem,
        source: Source<'_>,
        jobs: usize,
        progress: &Progress,
    ) -> Result<(Judgement, Details), Error> {
        let cases = Vec::from_iter(&problem.cases);
        let places: HashMap<&str, usize> = cases.iter().map(|case| &*case.name).zip(0..).collect();
        let plan =
            Plan { problem, cases, limits: self.limits, jobs, fail_fast: false, reuse: None };
        let submission =
            Submission { name: self.submission.to_string(), work: Work::Program(source) };
        let finished = OnceLock::new();
        judge.grade(&plan, &[submission], &|event| match event {
            Event::Started(_) => {}
            Event::Judged(_, case, _) => {
                progress.note(places[&*case.name], places.len(), case.judgement.verdict);
            }
            Event::Finished(_, report) => drop(finished.set(report.clone())),
        })?;
        let Report { judgement, isolation, limits, minimises, groups, cases, .. } =
            finished.into_inner().ok_or_else(|| Error::judge("grading gave no result"))?;
        let mut failures = [0, 0];
        let cases = cases.into_iter().map(|result| {
            let case = &problem.cases[places[&*result.name]];
            case_record(problem, case, result, &mut failures[usize::from(case.is_sample)])
        });
        Ok((
            judgement,
            Details::Program { isolation, limits, minimises, groups, cases: cases.collect() },
        ))
    }

    fn run(
        &self,
        judge: &Judge,
        problem: &Problem,
        source: &Source<'_>,
        input: &str,
    ) -> Result<(Judgement, Details), Error> {
        let program = match judge.build(source, problem, false) {
            Ok(program) => program,
            Err(Unbuilt::Rejected(judgement)) => return Ok((*judgement, Details::None)),
            Err(Unbuilt::Failed(error)) => return Err(error),
        };
        let runner =
            Runner::new(judge, program, problem.timing.for_language(&self.language, self.limits));
        let execution = match runner.run(&Content::Bytes(input.into())) {
            // A Cody function is called with a level, which this input must then be.
            Err(cause) if cause.fault == Fault::Input => {
                return Ok((Judgement::new(Verdict::RTE, cause.to_string()), Details::None));
            }
            other => other?,
        };
        let details = Details::Run {
            output: excerpt(&execution.output, OUTPUT_BYTES)?,
            stderr: printable(&execution.stderr),
            cpu_ms: execution.cpu.as_micros().div_ceil(1000) as u64,
            memory_kib: execution.memory_bytes >> 10,
        };
        let judgement = execution.failure.unwrap_or_else(|| Judgement::new(Verdict::AC, ""));
        Ok((Judgement { score: None, detail: String::new(), ..judgement }, details))
    }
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
            scope.spawn(|| language.toolchain().is_ok());
        }
    });
    let installed = judge.languages().all().iter().filter(|language| language.toolchain().is_ok());
    installed.map(|language| language.id().to_owned()).collect()
}
