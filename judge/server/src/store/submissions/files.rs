//! The files of programs and of handed-in answers.

use gridjudge_grading::{SentFile, SentWork};
use serde::Deserialize;

use crate::model::{Result, SubmissionId};
use crate::store::{Bytes, Database, Transaction, Value, sql};

pub(super) const TARGET: &str = "submission_files (submission_id, name, bytes)";
const SELECT: &str = "SELECT stated_language, folder, name, bytes
    FROM contents JOIN submission_files USING (submission_id) WHERE submission_id = $1";

#[derive(Deserialize)]
struct Stored {
    stated_language: Option<String>,
    folder: Option<String>,
    name: String,
    bytes: Bytes,
}

impl Database {
    /// A game and a challenge have no files.
    pub async fn sent_work(&self, id: SubmissionId) -> Result<SentWork> {
        self.rows(sql!(SELECT, id)).await.map(assemble)
    }
}

pub(in crate::store) async fn sent_work(
    transaction: &mut Transaction,
    id: SubmissionId,
) -> Result<SentWork> {
    transaction.rows(sql!(SELECT, id)).await.map(assemble)
}

pub(super) fn row(id: SubmissionId, name: &str, bytes: &[u8]) -> Vec<Value> {
    vec![id.into(), name.into(), bytes.into()]
}

fn assemble(rows: Vec<Stored>) -> SentWork {
    let mut work = SentWork::default();
    for Stored { stated_language, folder, name, bytes } in rows {
        (work.language, work.folder) = (stated_language, folder);
        work.files.push(SentFile { name, bytes: bytes.0 });
    }
    // The two databases sort texts differently.
    work.files.sort_by(|a, b| a.name.cmp(&b.name));
    work
}
