//! A small XML file as a tree that knows its lines. No DTD is loaded and no entity is defined.

use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use gridjudge_base::{Content, Error};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const MAX_BYTES: u64 = 4 << 20;
const MAX_DEPTH: usize = 32;

pub(super) struct Element {
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
    file: Rc<Path>,
    line: usize,
}

impl Element {
    /// Gives the file's outermost element.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
            let limit = MAX_BYTES >> 20;
            return Err(Error::in_file(path, format!("larger than the limit of {limit} MiB")));
        }
        let (text, file) = (Content::Raw(path.to_owned()).text()?, Rc::from(path));
        let (mut reader, mut open) = (Reader::from_str(&text), Vec::<Self>::new());
        let (mut line, mut counted_to) = (1, 0);
        loop {
            let position = (reader.buffer_position() as usize).min(text.len());
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..position]).count();
            counted_to = position;
            let malformed =
                |cause: &dyn Display| Error::in_line(path, line, format!("malformed XML: {cause}"));
            let start = |tag| Self::of_tag(tag, &file, line).map_err(|cause| malformed(&cause));
            let event = reader.read_event().map_err(|cause| malformed(&cause))?;
            let closed = match &event {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    let cause = format!("nested deeper than the limit of {MAX_DEPTH} levels");
                    return Err(Error::in_line(path, line, cause));
                }
                Event::Start(tag) => {
                    open.push(start(tag)?);
                    None
                }
                Event::Empty(tag) => Some(start(tag)?),
                Event::End(_) => open.pop(),
                Event::Text(content) => {
                    open.last_mut().into_iter().for_each(|it| it.text += &content.xml10_content());
                    None
                }
                Event::DocType(_) => return Err(malformed(&"a DOCTYPE has no place here")),
                Event::Eof => {
                    let name = open.last().map(|element| format!("inside <{}>", element.name));
                    let place = name.unwrap_or_else(|| "before any element".to_owned());
                    return Err(malformed(&format!("the file ends {place}")));
                }
                _ => None,
            };
            match (closed, open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (Some(element), None) => return Ok(element),
                (None, _) => {}
            }
        }
    }

    fn of_tag(tag: &BytesStart<'_>, file: &Rc<Path>, line: usize) -> Result<Self, String> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|cause| cause.to_string())?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|cause| cause.to_string())?.into_owned();
            attributes.push((attribute.key.as_ref().to_owned(), value));
        }
        let (name, file) = (tag.local_name().as_ref().to_owned(), Rc::clone(file));
        Ok(Self { name, text: String::new(), attributes, children: Vec::new(), file, line })
    }

    /// The elements at a path of names, such as `files/resources/file`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.into_iter().flat_map(|element| &element.children);
            children.filter(|child| child.name == name).collect()
        })
    }

    pub fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    pub fn child(&self, path: &str) -> Result<&Self, Error> {
        self.first(path).ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.name)))
    }

    /// `None` also if it is empty.
    pub fn get(&self, attribute: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == attribute);
        found.map(|(_, value)| &**value).filter(|value| !value.is_empty())
    }

    pub fn attribute(&self, name: &str) -> Result<&str, Error> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name)))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::in_line(&self.file, self.line, cause)
    }
}
