//! The HTML player: a drawing of the board, and the frames as JSON for `player.js`.

use std::collections::HashMap;

use quick_xml::escape::escape;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::film::{Film, Frame, Shift};
use super::layout::{Layout, backdrop};
use super::shape::SQUARE;
use super::svg::{document, markup};
use crate::text::visible;

/// A film, ready to be put on a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// SVG. It is the same for all solutions of one board.
    stage: String,
    /// JSON.
    film: String,
}

impl Film {
    /// The film for a [`Gallery`].
    pub fn player(&self) -> Player {
        let mut body = markup(&backdrop(&self.stage));
        for piece in &self.stage.pieces {
            let second = piece.looks.get(1).map_or_else(String::new, |look| {
                format!(r#"<g class="on-goal">{}</g>"#, markup(look))
            });
            body += &format!(r#"<g class="piece">{}{second}</g>"#, markup(&piece.looks[0]));
        }
        body += &format!(r#"{}<g class="marks"/>"#, markup(&self.stage.above));
        let film = json!({
            "title": visible(self.title.as_bytes()),
            "square": SQUARE,
            "stride": self.stride,
            "labels": Vec::from_iter(self.frames[0].counts.iter().map(|count| count.0)),
            "frames": Vec::from_iter(self.frames.iter().map(|frame| self.frame_json(frame))),
        });
        Player { stage: document(&Layout::bare(&self.stage), &body), film: film.to_string() }
    }

    /// Arrays, since a class's report holds thousands of films. `player.js` names their items.
    fn frame_json(&self, frame: &Frame) -> Value {
        let shift = |Shift { piece, route, on_goal }: &Shift| {
            json!([piece, u8::from(*on_goal), Vec::from_iter(route.iter().map(|at| [at.x, at.y]))])
        };
        let mut items = vec![
            json!(Vec::from_iter(frame.counts.iter().map(|count| count.1))),
            frame.shifts.iter().map(shift).collect(),
            json!(frame.travel_ms()),
            json!(frame.rest_ms()),
        ];
        if !frame.note.is_empty() {
            items.extend([json!(frame.note), json!(markup(&self.marks(frame)))]);
        }
        items.into()
    }
}

/// The players of one page, which share their boards' drawings, one style sheet and one script.
#[derive(Default)]
pub struct Gallery {
    stages: HashMap<String, usize>,
}

impl Gallery {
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

    /// The markup for one player.
    pub fn add(&mut self, player: &Player) -> String {
        let (mut html, next) = (String::new(), self.stages.len());
        let stage = *self.stages.entry(player.stage.clone()).or_insert(next);
        if stage == next {
            html += &format!("<template id=\"stage-{stage}\">{}</template>\n", player.stage);
        }
        // No text of the film can end its element.
        let film = player.film.replace('<', "\\u003c");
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
