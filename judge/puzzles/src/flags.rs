//! A puzzle's own flags for `solve` and `replay`, as data from which the command line is built.

use std::collections::HashMap;

use gridjudge_base::text::TextFile;

#[derive(Clone, Copy)]
pub struct Usage {
    pub about: &'static str,
    pub examples: &'static [&'static str],
    /// The help for each file that the command takes, if the general one will not do.
    pub files: &'static [&'static str],
    /// Besides those that every puzzle has.
    pub flags: &'static [Flag],
}

pub struct Flag {
    /// Without its dashes.
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

pub enum Takes {
    Nothing,
    /// One of these words, of which the first is the default.
    OneOf(&'static [&'static str]),
    Text(&'static str),
    /// A file, which the command line reads.
    File,
    /// As `File`, but it may be left out. The flag then has an empty text.
    OptionalFile,
    /// The name of a file that the command writes, as its text.
    Destination,
}

/// The flags that were given, and the defaults of the others.
#[derive(Default)]
pub struct Flags {
    /// A flag that takes nothing has an empty text.
    pub texts: HashMap<&'static str, String>,
    /// Those that name a file.
    pub files: HashMap<&'static str, TextFile>,
}

impl Flags {
    /// The text of a flag, if it was given or has a default.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.get(name).map(String::as_str)
    }
}
