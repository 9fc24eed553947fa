//! Backing a site up, restoring it, and moving it to another database.
//!
//! A backup is a SQLite file, whichever database it comes from.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use gridjudge_base::files;
use serde::Serialize;

use super::jobs::UNLEASED;
use super::location::SERVER_NAME;
use super::schema::{NEWEST, TABLES};
use super::{Database, Location, Row, Sql, Transaction, sql};
use crate::model::{Conflict, Moment, Result, internal, invalid};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Copied {
    pub users: u64,
    /// Programs, games and answers to challenges.
    pub submissions: u64,
}

/// Writes a site as it is at one moment, while it may be running. `file` is replaced only by a
/// whole backup, and only if it is a backup itself.
pub async fn back_up(site: &Location, file: &Path) -> Result<Copied> {
    let in_file = |cause| invalid(format!("{}: {cause}", file.display()));
    if file == "-" {
        return Err(invalid("a backup cannot go to standard output; name a file"));
    }
    let (source, version) = open_site(site).await?;
    if file.exists() {
        require_backup(file).await?;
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
    let folder = tempfile::tempdir().map_err(internal)?;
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
    let _stopped = require_stopped(from).await?;
    fill(&Database::open(from).await?, to, false).await
}

async fn fill(source: &Database, site: &Location, replace: bool) -> Result<Copied> {
    site.create()?;
    let _stopped = require_stopped(site).await?;
    let copied = match site {
        Location::Sqlite(file) if replace => replace_file(source, file).await,
        _ => {
            let target = Database::open(site).await?;
            let copied = copy(source, &target, replace).await;
            target.close().await;
            copied.map_err(|error| error.kind.because(format!("{site}: {error}")))
        }
    };
    source.close().await;
    copied
}

/// Builds a new file beside the old one, which may be damaged, and keeps that under another name.
async fn replace_file(source: &Database, file: &Path) -> Result<Copied> {
    let in_file = |cause| invalid(format!("{}: {cause}", file.display()));
    match Database::inspect(&Location::Sqlite(file.to_owned())).await {
        Ok((old, _)) => old.close().await,
        Err(error) if error.kind == Conflict => return Err(error),
        Err(_) => {}
    }
    let folder = tempfile::Builder::new().prefix(".gridjudge-").tempdir_in(files::folder_of(file));
    let folder = folder.map_err(in_file)?;
    let draft = folder.path().join("site");
    let target = Database::without_log(&draft).await?;
    let copied = copy(source, &target, false).await?;
    target.close().await;
    #[cfg(unix)]
    {
        // Root may be restoring for the service's user.
        use std::os::unix::fs::{MetadataExt, chown};
        let _ = file.metadata().and_then(|old| chown(&draft, Some(old.uid()), Some(old.gid())));
    }
    let kept = format!("{}.replaced-{}", file.display(), Moment::now().0);
    for ending in ["-wal", "-shm", "-journal", ""] {
        let old = PathBuf::from(format!("{}{ending}", file.display()));
        if old.metadata().is_ok_and(|old| old.len() > 0) {
            fs::rename(old, format!("{kept}{ending}")).map_err(in_file)?;
        }
    }
    fs::rename(&draft, file).map_err(in_file).map(|()| copied)
}

async fn open_site(location: &Location) -> Result<(Database, usize)> {
    match Database::inspect(location).await? {
        (_, 0) => Err(invalid(format!("{location}: it holds no gridjudge site"))),
        opened => Ok(opened),
    }
}

fn require_newest(site: &Location, version: usize) -> Result<()> {
    (version == NEWEST).then_some(()).ok_or_else(|| {
        invalid(format!("{site}: its schema is older; back it up with the gridjudge that runs it"))
    })
}

/// A backup has a site's tables, and unlike a site's own file no write-ahead log.
async fn require_backup(file: &Path) -> Result<()> {
    let mut start = Vec::new();
    let length = File::open(file).and_then(|file| file.take(20).read_to_end(&mut start)).ok();
    if length == Some(0) {
        return Ok(());
    }
    if start.ends_with(&[1, 1])
        && let Ok((backup, _)) = open_site(&Location::Sqlite(file.to_owned())).await
    {
        backup.close().await;
        return Ok(());
    }
    Err(invalid(format!("{}: this is not an earlier backup, so it is left alone", file.display())))
}

/// What a running server stores after the copy would be lost.
async fn require_stopped(site: &Location) -> Result<Option<File>> {
    let lock = site.lock_file()?;
    let is_running = match &lock {
        Some(lock) => lock.try_lock().is_err(),
        None => {
            let servers = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1";
            let database = Database::connect(site).await?;
            let found = database.column::<i64>(sql!(servers, SERVER_NAME)).await;
            database.close().await;
            !found?.is_empty()
        }
    };
    (!is_running)
        .then_some(lock)
        .ok_or_else(|| invalid(format!("{site}: a server is using it; stop that first")))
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
        return Err(invalid(
            "it holds a site already; name an empty database, or restore with --replace",
        ));
    }
    for (table, _) in TABLES.iter().rev() {
        to.run(sql!(format!("DELETE FROM {table}"))).await?;
    }
    for &(table, key) in TABLES {
        let mut rows = next_rows(&mut from, table, key, None).await?;
        while !rows.is_empty() {
            let columns = Vec::from_iter(rows[0].iter().map(|(name, _)| &**name)).join(", ");
            let values = |row: &Row| row.iter().map(|(_, value)| value.clone()).collect();
            let values = Vec::from_iter(rows.iter().map(values));
            to.insert(&format!("{table} ({columns})"), &values).await?;
            rows = next_rows(&mut from, table, key, rows.last()).await?;
        }
        if to.is_postgres() {
            // Until autovacuum comes round, the site would be planned for as if it were empty.
            to.run(sql!(format!("ANALYZE {table}"))).await?;
        }
        if to.is_postgres() && key == ["id"] && !["problems", "sets", "sent_forms"].contains(&table)
        {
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
        let cells = key.iter().filter_map(|column| last.iter().find(|(name, _)| name == column));
        values.extend(cells.map(|(_, value)| value.clone()));
        let places: Vec<String> = (1..=key.len()).map(|n| format!("${n}")).collect();
        condition = format!("WHERE ({columns}) > ({})", places.join(", "));
    }
    let text = format!("SELECT * FROM {table} {condition} ORDER BY {columns} LIMIT 200");
    from.fetch(Sql { text: text.into(), values, is_reused: true }).await
}
