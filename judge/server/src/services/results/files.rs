//! The files of a submission, to read and to download.

use gridjudge_base::text::{CaseReader, decode_file};
use gridjudge_class::code::highlighted;
use gridjudge_grading::SentFile;
use gridjudge_grading::language::Language;
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{NotFound, Result, SubmissionId, User, links};
use crate::services::Site;

/// A longer program is shown plainly, in a box that scrolls.
const MAX_NUMBERED_LINES: usize = 2000;
const MAX_COLOURED_BYTES: usize = 256 << 10;

#[derive(Serialize, ToSchema)]
pub struct FileView {
    pub name: String,
    /// In bytes.
    pub size: usize,
    /// Where its bytes are.
    pub url: String,
    /// A zip or a picture has none.
    #[serde(skip)]
    pub text: Option<String>,
    /// What starts a comment in it, if it is a program.
    #[serde(skip)]
    comment_marks: Option<Vec<String>>,
}

impl FileView {
    pub(super) fn new(
        id: SubmissionId,
        SentFile { name, bytes }: &SentFile,
        language: Option<&Language>,
    ) -> Self {
        // UTF-8 is not tidied, since it may be edited and sent again, and a literal may hold any sign.
        let text = match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Some(CaseReader::text(text)),
            _ => decode_file(bytes).ok(),
        };
        let url = format!("/api/v1/submissions/{id}/files/{}", links::escaped(name));
        let comment_marks = language
            .filter(|_| bytes.len() <= MAX_COLOURED_BYTES)
            .map(|own| own.comment_marks().to_vec());
        Self { name: name.clone(), size: bytes.len(), url, text, comment_marks }
    }

    /// Its text in pieces, each with the class that colours it, if any.
    pub fn pieces(&self) -> Vec<(Option<&'static str>, &str)> {
        let text = self.text.as_deref().unwrap_or_default();
        self.comment_marks
            .as_ref()
            .map_or_else(|| vec![(None, text)], |marks| highlighted(text, marks))
    }

    /// Compilers and tracebacks name lines by their numbers.
    pub fn line_numbers(&self) -> Option<String> {
        let lines = self.text.as_ref()?.lines().count();
        (self.comment_marks.is_some() && lines <= MAX_NUMBERED_LINES)
            .then(|| Vec::from_iter((1..=lines).map(|line| line.to_string())).join("\n"))
    }

    /// Whether it was typed or pasted.
    pub fn is_unnamed(&self) -> bool {
        self.name == SentFile::UNNAMED
    }
}

impl Site {
    /// One file as it was sent, under the name to save it by.
    pub async fn submitted_file(
        &self,
        viewer: &User,
        id: SubmissionId,
        name: &str,
    ) -> Result<SentFile> {
        self.summary(viewer, id).await?;
        let work = self.database.sent_work(id).await?;
        let file = work.files.into_iter().find(|file| file.name == name);
        let file =
            file.ok_or_else(|| NotFound.because(format!("submission {id} has no file {name}")))?;
        let language = work.language.and_then(|id| self.judge.languages().named(&id).ok());
        let name = match language.and_then(|language| language.extensions().first()) {
            Some(extension) if name == SentFile::UNNAMED => format!("{name}.{extension}"),
            _ => name.rsplit('/').next().unwrap_or(name).to_owned(),
        };
        Ok(SentFile { name, ..file })
    }
}
