//! Leaderboards, counts of solvers, and grades.

use std::collections::HashMap;

use gridjudge_base::spreadsheet;
use gridjudge_base::text::spreadsheet_cell;
use gridjudge_standings::{grade_without_score, total};

use super::{HostedSet, Listed, Site};
use crate::model::{
    FirstSolve, Kind, ProblemStats, RankedRow, Result, Scope, Slice, Standing, User, UserId,
};

impl Site {
    /// For a problem or a set that the viewer has been given.
    pub async fn leaders(&self, of: Scope<'_>, kind: Kind, slice: Slice) -> Result<Vec<RankedRow>> {
        self.database.leaders(of, kind, slice).await
    }

    pub async fn activity(&self, listed: &Listed) -> Result<(Vec<ProblemStats>, Vec<FirstSolve>)> {
        let name = listed.hosted.name();
        Ok((self.database.tallies_of(name).await?, self.database.recent_solvers(name).await?))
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

    /// A row for each user with their best score on each problem. Administrators are left out,
    /// unless they have one.
    pub async fn grades(&self, set: &HostedSet, kind: Kind) -> Result<String> {
        let mut columns: Vec<HashMap<UserId, Standing>> = Vec::new();
        for hosted in &set.problems {
            let standings = self.database.standings_on(hosted.name(), kind).await?;
            columns
                .push(standings.into_iter().map(|standing| (standing.user_id, standing)).collect());
        }
        let problems = set.problems.iter().map(|hosted| hosted.name());
        let headings = ["user", "name", "id"].into_iter().chain(problems).chain(["total"]);
        let mut rows = vec![Vec::from_iter(headings.map(spreadsheet_cell))];
        for user in self.accounts.all().await? {
            let standings = Vec::from_iter(columns.iter().map(|column| column.get(&user.id)));
            if user.is_admin && standings.iter().all(Option::is_none) {
                continue;
            }
            let texts = [Some(user.name), user.full_name, user.student_id];
            let mut row = texts.map(|text| spreadsheet_cell(&text.unwrap_or_default())).to_vec();
            for (standing, hosted) in standings.iter().zip(&set.problems) {
                let score = standing.and_then(|standing| standing.score);
                let grade = score.or(grade_without_score(hosted.problem().scoring.minimises()));
                row.push(grade.map(|grade| grade.to_string()).unwrap_or_default());
            }
            let scores = standings.iter().flatten().filter_map(|standing| standing.in_set);
            row.push(total(scores).to_string());
            rows.push(row);
        }
        Ok(spreadsheet(rows))
    }
}
