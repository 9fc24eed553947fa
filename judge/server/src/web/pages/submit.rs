//! The form for a program.

use askama::Template;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use gridjudge_base::text::carry;
use gridjudge_grading::language::Language;
use serde::Deserialize;

use super::show::{Markup, Words};
use super::upload::Upload;
use super::{Frame, render, render_refused, sentence_of};
use crate::model::{NewProgram, SubmissionId, User};
use crate::services::{Listed, MAX_TEXT_BYTES};
use crate::web::{App, Reply};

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
    from: Option<SubmissionId>,
}

pub async fn form(
    site: App,
    user: User,
    frame: Frame,
    listed: Listed,
    start: Query<Start>,
) -> Reply {
    let (language, source, file_name, input) = match start.from {
        Some(id) => {
            let earlier = site.submission_now(&user, id).await?;
            let file_name = earlier.file_name.unwrap_or_default();
            (earlier.summary.language, earlier.source, file_name, earlier.input)
        }
        None => (site.last_language(&user).await?, String::new(), String::new(), None),
    };
    let mut parts = listed.hosted.samples.iter().flat_map(|sample| &sample.parts);
    let sample = parts.find(|part| part.role == "input" && !part.cut);
    let input = input.or(sample.map(|part| part.text.clone())).unwrap_or_default();
    let language = language.unwrap_or_else(|| "python".to_owned());
    let (languages, error) = (site.languages_for(&listed)?, None);
    render(&SubmitPage { frame, listed, languages, language, source, file_name, input, error })
}

pub async fn send(site: App, user: User, frame: Frame, listed: Listed, upload: Upload) -> Reply {
    let by_name = upload.file.as_ref().and_then(|(name, _)| site.judge.languages().of_file(name));
    let language = by_name.map_or(upload.field("language"), Language::id).to_owned();
    let (mut source, input) = (upload.text("source", carry), upload.field("input").to_owned());
    let own_input = (upload.field("action") == "run").then_some(&*input);
    let mut file_name = upload.file.as_ref().map_or(upload.field("file_name"), |(name, _)| name);
    let program = NewProgram { language: &language, source: &source, file_name: Some(file_name) };
    match site.submit(&user, listed.hosted.name(), program, own_input).await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(refusal) => {
            if source.len() > MAX_TEXT_BYTES || source.contains('\0') {
                upload.field("source").clone_into(&mut source);
                file_name = upload.field("file_name");
            }
            let (file_name, error) = (file_name.to_owned(), Some(sentence_of(&refusal)));
            let languages = site.languages_for(&listed)?;
            let page =
                SubmitPage { frame, listed, languages, language, source, file_name, input, error };
            render_refused(&page, refusal)
        }
    }
}
