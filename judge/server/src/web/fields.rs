//! A form's fields, in whichever of the two ways the browser encoded them.

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{HeaderMap, header};

use crate::model::{Result, invalid};

pub struct Field {
    pub name: String,
    pub file_name: Option<String>,
    pub value: Bytes,
}

pub async fn read_fields(headers: &HeaderMap, body: Bytes) -> Result<Vec<Field>> {
    let kind = headers.get(header::CONTENT_TYPE);
    let Some(kind) = kind.filter(|kind| kind.as_bytes().starts_with(b"multipart/")) else {
        let pairs = url::form_urlencoded::parse(&body).into_owned();
        return Ok(pairs
            .map(|(name, value)| Field { name, file_name: None, value: value.into() })
            .collect());
    };
    let mut request = Request::new(Body::from(body));
    request.headers_mut().insert(header::CONTENT_TYPE, kind.clone());
    // The guard has limited the body already.
    axum::extract::DefaultBodyLimit::disable().apply(&mut request);
    let mut parts = Multipart::from_request(request, &()).await.map_err(invalid)?;
    let mut fields = Vec::new();
    while let Some(part) = parts.next_field().await.map_err(invalid)? {
        let (name, file_name) =
            (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
        fields.push(Field { name, file_name, value: part.bytes().await.map_err(invalid)? });
    }
    Ok(fields)
}
