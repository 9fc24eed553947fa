//! A class list's preview, and its accounts. The preview's form carries the list, so that nothing
//! is stored in between.

use std::collections::BTreeMap;

use askama::Template;
use axum::body::Bytes;
use axum::http::HeaderMap;
use gridjudge_base::text::decode;

use super::show::{Count, Words};
use super::{Frame, render, render_form, sentence_of, users};
use crate::model::{Result, SiteError, invalid};
use crate::services::{Answers, ClassPlan, Enrolled, Enrolment, Site};
use crate::web::fields::read_fields;
use crate::web::{App, Reply};

/// The answer that someone has no account yet. No account can have this name.
const NEW: &str = "-";

/// What the preview's form holds.
#[derive(Default)]
struct Import {
    file_name: String,
    list: Bytes,
    /// By row: an account's name, or [`NEW`].
    answers: BTreeMap<String, String>,
    renews: bool,
}

impl Import {
    async fn read(headers: &HeaderMap, body: Bytes) -> Result<Self> {
        let mut import = Self::default();
        for field in read_fields(headers, body).await? {
            match (&*field.name, field.name.strip_prefix("row-")) {
                ("file", _) => {
                    (import.file_name, import.list) =
                        (field.file_name.unwrap_or_default(), field.value)
                }
                ("file_name", _) => import.file_name = decode(&field.value),
                ("list", _) => import.list = field.value,
                ("renews", _) => import.renews = true,
                (_, Some(row)) if !field.value.trim_ascii().is_empty() => {
                    import.answers.insert(row.to_owned(), decode(field.value.trim_ascii()));
                }
                _ => {}
            }
        }
        if import.file_name.is_empty() {
            return Err(invalid("choose a CSV file first"));
        }
        Ok(import)
    }

    async fn plan(&self, site: &Site) -> Result<ClassPlan> {
        let mut answers = Answers::default();
        for (row, answer) in &self.answers {
            answers.add(row, Some(&**answer).filter(|&answer| answer != NEW))?;
        }
        site.accounts.plan_import(&self.list, self.file_name.as_ref(), &answers).await
    }
}

#[derive(Template)]
#[template(path = "admin/preview.html")]
struct PreviewPage {
    frame: Frame,
    import: Import,
    /// Without the answers, so that they can still be changed.
    plan: ClassPlan,
    error: Option<String>,
}

impl PreviewPage {
    fn list(&self) -> String {
        decode(&self.import.list)
    }

    fn answer(&self, person: &Enrolled) -> &str {
        self.import.answers.get(&person.row.to_string()).map_or("", String::as_str)
    }

    /// The questions come first.
    fn people(&self) -> Vec<&Enrolled> {
        let mut people = Vec::from_iter(&self.plan.people);
        people.sort_by_key(|person| person.status != Enrolment::Unclear);
        people
    }
}

async fn preview_page(
    site: &Site,
    frame: Frame,
    import: Import,
    refusal: Option<SiteError>,
) -> Reply {
    match site
        .accounts
        .plan_import(&import.list, import.file_name.as_ref(), &Answers::default())
        .await
    {
        Ok(plan) => {
            let error = refusal.as_ref().map(sentence_of);
            render_form(&PreviewPage { frame, import, plan, error }, refusal)
        }
        // It starts with the file's name, which takes no capital.
        Err(refusal) => {
            users::refused(site, frame, refusal.clone(), refusal.public_message().to_owned()).await
        }
    }
}

pub async fn preview(site: App, frame: Frame, headers: HeaderMap, body: Bytes) -> Reply {
    preview_page(&site, frame, Import::read(&headers, body).await?, None).await
}

#[derive(Template)]
#[template(path = "admin/imported.html")]
struct ImportedPage {
    frame: Frame,
    plan: ClassPlan,
}

impl ImportedPage {
    fn has_passwords(&self) -> bool {
        self.plan.people.iter().any(|person| person.password.is_some())
    }

    /// The site cannot read the passwords again, so the link itself holds the file.
    fn download_url(&self) -> String {
        format!("data:text/csv;charset=utf-8,{}", self.plan.spreadsheet().escaped())
    }
}

pub async fn import(site: App, frame: Frame, headers: HeaderMap, body: Bytes) -> Reply {
    let import = Import::read(&headers, body).await?;
    let imported = async {
        let mut plan = import.plan(&site).await?;
        if plan.count(Enrolment::Unclear) > 0 {
            return Err(invalid("nothing was changed; answer every question first"));
        }
        plan.choose_passwords(import.renews);
        site.accounts.finish_import(&plan).await.map(|()| plan)
    };
    match imported.await {
        Ok(plan) => render(&ImportedPage { frame, plan }),
        Err(refusal) => preview_page(&site, frame, import, Some(refusal)).await,
    }
}
