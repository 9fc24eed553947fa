//! The entries of a class's folder that are the teacher's own. In doubt, an entry is someone's work.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gridjudge_base::files;
use gridjudge_base::text::decode;

use super::{export, roster};

#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
    "", "md", "markdown", "rst", "txt", "rtf", "pdf", "doc", "docx", "odt", "htm", "html", "log",
    "json", "jsonl", "xml", "yaml", "yml",
];
const TABLES: &[&str] = &["csv", "tsv", "xls", "xlsx", "ods", "numbers"];
/// With more to it, as in `report_1001.pdf`, such a name may be a student's.
#[rustfmt::skip]
const WHOLE_NAMES: &[&str] = &[
    "license", "licence", "copying", "changelog", "todo", "note", "notes", "index", "manifest",
    "instructions", "assignment", "statement", "syllabus", "report", "results", "feedback", "class",
    "set", "gridjudge",
];
const FIRST_WORDS: &[&str] =
    &["readme", "roster", "classlist", "grades", "gradebook", "rubric", "adjustments"];
/// Anywhere in a table's name.
const TABLE_WORDS: &[&str] = &["class", "students", "participants", "groups", "marks", "scores"];
/// A report's page is known by its footer, so this is more than a large class's.
const MAX_PAGE_BYTES: u64 = 64 << 20;
const HEADING_BYTES: u64 = 4 << 10;

/// Whether an entry is a note, a roster or an earlier run's report.
pub(super) fn is_stray(entry: &Path) -> bool {
    if export::is_upload(&files::name_of(entry)) {
        return false;
    }
    if entry.is_dir() {
        return holds_records(entry);
    }
    let extension = files::extension(entry);
    let is_table = TABLES.contains(&&*extension);
    if !entry.is_file() || !(is_table || DOCUMENTS.contains(&&*extension)) {
        return false;
    }
    let stem = files::name_of(&entry.with_extension("")).to_lowercase();
    // A browser numbers what it downloads again.
    let stem = stem.split(" (").next().unwrap_or_default();
    let mut words = stem.split(|sign: char| !sign.is_alphabetic());
    WHOLE_NAMES.contains(&stem)
        || words.clone().next().is_some_and(|first| FIRST_WORDS.contains(&first))
        || (is_table
            && words.any(|word| FIRST_WORDS.contains(&word) || TABLE_WORDS.contains(&word)))
        || match &*extension {
            "csv" | "tsv" => roster::has_headings(&start_of(entry, HEADING_BYTES)),
            "json" | "jsonl" => start_of(entry, HEADING_BYTES).starts_with("{\"problem\":"),
            "htm" | "html" => {
                let page = start_of(entry, MAX_PAGE_BYTES);
                ["Graded by gridjudge", "Compared by gridjudge"]
                    .iter()
                    .any(|words| page.contains(words))
            }
            _ => false,
        }
}

/// Whether `--record` filled this folder.
fn holds_records(folder: &Path) -> bool {
    let is_record = |inner: &Path| {
        ["record.json", "feedback.html"].iter().all(|name| inner.join(name).is_file())
    };
    files::children(folder)
        .is_ok_and(|inside| !inside.is_empty() && inside.iter().all(|inner| is_record(inner)))
}

fn start_of(path: &Path, most: u64) -> String {
    let mut bytes = Vec::new();
    // A file that cannot be read gets a row, which says so.
    let _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    decode(&bytes)
}
