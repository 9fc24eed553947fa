//! The problems and sets that a site hosts, kept in step with their folder.

mod arrange;
mod hosted;
mod scan;
mod survey;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_base::{Cache, Error};
use gridjudge_grading::Judge;
use parking_lot::RwLock;
use serde::Serialize;
use tokio::sync::Mutex;
use utoipa::ToSchema;

use self::scan::Scanner;
use crate::model::Result;
use crate::store::Database;

pub use self::hosted::{Hosted, Sample};

const POLL: Duration = Duration::from_millis(700);

pub enum Origin {
    /// A folder, which is watched.
    Folder(PathBuf),
    /// A function that unpacks them into a new folder in the cache.
    Bundled(fn(&Cache) -> Result<PathBuf, Error>),
}

pub struct HostedSet {
    pub name: String,
    pub title: String,
    pub rules: gridjudge_problem::set::Set,
    pub problems: Vec<Arc<Hosted>>,
}

/// A problem in its set.
#[derive(Clone)]
pub struct Listed {
    pub hosted: Arc<Hosted>,
    pub set: Arc<HostedSet>,
}

/// A problem or a `set.yaml` that cannot be used as it is.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Fault)]
pub struct CatalogFault {
    pub name: String,
    pub message: String,
}

/// All that is hosted at one moment.
#[derive(Default)]
pub struct Listing {
    pub title: String,
    pub sets: Vec<Arc<HostedSet>>,
    pub faults: Vec<CatalogFault>,
    problems: HashMap<String, Listed>,
}

impl Listing {
    pub fn problem(&self, name: &str) -> Option<&Listed> {
        self.problems.get(name)
    }

    /// For a list of submissions, whose problem may be gone.
    pub fn title_of<'a>(&'a self, problem: &'a str) -> &'a str {
        self.problem(problem).map_or(problem, |listed| listed.hosted.title())
    }
}

pub struct Catalog {
    listing: RwLock<Arc<Listing>>,
    scanner: Mutex<Scanner>,
}

impl Catalog {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        let scanner = Scanner::new(origin, site_data, judge, database).into();
        Self { listing: RwLock::default(), scanner }
    }

    pub fn listing(&self) -> Arc<Listing> {
        self.listing.read().clone()
    }

    pub async fn refresh(&self) -> Result<()> {
        let mut scanner = self.scanner.lock().await;
        if let Some(listing) = scanner.scan().await? {
            let known = self.listing();
            for fault in listing.faults.iter().filter(|fault| !known.faults.contains(fault)) {
                let CatalogFault { name, message: cause } = fault;
                tracing::error!(name, cause, "cannot be hosted as it is");
            }
            *self.listing.write() = Arc::new(listing);
        }
        scanner.store_memberships(&self.listing()).await
    }

    /// Polls, since that also works on network disks. A large folder is polled less often.
    pub async fn watch(&self) {
        let mut pause = POLL;
        loop {
            tokio::time::sleep(pause).await;
            let start = Instant::now();
            if let Err(error) = self.refresh().await {
                tracing::warn!(failure = %error, "the problems were not reloaded");
            }
            pause = (start.elapsed() * 20).clamp(POLL, POLL * 10);
        }
    }
}
