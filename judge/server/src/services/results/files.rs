//! The files of a submission, to read and to download.

use gridjudge_base::text::{CaseReader, decode_file};
use gridjudge_grading::SentFile;
use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{NotFound, Result, SubmissionId, User, links};
use crate::services::Site;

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
}

impl FileView {
    pub(super) fn new(id: SubmissionId, SentFile { name, bytes }: &SentFile) -> Self {
        // UTF-8 is not tidied, since it may be edited and sent again, and a literal may hold any sign.
        let text = match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Some(CaseReader::text(text)),
            _ => decode_file(bytes).ok(),
        };
        let url = format!("/api/v1/submissions/{id}/files/{}", links::escaped(name));
        Self { name: name.clone(), size: bytes.len(), url, text }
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
