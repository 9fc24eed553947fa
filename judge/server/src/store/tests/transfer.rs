use super::*;
use crate::model::{ChallengeId, Moment, OpenChallenge};
use crate::store::schema::{TABLES, table_names};
use crate::store::{back_up, move_site, restore};

/// More rows than one batch of a copy, and some in every table.
async fn fill(database: &Database) -> Result<()> {
    database.set_setting("name", "välue").await?;
    let problem = ProblemId("p".to_owned());
    for insert in [
        sql!("INSERT INTO problems (id, record) VALUES ('p', '{}')"),
        sql!("INSERT INTO problem_files VALUES ('p', 'a', 0, $1)", &b"\0\xff"[..]),
        sql!("INSERT INTO sets VALUES ('s', '{}')"),
        sql!(
            "INSERT INTO placements VALUES ('p', 's', $1)",
            &*serde_json::to_string(&gridjudge_standings::Rules::default())?
        ),
        sql!(
            "INSERT INTO extensions (set_id, user_id, due, granted_by, granted_at) VALUES ('s', 1, 5, 'u2', 0)"
        ),
        sql!("INSERT INTO adjustments VALUES (1, 'p', 's', 2.5, 'why', 'so', 'u2', 0)"),
        sql!("INSERT INTO teams VALUES ('s', 't', '{}', NULL)"),
        sql!("INSERT INTO members (user_id, set_id, team_id) VALUES (1, 's', 't')"),
        sql!("INSERT INTO clarifications (set_id, text, created_at) VALUES ('s', 'Hello', 0)"),
        sql!(
            "INSERT INTO jury_acts (set_id, juror, what, created_at) VALUES ('s', 'u2', 'wrote', 0)"
        ),
    ] {
        database.run(insert).await?;
    }
    database
        .add_token(&database.user_named("u1").await?.unwrap(), "", "token", "label", Moment::now())
        .await?;
    database.claim_form("form", Moment::now()).await?;
    database.finish_form("form", Some(UserId(1)), b"\0\xff").await?;
    database.add_judged(&program(1, "p"), &scored(Some(100.0))).await?;
    database.add_judged(&program(2, "p"), &scored(Some(33.33))).await?;
    database
        .run(sql!("INSERT INTO entries (submission_id, set_id, team_id) VALUES (1, 's', 't')"))
        .await?;
    database.start_rejudge(&problem, "v").await?;
    database.note_hint(UserId(1), &problem, "sample/1").await?;
    let [version, input, answer] = ["v", "1\n", "2\n"].map(str::to_owned);
    let ticket = ChallengeId(1 << 52);
    let posed = OpenChallenge { ticket, seed: 7, version, input, answer, is_proved: true };
    database.put_challenge(UserId(1), &problem, &posed, None).await
}

async fn dump(location: &Location) -> Result<Vec<Vec<String>>> {
    let (database, mut tables) = (Database::open(location).await?, Vec::new());
    for (table, _) in TABLES {
        let rows = database.snapshot().await?.fetch(sql!(format!("SELECT * FROM {table}"))).await?;
        let mut rows = Vec::from_iter(rows.iter().map(|row| format!("{row:?}")));
        rows.sort();
        assert!(!rows.is_empty(), "{table}");
        tables.push(rows);
    }
    assert_eq!(table_names(&mut database.snapshot().await?).await?.len(), TABLES.len() + 1);
    database.close().await;
    Ok(tables)
}

async fn a_site_comes_whole_through_a_move_a_backup_and_a_restore(engine: Engine) -> Result<()> {
    let (original, first) = Engine::Sqlite.site(450).await?;
    fill(&original).await?;
    original.close().await;
    let (moved, restored) = (engine.place().await?, engine.place().await?);
    assert_eq!(move_site(&first.location, &moved.location).await?.users, 450);
    let file = moved.folder.path().join("backup");
    for _ in 0..2 {
        assert_eq!(back_up(&moved.location, &file).await?.submissions, 2);
    }
    restore(&file, &restored.location, false).await?;
    assert!(
        restore(&file, &restored.location, false).await.unwrap_err().message.contains("--replace")
    );
    restore(&file, &restored.location, true).await?;
    let server = Database::open(&restored.location.for_server()).await?;
    let lock = restored.location.lock_file()?.inspect(|lock| lock.lock_shared().unwrap());
    let error = restore(&file, &restored.location, true).await.unwrap_err();
    assert!(error.message.contains("a server is using it"));
    server.close().await;
    drop(lock);
    assert_eq!(dump(&restored.location).await?, dump(&first.location).await?);
    // New ids go on from the old ones.
    let next = Database::open(&restored.location).await?.enqueue(&program(3, "p"), 9).await?;
    assert_eq!(next, Some(SubmissionId(3)));
    Ok(())
}

on_both!(a_site_comes_whole_through_a_move_a_backup_and_a_restore);
