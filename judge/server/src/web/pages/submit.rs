//! The form for a program.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use gridjudge_base::text::carry;
use gridjudge_grading::language::Language;
use serde::Deserialize;

use super::show::{Markup, Words};
use super::upload::Upload;
use super::{Frame, render, render_refused, told};
use crate::Result;
use crate::catalog::Listed;
use crate::site::MAX_TEXT_BYTES;
use crate::store::submissions::NewProgram;
use crate::web::App;
use crate::web::visitor::Member;

#[derive(Template)]
#[template(path = "submit.html")]
struct SubmitPage<'a> {
    frame: Frame,
    listed: Listed,
    languages: Vec<&'a Language>,
    language: String,
    source: String,
    /// Of the file whose text is in the editor.
    file_name: String,
    input: String,
    error: Option<String>,
}

#[derive(Deserialize)]
pub struct Start {
    /// An earlier submission, to edit.
    from: Option<i64>,
}

pub async fn form(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Path(problem): Path<String>,
    Query(start): Query<Start>,
) -> Result<Response> {
    let listed = site.problem(&problem, Some(&user))?;
    let (language, source, file_name, input) = match start.from {
        Some(id) => {
            let earlier = site.submission_now(&user, id).await?;
            let file_name = site.database.contents(id).await?.file_name.unwrap_or_default();
            (earlier.summary.language, earlier.source, file_name, earlier.input)
        }
        None => (site.database.last_language(user.id).await?, String::new(), String::new(), None),
    };
    let sample = listed
        .hosted
        .samples
        .iter()
        .flat_map(|sample| &sample.parts)
        .find(|part| part.role == "input" && !part.cut);
    let input = input.or(sample.map(|part| part.text.clone())).unwrap_or_default();
    let language = language.unwrap_or_else(|| "python".to_owned());
    render(&SubmitPage {
        frame,
        languages: site.languages_for(&listed)?,
        listed,
        language,
        source,
        file_name,
        input,
        error: None,
    })
}

pub async fn send(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Path(problem): Path<String>,
    upload: Upload,
) -> Result<Response> {
    let listed = site.problem(&problem, Some(&user))?;
    let by_name = upload.file.as_ref().and_then(|(name, _)| site.judge.languages().of_file(name));
    let language = by_name.map_or(upload.field("language"), Language::id).to_owned();
    let (mut source, input) = (upload.text("source", carry), upload.field("input").to_owned());
    let own_input = (upload.field("action") == "run").then_some(&*input);
    let mut file_name = upload.file.as_ref().map_or(upload.field("file_name"), |(name, _)| name);
    let program = NewProgram { language: &language, source: &source, file_name: Some(file_name) };
    match site.submit(&user, &problem, program, own_input).await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(failure) => {
            if source.len() > MAX_TEXT_BYTES || source.contains('\0') {
                upload.field("source").clone_into(&mut source);
                file_name = upload.field("file_name");
            }
            let (file_name, error) = (file_name.to_owned(), Some(told(&failure)));
            render_refused(
                &SubmitPage {
                    frame,
                    languages: site.languages_for(&listed)?,
                    listed,
                    language,
                    source,
                    file_name,
                    input,
                    error,
                },
                failure,
            )
        }
    }
}
