//! A set's grades as a spreadsheet.

use std::collections::HashMap;

use gridjudge_base::spreadsheet;
use gridjudge_base::text::spreadsheet_cell;

use super::Site;
use crate::Result;
use crate::catalog::Set;
use crate::store::standings::Standing;
use crate::store::submissions::Kind;

impl Site {
    /// A row for each user with their best score on each problem. Administrators are left out,
    /// unless they have one.
    pub async fn grades(&self, set: &Set, kind: Kind) -> Result<String> {
        let mut columns: Vec<HashMap<i64, Standing>> = Vec::new();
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
                // Where lower is better, 0 would be the best score of all.
                let none = if hosted.problem().scoring.minimises() { "" } else { "0" };
                let score = standing.and_then(|standing| standing.score);
                row.push(score.map_or_else(|| none.to_owned(), |score| score.to_string()));
            }
            let points = standings.iter().flatten().filter_map(|standing| standing.points);
            row.push(
                ((points.fold(0.0, |sum, points| sum + points) * 1e6).round() / 1e6).to_string(),
            );
            rows.push(row);
        }
        Ok(spreadsheet(rows))
    }
}
