//! What a course system says of when work came. A file's or a commit's date is the student's to set,
//! and is never read.

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// In the system's own words.
    pub sent: Option<String>,
    /// The system calls it late, by a deadline of its own.
    pub is_marked_late: bool,
    /// Until when the system has given them more time, in its own words.
    pub extension: Option<String>,
    /// They never pressed Moodle's button that hands it in.
    pub is_draft: bool,
}

impl Timing {
    /// From a row of Moodle's grading worksheet, whose status is phrases with dashes between them.
    pub(super) fn add_worksheet(&mut self, sent: Option<&str>, status: &str) {
        self.sent = self.sent.take().or(sent.map(str::to_owned));
        for phrase in status.split(" - ").map(str::trim) {
            self.is_marked_late |= phrase.ends_with(" late");
            self.is_draft |= phrase.starts_with("Draft");
            if let Some(time) = phrase.strip_prefix("Extension granted until:") {
                self.extension = Some(time.trim().to_owned());
            }
        }
    }
}
