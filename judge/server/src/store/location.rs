//! Where a site's database is.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gridjudge_base::files;
use sqlx::postgres::PgConnectOptions;

use crate::model::{Result, invalid};

/// Under this name a server's connections show in PostgreSQL.
pub(super) const SERVER_NAME: &str = "gridjudge serve";
const FILE_NAME: &str = "gridjudge.db";

/// A SQLite file or a PostgreSQL database. It displays without any password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl Location {
    pub fn in_folder(data: &Path) -> Self {
        Self::Sqlite(data.join(FILE_NAME))
    }

    /// Reads `postgres://...` or `sqlite:FILE`. An error never quotes the text.
    pub fn parse(url: &str) -> Result<Self> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => match url.parse() {
                Ok(options) => Ok(Self::Postgres(Box::new(options))),
                Err(_) => Err(invalid(
                    "the database's URL is not of the form postgres://USER:PASSWORD@HOST:PORT/NAME; \
                     write signs such as @ and / in a password as %40 and %2F",
                )),
            },
            Some(("sqlite", path)) if !path.trim_start_matches('/').is_empty() => {
                Ok(Self::Sqlite(path.strip_prefix("//").unwrap_or(path).into()))
            }
            _ => Err(invalid("a database's URL starts with postgres:// or sqlite:")),
        }
    }

    /// The same, for a server.
    pub(crate) fn for_server(&self) -> Self {
        match self.clone() {
            Self::Postgres(options) => Self::Postgres(options.application_name(SERVER_NAME).into()),
            sqlite => sqlite,
        }
    }

    /// Makes a missing SQLite file, which only this user can read.
    pub(super) fn create(&self) -> Result<()> {
        let Self::Sqlite(path) = self else { return Ok(()) };
        let folder = files::folder_of(path);
        let unusable = |cause: &dyn fmt::Display| {
            invalid(format!("{}: it cannot hold the site's data: {cause}", folder.display()))
        };
        if folder.is_file() {
            return Err(unusable(&"it is a file, and not a folder"));
        }
        // SQLite writes files beside its own.
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.map_err(|cause| unusable(&cause.kind()))?;
        match File::create_new(path).and_then(|_| files::set_mode(path, 0o600)) {
            Err(cause) if !path.is_file() => Err(unusable(&cause)),
            _ => Ok(()),
        }
    }

    /// A file beside a SQLite database, which each running server holds under a shared lock.
    pub(crate) fn lock_file(&self) -> Result<Option<File>> {
        let Self::Sqlite(path) = self else { return Ok(None) };
        let lock = File::create(path.with_added_extension("lock"));
        lock.map(Some).map_err(|cause| invalid(format!("{self}: {cause}")))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "postgres://{}:{}/{name}", options.get_host(), options.get_port())
            }
        }
    }
}
