//! A form that may hold files.

use std::collections::HashMap;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};

use crate::model::{Result, SiteError, invalid};

#[derive(Default)]
pub struct Upload {
    fields: HashMap<String, String>,
    /// The name and the contents of the last file, for a form that takes one.
    pub file: Option<(String, Bytes)>,
    pub files: Vec<(String, Bytes)>,
}

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = SiteError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let mut parts = Multipart::from_request(request, state).await.map_err(invalid)?;
        let mut upload = Self::default();
        while let Some(part) = parts.next_field().await.map_err(invalid)? {
            let (name, file_name) =
                (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
            let bytes = part.bytes().await.map_err(invalid)?;
            match file_name {
                Some(file_name) if file_name.is_empty() => {}
                Some(file_name) => upload.files.push((file_name, bytes)),
                None => {
                    drop(upload.fields.insert(name, String::from_utf8_lossy(&bytes).into_owned()))
                }
            }
        }
        upload.file = upload.files.last().cloned();
        Ok(upload)
    }
}

impl Upload {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    /// Refuses a form with both a file and a text in this field, as either may be meant.
    pub fn require_text_or_file(&self, field: &str, what: &str) -> Result<()> {
        match self.files.is_empty() || self.field(field).trim().is_empty() {
            true => Ok(()),
            false => Err(invalid(format!(
                "nothing was sent, as there was both a typed {what} and a file; send the text, or delete it and choose the file again"
            ))),
        }
    }
}
