//! What the Contest API takes.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::{FromRequest, Path, Request};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use data_encoding::BASE64_MIME;
use gridjudge_contest::times::parse_absolute;
use gridjudge_contest::zips::unzipped;
use gridjudge_grading::{SentFile, SentWork};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Seated;
use super::reads::unknown;
use crate::model::{Clarification, ClarificationId, Forbidden, Moment, Result, internal, invalid};
use crate::services::Site;
use crate::services::contests::Seat;
use crate::services::contests::clics::{Posted, contest_object};
use crate::web::api::Body;
use crate::web::fields::read_fields;
use crate::web::{App, Reply};

/// The standard lets no start be set or changed this shortly before it.
const NOTICE_MS: i64 = 30_000;

#[derive(Deserialize)]
struct NewSubmission {
    id: Option<String>,
    problem_id: String,
    language_id: Option<String>,
    team_id: Option<String>,
    time: Option<String>,
    files: [Archive; 1],
}

#[derive(Deserialize)]
struct Archive {
    /// A zip, in Base64.
    data: String,
}

#[derive(Deserialize)]
struct NewClarification {
    id: Option<String>,
    time: Option<String>,
    text: String,
    problem_id: Option<String>,
    reply_to_id: Option<String>,
    from_team_id: Option<String>,
    to_team_id: Option<String>,
    to_team_ids: Option<Vec<String>>,
    to_group_ids: Option<Vec<String>>,
}

pub async fn post(
    site: App,
    Seated(seat): Seated,
    Path((_, kind)): Path<(String, String)>,
    request: Request,
) -> Reply {
    seat.signed_in()?;
    let object = match &*kind {
        "submissions" => site.post_submission(&seat, submission(request).await?).await?,
        "clarifications" => {
            clarify(&site, &seat, Body::from_request(request, &()).await?.0).await?
        }
        _ => return Err(unknown(&kind)),
    };
    let place = format!(
        "/api/contests/{}/{kind}/{}",
        seat.contest.id,
        object["id"].as_str().unwrap_or_default()
    );
    Ok((StatusCode::CREATED, [(header::LOCATION, place)], Json(object)).into_response())
}

fn moment(text: &str) -> Result<Moment> {
    parse_absolute(text)
        .map(Moment)
        .ok_or_else(|| invalid(format!("`{text}` is no time such as 2027-01-31T18:00:00+01:00")))
}

async fn submission(request: Request) -> Result<Posted> {
    if request
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"))
    {
        return submitted_form(request).await;
    }
    let Body(NewSubmission { id, problem_id, language_id, team_id, time, files: [archive] }) =
        Body::from_request(request, &()).await?;
    if id.is_some() {
        return Err(invalid("the site gives a submission its `id`"));
    }
    let zip = BASE64_MIME
        .decode(archive.data.as_bytes())
        .map_err(|cause| invalid(format!("`data` is not Base64 ({cause})")))?;
    let files = unzipped(&zip, SentWork::MAX_BYTES)?
        .into_iter()
        .map(|(name, bytes)| SentFile { name, bytes })
        .collect();
    let work = SentWork { language: language_id, folder: None, files };
    Ok(Posted {
        problem: problem_id,
        work,
        team: team_id,
        time: time.as_deref().map(moment).transpose()?,
    })
}

/// As DOMjudge's client sends it.
async fn submitted_form(request: Request) -> Result<Posted> {
    let (parts, body) = request.into_parts();
    let fields =
        read_fields(&parts.headers, to_bytes(body, usize::MAX).await.map_err(internal)?).await?;
    let text = |names: &[&str]| {
        fields
            .iter()
            .find(|field| names.contains(&&*field.name))
            .map(|field| String::from_utf8_lossy(&field.value).into_owned())
    };
    // That client sends a file's path as it was typed.
    let file = |path: &String, bytes: &[u8]| SentFile {
        name: path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
        bytes: bytes.to_vec(),
    };
    let files = fields
        .iter()
        .filter_map(|field| Some(file(field.file_name.as_ref()?, &field.value)))
        .collect();
    Ok(Posted {
        problem: text(&["problem", "problem_id"])
            .ok_or_else(|| invalid("the form has no `problem`"))?,
        work: SentWork { language: text(&["language", "language_id"]), folder: None, files },
        team: text(&["team_id"]),
        time: text(&["time"]).as_deref().map(moment).transpose()?,
    })
}

async fn clarify(site: &Site, seat: &Seat, new: NewClarification) -> Result<Value> {
    if new.id.is_some() || new.time.is_some() {
        return Err(invalid("the site gives a clarification its `id` and its `time`"));
    }
    let mut teams = Vec::from_iter(new.to_team_ids.into_iter().flatten().chain(new.to_team_id));
    teams.dedup();
    if teams.len() > 1 || new.to_group_ids.is_some_and(|groups| !groups.is_empty()) {
        return Err(invalid("a clarification goes to one team, or to everyone"));
    }
    let number = |id: String| {
        id.parse()
            .map(ClarificationId)
            .map_err(|_| invalid(format!("there is no clarification `{id}`")))
    };
    let new = Clarification {
        from_team: new.from_team_id,
        to_team: teams.pop(),
        reply_to: new.reply_to_id.map(number).transpose()?,
        problem: new.problem_id,
        text: new.text,
        ..Clarification::default()
    };
    let stored = site.clarify(seat, new).await?;
    Ok(site.objects(seat).await?.clarification(&stored))
}

pub async fn change_contest(
    site: App,
    Seated(seat): Seated,
    Body(change): Body<Map<String, Value>>,
) -> Reply {
    let juror = seat.juror()?;
    if change.get("id").is_some_and(|id| *id != juror.contest.id) {
        return Err(invalid("this `id` is another contest's"));
    }
    let changes = Vec::from_iter(
        change
            .iter()
            .filter(|(field, _)| !["id", "countdown_pause_time"].contains(&field.as_str())),
    );
    match changes[..] {
        [(field, time @ (Value::Null | Value::String(_)))] if field == "start_time" => {
            let start = time.as_str().map(moment).transpose()?;
            if [start.map(|start| start.0), juror.contest.schedule.start]
                .into_iter()
                .flatten()
                .any(|start| start < juror.at.0 + NOTICE_MS)
            {
                return Err(Forbidden
                    .because("here, the old start and the new one must both be over 30 s away"));
            }
            site.move_start(&juror, start).await?;
        }
        [(field, Value::String(time))] if field == "scoreboard_thaw_time" => {
            let thawed = site.thaw(&juror, moment(time)?.max(juror.at)).await;
            thawed.map_err(
                |error| if error.is_own_fault() { error } else { Forbidden.because(error) },
            )?;
        }
        _ => return Err(invalid("a change has either `start_time` or `scoreboard_thaw_time`")),
    }
    Ok(Json(contest_object(&site.seat(&juror.contest.id, Some(&juror.user))?)).into_response())
}
