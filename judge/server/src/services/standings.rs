//! Leaderboards and counts of solvers, as far as a viewer may see them.

use gridjudge_problem::set::Leaderboard;

use super::{HostedSet, Listed, Site};
use crate::model::{
    Audience, FirstSolve, Kind, ProblemStats, RankedRow, Result, Scope, Slice, Standing, User,
};

impl Site {
    /// For a set that the viewer has been given.
    pub async fn set_scope<'a>(
        &self,
        set: &'a HostedSet,
        viewer: Option<&User>,
    ) -> Result<Scope<'a>> {
        let audience = match (set.rules.leaderboard, viewer) {
            (Some(Leaderboard::Public), _) | (_, Some(User { is_admin: true, .. })) => {
                Audience::Everyone
            }
            (Some(Leaderboard::Members), Some(user)) if self.is_member(set, user).await? => {
                Audience::Everyone
            }
            (Some(_), _) => Audience::Nobody,
            (None, _) => Audience::Unlisted,
        };
        Ok(Scope { set: &set.id, problem: None, audience, viewer: viewer.map(|user| user.id) })
    }

    pub async fn problem_scope<'a>(
        &self,
        listed: &'a Listed,
        viewer: Option<&User>,
    ) -> Result<Scope<'a>> {
        Ok(Scope { problem: Some(&listed.hosted.id), ..self.set_scope(&listed.set, viewer).await? })
    }

    /// Anyone may be able to register, so that alone makes nobody a member of a class.
    async fn is_member(&self, set: &HostedSet, user: &User) -> Result<bool> {
        Ok(user.is_listed
            || !set.rules.groups.is_empty()
            || !self.database.has_class_list().await?)
    }

    pub async fn has_class_list(&self) -> Result<bool> {
        self.database.has_class_list().await
    }

    pub async fn leaders(&self, of: Scope<'_>, kind: Kind, slice: Slice) -> Result<Vec<RankedRow>> {
        self.database.leaders(of, kind, slice).await
    }

    /// The viewer's own row. Its rank is 0 where it would say nothing, or is too far down to be counted.
    pub async fn own_row(
        &self,
        of: Scope<'_>,
        kind: Kind,
        viewer: Option<&User>,
    ) -> Result<Option<RankedRow>> {
        let own = if viewer.is_some() { self.database.own_row(of, kind).await? } else { None };
        Ok(own.map(|own| RankedRow {
            rank: if of.shows_rivals(viewer) { own.rank } else { 0 },
            ..own
        }))
    }

    pub async fn activity(
        &self,
        listed: &Listed,
        viewer: Option<&User>,
    ) -> Result<(Vec<ProblemStats>, Vec<FirstSolve>)> {
        let tallies = self.database.tallies_of(&listed.hosted.id, &listed.set.id).await?;
        Ok((
            tallies,
            self.database.recent_solvers(self.problem_scope(listed, viewer).await?).await?,
        ))
    }

    /// Everyone's counts on all problems, and the viewer's own standings.
    pub async fn progress(
        &self,
        viewer: Option<&User>,
    ) -> Result<(Vec<ProblemStats>, Vec<Standing>)> {
        let tallies = self.database.tallies().await?;
        let Some(user) = viewer else { return Ok((tallies, Vec::new())) };
        Ok((tallies, self.database.standings_of_user(user.id).await?))
    }
}
