//! Lists, a page at a time.

use axum::Json;
use axum::extract::{FromRequestParts, OriginalUri, Query};
use axum::http::request::Parts;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::model::{Result, SiteError, Slice, SubmissionId, invalid};
use crate::web::with_query;

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// From 1.
    page: Option<u32>,
    /// Rows on a page: 100, or up to 1,000.
    limit: Option<u32>,
}

pub struct Paging {
    uri: Uri,
    page: i64,
    limit: i64,
}

impl<S: Send + Sync> FromRequestParts<S> for Paging {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Ok(OriginalUri(uri)) = OriginalUri::from_request_parts(parts, state).await;
        let query = Query::<PageQuery>::try_from_uri(&uri).ok();
        match query.map(|query| (query.page.unwrap_or(1), query.limit.unwrap_or(DEFAULT_LIMIT))) {
            Some((page @ 1.., limit @ 1..=MAX_LIMIT)) => {
                Ok(Self { uri, page: page.into(), limit: limit.into() })
            }
            _ => Err(invalid(format!(
                "`page` counts from 1, and `limit` runs from 1 to {MAX_LIMIT}"
            ))),
        }
    }
}

impl Paging {
    /// One row more than a page, which shows whether another follows.
    pub fn slice(&self) -> Slice {
        Slice { offset: (self.page - 1) * self.limit, limit: self.limit + 1 }
    }

    /// For the rows of [`Paging::slice`].
    pub fn reply<T: Serialize>(&self, rows: Vec<T>) -> Response {
        self.reply_with(rows, |_| with_query(&self.uri, "page", self.page + 1))
    }

    /// For a whole list.
    pub fn cut<T: Serialize>(&self, all: impl IntoIterator<Item = T>) -> Response {
        let Slice { offset, limit } = self.slice();
        self.reply(all.into_iter().skip(offset as usize).take(limit as usize).collect())
    }

    /// For a list that grows at its start, so that the next page is named by an id.
    pub fn reply_before<T: Serialize>(
        &self,
        rows: Vec<T>,
        id: impl Fn(&T) -> SubmissionId,
    ) -> Response {
        self.reply_with(rows, |last| match self.page {
            1 => with_query(&self.uri, "before", id(last)),
            _ => with_query(&self.uri, "page", self.page + 1),
        })
    }

    fn reply_with<T: Serialize>(&self, mut rows: Vec<T>, next: impl Fn(&T) -> String) -> Response {
        let has_more = rows.len() as i64 > self.limit;
        rows.truncate(self.limit as usize);
        let last = rows.last().filter(|_| has_more);
        let link = last.map(|last| [(header::LINK, format!("<{}>; rel=\"next\"", next(last)))]);
        (link, Json(rows)).into_response()
    }
}
