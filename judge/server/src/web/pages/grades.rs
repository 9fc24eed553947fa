//! A set's table of people against problems, and one person's work in it.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use gridjudge_class::homework::HardCase;
use gridjudge_standings::Deadline;
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Words};
use super::{Frame, Pager, render, render_form, sentence_of};
use crate::model::{
    Extension, Filter, Kind, Moment, NotFound, Result, SiteError, Slice, Summary, User, invalid,
};
use crate::services::{
    Column, Grade, GradeRow, Grades, HostedSet, Recipient, Site, SubmissionView,
};
use crate::web::visitor::Admin;
use crate::web::{App, Name, Reply};

/// So many of one person's submissions to one problem are listed.
const HISTORY: i64 = 30;

#[derive(Default, Deserialize)]
pub struct Choice {
    #[serde(default)]
    kind: Kind,
    page: Option<u32>,
    saved: Option<String>,
}

#[derive(Template)]
#[template(path = "admin/grades.html")]
struct TablePage {
    frame: Frame,
    set: Arc<HostedSet>,
    choice: Choice,
    grades: Grades,
    pager: Pager,
    /// For each column.
    hard_cases: Vec<Vec<HardCase>>,
    extensions: Vec<Extension>,
    error: Option<String>,
}

impl HostedSet {
    pub(super) fn admin_url(&self) -> String {
        format!("/admin/sets/{}", self.name.escaped())
    }

    fn person_url(&self, name: &str) -> String {
        format!("{}/people/{}", self.admin_url(), name.escaped())
    }

    fn has_deadline(&self) -> bool {
        self.rules.deadline() != Deadline::default()
    }

    pub(super) fn zone_name(&self) -> String {
        jiff::Timestamp::now().to_zoned_datetime(self.rules.zone()).strftime("%Z").to_string()
    }
}

pub async fn table(site: App, frame: Frame, set: Name, Query(choice): Query<Choice>) -> Reply {
    table_page(&site, frame, &set, choice, None).await
}

/// The table again, with why one of its forms was refused.
pub(super) async fn refused(site: &Site, frame: Frame, set: &str, refusal: SiteError) -> Reply {
    table_page(site, frame, set, Choice::default(), Some(refusal)).await
}

