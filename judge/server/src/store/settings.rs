//! Named values that all of a site's servers share.

use super::{Database, sql};
use crate::model::Result;

impl Database {
    pub async fn setting(&self, name: &str) -> Result<Option<String>> {
        Ok(self.column(sql!("SELECT value FROM settings WHERE name = $1", name)).await?.pop())
    }

    pub async fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        let statement =
            "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.run(sql!(statement, name, value)).await.map(drop)
    }
}
