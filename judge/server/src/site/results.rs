//! A submission as its viewer may see it. This is the only way from a [`Record`] to a reply.

use std::time::Duration;

use gridjudge_grading::scoring::GroupResult;
use gridjudge_grading::{CaseResult, Costs, Judgement, Lesson, Limits, Verdict};
use gridjudge_puzzles::picture::Player;
use gridjudge_puzzles::text::{carried_bytes, decode};
use serde::Serialize;
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use super::Site;
use crate::catalog::Reveal;
use crate::judging::{CaseRecord, Details, Record, verdicts_so_far};
use crate::store::Slice;
use crate::store::submissions::{Filter, Status, Summary};
use crate::{Failure, Result, User};

/// A result may be stored by another server.
const POLL: Duration = Duration::from_millis(700);
/// The judge's own errors can name secret files and quote answers.
const JUDGE_ERROR: &str = "the judge failed, through no fault of yours; the host can see why";

/// Once its `status` is `done`, it has the fields of `gridjudge grade --json`.
#[derive(Serialize, ToSchema)]
#[schema(as = Submission)]
pub struct Shown {
    #[serde(flatten)]
    pub summary: Summary,
    /// While it is being judged: for each case, its verdict or null.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Option<String>>)]
    pub progress: Vec<Option<Verdict>>,
    /// The program, the moves or the answer.
    pub source: String,
    /// Of a run or a challenge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(flatten)]
    pub outcome: Option<Outcome>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct Outcome {
    /// The id, as text.
    pub submission: String,
    pub message: String,
    /// A compiler's words, or the first failure's diff.
    pub detail: String,
    #[serde(flatten)]
    #[schema(ignore)]
    pub lesson: Box<Lesson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub limits: Option<Limits>,
    /// Always false.
    pub reused: bool,
    /// A lower score is better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub minimises: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub groups: Vec<GroupResult>,
    /// Each has `name`, `verdict`, `cpu_ms`, `wall_ms`, `memory_kib`, `score`, `message` and `detail`.
    #[schema(value_type = Vec<Object>)]
    pub cases: Vec<ShownCase>,
    #[serde(flatten)]
    pub run: Option<Run>,
    /// A challenge's expected answer, unless the attempt was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip)]
    pub player: Option<Player>,
}

/// What a run on one's own input gave.
#[derive(Serialize, ToSchema)]
pub struct Run {
    pub output: String,
    pub stderr: String,
    pub cpu_ms: u64,
    pub memory_kib: u64,
}

#[derive(Serialize)]
pub struct ShownCase {
    #[serde(flatten)]
    pub result: CaseResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip)]
    pub player: Option<Player>,
    /// The set keeps the rest of it secret.
    #[serde(skip)]
    pub is_withheld: bool,
}

impl Site {
    pub async fn submission_now(&self, viewer: &User, id: i64) -> Result<Shown> {
        self.submission(viewer, id, Duration::ZERO, |_| true).await
    }

    /// Waits up to `patience` for a state that `is_awaited`.
    pub async fn submission(
        &self,
        viewer: &User,
        id: i64,
        patience: Duration,
        is_awaited: impl Fn(&Summary) -> bool,
    ) -> Result<Shown> {
        let (mut watch, end) = (self.signals.watch(id), Instant::now() + patience);
        let summary = loop {
            let summary = self.database.submission(id).await?;
            let summary = summary.filter(|summary| viewer.is_admin || summary.user_id == viewer.id);
            let summary = summary
                .ok_or_else(|| Failure::not_found(format!("you have no submission {id}")))?;
            let is_over = Instant::now() >= end || self.signals.is_closed();
            if summary.status == Status::Done || is_over || is_awaited(&summary) {
                break summary;
            }
            let _ = timeout_at(end.min(Instant::now() + POLL), watch.changed()).await;
        };
        let contents = self.database.contents(id).await?;
        let reveal = match self.problem(&summary.problem, Some(viewer)) {
            _ if viewer.is_admin => Reveal::All,
            Ok(listed) => listed.set.rules.reveal,
            Err(_) => Reveal::Verdict,
        };
        let record = contents.record()?.filter(|_| summary.status == Status::Done);
        Ok(Shown {
            outcome: record.map(|record| outcome(id, record, reveal, viewer.is_admin)),
            progress: verdicts_so_far(summary.progress.as_deref().unwrap_or_default()),
            source: readable(contents.source),
            input: contents.input,
            summary,
        })
    }

