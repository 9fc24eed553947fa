//! The zip that Moodle's "Upload multiple feedback files in a zip" takes.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const MAX_NAME: usize = 60;

pub struct FeedbackZip {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    participants: HashSet<String>,
}

impl Default for FeedbackZip {
    fn default() -> Self {
        Self { zip: ZipWriter::new(Cursor::default()), participants: HashSet::new() }
    }
}

impl FeedbackZip {
    /// Tells whether it is that participant's first page. A second one is left out.
    pub fn add(&mut self, name: &str, participant: &str, page: &str) -> bool {
        if !self.participants.insert(participant.to_owned()) {
            return false;
        }
        // Moodle's `importziplib.php` takes what follows the first `_` for the participant's number.
        let letters = name.chars().filter(|sign| sign.is_alphanumeric() || *sign == ' ');
        let name = String::from_iter(letters.take(MAX_NAME));
        let path = format!("{}_{participant}_assignsubmission_file_feedback.html", name.trim());
        let written = self.zip.start_file(path, SimpleFileOptions::default());
        written
            .and_then(|()| Ok(self.zip.write_all(page.as_bytes())?))
            .expect("memory takes any write");
        true
    }

    pub fn finish(self) -> Vec<u8> {
        self.zip.finish().expect("memory takes any write").into_inner()
    }
}
