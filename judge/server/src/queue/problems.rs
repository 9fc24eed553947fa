//! Carries a problem's snapshot from a server to a worker's cache.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use async_nats::jetstream::Context;
use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge_base::{Error, Fault};
use gridjudge_grading::Judge;
use parking_lot::Mutex;
use tokio::task::block_in_place;

use super::objects::{FILES, FetchError, Objects};
use crate::model::{Result, internal};
use crate::task::Snapshot;
use crate::task::snapshot::{self, Draft, Hashed, Manifest};

const TRANSFERS: usize = 8;

/// The manifest goes last, so that whoever finds it finds the files.
pub async fn upload(jetstream: &Context, snapshot: &Snapshot) -> Result<()> {
    let objects = &Objects::open(jetstream, FILES).await?;
    let paths = snapshot.manifest.files.iter().map(|file| (file.hash.clone(), snapshot.path(file)));
    let paths: HashMap<String, PathBuf> = paths.collect();
    let put = |(hash, path): (String, PathBuf)| async move { objects.put_file(&hash, &path).await };
    stream::iter(paths).map(put).buffer_unordered(TRANSFERS).try_collect::<()>().await?;
    objects.put_file(&snapshot.version, &snapshot.manifest_path()).await
}

type Slot = Arc<tokio::sync::Mutex<Option<Arc<Snapshot>>>>;

/// The version of each problem that a worker used last.
#[derive(Default)]
pub struct ProblemCache(Mutex<HashMap<String, Slot>>);

impl ProblemCache {
    /// The inner error is a problem that this gridjudge cannot load.
    pub async fn get(
        &self,
        jetstream: &Context,
        judge: &Judge,
        name: &str,
        version: &str,
    ) -> Result<Result<Arc<Snapshot>, Error>, FetchError> {
        let slot = self.0.lock().entry(name.to_owned()).or_default().clone();
        let mut slot = slot.lock().await;
        // A damaged copy must be let go, or the cache could not replace it.
        slot.take_if(|held| !block_in_place(|| held.is_whole()));
        if let Some(held) = slot.as_ref().filter(|held| held.version == version) {
            return Ok(Ok(held.clone()));
        }
        let loaded = match block_in_place(|| Snapshot::cached(judge.cache(), name, version)) {
            Some(loaded) => loaded,
            None => {
                let draft = download(jetstream, judge, version, slot.as_deref()).await?;
                tracing::info!(problem = name, "fetched");
                match block_in_place(|| draft.finish(judge.cache(), name)) {
                    Err(error) if error.fault == Fault::Judge => {
                        return Err(FetchError::Unstored(error.into()));
                    }
                    loaded => loaded,
                }
            }
        };
        Ok(loaded.map(|snapshot| slot.insert(Arc::new(snapshot)).clone()))
    }

    /// The next job checks its problem's files again.
    pub fn forget(&self) {
        self.0.lock().clear();
    }
}

/// Takes the files that have not changed from the `earlier` version.
async fn download(
    jetstream: &Context,
    judge: &Judge,
    version: &str,
    earlier: Option<&Snapshot>,
) -> Result<Draft, FetchError> {
    let missing = || FetchError::Missing(version.to_owned());
    let objects = &Objects::open(jetstream, FILES).await.map_err(|_| missing())?;
    let mut bytes = Vec::new();
    objects.get(version, &mut bytes).await?;
    let manifest = Manifest::parse(&bytes, version).ok_or_else(missing)?;
    let draft =
        Draft::new(judge.cache(), manifest).map_err(|error| FetchError::Unstored(error.into()))?;
    let held = earlier
        .iter()
        .flat_map(|old| old.manifest.files.iter().map(|file| (&file.hash, old.path(file))));
    let held: HashMap<&String, PathBuf> = held.collect();
    let entry =
        |file: &Hashed| (file.hash.clone(), draft.path(file), held.get(&file.hash).cloned());
    let wanted = Vec::from_iter(draft.manifest.files.iter().map(entry));
    let fetch = |(hash, path, old): (String, PathBuf, Option<PathBuf>)| async move {
        let copy = |old| {
            std::fs::copy(old, &path).is_ok() && snapshot::hash_file(&path).as_ref() == Ok(&hash)
        };
        if old.is_some_and(|old| block_in_place(|| copy(old))) {
            return Ok(());
        }
        let file = tokio::fs::File::create(&path).await;
        objects.get(&hash, &mut file.map_err(|cause| FetchError::Unstored(internal(cause)))?).await
    };
    stream::iter(wanted).map(fetch).buffer_unordered(TRANSFERS).try_collect::<()>().await?;
    Ok(draft)
}
