//! The JSON API. Each route describes itself, and the OpenAPI document is made from that.

mod accounts;
mod admin;
mod homework;
mod paging;
mod problems;
mod puzzles;
mod submissions;
mod users;

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::middleware::from_extractor;
use axum::routing::{any, get};
use axum::{Json, Router};
use gridjudge_base::text::CaseReader;
use serde::de::DeserializeOwned;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;

use super::visitor::Admin;
use crate::model::{NotFound, Result, SiteError, invalid};
use crate::services::Site;

type Routes = OpenApiRouter<Arc<Site>>;

#[derive(OpenApi)]
#[openapi(
    info(title = "gridjudge", description = "A list is an array. Its `Link` header names the next page, if there is one."),
    servers((url = "/api/v1")),
    components(schemas(Error, crate::model::Kind))
)]
struct Document;

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes a `SiteError` in the OpenAPI document")]
struct Error {
    error: String,
}

pub fn routes() -> Router<Arc<Site>> {
    let (router, mut document) = Routes::with_openapi(Document::openapi())
        .merge(accounts::routes())
        .merge(problems::routes())
        .merge(submissions::routes())
        .merge(puzzles::routes())
        .nest(
            "/admin",
            admin::routes()
                .merge(users::routes())
                .merge(homework::routes())
                .route_layer(from_extractor::<Admin>()),
        )
        .split_for_parts();
    complete(&mut document);
    let unknown =
        || async { NotFound.because("there is no such route; /api/v1/openapi.json lists them") };
    let router = router.route("/openapi.json", get(|| async { Json(document) }));
    Router::new().nest("/api/v1", router).route("/api/{*rest}", any(unknown))
}

fn complete(document: &mut utoipa::openapi::OpenApi) {
    document.info.license = None;
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Error"))).build();
    let error =
        ResponseBuilder::new().description("An error").content("application/json", content).build();
    for item in document.paths.paths.values_mut() {
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete]
                .into_iter()
                .flatten()
        {
            operation.responses.responses.insert("default".to_owned(), error.clone().into());
        }
    }
}

/// A JSON body, whatever type the client says that it has: `curl -d` says a form.
pub(super) struct Body<T>(pub T);

impl<T> std::ops::Deref for Body<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = SiteError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state).await.map_err(invalid)?;
        let parsed = serde_json::from_reader(std::io::BufReader::new(CaseReader::new(&bytes[..])));
        parsed.map(Self).map_err(|cause| {
            invalid(format!("the body is not the JSON that this route takes: {cause}"))
        })
    }
}
