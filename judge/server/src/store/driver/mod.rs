//! One way to send a statement to either database.
//!
//! sqlx's `Any` driver would hide the two pools that SQLite needs, and the types of null values.

mod notifications;

use std::borrow::Cow;
use std::time::Duration;

use futures_util::FutureExt;
use serde::de::DeserializeOwned;
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{
    AssertSqlSafe, Column, Connection, Executor, Postgres, Row as _, Sqlite, TypeInfo, ValueRef,
};

use super::Location;
use super::value::{Row, Value, only_column, typed};
use crate::model::{Result, SiteError, Unavailable, internal, invalid};

const PATIENCE: Duration = Duration::from_secs(10);
/// A server whose machine dies would keep its locks until TCP gives up, hours later.
const BEGIN_ON_POSTGRES: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'";
/// Each page reads its rows from an index in order. While a new table's statistics lag, PostgreSQL
/// would gather all of them by bitmap and sort them.
const PLAN_ON_POSTGRES: &str = "SET enable_bitmapscan = off";

/// A statement's text, which is always ours, and the values of `$1`, `$2` and so on.
pub(super) struct Sql {
    pub text: Cow<'static, str>,
    pub values: Vec<Value>,
    /// Whether the connection keeps it prepared.
    pub is_reused: bool,
}

macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::store::Sql { text: $text.into(), values: vec![$($value.into()),*], is_reused: true }
    };
}

pub(super) use sql;

/// Runs a statement on a connection of either kind.
macro_rules! send {
    ($method:ident, $statement:expr, $connection:expr) => {{
        let Sql { text, values, is_reused } = $statement;
        let mut query = sqlx::query(AssertSqlSafe(text.into_owned())).persistent(is_reused);
        for value in values {
            query = match value {
                Value::Integer(value) => query.bind(value),
                Value::Real(value) => query.bind(value),
                Value::Text(value) => query.bind(value),
                Value::Bytes(value) => query.bind(value),
            };
        }
        Box::pin(query.$method($connection)).await?
    }};
}

macro_rules! fetch {
    ($statement:expr, $connection:expr) => {{
        let mut found = Vec::new();
        for row in send!(fetch_all, $statement, $connection) {
            let mut cells = Row::new();
            for (index, column) in row.columns().iter().enumerate() {
                let raw = row.try_get_raw(index)?;
                let value = match raw.type_info().name() {
                    _ if raw.is_null() => Value::Text(None),
                    "INTEGER" | "INT8" => Value::Integer(row.try_get(index)?),
                    "INT4" => i64::from(row.try_get::<i32, _>(index)?).into(),
                    "REAL" | "FLOAT8" => Value::Real(row.try_get(index)?),
                    "BLOB" | "BYTEA" => Value::Bytes(row.try_get(index)?),
                    _ => Value::Text(row.try_get(index)?),
                };
                cells.push((column.name().to_owned(), value));
            }
            found.push(cells);
        }
        Ok(found)
    }};
}

impl From<sqlx::Error> for SiteError {
    fn from(error: sqlx::Error) -> Self {
        Unavailable.because(format!("the database failed: {error}"))
    }
}

#[derive(Clone)]
pub struct Database(Pools);

#[derive(Clone)]
enum Pools {
    /// With one writer, writes wait in a fair queue and not in SQLite's sleeping loop.
    Sqlite {
        readers: sqlx::SqlitePool,
        writer: sqlx::SqlitePool,
    },
    Postgres(sqlx::PgPool),
}

/// It is rolled back unless it is committed.
pub(super) enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

impl Database {
    /// Connects, and changes nothing.
    pub(super) async fn connect(location: &Location) -> Result<Self> {
        let unreachable = |cause| invalid(format!("{location}: {cause}"));
        Ok(Self(match location {
            Location::Sqlite(path) => {
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .busy_timeout(PATIENCE)
                    .synchronous(SqliteSynchronous::Full)
                    .pragma("journal_size_limit", (64 << 20).to_string());
                // After a full disk SQLite rolls back by itself, and sqlx never learns of it.
                let pool = SqlitePoolOptions::new()
                    .test_before_acquire(false)
                    .before_acquire(|idle, _| Box::pin(async { Ok(!idle.is_in_transaction()) }));
                let writer = pool.clone().max_connections(1).connect_with(options.clone()).await;
                let readers = pool.max_connections(4).connect_lazy_with(options);
                Pools::Sqlite { readers, writer: writer.map_err(unreachable)? }
            }
            Location::Postgres(options) => {
                // A pool would hide the cause behind its time limit.
                let probe = sqlx::PgConnection::connect_with(options).await.map_err(unreachable)?;
                probe.close().await?;
                let pool = PgPoolOptions::new().max_connections(16).acquire_timeout(PATIENCE);
                let pool = pool.after_connect(|connection, _| {
                    Box::pin(async { connection.execute(PLAN_ON_POSTGRES).await.map(drop) })
                });
                Pools::Postgres(pool.connect_lazy_with((**options).clone()))
            }
        }))
    }

