//! A user's own input, and the form for its answer.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use gridjudge_base::text::decode;

use super::show::{Markup, Words};
use super::upload::Upload;
use super::{Frame, render, render_refused, told};
use crate::Result;
use crate::catalog::Listed;
use crate::store::challenges::Posed;
use crate::web::visitor::Member;
use crate::web::{App, download};

#[derive(Template)]
#[template(path = "challenge.html")]
struct ChallengePage {
    frame: Frame,
    listed: Listed,
    posed: Posed,
    answer: String,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "challenge-closed.html")]
struct ClosedPage {
    frame: Frame,
    listed: Listed,
}

pub async fn form(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Path(problem): Path<String>,
) -> Result<Response> {
    let listed = site.problem(&problem, Some(&user))?;
    if frame.is_shut_out(&listed) && listed.hosted.has_challenge() {
        return render(&ClosedPage { frame, listed });
    }
    let posed = site.challenge(&user, &problem).await?;
    render(&ChallengePage { frame, listed, posed, answer: String::new(), error: None })
}

pub async fn input(
    State(site): App,
    Member(user): Member,
    Path(problem): Path<String>,
) -> Result<Response> {
    Ok(download(&format!("{problem}.in"), site.challenge(&user, &problem).await?.input))
}

pub async fn answer(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Path(problem): Path<String>,
    upload: Upload,
) -> Result<Response> {
    let (mut answer, ticket) = (upload.text("answer", decode), upload.field("ticket").parse().ok());
    match site.answer_challenge(&user, &problem, &answer, ticket).await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(failure) => {
            let (listed, posed) =
                (site.problem(&problem, Some(&user))?, site.challenge(&user, &problem).await?);
            // An answer to another input must not stand under this one.
            if ticket != Some(posed.ticket) {
                answer.clear();
            }
            let error = Some(told(&failure));
            render_refused(&ChallengePage { frame, listed, posed, answer, error }, failure)
        }
    }
}
