//! The style sheets and scripts, which are inside the binary.

use std::borrow::Cow;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use gridjudge_problem::statement;
use gridjudge_puzzles::picture::Gallery;
use include_dir::{Dir, include_dir};

use super::Reply;
use crate::model::NotFound;
use crate::task::snapshot;

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub async fn serve(Path(name): Path<String>, headers: HeaderMap) -> Reply {
    let bytes = read(&name).ok_or_else(|| NotFound.because("there is no such file"))?;
    let tag = format!("\"{}\"", &snapshot::hash(&bytes)[..16]);
    if headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    Ok(([(header::CONTENT_TYPE, media_type(&name)), (header::ETAG, tag)], bytes).into_response())
}

pub fn media_type(name: &str) -> String {
    match mime_guess::from_path(name).first_or_octet_stream() {
        _ if [".in", ".ans", ".interaction"].iter().any(|ending| name.ends_with(ending)) => {
            "text/plain; charset=utf-8".to_owned()
        }
        text if text.type_() == "text" => format!("{text}; charset=utf-8"),
        other => other.to_string(),
    }
}

fn read(name: &str) -> Option<Cow<'static, [u8]>> {
    let embedded = match name {
        "player.css" => return Some(Gallery::STYLE.as_bytes().into()),
        "statement.css" => return Some(statement::STYLESHEET.as_bytes().into()),
        "scoreboard.css" => return Some(gridjudge_contest::STYLE.as_bytes().into()),
        "player.js" => return Some(Gallery::SCRIPT.as_bytes().into()),
        _ => ASSETS.get_file(name)?,
    };
    // A developer sees an edit without a build.
    match std::env::var_os("GRIDJUDGE_ASSETS").filter(|_| cfg!(debug_assertions)) {
        Some(folder) => {
            std::fs::read(std::path::Path::new(&folder).join(embedded.path())).ok().map(Cow::from)
        }
        None => Some(embedded.contents().into()),
    }
}
