//! What a teacher does with a set: extensions, overrides, comments, and a look at the hard cases.

use gridjudge_class::homework::{HardCase, hard_cases};
use gridjudge_problem::set::{TIME_FORMS, parse_time};
use gridjudge_standings::{Deadline, is_same_group};
use jiff::tz::TimeZone;

use super::accounts::detail;
use super::{Column, HostedSet, Listed, Site};
use crate::model::{
    Adjustment, Details, Extension, Moment, NotFound, Result, Standing, User, invalid,
};

/// So many people's results are enough to tell which cases are hard.
const SURVEYED: usize = 300;
const MAX_COMMENT: usize = 10_000;
const MAX_POINTS: f64 = 1e6;

pub enum Recipient<'a> {
    User(&'a str),
    Group(&'a str),
}

impl HostedSet {
    /// A time as someone typed it, in `zone` or else in that of the set's deadline. Empty is none.
    pub fn typed_time(&self, text: Option<&str>, zone: Option<&str>) -> Result<Option<Moment>> {
        let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let zone = match zone.filter(|zone| !zone.is_empty()) {
            Some(name) => TimeZone::get(name)
                .map_err(|_| invalid(format!("the time zone `{name}` is not known here")))?,
            None => self.rules.zone(),
        };
        let time = parse_time(text, true, &zone)
            .ok_or_else(|| invalid(format!("`{text}` is no time such as {TIME_FORMS}")))?;
        Ok(Some(time.into()))
    }
}

impl Site {
    pub async fn with_extensions(&self, mut user: User) -> Result<User> {
        if self.catalog.listing().sets.iter().any(|set| set.rules.deadline() != Deadline::default())
        {
            user.extensions = self.database.extensions_near(user.id).await?;
        }
        Ok(user)
    }

    pub async fn extensions(&self, set: &HostedSet) -> Result<Vec<Extension>> {
        self.database.extensions_in(&set.id).await
    }

    /// Without times it ends the recipient's extension. Gives the times that then hold by it.
    pub async fn extend(
        &self,
        admin: &User,
        set: &HostedSet,
        recipient: Recipient<'_>,
        [due, closes]: [Option<Moment>; 2],
    ) -> Result<Deadline> {
        if due.zip(closes).is_some_and(|(due, closes)| closes < due) {
            return Err(invalid("the extension closes before it is due"));
        }
        let (set_id, granted_by, granted_at) = (set.id.clone(), admin.name.clone(), Moment::now());
        let mut new =
            Extension { set_id, due, closes, granted_by, granted_at, ..Extension::default() };
        match recipient {
            Recipient::User(name) => new.user_id = Some(self.accounts.named(name).await?.id),
            Recipient::Group(name) => {
                let users = self.accounts.all().await?;
                let is_known =
                    users.iter().flat_map(|user| &user.groups).any(|own| is_same_group(own, name));
                if !is_known && due.or(closes).is_some() {
                    return Err(NotFound.because(format!("nobody is in the group `{name}`")));
                }
                new.group = Some(detail(name, "a group's name")?);
            }
        }
        self.database.put_extension(&new).await?;
        tracing::info!(set = set.name, by = admin.name, "extension changed");
        Ok(set.rules.deadline().extended([new.deadline()]))
    }

    /// Without points and a comment it ends the earlier ones.
    pub async fn adjust(
        &self,
        admin: &User,
        set: &HostedSet,
        [user, problem]: [&str; 2],
        points: Option<f64>,
        [reason, comment]: [&str; 2],
    ) -> Result<()> {
        let is_named = |column: &&Column| column.name == problem || column.place.name == problem;
        let column = set.columns.iter().find(is_named);
        let column = column
            .ok_or_else(|| NotFound.because(format!("this set has no problem `{problem}`")))?;
        let (reason, comment) = (detail(reason, "a reason")?, comment.trim().replace("\r\n", "\n"));
        if points.is_some_and(|points| !(0.0..=MAX_POINTS).contains(&points)) {
            return Err(invalid("points run from 0 to 1,000,000"));
        }
        if points.is_some() && reason.is_empty() {
            return Err(invalid("points need a reason"));
        }
        if comment.chars().count() > MAX_COMMENT {
            return Err(invalid(format!("a comment has at most {MAX_COMMENT} characters")));
        }
        let (user_id, problem, set_id) =
            (self.accounts.named(user).await?.id, column.id.clone(), set.id.clone());
        let (changed_by, changed_at) = (admin.name.clone(), Moment::now());
        self.database
            .put_adjustment(&Adjustment {
                user_id,
                problem,
                set_id,
                points,
                reason,
                comment,
                changed_by,
                changed_at,
            })
            .await?;
        tracing::info!(
            set = set.name,
            user,
            problem = column.name,
            points,
            by = admin.name,
            "adjusted"
        );
        Ok(())
    }

    /// What the viewer's programs have earned on a problem, and the teacher's word on them.
    pub async fn own_grade(
        &self,
        listed: &Listed,
        viewer: Option<&User>,
    ) -> Result<(Option<Standing>, Option<Adjustment>)> {
        let Some(user) = viewer else { return Ok((None, None)) };
        let (problem, set) = (&listed.hosted.id, &listed.set.id);
        let adjustments = self.database.adjustments(set, Some(user.id)).await?;
        Ok((
            self.database.standing(user.id, problem, set).await?,
            adjustments.into_iter().find(|own| own.problem == *problem),
        ))
    }

    pub async fn hard_cases(&self, set: &HostedSet, column: &Column) -> Result<Vec<HardCase>> {
        let records = self.database.counted_results(&column.id, &set.id, SURVEYED).await?;
        let cases = records.iter().flat_map(|record| match &record.details {
            Details::Program { cases, .. } => &cases[..],
            _ => &[],
        });
        Ok(hard_cases(cases.map(|case| &case.result)))
    }
}
