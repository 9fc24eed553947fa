//! Reads the cached standings.

use gridjudge_standings::rank;

use super::{Database, Sql, Value, sql};
use crate::model::{
    Audience, Doubt, FirstSolve, Kind, ProblemId, ProblemStats, RankedRow, Result, Scope, SetId,
    Slice, Standing, UserId,
};

/// Counting the rows above one's own stops here, so that a page costs the same at any size.
const MAX_COUNTED_RANK: i64 = 2000;

impl Scope<'_> {
    /// The columns and the rows of the leaderboard, whoever may see them. It takes `$1` to `$3`.
    fn rows(&self) -> &'static str {
        match self.problem {
            Some(_) => "SELECT user_id, submission_id, solved, sort_key, score, cost, moves, pushes FROM standings
                WHERE set_id = $1 AND kind = $2 AND problem = $3 AND sort_key IS NOT NULL",
            None => "SELECT user_id, submission_id, solved, sort_key, sort_key AS score FROM totals
                WHERE set_id = $1 AND kind = $2 AND $3 = ''",
        }
    }

    fn others(&self) -> &'static str {
        match self.audience {
            Audience::Everyone => "",
            Audience::Unlisted => "AND is_listed = 0",
            Audience::Nobody => "AND 1 = 0",
        }
    }

    fn statement(&self, text: String, kind: Kind, more: impl IntoIterator<Item = Value>) -> Sql {
        let mut statement =
            sql!(text, self.set, kind, self.problem.map_or("", |problem| &problem.0));
        statement.values.extend(more);
        statement
    }
}

const NAMED: &str = "SELECT page.*, (SELECT name FROM users WHERE id = page.user_id) AS user_name,
    COALESCE((SELECT created_at FROM submissions WHERE id = page.submission_id),
        (SELECT MAX(changed_at) FROM adjustments WHERE user_id = page.user_id)) AS at";

impl Database {
    /// An index in the order of [`rank`] picks the page's rows.
    pub async fn leaders(&self, of: Scope<'_>, kind: Kind, slice: Slice) -> Result<Vec<RankedRow>> {
        let (rows, others, order) =
            (of.rows(), of.others(), "ORDER BY sort_key DESC, submission_id");
        let text = format!(
            "{NAMED} FROM (SELECT * FROM (
                 SELECT * FROM ({rows} {others} {order} LIMIT $4 + $5) others UNION {rows} AND user_id = $6
             ) shown {order} LIMIT $4 OFFSET $5) page"
        );
        let values = [slice.limit.into(), slice.offset.into(), of.viewer.into()];
        let rows = self.rows(of.statement(text, kind, values)).await?;
        let ranked =
            rank(rows, slice.offset + 1, |place: &RankedRow| (place.sort_key, place.submission_id));
        Ok(ranked.into_iter().map(|(rank, place)| RankedRow { rank, ..place }).collect())
    }

    /// The viewer's own row. Its rank is 0 if it is too far down to be counted.
    pub async fn own_row(&self, of: Scope<'_>, kind: Kind) -> Result<Option<RankedRow>> {
        let (rows, others) = (of.rows(), of.others());
        let own = of.statement(
            format!("{NAMED} FROM ({rows} AND user_id = $4) page"),
            kind,
            [of.viewer.into()],
        );
        let Some(own) = self.row::<RankedRow>(own).await? else { return Ok(None) };
        let text = format!(
            "SELECT COUNT(*) FROM ({rows} {others} ORDER BY sort_key DESC, submission_id LIMIT {MAX_COUNTED_RANK}) top
             WHERE sort_key > $4 OR (sort_key = $4 AND submission_id < $5)"
        );
        let above: Vec<i64> = self
            .column(of.statement(text, kind, [own.sort_key.into(), own.submission_id.into()]))
            .await?;
        Ok(Some(RankedRow {
            rank: if above[0] < MAX_COUNTED_RANK { above[0] + 1 } else { 0 },
            ..own
        }))
    }

    /// The latest to have solved a problem for the first time.
    pub async fn recent_solvers(&self, of: Scope<'_>) -> Result<Vec<FirstSolve>> {
        let rows = "SELECT user_id, kind, first_solution AS submission_id FROM standings
            WHERE set_id = $1 AND problem = $2 AND first_solution IS NOT NULL";
        let text = format!(
            "{NAMED} FROM (SELECT * FROM ({rows} {} ORDER BY first_solution DESC LIMIT 5) others UNION {rows} AND user_id = $3) page
             ORDER BY submission_id DESC LIMIT 5",
            of.others()
        );
        self.rows(sql!(text, of.set, of.problem, of.viewer)).await
    }

    pub async fn standings_of_user(&self, user_id: UserId) -> Result<Vec<Standing>> {
        self.rows(sql!("SELECT * FROM standings WHERE user_id = $1", user_id)).await
    }

    /// That of one user's programs.
    pub async fn standing(
        &self,
        user: UserId,
        problem: &ProblemId,
        set: &SetId,
    ) -> Result<Option<Standing>> {
        let select = "SELECT * FROM standings WHERE user_id = $1 AND problem = $2 AND set_id = $3 AND kind = 'programs'";
        self.row(sql!(select, user, problem, set)).await
    }

    /// Everyone's.
    pub async fn standings_on(
        &self,
        problem: &ProblemId,
        set: &SetId,
        kind: Kind,
    ) -> Result<Vec<Standing>> {
        let select = "SELECT * FROM standings WHERE problem = $1 AND set_id = $2 AND kind = $3";
        self.rows(sql!(select, problem, set, kind)).await
    }

    /// How the work stands that was sent from this time on.
    pub async fn doubts(
        &self,
        problem: &ProblemId,
        kind: Kind,
        from: Option<i64>,
    ) -> Result<Vec<Doubt>> {
        let select = "SELECT user_id, version, CASE WHEN j.submission_id IS NULL THEN 0 ELSE 1 END AS is_waiting,
                CASE WHEN verdict = 'JE' THEN 1 ELSE 0 END AS has_failed, MIN(created_at) AS first_sent
            FROM submissions s LEFT JOIN jobs j ON j.submission_id = s.id
            WHERE s.problem = $1 AND kind = $2 AND is_ranked = 1 AND created_at >= $3 GROUP BY 1, 2, 3, 4";
        self.rows(sql!(select, problem, kind, from.unwrap_or(i64::MIN))).await
    }

    pub async fn tallies(&self) -> Result<Vec<ProblemStats>> {
        self.rows(sql!("SELECT * FROM tallies WHERE tries > 0")).await
    }

    pub async fn tallies_of(&self, problem: &ProblemId, set: &SetId) -> Result<Vec<ProblemStats>> {
        self.rows(sql!(
            "SELECT * FROM tallies WHERE problem = $1 AND set_id = $2 AND tries > 0",
            problem,
            set
        ))
        .await
    }

    pub async fn has_class_list(&self) -> Result<bool> {
        self.exists(sql!("SELECT id FROM users WHERE is_listed = 1 LIMIT 1")).await
    }
}
