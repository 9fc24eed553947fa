//! Each test runs on both databases.

mod migration;
mod queue;
mod ranking;
mod transfer;

use std::sync::LazyLock;

use gridjudge_grading::{Judgement, SentFile, SentWork};
use gridjudge_problem::Verdict;

use super::{Database, Location, sql};
use crate::model::{
    Details, Kind, Moment, NewSubmission, NewUser, ProblemId, Record, Result, Slice, SubmissionId,
    Ticket, UserId,
};
use crate::system::secrets;

const ALL: Slice = Slice { offset: 0, limit: 1000 };

#[derive(Clone, Copy)]
enum Engine {
    Sqlite,
    Postgres,
}

macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::store::tests::Engine;

            #[test]
            fn on_sqlite() {
                crate::block_on(super::$test(Engine::Sqlite)).unwrap();
            }

            #[test]
            #[ignore = "needs a PostgreSQL server at GRIDJUDGE_TEST_POSTGRES"]
            fn on_postgres() {
                crate::block_on(super::$test(Engine::Postgres)).unwrap();
            }
        }
    )*};
}

use on_both;

/// An empty database, and a folder beside it.
struct Scratch {
    location: Location,
    folder: tempfile::TempDir,
}

impl Engine {
    async fn place(self) -> Result<Scratch> {
        let folder = tempfile::tempdir().unwrap();
        let Self::Postgres = self else {
            return Ok(Scratch { location: Location::in_folder(folder.path()), folder });
        };
        let server = Location::parse(&std::env::var("GRIDJUDGE_TEST_POSTGRES").unwrap())?;
        let (name, connection) =
            (format!("test_{}", secrets::random_number()), Database::connect(&server).await?);
        connection.run(sql!(format!("CREATE DATABASE {name}"))).await?;
        let Location::Postgres(options) = server else { panic!("{server} is not PostgreSQL") };
        Ok(Scratch { location: Location::Postgres(options.database(&name).into()), folder })
    }

    /// With the users `u1`, `u2` and so on, whose ids are their numbers.
    async fn site(self, users: usize) -> Result<(Database, Scratch)> {
        let place = self.place().await?;
        let database = Database::open(&place.location).await?;
        let users =
            (1..=users).map(|number| NewUser { name: format!("u{number}"), ..NewUser::default() });
        database.add_users(&Vec::from_iter(users)).await?;
        Ok((database, place))
    }
}

fn program(user: i64, problem: &str) -> NewSubmission<'static> {
    static WORK: LazyLock<SentWork> = LazyLock::new(|| {
        let file = SentFile { name: "a.c".to_owned(), bytes: b"'); --\0\xff".to_vec() };
        SentWork { files: vec![file], ..SentWork::default() }
    });
    NewSubmission {
        user_id: UserId(user),
        problem: ProblemId(problem.to_owned()),
        kind: Kind::Programs,
        language: Some("c"),
        work: Some(&WORK),
        is_ranked: true,
        ..NewSubmission::default()
    }
}

/// 100 points are `AC`, none `JE`, and all others `WA`.
fn scored(score: Option<f64>) -> Record {
    let verdict =
        score.map_or(Verdict::JE, |score| if score == 100.0 { Verdict::AC } else { Verdict::WA });
    let judgement = Judgement { score, ..Judgement::new(verdict, "") };
    Record { version: Some("v".to_owned()), judgement, details: Details::None }
}

/// Leases the next job, and gives its submission and its ticket.
async fn lease_next(database: &Database) -> Result<Option<(SubmissionId, Ticket)>> {
    let Some(job) = database.waiting_jobs(None, None, 1).await?.pop() else { return Ok(None) };
    Ok(database.lease(&job, Some("worker")).await?.map(|lease| (job.submission_id, lease.ticket)))
}

async fn names_differ_in_more_than_case(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
    let users =
        ["Zoë_100%", "U1"].map(|name| NewUser { name: name.to_owned(), ..NewUser::default() });
    assert!(database.add_users(&users).await.unwrap_err().message.contains("`U1` is taken"));
    assert!(database.user_named("Zoë_100%").await?.is_none());
    database.add_users(&users[..1]).await?;
    assert_eq!(database.user_named("ZOË_100%").await?.unwrap().name, "Zoë_100%");
    for (part, found) in [("%", 1), ("_1", 1), ("1", 2), ("!", 0)] {
        assert_eq!(database.users(part, ALL).await?.len(), found, "{part}");
    }
    Ok(())
}

async fn a_token_ends_with_its_time_or_its_password(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
    let (user, now) = (database.user_named("u1").await?.unwrap(), Moment::now());
    let hour = std::time::Duration::from_secs(3600);
    assert!(database.add_token(&user, "", "old", "label", now.minus(hour)).await?);
    assert!(database.add_token(&user, "", "new", "label", now.plus(hour)).await?);
    assert!(database.user_with_token("old").await?.is_none());
    assert!(database.user_with_token("new").await?.is_some());
    database.set_password_hash(&user, "other").await?;
    assert!(database.user_with_token("new").await?.is_none());
    assert!(!database.add_token(&user, "", "late", "label", now.plus(hour)).await?);
    Ok(())
}

async fn servers_may_start_together(engine: Engine) -> Result<()> {
    let place = engine.place().await?;
    let opened =
        futures_util::future::try_join_all((0..4).map(|_| Database::open(&place.location))).await?;
    assert_eq!(
        opened[0].column::<usize>(sql!("SELECT COUNT(*) FROM migrations")).await?,
        [super::schema::NEWEST]
    );
    Ok(())
}

async fn a_newer_schema_is_refused(engine: Engine) -> Result<()> {
    let (database, place) = engine.site(1).await?;
    database.run(sql!("INSERT INTO migrations VALUES (9999, 0)")).await?;
    let error = Database::open(&place.location).await.err().unwrap();
    assert!(error.message.contains("version 9999, which is newer"));
    assert_eq!(database.all_users().await?.len(), 1);
    Ok(())
}

on_both!(
    names_differ_in_more_than_case,
    a_token_ends_with_its_time_or_its_password,
    servers_may_start_together,
    a_newer_schema_is_refused
);
