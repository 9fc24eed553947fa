//! The form for a program.

use askama::Template;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};

use gridjudge_grading::language::Language;
use gridjudge_grading::{SentFile, SentWork};
use serde::Deserialize;

use super::show::{Markup, Words};
use super::upload::Upload;
use super::{Frame, render, render_refused, sentence_of};
use crate::model::{NewProgram, SubmissionId, User};
use crate::services::Listed;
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

impl SubmitPage<'_> {
    fn max_mebibytes(&self) -> usize {
        SentWork::MAX_BYTES >> 20
    }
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
    let (language, mut source, file_name, input) = match start.from {
        Some(id) => {
            let earlier = site.submission_now(&user, id).await?;
            let named = earlier
                .files
                .first()
                .filter(|file| !file.is_unnamed() && !earlier.source.is_empty());
            let file_name = named.map(|file| file.name.clone()).unwrap_or_default();
            (earlier.summary.language, earlier.source, file_name, earlier.input)
        }
        None => (site.last_language(&user).await?, String::new(), String::new(), None),
    };
    let input = input.or_else(|| sample_input(&listed)).unwrap_or_default();
    let (mut language, starters) =
        (language.unwrap_or_else(|| "python".to_owned()), &listed.hosted.starters);
    if let Some((id, starter)) = starters
        .get_key_value(&language)
        .or(starters.first_key_value())
        .filter(|_| start.from.is_none())
    {
        (language, source) = (id.clone(), starter.clone());
    }
    let (languages, error) = (site.languages_for(&listed)?, None);
    render(&SubmitPage { frame, listed, languages, language, source, file_name, input, error })
}

/// Of an interaction, the lines that the judge wrote.
fn sample_input(listed: &Listed) -> Option<String> {
    let parts = listed.hosted.samples.iter().flat_map(|sample| &sample.parts);
    parts.filter(|part| !part.cut).find_map(|part| match part.role {
        "input" => Some(part.text.clone()),
        "interaction" => Some(
            part.text.split_inclusive('\n').filter_map(|line| line.strip_prefix('<')).collect(),
        ),
        _ => None,
    })
}

pub async fn send(site: App, user: User, frame: Frame, listed: Listed, upload: Upload) -> Reply {
    let [language, source, file_name, input] =
        ["language", "source", "file_name", "input"].map(|name| upload.field(name).to_owned());
    let sent = async {
        // A starter that nobody has touched is not meant beside a file.
        if !listed.hosted.starters.values().any(|starter| starter.lines().eq(source.lines())) {
            upload.require_text_or_file("source", "program")?;
        }
        let files = upload
            .files
            .iter()
            .map(|(name, bytes)| SentFile { name: name.clone(), bytes: bytes.to_vec() });
        let program = match upload.files.is_empty() {
            true => NewProgram::Text {
                language: Some(&*language).filter(|id| !id.is_empty()),
                source: &source,
                file_name: Some(&file_name),
            },
            // The list of languages always shows one, so it says nothing about a file.
            false => NewProgram::Files(SentWork { files: files.collect(), ..SentWork::default() }),
        };
        let own_input = (upload.field("action") == "run").then_some(&*input);
        site.submit(&user, listed.hosted.name(), program, own_input).await
    };
    match sent.await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(refusal) => {
            let (languages, error) = (site.languages_for(&listed)?, Some(sentence_of(&refusal)));
            let page =
                SubmitPage { frame, listed, languages, language, source, file_name, input, error };
            render_refused(&page, refusal)
        }
    }
}
