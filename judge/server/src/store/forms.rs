//! The forms that were sent, so that all of a site's servers know which have been acted on.

use serde::Deserialize;

use super::{Bytes, Database, sql};
use crate::model::{Moment, Result, UserId};

pub struct SentForm {
    /// While a server is acting on it.
    pub lease_until: Option<Moment>,
    pub reply: Option<Vec<u8>>,
}

impl Database {
    /// Tells whether this request is the first with this form.
    pub async fn claim_form(&self, id: &str, lease_until: Moment) -> Result<bool> {
        let insert = "INSERT INTO sent_forms (id, created_at, lease_until) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        Ok(self.run(sql!(insert, id, Moment::now(), lease_until)).await? == 1)
    }

    pub async fn sent_form(&self, id: &str) -> Result<Option<SentForm>> {
        #[derive(Deserialize)]
        struct Stored {
            lease_until: Option<Moment>,
            reply: Option<Bytes>,
        }
        let select = sql!("SELECT lease_until, reply FROM sent_forms WHERE id = $1", id);
        let stored: Option<Stored> = self.row(select).await?;
        Ok(stored.map(|row| SentForm {
            lease_until: row.lease_until,
            reply: row.reply.map(|bytes| bytes.0),
        }))
    }

    pub async fn renew_form(&self, id: &str, lease_until: Moment) -> Result<()> {
        let update =
            "UPDATE sent_forms SET lease_until = $2 WHERE id = $1 AND lease_until IS NOT NULL";
        self.run(sql!(update, id, lease_until)).await.map(drop)
    }

    /// The form may have deleted its own sender, who is then not named.
    pub async fn finish_form(&self, id: &str, user: Option<UserId>, reply: &[u8]) -> Result<()> {
        let update = "UPDATE sent_forms SET lease_until = NULL, reply = $3,
            user_id = (SELECT users.id FROM users WHERE users.id = $2) WHERE id = $1";
        self.run(sql!(update, id, user, reply)).await.map(drop)
    }

    /// Lets the form be sent again.
    pub async fn release_form(&self, id: &str) -> Result<()> {
        self.run(sql!("DELETE FROM sent_forms WHERE id = $1", id)).await.map(drop)
    }

    /// Forgets the replies from before the one moment, and the forms from before the other.
    pub async fn forget_forms(&self, replies: Moment, forms: Moment) -> Result<()> {
        let update =
            "UPDATE sent_forms SET reply = NULL WHERE reply IS NOT NULL AND created_at < $1";
        self.run(sql!(update, replies)).await?;
        self.run(sql!("DELETE FROM sent_forms WHERE created_at < $1", forms)).await.map(drop)
    }
}
