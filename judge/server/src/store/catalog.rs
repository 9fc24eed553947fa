//! The record of problems and sets, with the files of each problem's last good version.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Bytes, Database, Transaction, sql, standings};
use crate::model::{
    CatalogRecord, Place, PlaceState, Placements, ProblemId, ProblemRecord, Result, SetId, internal,
};
use crate::task::Snapshot;

const REVISION: &str = "catalog revision";
/// A copy holds 200 rows in memory at once.
const PIECE_BYTES: usize = 256 << 10;

/// One change to the record.
pub struct CatalogChange<'a> {
    pub old: &'a CatalogRecord,
    pub new: &'a CatalogRecord,
    pub placements: &'a Placements,
    /// The problems with a new version, and its files if they are to be kept.
    pub versions: Vec<(&'a ProblemId, Option<&'a Snapshot>)>,
    /// All work on the first problem becomes work on the second.
    pub merged: Option<(&'a ProblemId, &'a ProblemId)>,
}

impl Database {
    pub async fn catalog_revision(&self) -> Result<i64> {
        Ok(self.setting(REVISION).await?.and_then(|text| text.parse().ok()).unwrap_or(0))
    }

    pub async fn catalog(&self) -> Result<CatalogRecord> {
        #[derive(Deserialize)]
        struct Stored {
            id: String,
            former_set: Option<String>,
            record: Option<String>,
        }
        // It is read first, so that a change in between makes the next write fail.
        let mut catalog =
            CatalogRecord { revision: self.catalog_revision().await?, ..CatalogRecord::default() };
        let mut reading = self.snapshot().await?;
        for Stored { id, former_set, record } in
            reading.rows(sql!("SELECT * FROM problems")).await?
        {
            let record = match record {
                Some(record) => serde_json::from_str(&record)?,
                None => {
                    let state = if former_set.is_some() {
                        PlaceState::Missing
                    } else {
                        PlaceState::Retired
                    };
                    let place =
                        Place { path: id.clone().into(), name: id.clone(), state, stamp: None };
                    ProblemRecord { places: vec![place], former_set, ..ProblemRecord::default() }
                }
            };
            catalog.problems.insert(ProblemId(id), record);
        }
        for Stored { id, record, .. } in reading.rows(sql!("SELECT * FROM sets")).await? {
            catalog.sets.insert(SetId(id), serde_json::from_str(&record.unwrap_or_default())?);
        }
        reading.commit().await.map(|()| catalog)
    }

    /// Makes the whole change, standings included. It makes none if another server has been quicker.
    pub async fn change_catalog(&self, change: CatalogChange<'_>) -> Result<bool> {
        let CatalogChange { old, new, placements, versions, merged } = change;
        let mut transaction = self.begin().await?;
        let advance = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2 WHERE settings.value = $3";
        let revisions = [old.revision + 1, old.revision].map(|number| number.to_string());
        if transaction.run(sql!(advance, REVISION, &*revisions[0], &*revisions[1])).await? == 0 {
            return Ok(false);
        }
        put_records(&mut transaction, "problems", &old.problems, &new.problems, |id| &id.0).await?;
        put_records(&mut transaction, "sets", &old.sets, &new.sets, |id| &id.0).await?;
        for (problem, snapshot) in versions {
            transaction.run(sql!("DELETE FROM problem_files WHERE problem = $1", problem)).await?;
            if let Some(snapshot) = snapshot {
                put_files(&mut transaction, problem, snapshot).await?;
            }
        }
        if let Some((from, to)) = merged {
            move_work(&mut transaction, from, to).await?;
        }
        standings::set_placements(&mut transaction, placements, merged.map(|(_, to)| to)).await?;
        transaction.commit().await.map(|()| true)
    }

    /// One file of a problem's last good version, or with an empty name their manifest.
    pub async fn problem_file(&self, problem: &ProblemId, name: &str) -> Result<Vec<u8>> {
        let select =
            "SELECT bytes FROM problem_files WHERE problem = $1 AND name = $2 ORDER BY piece";
        let pieces: Vec<Bytes> = self.column(sql!(select, problem, name)).await?;
        Ok(pieces.into_iter().flat_map(|piece| piece.0).collect())
    }
}

async fn put_records<Id: Ord, R: PartialEq + serde::Serialize>(
    transaction: &mut Transaction,
    table: &str,
    old: &BTreeMap<Id, R>,
    new: &BTreeMap<Id, R>,
    text: fn(&Id) -> &str,
) -> Result<()> {
    for id in old.keys().filter(|id| !new.contains_key(id)) {
        transaction.run(sql!(format!("DELETE FROM {table} WHERE id = $1"), text(id))).await?;
    }
    for (id, record) in new.iter().filter(|(id, record)| old.get(id) != Some(record)) {
        let put = format!(
            "INSERT INTO {table} (id, record) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET record = $2"
        );
        transaction.run(sql!(put, text(id), &*serde_json::to_string(record)?)).await?;
    }
    Ok(())
}

async fn put_files(
    transaction: &mut Transaction,
    problem: &ProblemId,
    snapshot: &Snapshot,
) -> Result<()> {
    let files = snapshot.manifest.files.iter().map(|file| (&*file.name, snapshot.path(file)));
    let mut rows = Vec::new();
    for (name, path) in files.chain([("", snapshot.manifest_path())]) {
        let bytes = tokio::fs::read(path).await.map_err(internal)?;
        let pieces = bytes.chunks(PIECE_BYTES).enumerate();
        rows.extend(
            pieces.map(|(piece, bytes)| {
                vec![problem.into(), name.into(), piece.into(), bytes.into()]
            }),
        );
    }
    transaction.insert("problem_files", &rows).await
}

async fn move_work(transaction: &mut Transaction, from: &ProblemId, to: &ProblemId) -> Result<()> {
    for table in ["submissions", "jobs", "rejudges"] {
        transaction
            .run(sql!(format!("UPDATE {table} SET problem = $2 WHERE problem = $1"), from, to))
            .await?;
    }
    let hints = "INSERT INTO hints SELECT user_id, $2, board FROM hints WHERE problem = $1 ON CONFLICT DO NOTHING";
    transaction.run(sql!(hints, from, to)).await?;
    let adjustments = "UPDATE adjustments SET problem = $2 WHERE problem = $1
        AND (user_id, set_id) NOT IN (SELECT user_id, set_id FROM adjustments WHERE problem = $2)";
    transaction.run(sql!(adjustments, from, to)).await?;
    for table in ["hints", "challenges", "adjustments", "problem_files"] {
        transaction.run(sql!(format!("DELETE FROM {table} WHERE problem = $1"), from)).await?;
    }
    Ok(())
}
