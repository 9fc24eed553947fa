//! Gradescope's "Export Submissions": a folder for each, and a file that says whose it is.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::yaml::Document;
use serde::Deserialize;

pub(in crate::people) const METADATA: &str = "submission_metadata.yml";
/// It holds an autograder's output for every earlier try.
const MAX_BYTES: u64 = 512 << 20;
const KEYS: [&str; 2] = ["  :submitters:", "  :created_at:"];

#[derive(Deserialize)]
pub(in crate::people) struct Submission {
    #[serde(rename = ":submitters")]
    pub submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    pub sent: Option<String>,
}

#[derive(Deserialize)]
pub(in crate::people) struct Submitter {
    #[serde(rename = ":name")]
    pub name: String,
    #[serde(rename = ":sid")]
    pub id: Option<String>,
    #[serde(rename = ":email")]
    pub email: Option<String>,
}

/// By the names of their folders.
pub(in crate::people) fn read(file: &Path) -> Result<BTreeMap<String, Submission>, Error> {
    Document::read(file, MAX_BYTES)?.map_text(without_results).parse()
}

/// Empties the lines of all other keys. They are most of the file, and quote programs' output.
fn without_results(text: &str) -> String {
    let (mut kept, mut is_wanted) = (String::new(), true);
    for line in text.lines() {
        if line.starts_with("  :") {
            is_wanted = KEYS.iter().any(|key| line.starts_with(key));
        } else if line.starts_with(char::is_alphanumeric) {
            is_wanted = true;
        }
        kept.extend([if is_wanted { line } else { "" }, "\n"]);
    }
    kept
}
