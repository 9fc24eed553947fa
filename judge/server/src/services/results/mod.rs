//! A submission as its viewer may see it. This is the only way from a [`Record`] to a reply.

mod files;

use std::collections::HashMap;
use std::time::Duration;

use gridjudge_grading::reveal::{self, Secrecy};
use gridjudge_grading::{CaseResult, GroupResult, Isolation, Judgement, Lesson, SentFile};
use gridjudge_problem::{Case, Limits, Reveal, Verdict};
use gridjudge_puzzles::picture::Player;
use serde::Serialize;
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use self::files::FileView;
use super::Site;
use crate::model::{
    CaseRecord, Details, Filter, Forbidden, NotFound, Record, Result, Run, SetId, Slice, Status,
    SubmissionId, Summary, User,
};
use crate::system::signals::Event;
use crate::task::verdicts_so_far;

/// Once its `status` is `done`, it has the fields of `gridjudge grade --json`.
#[derive(Serialize, ToSchema)]
#[schema(as = Submission)]
pub struct SubmissionView {
    #[serde(flatten)]
    pub summary: Summary,
    /// While it is being judged: for each case, its verdict or null.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Option<String>>)]
    pub progress: Vec<Option<Verdict>>,
    /// The moves, the answer, or the text of a lone file. Otherwise it is empty.
    pub source: String,
    /// Those of a program, or of handed-in answers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileView>,
    /// Of a run or a challenge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(flatten)]
    pub outcome: Option<ResultView>,
}

#[derive(Default, Serialize, ToSchema)]
#[schema(as = Outcome)]
pub struct ResultView {
    /// The id, as text.
    pub submission: String,
    pub message: String,
    /// A compiler's words, or the first failure's diff.
    pub detail: String,
    #[serde(flatten)]
    #[schema(ignore)]
    pub lesson: Box<Lesson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub isolation: Option<Isolation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub limits: Option<Limits>,
    /// The file that was started, where the program has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The source files that were not used, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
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
    pub cases: Vec<CaseView>,
    #[serde(flatten)]
    pub run: Option<Run>,
    /// A challenge's expected answer, unless the attempt was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip)]
    pub player: Option<Player>,
}

#[derive(Serialize)]
pub struct CaseView {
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

#[derive(Clone, Copy)]
enum Access<'a> {
    Everything,
    /// With the cases that the problem has now.
    Solver(Reveal, &'a [Case]),
}

impl Site {
    pub async fn submission_now(&self, viewer: &User, id: SubmissionId) -> Result<SubmissionView> {
        self.submission(viewer, id, Duration::ZERO).await
    }

    /// Another's submission is as absent as one that does not exist, but to their team and its jury.
    async fn summary(&self, viewer: &User, id: SubmissionId) -> Result<Summary> {
        let summary = self.database.submission(id).await?;
        let is_shared = |summary: &Summary, contest: &SetId| {
            viewer.is_jury_of(contest) || viewer.team_in(contest) == summary.team_id.as_deref()
        };
        let summary = summary.filter(|summary| {
            viewer.is_admin
                || summary.user_id == viewer.id
                || summary.set_id.as_ref().is_some_and(|contest| is_shared(summary, contest))
        });
        summary.ok_or_else(|| NotFound.because(format!("you have no submission {id}")))
    }

