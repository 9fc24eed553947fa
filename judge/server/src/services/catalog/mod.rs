//! The problems and sets that a site hosts. The database is their record, and the files propose
//! changes to it.
//!
//! `survey` looks at the folder and `check` loads what it finds. `identify` tells which recorded
//! problem each is, and `rules` and `contests` do the same for sets. `listing` is what the record then says, and
//! `keeper` takes all of these steps.

mod check;
mod contests;
mod decision;
mod faults;
mod hosted;
mod identify;
mod keeper;
mod listing;
mod loader;
mod rules;
mod survey;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_grading::Judge;
use parking_lot::RwLock;
use tokio::sync::Mutex;

pub use self::contests::{HostedContest, is_listed_as};
pub use self::decision::Decision;
pub use self::hosted::{Hosted, Sample};
use self::keeper::Keeper;
pub use self::keeper::Origin;
pub use self::listing::{CatalogFault, Column, HostedSet, Listed, Listing, Subject};
use crate::model::Result;
use crate::store::Database;

const POLL: Duration = Duration::from_millis(700);

pub struct Catalog {
    listing: RwLock<Arc<Listing>>,
    keeper: Mutex<Keeper>,
}

impl Catalog {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        Self {
            listing: RwLock::default(),
            keeper: Keeper::new(origin, site_data, judge, database).into(),
        }
    }

    pub fn listing(&self) -> Arc<Listing> {
        self.listing.read().clone()
    }

    /// Brings the record and the listing up to date.
    pub async fn refresh(&self) -> Result<()> {
        self.update(None).await
    }

    /// Does what the host says where the files cannot.
    pub async fn decide(&self, decision: Decision) -> Result<()> {
        self.update(Some(&decision)).await
    }

    async fn update(&self, decision: Option<&Decision>) -> Result<()> {
        let mut keeper = self.keeper.lock().await;
        if let Some(listing) = keeper.update(&self.listing(), decision).await? {
            let known = self.listing();
            for CatalogFault { name, message: cause, .. } in
                listing.faults.iter().filter(|fault| !known.faults.contains(fault))
            {
                tracing::error!(name, cause, "cannot be hosted as it is");
            }
            *self.listing.write() = Arc::new(listing);
        }
        Ok(())
    }

    /// Polls, since that also works on network disks. A large folder is polled less often.
    pub async fn watch(&self) {
        let mut pause = POLL;
        loop {
            tokio::time::sleep(pause).await;
            let start = Instant::now();
            if let Err(error) = self.refresh().await {
                tracing::warn!(cause = %error, "the problems were not reloaded");
            }
            pause = (start.elapsed() * 20).clamp(POLL, POLL * 10);
        }
    }
}
