//! A form that may hold a file.

use std::collections::HashMap;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};

use crate::model::{Result, SiteError, invalid};

#[derive(Default)]
pub struct Upload {
    fields: HashMap<String, String>,
    /// Its name and its contents.
    pub file: Option<(String, Bytes)>,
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
                Some(file_name) => upload.file = Some((file_name, bytes)),
                None => {
                    drop(upload.fields.insert(name, String::from_utf8_lossy(&bytes).into_owned()))
                }
            }
        }
        Ok(upload)
    }
}

impl Upload {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    /// The file's text if there is one, and else what was typed into this field.
    pub fn text(&self, field: &str, read: fn(&[u8]) -> String) -> String {
        self.file.as_ref().map_or_else(|| self.field(field).to_owned(), |(_, bytes)| read(bytes))
    }
}
