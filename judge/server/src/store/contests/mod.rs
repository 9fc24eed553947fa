//! What teams and juries send in a contest.

mod members;
mod trials;

pub(super) use self::trials::hold_result;
use super::{Database, Sql, Transaction, sql};
use crate::model::{
    Clarification, ClarificationId, Entry, JuryAct, JuryRuling, Moment, NotFound, Result, SetId,
    SubmissionId, UserId,
};

/// A verdict of the jury's has no groups and no cost.
const ENTRIES: &str = "
    SELECT s.id, COALESCE(e.team_id, '') AS team_id, s.problem, s.language, s.created_at, s.judged_at,
        COALESCE(e.ruled_verdict, s.verdict) AS verdict,
        CASE WHEN e.ruled_verdict IS NULL THEN s.score ELSE e.ruled_score END AS score,
        CASE WHEN e.ruled_verdict IS NULL OR e.ruled_verdict = s.verdict THEN s.cost END AS cost,
        COALESCE(CASE WHEN e.ruled_verdict IS NULL THEN e.group_scores END, '[]') AS group_scores,
        COALESCE(e.is_ignored, 0) AS is_ignored, e.reason, COALESCE(e.has_balloon, 0) AS has_balloon
    FROM submissions s LEFT JOIN entries e ON e.submission_id = s.id";

impl Database {
    /// The oldest first.
    pub async fn entries(&self, contest: &SetId) -> Result<Vec<Entry>> {
        self.rows(sql!(format!("{ENTRIES} WHERE e.set_id = $1 ORDER BY e.submission_id"), contest))
            .await
    }

    /// Those of these submissions that are the contest's.
    pub async fn entries_among(&self, contest: &SetId, ids: &[SubmissionId]) -> Result<Vec<Entry>> {
        let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
        let statement =
            sql!(format!("{ENTRIES} WHERE e.set_id = $1 AND e.submission_id IN ({ids})"), contest);
        self.rows(Sql { is_reused: false, ..statement }).await
    }

    /// A user's programs for any problem in this time, the oldest first.
    pub async fn programs_between(
        &self,
        user: UserId,
        from: Moment,
        until: Moment,
    ) -> Result<Vec<Entry>> {
        let statement = format!(
            "{ENTRIES} WHERE s.user_id = $1 AND s.kind = 'programs' AND s.created_at >= $2 AND s.created_at < $3 ORDER BY s.id"
        );
        self.rows(sql!(statement, user, from, until)).await
    }

    /// `act` is the juror's name, and what the record of the jury's acts says.
    pub async fn rule(
        &self,
        contest: &SetId,
        id: SubmissionId,
        ruling: JuryRuling,
        reason: &str,
        act: [&str; 2],
    ) -> Result<()> {
        let (verdict, score) = if let JuryRuling::Verdict(verdict, score) = ruling {
            (Some(verdict), score)
        } else {
            (None, None)
        };
        let update = sql!(
            "UPDATE entries SET ruled_verdict = $3, ruled_score = $4, is_ignored = $5, reason = $6 WHERE set_id = $1 AND submission_id = $2",
            contest,
            id,
            verdict,
            score,
            ruling == JuryRuling::Ignored,
            (ruling != JuryRuling::None).then_some(reason),
        );
        self.change_entry(contest, update, act).await
    }

    pub async fn give_balloon(
        &self,
        contest: &SetId,
        id: SubmissionId,
        act: [&str; 2],
    ) -> Result<()> {
        self.change_entry(
            contest,
            sql!(
                "UPDATE entries SET has_balloon = 1 WHERE set_id = $1 AND submission_id = $2",
                contest,
                id
            ),
            act,
        )
        .await
    }

    async fn change_entry(
        &self,
        contest: &SetId,
        update: Sql,
        [juror, what]: [&str; 2],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        if transaction.run(update).await? == 0 {
            return Err(NotFound.because("the contest has no such submission"));
        }
        note_act(&mut transaction, contest, juror, what).await?;
        transaction.commit().await
    }

    /// The oldest first.
    pub async fn clarifications(&self, contest: &SetId) -> Result<Vec<Clarification>> {
        self.rows(sql!("SELECT * FROM clarifications WHERE set_id = $1 ORDER BY id", contest)).await
    }

    pub async fn add_clarification(
        &self,
        contest: &SetId,
        new: &Clarification,
        act: Option<[&str; 2]>,
    ) -> Result<ClarificationId> {
        let mut transaction = self.begin().await?;
        let insert = sql!(
            "INSERT INTO clarifications (set_id, from_team, to_team, reply_to, problem, text, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id",
            contest, new.from_team.as_deref(), new.to_team.as_deref(), new.reply_to, new.problem.as_deref(), &*new.text, new.created_at,
        );
        let id = transaction.value(insert).await?;
        if let Some([juror, what]) = act {
            note_act(&mut transaction, contest, juror, what).await?;
        }
        transaction.commit().await.map(|()| id)
    }

    /// The newest first.
    pub async fn jury_acts(&self, contest: &SetId) -> Result<Vec<JuryAct>> {
        self.rows(sql!("SELECT * FROM jury_acts WHERE set_id = $1 ORDER BY id DESC", contest)).await
    }

    pub async fn note_act(&self, contest: &SetId, juror: &str, what: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        note_act(&mut transaction, contest, juror, what).await?;
        transaction.commit().await
    }
}

async fn note_act(
    transaction: &mut Transaction,
    contest: &SetId,
    juror: &str,
    what: &str,
) -> Result<()> {
    let insert = "INSERT INTO jury_acts (set_id, juror, what, created_at) VALUES ($1, $2, $3, $4)";
    transaction.run(sql!(insert, contest, juror, what, Moment::now())).await.map(drop)
}
