//! JetStream's object stores, in which everything is named by its hash and checked against it.

use std::path::Path;
use std::time::Duration;

use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::{Config, ObjectStore};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::nats_error;
use crate::model::{Result, SiteError, internal};
use crate::task::snapshot;

/// Each store with how long it keeps an object. A server uploads again what a worker misses.
pub const FILES: (&str, Duration) = ("gridjudge-v1-files", Duration::from_secs(7 * 24 * 3600));
pub const PAYLOADS: (&str, Duration) = ("gridjudge-v1-parcels", Duration::from_secs(3600));
/// NATS takes messages of 1 MiB, unless it is told otherwise.
const INLINE_BYTES: usize = 128 << 10;
/// A transfer would wait for ever on a server that has lost its store.
const SILENCE: Duration = Duration::from_secs(10);
const SLOWEST_BYTES_PER_SECOND: u64 = 256 << 10;

pub struct Objects(ObjectStore);

pub enum FetchError {
    Missing(String),
    /// This machine could not store it.
    Unstored(SiteError),
}

/// A message's body: within it if it is small, and else in the object store.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Payload {
    Inline(String),
    Stored(String),
}

async fn within<T, E: std::fmt::Display>(
    time: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    tokio::time::timeout(time, work).await.map_err(nats_error)?.map_err(nats_error)
}

impl Objects {
    pub async fn create(jetstream: &Context, (bucket, max_age): (&str, Duration)) -> Result<()> {
        if jetstream.get_object_store(bucket).await.is_err() {
            let config = Config { bucket: bucket.to_owned(), max_age, ..Config::default() };
            jetstream.create_object_store(config).await.map_err(nats_error)?;
        }
        Ok(())
    }

    pub async fn open(jetstream: &Context, (bucket, _): (&str, Duration)) -> Result<Self> {
        jetstream.get_object_store(bucket).await.map(Self).map_err(nats_error)
    }

    async fn has(&self, hash: &str) -> bool {
        within(SILENCE, self.0.info(hash)).await.is_ok_and(|object| !object.deleted)
    }

    pub async fn remove(&self, hash: &str) {
        // It is not there, as a rule.
        let _ = within(SILENCE, self.0.delete(hash)).await;
    }

    async fn put(&self, hash: &str, mut from: impl AsyncRead + Unpin, bytes: u64) -> Result<()> {
        let time = SILENCE + Duration::from_secs(bytes / SLOWEST_BYTES_PER_SECOND);
        within(time, self.0.put(hash, &mut from)).await.map(drop)
    }

    pub async fn put_bytes(&self, bytes: &[u8]) -> Result<String> {
        let hash = snapshot::hash(bytes);
        self.put(&hash, bytes, bytes.len() as u64).await.map(|()| hash)
    }

    /// Unless the store has it.
    pub async fn put_file(&self, hash: &str, path: &Path) -> Result<()> {
        if self.has(hash).await {
            return Ok(());
        }
        let file = tokio::fs::File::open(path).await.map_err(internal)?;
        let bytes = file.metadata().await.map_err(internal)?.len();
        self.put(hash, file, bytes).await
    }

    pub async fn get(
        &self,
        hash: &str,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), FetchError> {
        let missing = |_| FetchError::Missing(hash.to_owned());
        let unstored = |cause| FetchError::Unstored(internal(cause));
        let mut hasher = blake3::Hasher::new();
        // An empty object has no chunk to wait for.
        if hash != snapshot::hash(&[]) {
            let mut object = within(SILENCE, self.0.get(hash)).await.map_err(missing)?;
            let mut buffer = vec![0; 128 << 10];
            while let read @ 1.. =
                within(SILENCE, object.read(&mut buffer)).await.map_err(missing)?
            {
                hasher.update(&buffer[..read]);
                to.write_all(&buffer[..read]).await.map_err(unstored)?;
            }
        }
        to.flush().await.map_err(unstored)?;
        let is_intact = hasher.finalize().to_hex().as_str() == hash;
        is_intact.then_some(()).ok_or_else(|| FetchError::Missing(hash.to_owned()))
    }
}

impl Payload {
    pub async fn pack(jetstream: &Context, value: &(impl Serialize + Sync)) -> Result<Self> {
        let text = serde_json::to_string(value)?;
        if text.len() <= INLINE_BYTES {
            return Ok(Self::Inline(text));
        }
        Objects::open(jetstream, PAYLOADS).await?.put_bytes(text.as_bytes()).await.map(Self::Stored)
    }

    /// The outer error may pass; the inner one is a body that this gridjudge cannot read.
    pub async fn unpack<T: DeserializeOwned>(
        self,
        jetstream: &Context,
    ) -> Result<serde_json::Result<T>> {
        let mut bytes = Vec::new();
        match self {
            Self::Inline(text) => bytes = text.into_bytes(),
            Self::Stored(hash) => {
                let got = Objects::open(jetstream, PAYLOADS).await?.get(&hash, &mut bytes).await;
                got.map_err(|_| nats_error("a message's body is missing"))?;
            }
        }
        Ok(serde_json::from_slice(&bytes))
    }
}
