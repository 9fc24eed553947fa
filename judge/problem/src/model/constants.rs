//! Texts that stand for values in a problem's files.

use serde::Serialize;

/// Each text to be replaced, such as `{{max_n}}`, with its value.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Constants(pub(crate) Vec<(String, String)>);

impl Constants {
    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    /// The same for a file. A binary one stays as it is.
    pub fn fill_file(&self, bytes: &mut Vec<u8>) {
        if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
            *bytes = self.fill(text).into_bytes();
        }
    }
}
