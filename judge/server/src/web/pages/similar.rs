//! The pairs of users whose programs for a problem are alike.

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use super::show::{Count, Words};
use super::{Frame, render};
use crate::model::SubmissionId;
use crate::services::{Listed, Similar};
use crate::web::visitor::Admin;
use crate::web::{App, Reply};

/// The two that are shown side by side.
#[derive(Deserialize)]
pub struct Chosen {
    first: Option<SubmissionId>,
    second: Option<SubmissionId>,
}

#[derive(Template)]
#[template(path = "admin/similar.html")]
struct SimilarPage {
    frame: Frame,
    listed: Listed,
    similar: Similar,
}

impl SimilarPage {
    fn names(&self, cluster: &[u32]) -> String {
        Vec::from_iter(
            cluster.iter().map(|&entry| &*self.similar.programs[entry as usize].user_name),
        )
        .join(", ")
    }
}

pub async fn pairs(
    site: App,
    Admin(admin): Admin,
    frame: Frame,
    listed: Listed,
    chosen: Query<Chosen>,
) -> Reply {
    let similar =
        site.similar(&admin, &listed, chosen.first.zip(chosen.second).map(Into::into)).await?;
    render(&SimilarPage { frame, listed, similar })
}
