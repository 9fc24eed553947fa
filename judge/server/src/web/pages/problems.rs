//! The list of problems, a problem's statement and files, and the help page.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use gridjudge_grading::language::Language;
use gridjudge_problem::Verdict;
use gridjudge_standings::total;

use super::show::{Count, Markup, Points, Words};
use super::{Frame, render};
use crate::model::{
    Adjustment, FirstSolve, Kind, Moment, NotFound, ProblemId, ProblemStats, SetId, Standing,
    internal,
};
use crate::services::contests::{ContestProblem, Seat};
use crate::services::{Hosted, HostedSet, Listed};
use crate::web::{App, Reply, assets, file_body};

#[derive(Template)]
#[template(path = "problems.html")]
struct ListPage {
    frame: Frame,
    sets: Vec<Arc<HostedSet>>,
    tallies: HashMap<(SetId, ProblemId, Kind), ProblemStats>,
    own: HashMap<(SetId, ProblemId, Kind), Standing>,
    /// The contests that have not started, and are not among the sets.
    coming: Vec<Seat>,
    faults: usize,
}

impl ListPage {
    /// Otherwise its title stands under the page's own.
    fn first_set_heads_the_page(&self) -> bool {
        match &self.sets[..] {
            [] => false,
            [_] => true,
            [first, ..] => first.title == "Problems" || first.title == self.frame.site_title,
        }
    }

    fn solvers(&self, set: &HostedSet, hosted: &Hosted) -> i64 {
        self.tallies
            .get(&(set.id.clone(), hosted.id.clone(), Kind::Programs))
            .map_or(0, |stats| stats.solvers)
    }

    fn standing(&self, set: &HostedSet, hosted: &Hosted, kind: &Kind) -> Option<&Standing> {
        self.own.get(&(set.id.clone(), hosted.id.clone(), *kind))
    }

    fn is_solved(&self, set: &HostedSet, hosted: &Hosted) -> bool {
        let is_solved =
            |kind| self.standing(set, hosted, kind).is_some_and(|standing| standing.solutions > 0);
        [Kind::Programs, Kind::Challenges].iter().any(is_solved)
    }

    /// Where a program's points are not just its score.
    fn worth(&self, set: &HostedSet, hosted: &Hosted, kind: &Kind) -> Option<f64> {
        let is_adjusted =
            self.standing(set, hosted, kind).is_some_and(|own| own.in_set != own.score);
        let worth = set.column(&hosted.id)?.rules.worth;
        (*kind == Kind::Programs && (set.is_homework() || (is_adjusted && !worth.minimises)))
            .then(|| worth.possible())
    }

    fn total(&self, set: &HostedSet) -> f64 {
        let own =
            self.own.values().filter(|own| own.set_id == set.id && own.kind == Kind::Programs);
        total(own.filter_map(|own| own.in_set))
    }

    fn solved(&self, set: &HostedSet) -> usize {
        set.problems.iter().filter(|hosted| self.is_solved(set, hosted)).count()
    }
}

impl Hosted {
    /// The ways in which it can be solved.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        let offers = [true, self.has_challenge(), !self.boards.is_empty()];
        let kinds = [Kind::Programs, Kind::Challenges, Kind::Games].into_iter().zip(offers);
        kinds.filter_map(|(kind, is_offered)| is_offered.then_some(kind)).collect()
    }

    pub(super) fn url(&self) -> String {
        crate::model::links::problem(self.name())
    }
}

impl Listed {
    /// The ways in which it can be solved now.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        if self.is_contested() { vec![Kind::Programs] } else { self.hosted.kinds() }
    }
}

impl Seat {
    pub(super) fn label_of(&self, hosted: &Hosted) -> String {
        let column = self.set.columns.iter().enumerate().find(|(_, column)| column.id == hosted.id);
        column
            .map(|(place, column)| ContestProblem::of(self, place, column).shown.label)
            .unwrap_or_default()
    }
}

impl HostedSet {
    /// Whether its rules make points of scores.
    pub(super) fn is_homework(&self) -> bool {
        self.rules.due.is_some() || self.rules.scoring.is_some() || !self.rules.points.is_empty()
    }

    /// The ways in which any of its problems can be solved.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        let is_offered = |kind: &Kind| {
            *kind == Kind::Programs
                || self.problems.iter().any(|hosted| hosted.kinds().contains(kind))
        };
        [Kind::Programs, Kind::Challenges, Kind::Games].into_iter().filter(is_offered).collect()
    }
}

