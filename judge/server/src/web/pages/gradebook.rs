//! Takes a course system's export, and gives it back with a set's grades or as Moodle's zip of feedback.

use std::cell::RefCell;
use std::sync::Arc;

use askama::Template;
use gridjudge_class::gradebook::{FeedbackZip, Filled};
use gridjudge_puzzles::picture::Gallery;

use super::grades::{self, Work};
use super::show::{Count, Words};
use super::submissions::ResultPart;
use super::upload::Upload;
use super::{Frame, render, typed_number};
use crate::model::{Result, internal, invalid};
use crate::services::{Grade, GradeRow, HostedSet, MatchedGradebook, Site};
use crate::web::{App, Name, Reply, download};

#[derive(Template)]
#[template(path = "admin/gradebook.html")]
struct FilledPage<'a> {
    frame: Frame,
    set: Arc<HostedSet>,
    description: String,
    filled: Filled,
    left_out: Vec<&'a str>,
}

pub async fn export(site: App, frame: Frame, name: Name, upload: Upload) -> Reply {
    let set = site.set(&name, frame.user.as_ref())?;
    let wants_feedback = upload.field("action") == "feedback";
    let matched = async {
        let (file_name, bytes) = upload
            .file
            .as_ref()
            .ok_or_else(|| invalid("choose the course system's export first"))?;
        let column = Some(upload.field("column").trim()).filter(|column| !column.is_empty());
        let matched = site
            .match_gradebook(
                &set,
                (file_name, bytes),
                column,
                typed_number(upload.field("out_of"))?,
            )
            .await?;
        let zip =
            if wants_feedback { Some(feedback_zip(&site, &set, &matched).await?) } else { None };
        Ok((matched, zip))
    };
    match matched.await {
        Ok((matched, None)) => {
            let (description, filled) = (matched.gradebook.description(), matched.fill(&set));
            render(&FilledPage { frame, set, description, filled, left_out: matched.left_out() })
        }
        Ok((_, Some(zip))) => Ok(download(&format!("{}-feedback.zip", set.name), zip)),
        Err(refusal) => grades::refused(&site, frame, &name, refusal).await,
    }
}

/// One student's page, which needs no other file and holds only what they see on the site.
#[derive(Template)]
#[template(path = "admin/feedback.html")]
struct FeedbackFile<'a> {
    set: &'a HostedSet,
    name: &'a str,
    row: &'a GradeRow,
    problems: Vec<Section<'a>>,
    gallery: Gallery,
}

/// A problem's title and grade, and the counted program's result as HTML and as it is.
type Section<'a> = (&'a str, &'a Grade, Option<(String, ResultPart)>);

const STYLE: &str = include_str!("../../../assets/site.css");

async fn feedback_zip(site: &Site, set: &HostedSet, matched: &MatchedGradebook) -> Result<Vec<u8>> {
    let (participants, mut zip) = (matched.participants(), FeedbackZip::default());
    if participants.is_empty() {
        return Err(invalid(
            "the zip needs Moodle's grading worksheet, with people who have accounts here",
        ));
    }
    for (name, number, row) in participants.into_iter().filter(|(_, _, row)| row.has_tried) {
        let (mut problems, mut gallery) = (Vec::new(), Gallery::default());
        for (column, grade) in set.columns.iter().zip(&row.cells) {
            let counted = Work::of(site, &row.user, &row.user, column, grade).await?.counted;
            let result = counted.map(|shown| {
                let part =
                    ResultPart { shown, gallery: RefCell::new(std::mem::take(&mut gallery)) };
                let html = part.to_string();
                gallery = part.gallery.take();
                (html, part)
            });
            problems.push((
                set.hosted(column).map_or(&*column.place.name, |hosted| hosted.title()),
                grade,
                result,
            ));
        }
        zip.add(
            name,
            &number,
            &FeedbackFile { set, name, row, problems, gallery }.render().map_err(internal)?,
        );
    }
    Ok(zip.finish())
}
