use futures_util::future::try_join_all;

use super::*;
use crate::model::{ChallengeId, OpenChallenge};

async fn only_the_current_ticket_finishes_a_job_and_only_once(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
    database
        .run(sql!(
            "INSERT INTO placements VALUES ('p', 's', $1)",
            &*serde_json::to_string(&gridjudge_standings::Rules::default())?
        ))
        .await?;
    let id = database.enqueue(&program(1, "p"), 9).await?.unwrap();
    let (_, lost) = lease_next(&database).await?.unwrap();
    let lease_until = database.leased_jobs().await?[0].lease_until.unwrap();
    assert!(database.expire(lost, lease_until).await?);
    let job = database.waiting_jobs(None, None, 1).await?.remove(0);
    assert_eq!(job.deaths, 1);
    let leases = try_join_all((0..6).map(|_| database.lease(&job, Some("worker")))).await?;
    let [current] = &Vec::from_iter(leases.into_iter().flatten())[..] else {
        panic!("not one lease")
    };

    assert!(!database.renew(lost, "").await?);
    database.run(sql!("UPDATE jobs SET lease_until = $1", i64::MAX)).await?;
    assert!(database.renew(current.ticket, "").await?);
    assert_eq!(database.leased_jobs().await?[0].lease_until.map(|end| end.0), Some(i64::MAX));
    assert!(database.finish(lost, &scored(Some(1.0))).await?.is_none());
    let record = scored(Some(100.0));
    let results = try_join_all((0..6).map(|_| database.finish(current.ticket, &record))).await?;
    assert_eq!(results.iter().flatten().count(), 1);
    assert_eq!(database.submission(id).await?.unwrap().score, Some(100.0));
    assert_eq!(database.tallies().await?[0].tries, 1);
    Ok(())
}

async fn a_renewed_lease_does_not_expire(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
    database.enqueue(&program(1, "p"), 9).await?;
    let (_, ticket) = lease_next(&database).await?.unwrap();
    let seen = database.leased_jobs().await?[0].lease_until.unwrap();
    tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    assert!(database.renew(ticket, "A.").await? && !database.expire(ticket, seen).await?);
    Ok(())
}

async fn users_take_turns_and_have_a_limit(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(3).await?;
    for _ in 0..5 {
        database.enqueue(&program(1, "p"), 5).await?.unwrap();
    }
    assert!(database.enqueue(&program(1, "p"), 5).await?.is_none());
    assert_eq!(database.submissions(&Default::default(), None, ALL).await?.len(), 5);
    lease_next(&database).await?;
    for user in [2, 2, 3] {
        database.enqueue(&program(user, "p"), 5).await?;
    }
    let owners = database.waiting_jobs(None, None, 99).await?.into_iter().map(|job| job.owner.0);
    assert_eq!(Vec::from_iter(owners), [1, 2, 3, 1, 2, 1, 1]);
    assert!(database.waiting_jobs(Some(&["java".to_owned()]), None, 99).await?.is_empty());
    Ok(())
}

async fn a_challenge_is_posed_once_and_answered_once(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
    let ((version, input, answer), problem) = (Default::default(), ProblemId("p".to_owned()));
    let posed =
        OpenChallenge { ticket: ChallengeId(1), seed: 7, version, input, answer, is_proved: true };
    database.put_challenge(UserId(1), &problem, &posed, None).await?;
    database
        .put_challenge(
            UserId(1),
            &problem,
            &OpenChallenge { ticket: ChallengeId(2), ..posed },
            None,
        )
        .await?;
    assert_eq!(database.challenge(UserId(1), &problem).await?.unwrap().ticket.0, 1);
    let (new, record) =
        (NewSubmission { kind: Kind::Challenges, ..program(1, "p") }, scored(Some(100.0)));
    let answers =
        try_join_all((0..6).map(|_| database.answer_challenge(ChallengeId(1), &new, &record)))
            .await?;
    assert_eq!(answers.iter().flatten().count(), 1);
    assert_eq!(database.submissions(&Default::default(), None, ALL).await?.len(), 1);
    Ok(())
}

on_both!(
    only_the_current_ticket_finishes_a_job_and_only_once,
    a_renewed_lease_does_not_expire,
    users_take_turns_and_have_a_limit,
    a_challenge_is_posed_once_and_answered_once,
);