impl Kind {
    /// The page on which one does it, and what that is called.
    pub(super) fn tab(self) -> (&'static str, &'static str) {
        match self {
            Self::Programs | Self::Runs => ("submit", "Submit"),
            Self::Challenges => ("challenge", "Challenge"),
            Self::Games => ("play", "Play"),
        }
    }
}

pub async fn list(site: App, frame: Frame) -> Reply {
    let (tallies, own) = site.progress(frame.user.as_ref()).await?;
    let tallies = tallies
        .into_iter()
        .map(|row| ((row.set_id.clone(), row.problem.clone(), row.kind), row))
        .collect();
    let own = own
        .into_iter()
        .map(|row| ((row.set_id.clone(), row.problem.clone(), row.kind), row))
        .collect();
    let (sets, faults) = (site.sets(frame.user.as_ref()), site.catalog.listing().faults.len());
    let mut coming = site.seats(frame.user.as_ref());
    coming.retain(|seat| sets.iter().all(|set| set.id != seat.set.id));
    render(&ListPage { frame, sets, tallies, own, coming, faults })
}

#[derive(Template)]
#[template(path = "statement.html")]
struct StatementPage {
    frame: Frame,
    listed: Listed,
    tallies: Vec<ProblemStats>,
    solvers: Vec<FirstSolve>,
    /// The languages whose time differs, with their seconds.
    times: Vec<(String, f64)>,
    standing: Option<Standing>,
    adjustment: Option<Adjustment>,
}

impl StatementPage {
    fn stats(&self, kind: &Kind) -> ProblemStats {
        self.tallies.iter().find(|stats| stats.kind == *kind).cloned().unwrap_or_default()
    }
}

pub async fn statement(site: App, frame: Frame, listed: Listed) -> Reply {
    let Hosted { snapshot, limits, .. } = &*listed.hosted;
    let time = |language: &Language| {
        let own = snapshot.problem.timing.for_language(language.id(), *limits).time_seconds;
        (own != limits.time_seconds).then(|| (language.name().to_owned(), own))
    };
    let times = site.languages().into_iter().filter_map(time).collect();
    let (tallies, solvers) = site.activity(&listed, frame.user.as_ref()).await?;
    let (standing, adjustment) = site.own_grade(&listed, frame.user.as_ref()).await?;
    render(&StatementPage { frame, listed, tallies, solvers, times, standing, adjustment })
}

pub async fn file(listed: Listed, Path((_, name)): Path<(String, String)>) -> Reply {
    let hosted = listed.hosted;
    let path =
        hosted.files.get(&name).ok_or_else(|| NotFound.because("the problem has no such file"))?;
    let file = tokio::fs::File::open(path).await.map_err(internal)?;
    let length = file.metadata().await.map_err(internal)?.len();
    // A setter's picture or page must not run scripts as this site. A sandbox would stop a PDF viewer.
    let kind = assets::media_type(&name);
    let policy = match &*kind {
        "application/pdf" => "frame-ancestors 'none'",
        _ => {
            "sandbox allow-downloads; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        }
    };
    // Nor may a page of ours be made to load it as a script.
    let kind =
        if kind.contains("javascript") { "text/plain; charset=utf-8".to_owned() } else { kind };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, policy.to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
    ];
    Ok((headers, file_body(file)).into_response())
}

#[derive(Template)]
#[template(path = "help.html")]
struct HelpPage<'a> {
    frame: Frame,
    languages: Vec<&'a Language>,
    /// Only a server that judges has looked at its compilers.
    knows_versions: bool,
    verdicts: [(Verdict, &'static str); 8],
}

const VERDICTS: [(Verdict, &str); 8] = [
    (Verdict::AC, "Every case passed."),
    (Verdict::WA, "The output is not a right answer."),
    (Verdict::TLE, "The program took too long."),
    (Verdict::MLE, "It used too much memory."),
    (Verdict::OLE, "It printed too much."),
    (Verdict::RTE, "It crashed, or ended with a status other than 0."),
    (Verdict::CE, "It does not compile. The compiler's message says why."),
    (Verdict::JE, "The judge failed. That is never your fault, and does not count against you."),
];

pub async fn help(site: App, frame: Frame) -> Reply {
    let knows_versions = site.remote.is_none() && site.local.presence().slots > 0;
    render(&HelpPage { frame, languages: site.languages(), knows_versions, verdicts: VERDICTS })
}
