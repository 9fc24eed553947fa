//! Why work could not be done: whose fault it is, where, and what is wrong.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why work could not be done. It is never a contestant's verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// It decides the exit status.
    pub fault: Fault,
    /// What the work was on, such as `case 3`. The outermost comes first.
    pub subjects: Vec<String>,
    pub place: Option<Box<Place>>,
    /// It fits on one line.
    pub cause: String,
    /// Further lines, such as an excerpt or a compiler's words. It may be empty.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The call or one of the user's files is wrong.
    Input,
    /// A reference or a generator crashed or gave up.
    NoAnswer,
    Judge,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As the user would name it.
    pub path: PathBuf,
    /// From 1.
    pub line: Option<usize>,
    /// In characters, from 1.
    pub column: Option<usize>,
}

impl Error {
    /// The first line of `words` is the cause, and any others are the detail.
    pub fn new(fault: Fault, words: impl Display) -> Self {
        let words = words.to_string();
        let (cause, detail) = words.trim_end().split_once('\n').unwrap_or((words.trim_end(), ""));
        Self {
            fault,
            subjects: Vec::new(),
            place: None,
            cause: cause.into(),
            detail: detail.into(),
        }
    }

    pub fn input(cause: impl Display) -> Self {
        Self::new(Fault::Input, cause)
    }

    pub fn no_answer(cause: impl Display) -> Self {
        Self::new(Fault::NoAnswer, cause)
    }

    pub fn judge(cause: impl Display) -> Self {
        Self::new(Fault::Judge, cause)
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::input(cause).at(Place { path: path.to_owned(), line: None, column: None })
    }

    /// Something is wrong with a line of one of the user's files.
    pub fn in_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::input(cause).at(Place { path: path.to_owned(), line: Some(line), column: None })
    }

    /// The judge could not use one of its own files.
    pub fn own_file(path: &Path, cause: impl Display) -> Self {
        Self::in_file(path, cause).blamed_on(Fault::Judge)
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    pub fn blamed_on(self, fault: Fault) -> Self {
        Self { fault, ..self }
    }

    pub fn about(mut self, subject: impl Display) -> Self {
        self.subjects.insert(0, subject.to_string());
        self
    }

    /// The same, with a file under `copy` named by its path under `original`. Where that leaves no
    /// name, the error has none.
    pub fn relocated(mut self, copy: &Path, original: &Path) -> Self {
        if let Some(place) = &mut self.place
            && let Ok(rest) = place.path.strip_prefix(copy)
        {
            place.path =
                if rest == Path::new("") { original.to_owned() } else { original.join(rest) };
        }
        self
    }

    /// All but the detail, on one line.
    pub fn headline(&self) -> String {
        let place = self.place.iter().map(ToString::to_string).filter(|place| !place.is_empty());
        Vec::from_iter(self.subjects.iter().cloned().chain(place).chain([self.cause.clone()]))
            .join(": ")
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.headline(), self.detail).trim_end())
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = self.column.map_or(String::new(), |column| format!(", column {column}"));
        let line = self.line.map(|line| format!("line {line}{column}"));
        let path = Some(self.path.display().to_string()).filter(|path| !path.is_empty());
        f.write_str(&Vec::from_iter(path.into_iter().chain(line)).join(": "))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_a_copy_is_named_as_in_the_original() {
        let error = Error::in_line(Path::new("/copy/data/1.in"), 3, "odd\n3 | x").about("case 1");
        let shown =
            |original| error.clone().relocated(Path::new("/copy"), Path::new(original)).to_string();
        assert_eq!(shown("p.zip"), "case 1: p.zip/data/1.in: line 3: odd\n3 | x");
        assert_eq!(shown(""), "case 1: data/1.in: line 3: odd\n3 | x");
        let nameless = error.relocated(Path::new("/copy/data/1.in"), Path::new(""));
        assert_eq!(nameless.headline(), "case 1: line 3: odd");
    }
}