async fn table_page(
    site: &Site,
    frame: Frame,
    set: &str,
    choice: Choice,
    refusal: Option<SiteError>,
) -> Reply {
    let (set, slice) = (site.set(set, frame.user.as_ref())?, Pager::slice(choice.page));
    let frame = if refusal.is_some() { frame.at(&set.admin_url()) } else { frame };
    let mut grades = site.grades(&set, choice.kind).await?;
    grades.rows.drain(..grades.rows.len().min(slice.offset as usize));
    let (pager, mut hard_cases) = (Pager::around(&frame, slice, &mut grades.rows), Vec::new());
    for column in set.columns.iter().filter(|_| choice.kind == Kind::Programs) {
        hard_cases.push(site.hard_cases(&set, column).await?);
    }
    // It may start with a file's name, which takes no capital.
    let (extensions, error) = (
        site.extensions(&set).await?,
        refusal.as_ref().map(|refusal| refusal.public_message().to_owned()),
    );
    render_form(
        &TablePage { frame, set, choice, grades, pager, hard_cases, extensions, error },
        refusal,
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewExtension {
    user: String,
    group: String,
    due: String,
    closes: String,
    zone: String,
    /// Present on the button that ends one.
    ends: Option<String>,
}

pub async fn extend(
    site: App,
    Admin(admin): Admin,
    frame: Frame,
    name: Name,
    Form(new): Form<NewExtension>,
) -> Reply {
    let set = site.set(&name, Some(&admin))?;
    let extended = async {
        let recipient = match (new.user.trim(), new.group.trim()) {
            ("", "") => return Err(invalid("an extension needs a user or a group")),
            (user, "") => Recipient::User(user),
            ("", group) => Recipient::Group(group),
            _ => return Err(invalid("an extension is for either a user or a group")),
        };
        let times = [
            set.typed_time(Some(&new.due), Some(&new.zone))?,
            set.typed_time(Some(&new.closes), Some(&new.zone))?,
        ];
        let more =
            Deadline { due: times[0].map(|due| due.0), closes: times[1].map(|closes| closes.0) };
        if new.ends.is_none() && set.rules.deadline().extended([more]) == set.rules.deadline() {
            return Err(invalid("an extension needs a time that is later than the set's own"));
        }
        site.extend(&admin, &set, recipient, times).await
    };
    match extended.await {
        Ok(_) => Ok(Redirect::to(&format!("{}?saved", set.admin_url())).into_response()),
        Err(refusal) => refused(&site, frame, &name, refusal).await,
    }
}

#[derive(Template)]
#[template(path = "admin/person.html")]
struct PersonPage {
    frame: Frame,
    set: Arc<HostedSet>,
    row: GradeRow,
    deadline: Deadline,
    /// For each column.
    work: Vec<Work>,
    is_saved: bool,
    /// What was typed into the form that was refused.
    typed: NewAdjustment,
    error: Option<String>,
}

/// One person's programs for one problem.
pub(super) struct Work {
    /// The newest first.
    history: Vec<Summary>,
    /// The best, or else the last.
    pub counted: Option<SubmissionView>,
}

impl Work {
    /// As `viewer` may see it.
    pub async fn of(
        site: &Site,
        viewer: &User,
        author: &User,
        column: &Column,
        grade: &Grade,
    ) -> Result<Self> {
        let filter = Filter { problem: Some(&column.name), ..Filter::default() };
        let mut history = site
            .submissions(viewer, Some(&author.name), filter, Slice { offset: 0, limit: HISTORY })
            .await?;
        history.retain(|one| one.kind == Kind::Programs);
        let counted = match grade.best.or(history.first().map(|last| last.id)) {
            Some(id) => Some(site.submission_now(viewer, id).await?),
            None => None,
        };
        Ok(Self { history, counted })
    }
}

impl PersonPage {
    fn problems(&self) -> impl Iterator<Item = (&Column, &Grade, &Work)> {
        self.set
            .columns
            .iter()
            .zip(&self.row.cells)
            .zip(&self.work)
            .map(|((column, grade), work)| (column, grade, work))
    }

    fn lateness(&self, sent: &Moment) -> String {
        match self.deadline.days_late(sent.0) {
            _ if self.deadline.has_closed_by(sent.0) => "after it closed".to_owned(),
            0 => String::new(),
            days => format!("{} late", days.of("day")),
        }
    }

    /// What a problem's form holds.
    fn form(&self, column: &Column, grade: &Grade) -> NewAdjustment {
        if self.typed.problem == column.name {
            return self.typed.clone();
        }
        let stored = grade.adjustment.clone().unwrap_or_default();
        let points = stored.points.map(|points| points.to_string()).unwrap_or_default();
        NewAdjustment {
            problem: column.name.clone(),
            points,
            reason: stored.reason,
            comment: stored.comment,
        }
    }
}

type Names = Path<(String, String)>;

pub async fn person(
    site: App,
    Admin(admin): Admin,
    frame: Frame,
    Path((set, name)): Names,
    choice: Query<Choice>,
) -> Reply {
    render(&PersonPage {
        is_saved: choice.saved.is_some(),
        ..person_page(&site, &admin, frame, &set, &name).await?
    })
}

async fn person_page(
    site: &Site,
    admin: &User,
    frame: Frame,
    set: &str,
    name: &str,
) -> Result<PersonPage> {
    let (set, user) = (
        site.set(set, Some(admin))?,
        site.with_extensions(site.accounts.named(name).await?).await?,
    );
    let row = site
        .grades(&set, Kind::Programs)
        .await?
        .rows
        .into_iter()
        .find(|row| row.user.id == user.id);
    let row = row.ok_or_else(|| NotFound.because(format!("`{name}` takes no part in this set")))?;
    let (deadline, mut work) = (set.deadline_for(Some(&user)), Vec::new());
    for (column, grade) in set.columns.iter().zip(&row.cells) {
        work.push(Work::of(site, admin, &user, column, grade).await?);
    }
    Ok(PersonPage {
        frame,
        set,
        row,
        deadline,
        work,
        is_saved: false,
        typed: NewAdjustment::default(),
        error: None,
    })
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct NewAdjustment {
    problem: String,
    points: String,
    reason: String,
    comment: String,
}

pub async fn adjust(
    site: App,
    Admin(admin): Admin,
    frame: Frame,
    Path((set, name)): Names,
    Form(typed): Form<NewAdjustment>,
) -> Reply {
    let hosted = site.set(&set, Some(&admin))?;
    let adjusted = async {
        let points = super::typed_number(&typed.points)?;
        site.adjust(
            &admin,
            &hosted,
            [&name, &typed.problem],
            points,
            [&typed.reason, &typed.comment],
        )
        .await
    };
    let Err(refusal) = adjusted.await else {
        return Ok(Redirect::to(&format!("{}?saved", hosted.person_url(&name))).into_response());
    };
    let page = person_page(&site, &admin, frame, &set, &name).await?;
    render_form(&PersonPage { typed, error: Some(sentence_of(&refusal)), ..page }, Some(refusal))
}
