//! Makes every form act once, however often it is clicked or reloaded.
//!
//! Each page gets a random mark, as a hidden field of all its forms. The first request with a given
//! mark and fields is handled. Any further one waits for that, and gets the same reply. An edited
//! form has other fields, and a page that is opened anew another mark, so both act again.

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::fields::read_fields;
use super::visitor::{Visitor, granted_token};
use super::{App, Reply};
use crate::model::{Conflict, Result, internal};
use crate::services::{Claim, FormKey, Site};
use crate::system::secrets;

const FIELD: &str = "once";

/// Puts a new mark into each form that is posted. Users' text is escaped, and so opens no tag.
pub fn mark_forms(html: &str) -> String {
    let input = format!(
        r#"<input type="hidden" name="{FIELD}" value="{}">"#,
        secrets::new_token().trim_start_matches("gj_")
    );
    let mut parts = html.split("<form ");
    let mut marked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (tag, rest) = part.split_at(part.find('>').map_or(0, |end| end + 1));
        // Signing out twice does no harm, and without a mark most pages are the same each time.
        let is_marked = tag.contains(r#"method="post""#) && !tag.contains(r#"action="/logout""#);
        marked.extend(["<form ", tag, if is_marked { &input } else { "" }, rest]);
    }
    marked
}

pub async fn act_once(site: App, visitor: Visitor, request: Request, next: Next) -> Reply {
    if request.method() != Method::POST {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(internal)?;
    let key = key_of(&parts, body.clone()).await;
    let request = Request::from_parts(parts, Body::from(body));
    let Some(key) = key else { return Ok(next.run(request).await) };
    if let Claim::Repeated(kept) =
        site.claim_form(&key, visitor.peer.address, visitor.user.as_ref()).await?
    {
        return match kept.map(KeptReply::decode).transpose()? {
            Some(reply) if reply.is_for(&site, &visitor).await? => reply.into_response(),
            // All that a guest can do is to sign in or register, which is safe to try again.
            _ if visitor.user.is_none() => Ok(next.run(request).await),
            _ => Err(Conflict
                .because("this form has been sent already; to do it again, open its page anew")),
        };
    }
    let response = tokio::select! {
        response = next.run(request) => response,
        never = site.hold_form(&key) => match never {},
    };
    let (parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(internal)?;
    // The reply may hold the only copy of new passwords, so it goes out even if it cannot be kept.
    if let Err(error) = keep(&site, &key, &visitor, &parts, &body).await {
        tracing::warn!(failure = %error, "a form's reply could not be kept");
    }
    Ok(Response::from_parts(parts, Body::from(body)))
}

/// `None` for a request without a mark, such as a script's. Its handler refuses a broken body.
async fn key_of(request: &axum::http::request::Parts, body: Bytes) -> Option<FormKey> {
    let fields = read_fields(&request.headers, body).await.ok()?;
    fields.iter().find(|field| field.name == FIELD && !field.value.is_empty())?;
    let address = request.uri.to_string();
    let texts = fields.iter().flat_map(|field| {
        [
            field.name.as_bytes(),
            field.file_name.as_deref().unwrap_or_default().as_bytes(),
            &field.value[..],
        ]
    });
    Some(FormKey::of([address.as_bytes()].into_iter().chain(texts)))
}

async fn keep(
    site: &Site,
    key: &FormKey,
    visitor: &Visitor,
    response: &axum::http::response::Parts,
    body: &Bytes,
) -> Result<()> {
    // A refused form has done nothing, and may fare better next time.
    if response.status.as_u16() >= 400 {
        return site.release_form(key).await;
    }
    let granted = granted_token(&response.headers);
    let user = match &granted {
        Some(token) => site.user_with_token(token).await?,
        None => visitor.user.clone(),
    };
    let headers =
        response.headers.iter().map(|(name, value)| (name.to_string(), value.as_bytes().to_vec()));
    let reply = KeptReply {
        sender: visitor.token.clone(),
        granted,
        status: response.status.as_u16(),
        headers: headers.collect(),
        body: Vec::new(),
    };
    let mut bytes = serde_json::to_vec(&reply)?;
    bytes.push(b'\n');
    bytes.extend_from_slice(body);
    site.finish_form(key, user.as_ref(), bytes).await
}

/// It is kept as a line of JSON and then the body, all encrypted.
#[derive(Serialize, Deserialize)]
struct KeptReply {
    /// The token that came with the form.
    sender: Option<String>,
    /// The token that the reply signs the browser in with.
    granted: Option<String>,
    status: u16,
    headers: Vec<(String, Vec<u8>)>,
    #[serde(skip)]
    body: Vec<u8>,
}

impl KeptReply {
    fn decode(mut bytes: Vec<u8>) -> Result<Self> {
        let body =
            bytes.split_off(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        Ok(Self { body, ..serde_json::from_slice(&bytes)? })
    }

    /// Only the browser that sent the form gets the reply again, and only until it signs out. Where
    /// the reply starts a session, a second click may come before or after the new cookie.
    async fn is_for(&self, site: &Site, visitor: &Visitor) -> Result<bool> {
        let is_sender = visitor.token == self.sender;
        Ok(match &self.granted {
            Some(token) => {
                (is_sender || visitor.token == self.granted)
                    && site.user_with_token(token).await?.is_some()
            }
            None => is_sender && visitor.user.is_some(),
        })
    }

    fn into_response(self) -> Reply {
        let mut response = Response::new(Body::from(self.body));
        *response.status_mut() = StatusCode::from_u16(self.status).map_err(internal)?;
        for (name, value) in self.headers {
            let name = HeaderName::try_from(name).map_err(internal)?;
            response.headers_mut().append(name, HeaderValue::try_from(value).map_err(internal)?);
        }
        Ok(response)
    }
}
