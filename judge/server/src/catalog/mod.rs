//! The problems and sets that a site hosts, kept in step with their folder.

mod arrange;
pub mod hosted;
mod scan;
mod set;
mod survey;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use gridjudge_base::{Cache, Error};
use gridjudge_grading::Judge;
pub use gridjudge_problem::Reveal;
use serde::Serialize;
use tokio::sync::Mutex;
use utoipa::ToSchema;

pub use self::hosted::Hosted;
use self::scan::Scanner;
pub use self::set::Rules;
use crate::Result;
use crate::store::Database;

const POLL: Duration = Duration::from_millis(700);

/// Where a site's problems come from.
pub enum Origin {
    /// A folder, which is watched.
    Folder(PathBuf),
    /// A function that unpacks them into a new folder in the cache.
    Bundled(fn(&Cache) -> Result<PathBuf, Error>),
}

pub struct Set {
    pub name: String,
    pub title: String,
    pub rules: Rules,
    pub problems: Vec<Arc<Hosted>>,
}

/// A problem in its set.
#[derive(Clone)]
pub struct Listed {
    pub hosted: Arc<Hosted>,
    pub set: Arc<Set>,
}

/// A problem or a `set.yaml` that cannot be used as it is.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Fault {
    pub name: String,
    pub message: String,
}

/// All that is hosted at one moment.
#[derive(Default)]
pub struct Shelf {
    pub title: String,
    pub sets: Vec<Arc<Set>>,
    pub faults: Vec<Fault>,
    problems: HashMap<String, Listed>,
}

impl Shelf {
    pub fn problem(&self, name: &str) -> Option<&Listed> {
        self.problems.get(name)
    }

    /// For a list of submissions, whose problem may be gone.
    pub fn title_of<'a>(&'a self, problem: &'a str) -> &'a str {
        self.problem(problem).map_or(problem, |listed| listed.hosted.title())
    }
}

pub struct Catalog {
    shelf: RwLock<Arc<Shelf>>,
    scanner: Mutex<Scanner>,
}

impl Catalog {
    pub fn new(origin: Origin, site_data: PathBuf, judge: Arc<Judge>, database: Database) -> Self {
        let scanner = Scanner::new(origin, site_data, judge, database).into();
        Self { shelf: RwLock::default(), scanner }
    }

    pub fn shelf(&self) -> Arc<Shelf> {
        self.shelf.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Brings the shelf up to date.
    pub async fn refresh(&self) -> Result<()> {
        let mut scanner = self.scanner.lock().await;
        if let Some(shelf) = scanner.scan().await? {
            let known = self.shelf();
            for fault in shelf.faults.iter().filter(|fault| !known.faults.contains(fault)) {
                tracing::error!(
                    name = fault.name,
                    cause = fault.message,
                    "cannot be hosted as it is"
                );
            }
            *self.shelf.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(shelf);
        }
        scanner.store_memberships(&self.shelf()).await
    }

    /// Polls, since that also works on network disks. A large folder is polled less often.
    pub async fn watch(&self) {
        let mut pause = POLL;
        loop {
            tokio::time::sleep(pause).await;
            let start = Instant::now();
            if let Err(failure) = self.refresh().await {
                tracing::warn!(%failure, "the problems were not reloaded");
            }
            pause = (start.elapsed() * 20).clamp(POLL, POLL * 10);
        }
    }
}
