//! SLC collections, which are XML. No DTD is loaded and no entity is defined.

use std::fmt::Display;

use gridjudge_base::text::{Line, ParseError};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::xsb::{self, Kind};
use super::{Addition, StoredLevel, notes};

/// All that a file says, but for the sizes, which the rows show.
#[derive(Clone, Debug, Default)]
pub(super) struct Document {
    notes: Vec<Note>,
    levels: Vec<Element>,
}

/// The name and text of an attribute, or of an element that is no row.
type Note = (String, String);

/// A `Level` element.
#[derive(Clone, Debug, Default)]
struct Element {
    line: usize,
    title: Option<String>,
    rows: Vec<(usize, String)>,
    notes: Vec<Note>,
    fault: Option<ParseError>,
}

pub(super) fn parse(text: &str) -> Result<Document, ParseError> {
    let mut reader = Reader::from_str(text);
    let mut document = Document::default();
    let mut open: Option<Element> = None;
    // The text since the last tag.
    let mut content = String::new();
    let mut in_row = false;
    let (mut line, mut counted_to) = (1, 0);
    let malformed = |line: usize, cause: &dyn Display| {
        let shown = text.lines().nth(line - 1).unwrap_or_default();
        ParseError::new(line, None, shown, format!("malformed SLC: {cause}"))
    };
    loop {
        let position = (reader.buffer_position() as usize).min(text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..position]).count();
        counted_to = position;
        let event = reader.read_event().map_err(|error| malformed(line, &error))?;
        let mut found = Vec::new();
        match &event {
            Event::Start(tag) if tag.local_name().as_ref() == "Level" => {
                found = attributes(tag);
                let id = found.iter().position(|(name, _)| name == "Id");
                let title = id.map(|id| found.remove(id).1);
                open = Some(Element { line, title, ..Element::default() });
            }
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "L" => {
                let level =
                    open.as_mut().ok_or_else(|| malformed(line, &"a row outside a Level"))?;
                level.rows.push((line, String::new()));
                in_row = matches!(event, Event::Start(_));
                content.clear();
            }
            Event::Start(tag) | Event::Empty(tag) => found = attributes(tag),
            Event::Text(part) => content.push_str(&part.xml10_content()),
            Event::CData(part) => content.push_str(&part.xml10_content()),
            Event::Comment(part) => {
                found.push(("Note".to_owned(), part.xml10_content().into_owned()))
            }
            Event::GeneralRef(reference) => {
                let is_square = matches!(reference.resolve_char_ref(), Ok(Some(_)));
                if let Some(level) = open.as_mut().filter(|_| in_row && !is_square) {
                    let cause = "a row holds an entity that is not a square";
                    level.fault.get_or_insert_with(|| ParseError::new(line, None, "", cause));
                }
                content.push_str(&resolved(reference));
            }
            Event::End(tag) => {
                let content = std::mem::take(&mut content);
                let row = open.as_mut().and_then(|level| level.rows.last_mut());
                match row.filter(|_| std::mem::take(&mut in_row)) {
                    Some((_, row)) => *row = content.trim_end().to_owned(),
                    None => found.push((tag.local_name().as_ref().to_owned(), content)),
                }
            }
            Event::Eof if open.is_some() => {
                return Err(malformed(line, &"the file ends inside a Level"));
            }
            Event::Eof => return Ok(document),
            _ => {}
        }
        found.retain(|(_, text)| !text.trim().is_empty());
        open.as_mut().map_or(&mut document.notes, |level| &mut level.notes).extend(found);
        if matches!(&event, Event::End(tag) if tag.local_name().as_ref() == "Level") {
            document.levels.extend(open.take());
        }
    }
}

fn attributes(tag: &BytesStart<'_>) -> Vec<Note> {
    let notes = tag.attributes().flatten().map(|attribute| {
        let value = match attribute.normalized_value(XmlVersion::Implicit1_0) {
            Ok(value) => value.into_owned(),
            Err(_) => attribute.value.to_string(),
        };
        (attribute.key.as_ref().to_owned(), value)
    });
    let is_plumbing = |name: &str| {
        name.ends_with("Width")
            || name.ends_with("Height")
            || name.starts_with("xmlns")
            || name.starts_with("xsi:")
    };
    notes.filter(|(name, _)| !is_plumbing(name)).collect()
}

/// An entity that only a DTD could define stays as it is written.
fn resolved(reference: &BytesRef<'_>) -> String {
    let name = reference.xml10_content();
    match (reference.resolve_char_ref(), resolve_xml_entity(&name)) {
        (Ok(Some(character)), _) => character.to_string(),
        (_, Some(text)) => text.to_owned(),
        _ => format!("&{name};"),
    }
}

impl Document {
    pub fn levels(&self) -> Vec<StoredLevel> {
        let stored = |element: &Element| {
            let rows = element.rows.iter().map(|(number, text)| Line { number: *number, text });
            let level = match (&element.fault, Vec::from_iter(rows).as_slice()) {
                (Some(fault), _) => Err(fault.clone()),
                (_, []) => Err(ParseError::new(element.line, None, "", "this Level has no rows")),
                (_, rows) => xsb::parse_level(rows),
            };
            StoredLevel {
                line: element.line,
                last_line: element.rows.last().map_or(element.line, |row| row.0),
                touches_next: false,
                title: element.title.clone(),
                level,
                solutions: Vec::new(),
            }
        };
        self.levels.iter().map(stored).collect()
    }
}

/// The same collection as a .sok. The additions are in the order of their levels.
pub(super) fn to_sok(document: &Document, additions: &[Addition<'_>]) -> String {
    let mut paragraphs = vec![write_notes(&document.notes, "Collection")];
    let mut additions = additions.iter().peekable();
    for (index, level) in document.levels.iter().enumerate() {
        // Each board has a title line, or the last note above it would be taken for one.
        let title = level.title.as_deref().map(str::trim).filter(|title| !title.is_empty());
        let plain = title.filter(|title| {
            title.starts_with(char::is_alphanumeric)
                && !title.contains([':', '\n'])
                && (is_prose(title) || title.bytes().all(|byte| byte.is_ascii_digit()))
        });
        paragraphs
            .push(plain.map_or_else(|| format!("Level {}\n", index + 1), |it| format!("{it}\n")));
        let row =
            |(_, row): &(usize, String)| format!("{}\n", if row.is_empty() { "-" } else { row });
        let keyed = title.filter(|_| plain.is_none()).map(|it| ("Title".to_owned(), it.to_owned()));
        let notes = Vec::from_iter(keyed.into_iter().chain(level.notes.iter().cloned()));
        paragraphs
            .push(String::from_iter(level.rows.iter().map(row)) + &write_notes(&notes, "Title"));
        while let Some(addition) = additions.next_if(|addition| addition.index == index) {
            paragraphs.push(addition.entry() + "\n");
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

/// Writes `Key: value` lines, with the keys that players' programs know.
fn write_notes(notes: &[Note], title_key: &str) -> String {
    let mut text = String::new();
    for (name, value) in notes {
        let key = match name.as_str() {
            "Title" => title_key,
            "Copyright" => "Author",
            "Url" => "Homepage",
            other => other,
        };
        let mut lines = value.trim().lines().map(str::trim_end);
        text += &format!("{key}: {}\n", lines.next().unwrap_or_default());
        lines.for_each(|line| text.extend([if is_prose(line) { "" } else { "; " }, line, "\n"]));
    }
    text
}

/// Whether a line of a .sok would be read neither as a row nor as moves.
fn is_prose(line: &str) -> bool {
    xsb::classify(line) == Kind::Other && !notes::is_move_text(line)
}
