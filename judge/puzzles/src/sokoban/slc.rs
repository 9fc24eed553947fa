//! SLC collections, which are XML. No DTD is loaded and no entity is defined.

use gridjudge_base::text::{Line, ParseError};
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

use super::{StoredLevel, xsb};

/// A `Level` element that is being read.
struct OpenLevel {
    line: usize,
    title: Option<String>,
    rows: Vec<(usize, String)>,
}

pub(super) fn parse(text: &str) -> Result<Vec<StoredLevel>, ParseError> {
    let mut reader = Reader::from_str(text);
    let mut levels = Vec::new();
    let mut open: Option<OpenLevel> = None;
    let mut in_row = false;
    let (mut line, mut counted_to) = (1, 0);
    let malformed = |line: usize, cause: &dyn std::fmt::Display| {
        let shown = text.lines().nth(line - 1).unwrap_or_default();
        ParseError::new(line, None, shown, format!("malformed SLC: {cause}"))
    };
    loop {
        let position = (reader.buffer_position() as usize).min(text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..position]).count();
        counted_to = position;
        let event = reader.read_event().map_err(|error| malformed(line, &error))?;
        let in_level = open.is_some();
        let row = open.as_mut().and_then(|level| level.rows.last_mut()).filter(|_| in_row);
        match (&event, row) {
            (Event::Start(tag), _) if tag.local_name().as_ref() == "Level" => {
                let id = tag.try_get_attribute("Id").map_err(|error| malformed(line, &error))?;
                let title = id.map(|id| match id.normalized_value(XmlVersion::Implicit1_0) {
                    Ok(title) => title.into_owned(),
                    Err(_) => id.value.to_string(),
                });
                open = Some(OpenLevel { line, title, rows: Vec::new() });
            }
            (Event::Start(tag) | Event::Empty(tag), _) if tag.local_name().as_ref() == "L" => {
                let level =
                    open.as_mut().ok_or_else(|| malformed(line, &"a row outside a Level"))?;
                level.rows.push((line, String::new()));
                in_row = matches!(event, Event::Start(_));
            }
            (Event::Text(content), Some((_, row))) => row.push_str(&content.xml10_content()),
            (Event::CData(content), Some((_, row))) => row.push_str(&content.xml10_content()),
            (Event::GeneralRef(reference), Some((_, row))) => match reference.resolve_char_ref() {
                Ok(Some(character)) => row.push(character),
                _ => return Err(malformed(line, &"a row holds an entity that is not a square")),
            },
            (Event::End(tag), _) if tag.local_name().as_ref() == "Level" => {
                levels.extend(open.take().map(OpenLevel::close));
            }
            (Event::End(_), _) => in_row = false,
            (Event::Eof, _) if in_level => {
                return Err(malformed(line, &"the file ends inside a Level"));
            }
            (Event::Eof, _) => return Ok(levels),
            _ => {}
        }
    }
}

impl OpenLevel {
    fn close(self) -> StoredLevel {
        let rows =
            self.rows.iter().map(|(number, row)| Line { number: *number, text: row.trim_end() });
        let level = match rows.collect::<Vec<_>>().as_slice() {
            [] => Err(ParseError::new(self.line, None, "", "this Level has no rows")),
            rows => xsb::parse_level(rows),
        };
        StoredLevel { line: self.line, title: self.title, level, solutions: Vec::new() }
    }
}