    /// Waits up to `patience` for its result.
    pub async fn submission(
        &self,
        viewer: &User,
        id: SubmissionId,
        patience: Duration,
    ) -> Result<SubmissionView> {
        let (mut events, end) = (self.signals.events.subscribe(), Instant::now() + patience);
        let concerns_it = |event: &Event| [Event::Submission(id), Event::Anything].contains(event);
        let mut summary = loop {
            let summary = self.summary(viewer, id).await?;
            if summary.status == Status::Done || Instant::now() >= end || self.signals.is_closed() {
                break summary;
            }
            let _ = timeout_at(end, events.next(concerns_it)).await;
        };
        let contents = self.database.contents(id).await?;
        let work = self.database.sent_work(id).await?;
        let languages = self.judge.languages();
        let own = summary.language.as_ref().and_then(|id| languages.named(id).ok());
        let view = |file: &SentFile| {
            FileView::new(id, file, own.map(|own| languages.of_file(&file.name).unwrap_or(own)))
        };
        let files = Vec::from_iter(work.files.iter().map(view));
        let lone_text = work.lone_file().and_then(|_| files[0].text.clone());
        summary.problem = self.catalog.listing().name_for(&summary.problem_id, viewer);
        let listed = self.problem_of(&summary, viewer);
        let access = match &listed {
            _ if viewer.is_admin
                || summary.set_id.as_ref().is_some_and(|contest| viewer.is_jury_of(contest)) =>
            {
                Access::Everything
            }
            Some(listed) if viewer.is_jury_of(&listed.set.id) => Access::Everything,
            Some(listed) => Access::Solver(listed.set.rules.reveal, &listed.hosted.problem().cases),
            None => Access::Solver(Reveal::Verdict, &[]),
        };
        let record = contents.record()?.filter(|_| summary.status == Status::Done);
        let mut outcome = record.map(|record| outcome(id, record, access));
        if self.catalog.listing().cut_to_verdict(&mut summary, viewer) {
            outcome.iter_mut().for_each(ResultView::drop_secret_cases);
        }
        Ok(SubmissionView {
            outcome,
            progress: verdicts_so_far(summary.progress.as_deref().unwrap_or_default()),
            source: lone_text.unwrap_or(contents.source),
            files,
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
                return Err(Forbidden.because("only administrators see other users' submissions"));
            }
            _ => Some(viewer.id),
        };
        let listing = self.catalog.listing();
        let problem = filter.problem.map(|name| listing.id_of(name, viewer)).transpose()?;
        let rows = self.database.submissions(&filter, problem.as_ref(), slice).await?;
        let shown = |mut row: Summary| {
            listing.cut_to_verdict(&mut row, viewer);
            Summary { problem: listing.name_for(&row.problem_id, viewer), ..row }
        };
        Ok(rows.into_iter().map(shown).collect())
    }
}

impl ResultView {
    /// The samples stay only if one of them failed.
    fn drop_secret_cases(&mut self) {
        let had_cases = !self.cases.is_empty();
        self.cases.retain(|case| !case.is_withheld);
        self.groups.clear();
        if had_cases && self.cases.iter().all(|case| case.result.judgement.verdict == Verdict::AC) {
            *self = Self {
                submission: self.submission.clone(),
                limits: self.limits,
                ..Self::default()
            };
        }
    }
}

fn outcome(id: SubmissionId, mut record: Record, access: Access<'_>) -> ResultView {
    let cases = match &mut record.details {
        Details::Program { cases, .. } => shown_cases(std::mem::take(cases), access),
        _ => Vec::new(),
    };
    let Judgement { verdict, message, detail, lesson, .. } = match access {
        Access::Everything => record.judgement,
        Access::Solver(..) => {
            reveal::total(record.judgement, cases.iter().map(|case| &case.result))
        }
    };
    let submission = id.to_string();
    let plain = ResultView { submission, message, detail, lesson, cases, ..ResultView::default() };
    match record.details {
        Details::None => plain,
        Details::Game { player } => ResultView { player, ..plain },
        Details::Run(run) => ResultView { run: Some(run), ..plain },
        Details::Challenge { expected, player } => {
            ResultView { expected: (verdict != Verdict::AC).then_some(expected), player, ..plain }
        }
        Details::Program { isolation, limits, minimises, groups, entry, left_out, .. } => {
            ResultView {
                entry,
                left_out,
                isolation: Some(isolation),
                limits: Some(limits),
                minimises,
                groups,
                ..plain
            }
        }
    }
}

fn shown_cases(records: Vec<CaseRecord>, access: Access<'_>) -> Vec<CaseView> {
    let Access::Solver(reveal, cases) = access else {
        let is_withheld = false;
        let whole = |CaseRecord { result, input, player, .. }| CaseView {
            result,
            input,
            player,
            is_withheld,
        };
        return records.into_iter().map(whole).collect();
    };
    let by_name: HashMap<&str, &Case> = cases.iter().map(|case| (&*case.name, case)).collect();
    let shown = |record: CaseRecord| {
        let CaseRecord { mut result, is_sample, input, public_message, player } = record;
        // A case must have been public when it was judged, and be so still.
        let mut secrecy =
            by_name.get(&*result.name).map_or(Secrecy::STRICTEST, |case| Secrecy::of(case));
        secrecy.is_public &= is_sample;
        result.judgement = secrecy.shown(Judgement { public_message, ..result.judgement }, reveal);
        match secrecy.is_open(reveal) {
            true => CaseView { result, input, player, is_withheld: false },
            false => CaseView { result, input: None, player: None, is_withheld: true },
        }
    };
    records.into_iter().map(shown).collect()
}