    /// One's own, the newest first. An administrator gets everyone's, or those of the user named.
    pub async fn submissions(
        &self,
        viewer: &User,
        user: Option<&str>,
        mut filter: Filter<'_>,
        slice: Slice,
    ) -> Result<Vec<Summary>> {
        let named = match user {
            Some(name) => Some(self.accounts.named(name).await?.id),
            None => None,
        };
        filter.user_id = match named {
            _ if viewer.is_admin => named,
            Some(other) if other != viewer.id => {
                return Err(Failure::forbidden("only administrators see other users' submissions"));
            }
            _ => Some(viewer.id),
        };
        self.database.submissions(&filter, slice).await
    }
}

/// A program may carry bytes that are not UTF-8.
fn readable(source: String) -> String {
    let bytes = carried_bytes(&source);
    if bytes == source.as_bytes() { source } else { decode(&bytes) }
}

fn outcome(id: i64, record: Record, reveal: Reveal, is_admin: bool) -> Outcome {
    let Judgement { verdict, message, detail, lesson, .. } =
        without_own_errors(record.judgement, is_admin);
    let plain =
        Outcome { submission: id.to_string(), message, detail, lesson, ..Outcome::default() };
    match record.details {
        Details::None => plain,
        Details::Run { output, stderr, cpu_ms, memory_kib } => {
            Outcome { run: Some(Run { output, stderr, cpu_ms, memory_kib }), ..plain }
        }
        Details::Challenge { expected, player } => {
            Outcome { expected: (verdict != Verdict::AC).then_some(expected), player, ..plain }
        }
        Details::Program { isolation, limits, minimises, groups, cases } => {
            let cases =
                Vec::from_iter(cases.into_iter().map(|case| shown_case(case, reveal, is_admin)));
            let mut outcome = Outcome {
                isolation: Some(isolation),
                limits: Some(limits),
                minimises,
                groups,
                cases,
                ..plain
            };
            // The total quotes its first failure, so it is made again from what is shown of that.
            let failure =
                outcome.cases.iter().find(|case| case.result.judgement.verdict != Verdict::AC);
            if let Some(CaseResult { name, judgement, .. }) = failure.map(|case| &case.result)
                && verdict != Verdict::JE
            {
                let words = if judgement.message.is_empty() {
                    judgement.verdict.meaning()
                } else {
                    &judgement.message
                };
                (outcome.message, outcome.detail) =
                    (format!("{name}: {words}"), judgement.detail.clone());
            }
            outcome
        }
    }
}

fn shown_case(case: CaseRecord, reveal: Reveal, is_admin: bool) -> ShownCase {
    let CaseRecord { mut result, is_sample, input, public_message, player } = case;
    result.judgement = without_own_errors(result.judgement, is_admin);
    if is_sample || reveal == Reveal::All {
        return ShownCase { result, input, player, is_withheld: false };
    }
    let Judgement { verdict, score, message, .. } = result.judgement;
    let message = match reveal {
        Reveal::Verdict => String::new(),
        _ => public_message.filter(|_| verdict != Verdict::JE).unwrap_or(message),
    };
    result.judgement =
        Judgement { score, costs: Costs::default(), ..Judgement::new(verdict, message) };
    ShownCase { result, input: None, player: None, is_withheld: true }
}

fn without_own_errors(judgement: Judgement, is_admin: bool) -> Judgement {
    match judgement.verdict {
        Verdict::JE if !is_admin => Judgement::new(Verdict::JE, JUDGE_ERROR),
        _ => judgement,
    }
}
