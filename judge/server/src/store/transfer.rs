//! Backing a site up, restoring it, and moving it to another database.
//!
//! A backup is a SQLite file, whichever database it comes from.

use std::fs::{self, File};
use std::path::Path;

use gridjudge_grading::files;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::jobs::UNLEASED;
use super::schema::{NEWEST, TABLES};
use super::{Database, Location, Sql, Transaction, Value, sql};
use crate::{Failure, Result};

type Row = Map<String, Json>;

/// What a copy holds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Copied {
    /// Accounts.
    pub users: u64,
    /// Programs, games and answers to challenges.
    pub submissions: u64,
}

/// Writes a site as it is at one moment, while it may be running. `file` is replaced only by a
/// whole backup, and only if it is a backup itself.
pub async fn back_up(site: &Location, file: &Path) -> Result<Copied> {
    let in_file = |cause| Failure::invalid(format!("{}: {cause}", file.display()));
    let (source, version) = open_site(site).await?;
    if file.exists() {
        require_backup(file)?;
    }
    let folder = tempfile::Builder::new().prefix(".gridjudge-").tempdir_in(files::folder_of(file));
    let folder = folder.map_err(in_file)?;
    let draft = folder.path().join("backup");
    let copied = if source.is_postgres() {
        require_newest(site, version)?;
        let target = Database::without_log(&draft).await?;
        let copied = copy(&source, &target, false).await;
        target.close().await;
        copied?
    } else {
        source.run(sql!("VACUUM INTO $1", &*draft.to_string_lossy())).await?;
        let (target, _) = Database::inspect(&Location::Sqlite(draft.clone())).await?;
        let copied = count(&mut target.snapshot().await?).await;
        target.close().await;
        copied?
    };
    source.close().await;
    files::set_mode(&draft, 0o600).map_err(in_file)?;
    File::open(&draft).and_then(|draft| draft.sync_all()).map_err(in_file)?;
    fs::rename(&draft, file).map_err(in_file)?;
    Ok(copied)
}

/// Fills a database from a backup of this or any earlier version, all at once or not at all.
pub async fn restore(file: &Path, site: &Location, replace: bool) -> Result<Copied> {
    let (backup, version) = open_site(&Location::Sqlite(file.to_owned())).await?;
    let folder = tempfile::tempdir().map_err(Failure::internal)?;
    let source = if version < NEWEST {
        // The migrations run on a copy, so that the backup stays as it is.
        let draft = folder.path().join("backup");
        backup.run(sql!("VACUUM INTO $1", &*draft.to_string_lossy())).await?;
        backup.close().await;
        Database::open(&Location::Sqlite(draft)).await?
    } else {
        backup
    };
    fill(&source, site, replace).await
}

/// Copies a stopped site into an empty database, and leaves the old one as it is.
pub async fn move_site(from: &Location, to: &Location) -> Result<Copied> {
    open_site(from).await?.0.close().await;
    let _stopped = require_stopped(from)?;
    fill(&Database::open(from).await?, to, false).await
}

async fn fill(source: &Database, site: &Location, replace: bool) -> Result<Copied> {
    let target = Database::open(site).await?;
    let _stopped = require_stopped(site)?;
    let copied = copy(source, &target, replace).await;
    source.close().await;
    target.close().await;
    copied.map_err(|failure| Failure { message: format!("{site}: {failure}"), ..failure })
}

async fn open_site(location: &Location) -> Result<(Database, usize)> {
    match Database::inspect(location).await? {
        (_, 0) => Err(Failure::invalid(format!("{location}: it holds no gridjudge site"))),
        opened => Ok(opened),
    }
}

fn require_newest(site: &Location, version: usize) -> Result<()> {
    (version == NEWEST).then_some(()).ok_or_else(|| {
        Failure::invalid(format!(
            "{site}: its schema is older; back it up with the gridjudge that runs it"
        ))
    })
}

