//! CSV files, as course systems and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::{MAX_TEXT_BYTES, decode_file};

/// How .xlsx and .ods files start, and .xls files.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
pub const SEPARATORS: [u8; 4] = *b"|\t;,";
/// The headings stand among the first so many lines.
pub const HEADING_LINES: usize = 20;

/// A line's number and its cells.
pub type Line = (u64, Vec<String>);

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::in_file(path, cause))? as u64 > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Error::in_file(path, format!("larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// `path` names the file in messages.
pub fn text_of(bytes: &[u8], path: &Path) -> Result<String, Error> {
    if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
        return Err(Error::in_file(path, "this is a workbook; save it as CSV"));
    }
    decode_file(bytes).map_err(|cause| Error::in_file(path, cause))
}

/// Every line, with its cells as they are.
pub fn raw_lines(text: &str, separator: u8) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        (
            record.position().map_or(0, csv::Position::line),
            record.iter().map(str::to_owned).collect(),
        )
    })
}

/// The lines that hold a letter or a digit and are no comment, with their cells trimmed.
pub fn split(text: &str, separator: u8) -> Vec<Line> {
    let lines = raw_lines(text, separator)
        .map(|(line, cells)| (line, cells.iter().map(|cell| trimmed(cell).to_owned()).collect()));
    let is_filled = |(_, cells): &Line| {
        !cells[0].starts_with("# ") && cells.iter().any(|cell| !plain(cell).is_empty())
    };
    lines.filter(is_filled).collect()
}

pub fn trimmed(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// With a point or a comma before its decimals.
pub fn number(cell: &str) -> Option<f64> {
    trimmed(cell).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Data tools write the id 1001 as `1001.0` once its column has a gap.
pub fn without_point(id: String) -> String {
    let whole = id.strip_suffix(".0").filter(|whole| whole.bytes().all(|b| b.is_ascii_digit()));
    whole.map_or_else(|| id.clone(), str::to_owned)
}

/// Only the letters and digits, in lower case.
pub fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The same for all spellings of an id or an address. Spreadsheets drop an id's leading zeros.
pub fn id_key(id: &str) -> String {
    let id = without_point(id.trim().trim_start_matches('\'').to_lowercase());
    let is_number = id.len() > 1 && id.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { id.trim_start_matches('0').to_owned() } else { id }
}
