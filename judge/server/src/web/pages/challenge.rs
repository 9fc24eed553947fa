//! A user's own input, and the form for its answer.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use gridjudge_base::text::decode;

use super::show::{Markup, Words};
use super::upload::Upload;
use super::{Frame, render, render_refused, sentence_of};
use crate::model::{ChallengeId, OpenChallenge, User};
use crate::services::Listed;
use crate::web::{App, Name, Reply, download};

#[derive(Template)]
#[template(path = "challenge.html")]
struct ChallengePage {
    frame: Frame,
    listed: Listed,
    posed: OpenChallenge,
    answer: String,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "challenge-closed.html")]
struct ClosedPage {
    frame: Frame,
    listed: Listed,
}

pub async fn form(site: App, user: User, frame: Frame, listed: Listed) -> Reply {
    if frame.is_shut_out(&listed) && listed.hosted.has_challenge() {
        return render(&ClosedPage { frame, listed });
    }
    let posed = site.challenge(&user, listed.hosted.name()).await?;
    render(&ChallengePage { frame, listed, posed, answer: String::new(), error: None })
}

pub async fn input(site: App, user: User, problem: Name) -> Reply {
    Ok(download(&format!("{}.in", *problem), site.challenge(&user, &problem).await?.input))
}

pub async fn answer(site: App, user: User, frame: Frame, problem: Name, upload: Upload) -> Reply {
    let (mut answer, ticket) =
        (upload.field("answer").to_owned(), upload.field("ticket").parse().ok().map(ChallengeId));
    let answered = async {
        upload.require_text_or_file("answer", "answer")?;
        let in_file = upload.file.as_ref().map(|(_, bytes)| decode(bytes));
        site.answer_challenge(&user, &problem, in_file.as_deref().unwrap_or(&answer), ticket).await
    };
    match answered.await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(refusal) => {
            let (listed, posed) =
                (site.problem(&problem, Some(&user))?, site.challenge(&user, &problem).await?);
            // An answer to another input must not stand under this one.
            if ticket != Some(posed.ticket) {
                answer.clear();
            }
            let error = Some(sentence_of(&refusal));
            render_refused(&ChallengePage { frame, listed, posed, answer, error }, refusal)
        }
    }
}