/// A backup starts as any SQLite file does, and unlike a site's own file it has no write-ahead log.
fn require_backup(file: &Path) -> Result<()> {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| {
        std::io::Read::read_to_end(&mut std::io::Read::take(file, 20), &mut start)
    });
    let is_backup = start.starts_with(b"SQLite format 3\0") && start.ends_with(&[1, 1]);
    match read {
        Ok(length) if length == 0 || is_backup => Ok(()),
        _ => Err(Failure::invalid(format!(
            "{}: this is not an earlier backup, so it is left alone",
            file.display()
        ))),
    }
}

/// What a running server stores after the copy would be lost.
fn require_stopped(site: &Location) -> Result<Option<File>> {
    match site.lock_file()? {
        Some(lock) if lock.try_lock().is_err() => {
            Err(Failure::invalid(format!("{site}: a server is using it; stop that first")))
        }
        lock => Ok(lock),
    }
}

async fn count(transaction: &mut Transaction) -> Result<Copied> {
    let submissions = sql!("SELECT COUNT(*) FROM submissions WHERE kind <> 'runs'");
    Ok(Copied {
        users: transaction.value(sql!("SELECT COUNT(*) FROM users")).await?,
        submissions: transaction.value(submissions).await?,
    })
}

async fn copy(source: &Database, target: &Database, replace: bool) -> Result<Copied> {
    let (mut from, mut to) = (source.snapshot().await?, target.begin().await?);
    if !replace && count(&mut to).await?.users > 0 {
        return Err(Failure::invalid(
            "it holds a site already; name an empty database, or restore with --replace",
        ));
    }
    for (table, _) in TABLES.iter().rev() {
        to.run(sql!(format!("DELETE FROM {table}"))).await?;
    }
    for (table, key) in TABLES {
        let mut rows = next_rows(&mut from, table, key, None).await?;
        while !rows.is_empty() {
            to.run(insertion(table, &rows, to.is_postgres())).await?;
            rows = next_rows(&mut from, table, key, rows.last()).await?;
        }
        if to.is_postgres() && key == ["id"] {
            let sequence = format!("pg_get_serial_sequence('{table}', 'id')");
            let advance =
                format!("SELECT setval({sequence}, COALESCE(MAX(id), 0) + 1, false) FROM {table}");
            to.run(sql!(advance)).await?;
        }
    }
    to.run(sql!(format!("UPDATE jobs SET {UNLEASED}"))).await?;
    let copied = count(&mut to).await?;
    to.commit().await.map(|()| copied)
}

/// Few enough that even the largest sources fit in memory.
async fn next_rows(
    from: &mut Transaction,
    table: &str,
    key: &[&str],
    last: Option<&Row>,
) -> Result<Vec<Row>> {
    let (columns, mut values, mut condition) = (key.join(", "), Vec::new(), String::new());
    if let Some(last) = last {
        values.extend(key.iter().filter_map(|column| value_of(&last[*column])));
        let places: Vec<String> = (1..=key.len()).map(|n| format!("${n}")).collect();
        condition = format!("WHERE ({columns}) > ({})", places.join(", "));
    }
    let text = format!("SELECT * FROM {table} {condition} ORDER BY {columns} LIMIT 200");
    from.rows(Sql { text: text.into(), values, is_reused: true }).await
}

fn insertion(table: &str, rows: &[Row], numbers_places: bool) -> Sql {
    let mut values = Vec::new();
    // A null has no type to be sent with, so it is written out.
    let mut place = |cell: &Json| match value_of(cell).map(|value| values.push(value)) {
        None => "NULL".to_owned(),
        Some(()) if numbers_places => format!("${}", values.len()),
        Some(()) => "?".to_owned(),
    };
    let tuples: Vec<String> =
        rows.iter().map(|row| Vec::from_iter(row.values().map(&mut place)).join(", ")).collect();
    let columns = Vec::from_iter(rows[0].keys().map(String::as_str)).join(", ");
    let text = format!("INSERT INTO {table} ({columns}) VALUES ({})", tuples.join("), ("));
    Sql { text: text.into(), values, is_reused: false }
}

fn value_of(cell: &Json) -> Option<Value> {
    match cell {
        Json::Bool(flag) => Some((*flag).into()),
        Json::Number(number) => {
            number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))
        }
        Json::String(text) => Some(text.as_str().into()),
        _ => None,
    }
}