    /// Waits for the connections to end, so that a SQLite file is whole without its log.
    pub async fn close(&self) {
        match &self.0 {
            Pools::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres(pool) => pool.close().await,
        }
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self.0, Pools::Postgres(_))
    }

    async fn fetch(&self, statement: Sql) -> Result<Vec<Row>> {
        match &self.0 {
            Pools::Sqlite { readers, .. } => fetch!(statement, readers),
            Pools::Postgres(pool) => fetch!(statement, pool),
        }
    }

    pub(super) async fn rows<T: DeserializeOwned>(&self, statement: Sql) -> Result<Vec<T>> {
        typed(self.fetch(statement).await?)
    }

    pub(super) async fn exists(&self, statement: Sql) -> Result<bool> {
        Ok(!self.fetch(statement).await?.is_empty())
    }

    pub(super) async fn row<T: DeserializeOwned>(&self, statement: Sql) -> Result<Option<T>> {
        Ok(self.rows(statement).await?.pop())
    }

    /// The one column of each row.
    pub(super) async fn column<T: DeserializeOwned>(&self, statement: Sql) -> Result<Vec<T>> {
        only_column(self.fetch(statement).await?)
    }

    /// Writes with one statement, and tells how many rows it changed.
    pub(super) async fn run(&self, statement: Sql) -> Result<u64> {
        Ok(match &self.0 {
            Pools::Sqlite { writer, .. } => send!(execute, statement, writer).rows_affected(),
            Pools::Postgres(pool) => send!(execute, statement, pool).rows_affected(),
        })
    }

    /// sqlx's futures take kibibytes. Unboxed, they would count in every request that is waiting.
    pub(super) async fn begin(&self) -> Result<Transaction> {
        Ok(match &self.0 {
            Pools::Sqlite { writer, .. } => {
                Transaction::Sqlite(Box::pin(writer.begin_with("BEGIN IMMEDIATE")).await?)
            }
            Pools::Postgres(pool) => {
                Transaction::Postgres(Box::pin(pool.begin_with(BEGIN_ON_POSTGRES)).await?)
            }
        })
    }

    /// Reads the database as it is at one moment, and holds up no writer.
    pub(super) async fn snapshot(&self) -> Result<Transaction> {
        Ok(match &self.0 {
            Pools::Sqlite { readers, .. } => Transaction::Sqlite(readers.begin().await?),
            Pools::Postgres(pool) => Transaction::Postgres(
                pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?,
            ),
        })
    }
}

impl Transaction {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn fetch(&mut self, statement: Sql) -> Result<Vec<Row>> {
        match self {
            Self::Sqlite(open) => fetch!(statement, &mut **open),
            Self::Postgres(open) => fetch!(statement, &mut **open),
        }
    }

    pub async fn rows<T: DeserializeOwned>(&mut self, statement: Sql) -> Result<Vec<T>> {
        typed(self.fetch(statement).await?)
    }

    pub async fn row<T: DeserializeOwned>(&mut self, statement: Sql) -> Result<Option<T>> {
        Ok(self.rows(statement).await?.pop())
    }

    pub async fn column<T: DeserializeOwned>(&mut self, statement: Sql) -> Result<Vec<T>> {
        only_column(self.fetch(statement).await?)
    }

    /// The value of a statement that gives exactly one.
    pub async fn value<T: DeserializeOwned>(&mut self, statement: Sql) -> Result<T> {
        self.column(statement).await?.pop().ok_or_else(|| internal("a row is missing"))
    }

    pub async fn run(&mut self, statement: Sql) -> Result<u64> {
        Ok(match self {
            Self::Sqlite(open) => send!(execute, statement, &mut **open).rows_affected(),
            Self::Postgres(open) => send!(execute, statement, &mut **open).rows_affected(),
        })
    }

    /// Inserts many rows with few statements. `target` is a table, with or without its columns.
    pub async fn insert(&mut self, target: &str, rows: &[Vec<Value>]) -> Result<()> {
        for rows in rows.chunks(200) {
            let mut values = Vec::new();
            let mut place = |value: &Value| {
                // A null that was read has no type to be sent with, so it is written out.
                if value.is_null() {
                    return "NULL".to_owned();
                }
                values.push(value.clone());
                if self.is_postgres() { format!("${}", values.len()) } else { "?".to_owned() }
            };
            let tuple = |row: &Vec<Value>| Vec::from_iter(row.iter().map(&mut place)).join(", ");
            let tuples = Vec::from_iter(rows.iter().map(tuple)).join("), (");
            let text = format!("INSERT INTO {target} VALUES ({tuples})").into();
            self.run(Sql { text, values, is_reused: rows.len() < 10 }).await?;
        }
        Ok(())
    }

    /// Runs several statements that take no values.
    pub async fn run_script(&mut self, script: String) -> Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(script));
        match self {
            Self::Sqlite(open) => _ = open.execute(script).await?,
            Self::Postgres(open) => _ = open.execute(script).await?,
        }
        Ok(())
    }

    /// Returns once the changes are on disk.
    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(open) => open.commit().await?,
            Self::Postgres(open) => open.commit().await?,
        }
        Ok(())
    }
}

/// For work that others wait for: a database whose machine has died never answers.
pub fn in_time<T>(work: impl Future<Output = Result<T>>) -> impl Future<Output = Result<T>> {
    within(PATIENCE * 3, work)
}

/// No `async fn`, which would hold `work` twice.
pub fn within<T>(
    time: Duration,
    work: impl Future<Output = Result<T>>,
) -> impl Future<Output = Result<T>> {
    let silence = |_| Err(Unavailable.because("the database does not answer"));
    tokio::time::timeout(time, work).map(move |done| done.unwrap_or_else(silence))
}
