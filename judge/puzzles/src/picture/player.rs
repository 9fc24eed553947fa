//! The HTML player: a drawing of the board, and the frames as JSON for `player.js`.

use std::collections::HashMap;

use gridjudge_base::text::visible;
use quick_xml::escape::escape;
use serde::{Deserialize, Serialize};

use super::film::{Film, Frame, Shift};
use super::layout::{Layout, backdrop};
use super::shape::SQUARE;
use super::svg::{document, markup};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// SVG. It is the same for all solutions of one board.
    stage: String,
    /// JSON.
    film: String,
}

impl Film {
    pub fn player(&self) -> Player {
        let mut body = markup(&backdrop(&self.stage));
        for piece in &self.stage.pieces {
            let second = piece.looks.get(1).map_or_else(String::new, |look| {
                format!(r#"<g class="on-goal">{}</g>"#, markup(look))
            });
            body += &format!(r#"<g class="piece">{}{second}</g>"#, markup(&piece.looks[0]));
        }
        body += &format!(r#"{}<g class="marks"/>"#, markup(&self.stage.above));
        let film = format!(
            r#"{{"title":{},"square":{SQUARE},"stride":{},"labels":{},"frames":{}}}"#,
            string(&visible(self.title.as_bytes())),
            self.stride,
            array(self.frames[0].counts.iter().map(|count| string(count.0))),
            array(self.frames.iter().map(|frame| self.frame_json(frame))),
        );
        Player { stage: document(&Layout::bare(&self.stage), &body), film }
    }

    /// Arrays, since a class's report holds thousands of films. `player.js` names their items.
    fn frame_json(&self, frame: &Frame) -> String {
        let shift = |Shift { piece, route, on_goal }: &Shift| {
            let route = array(route.iter().map(|at| array([at.x, at.y])));
            format!("[{piece},{},{route}]", u8::from(*on_goal))
        };
        let mut items = vec![
            array(frame.counts.iter().map(|count| count.1)),
            array(frame.shifts.iter().map(shift)),
            frame.travel_ms().to_string(),
            frame.rest_ms().to_string(),
        ];
        if !frame.note.is_empty() {
            items.extend([string(&frame.note), string(&markup(&self.marks(frame)))]);
        }
        array(items)
    }
}

fn array(items: impl IntoIterator<Item: ToString>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(","))
}

/// A JSON string that cannot end the `script` element in which it stands.
fn string(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '<' | ..' ' => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// The players of one page, which share their boards' drawings, one style sheet and one script.
#[derive(Default)]
pub struct Gallery {
    stages: HashMap<String, usize>,
}

impl Gallery {
    /// The style sheet, for a page that does not use [`Gallery::closing`].
    pub const STYLE: &str = include_str!("player.css");
    pub const SCRIPT: &str = include_str!("player.js");

    /// A self-contained page with these players.
    pub fn page(title: &str, players: &[Player]) -> String {
        let mut gallery = Self::default();
        let figures: String = players.iter().map(|player| gallery.add(player)).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<body>\n{figures}{}</body>\n</html>\n",
            escape(visible(title.as_bytes())),
            gallery.closing()
        )
    }

    pub fn add(&mut self, player: &Player) -> String {
        let (mut html, next) = (String::new(), self.stages.len());
        let stage = *self.stages.entry(player.stage.clone()).or_insert(next);
        if stage == next {
            html += &format!("<template id=\"stage-{stage}\">{}</template>\n", player.stage);
        }
        let film = &player.film;
        html + &format!(
            "<figure class=\"player\" data-stage=\"stage-{stage}\">\
             <script type=\"application/json\">{film}</script></figure>\n"
        )
    }

    /// What must follow the last player; nothing if there is none.
    pub fn closing(&self) -> &'static str {
        const CLOSING: &str = concat!(
            "<style>\n",
            include_str!("player.css"),
            "</style>\n<script type=\"module\">\n",
            include_str!("player.js"),
            "</script>\n"
        );
        if self.stages.is_empty() { "" } else { CLOSING }
    }
}
