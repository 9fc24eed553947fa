//! Canvas's "Download Submissions", as `lib/content_zipper.rb` names it.
//!
//! An entry is `OWNER_[LATE_]USER_SERIAL_FILE`, with `text.html` or `link.html` in place of the
//! last two for what was typed in. Under anonymous grading it starts with `[LATE_]anon_CODE`.

use std::collections::{HashMap, HashSet};

use super::{System, Upload, is_number};

/// In one name alone, shorter numbers are more likely a week or an exercise than an id.
const MIN_ID_DIGITS: usize = 3;
const ANONYMOUS: &str = "anon_";
const CODE_LENGTH: usize = 5;

/// Reads all of a class's files at once, since only together do they show what they are.
pub(super) fn read<'a>(names: &[Option<&'a str>]) -> Vec<Option<Upload<'a>>> {
    let read_with = |min_digits| {
        let parse = |name| {
            anonymous(name)
                .or_else(|| named(name, MIN_ID_DIGITS))
                .or_else(|| named(name, min_digits))
        };
        Vec::from_iter(names.iter().map(|name| name.and_then(parse)))
    };
    // A young site has short numbers.
    let with_short_ids = read_with(1);
    let reads_all = with_short_ids.iter().flatten().count() == names.iter().flatten().count();
    if reads_all && is_consistent(&with_short_ids) {
        return with_short_ids;
    }
    let mut uploads = read_with(MIN_ID_DIGITS);
    if is_coincidence(&uploads) {
        for (upload, name) in uploads.iter_mut().zip(names) {
            *upload = name.and_then(anonymous);
        }
    }
    uploads
}

fn anonymous(entry: &str) -> Option<Upload<'_>> {
    let is_late = entry.starts_with("LATE_");
    let entry = entry.strip_prefix("LATE_").unwrap_or(entry);
    let (code, rest) = entry.strip_prefix(ANONYMOUS)?.split_once('_')?;
    let (serial, file) = serial_and_file(rest, 1)?;
    let owner = &entry[..ANONYMOUS.len() + code.len()];
    (code.len() == CODE_LENGTH && code.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .then_some(Upload { system: System::Canvas, owner, id: Some(code), file, serial, is_late })
}

fn named(entry: &str, min_digits: usize) -> Option<Upload<'_>> {
    let mut starts = Vec::from_iter(entry.match_indices('_').map(|(at, _)| at + 1));
    // A group's name may be a number, so the reading without any name comes second.
    starts.insert(starts.len().min(1), 0);
    starts.into_iter().find_map(|start| {
        let (id, rest) = entry[start..].split_once('_')?;
        let (serial, file) = serial_and_file(rest, min_digits)?;
        let owner = entry[..start].trim_end_matches('_');
        let on_time = ["_LATE", "_late"].iter().find_map(|mark| owner.strip_suffix(mark));
        let is_late = owner == "LATE" || on_time.is_some();
        let owner = if owner == "LATE" { "" } else { on_time.unwrap_or(owner) };
        let is_dated = is_date(owner) || (owner.is_empty() && is_date(id));
        let is_named = min_digits == MIN_ID_DIGITS || owner.starts_with(char::is_alphabetic);
        (is_number(id, min_digits) && is_named && !is_dated).then_some(Upload {
            system: System::Canvas,
            owner,
            id: Some(id),
            file,
            serial,
            is_late,
        })
    })
}

fn serial_and_file(rest: &str, min_digits: usize) -> Option<(Option<u64>, &str)> {
    match rest.split_once('_') {
        Some((serial, file)) if is_number(serial, min_digits) && !file.is_empty() => {
            Some((serial.parse().ok(), file))
        }
        _ => ["text.html", "link.html"].contains(&rest).then_some((None, rest)),
    }
}

/// Whether there are several owners, each with a name and a number of their own, and no two files
/// share a serial.
fn is_consistent(uploads: &[Option<Upload<'_>>]) -> bool {
    let (mut ids, mut owners, mut serials) = (HashMap::new(), HashMap::new(), HashSet::new());
    uploads.iter().flatten().all(|upload| {
        let is_short = upload.id.is_some_and(|id| id.len() < MIN_ID_DIGITS);
        (*ids.entry(upload.owner).or_insert(upload.id) == upload.id || !is_short)
            && *owners.entry(upload.id).or_insert(upload.owner) == upload.owner
            && upload.serial.is_none_or(|serial| serials.insert(serial))
    }) && ids.len() > 1
        && !is_coincidence(uploads)
}

/// Whether names that fit the pattern are really something like `COURSE_101_STUDENT_sum.py`.
/// Canvas does not repeat a name for one student, and one student is not a class.
fn is_coincidence(uploads: &[Option<Upload<'_>>]) -> bool {
    let all = Vec::from_iter(uploads.iter().flatten().filter(|upload| upload.serial.is_some()));
    let files: HashSet<_> =
        all.iter().map(|upload| (upload.owner, upload.id, upload.file)).collect();
    let owners: HashSet<_> = all.iter().map(|upload| (upload.owner, upload.id)).collect();
    let has_digit = || all[0].owner.contains(|letter: char| letter.is_ascii_digit());
    let is_lone = owners.len() == 1 && all.len() > 1 && (all.len() > 3 || has_digit());
    // One student's repeated name, in a class of many, is a second upload.
    let repeats = files.len() < all.len() && 2 * owners.len() <= all.len() - files.len() + 1;
    (is_lone || repeats) && !all.iter().any(|upload| without_uuid(upload.file).is_some())
}

fn is_date(text: &str) -> bool {
    text.len() == 8
        && is_number(text, 8)
        && text.starts_with("20")
        && &text[4..6] <= "12"
        && &text[6..] <= "31"
}

/// A name without the `-1` to `-7` that Canvas adds when it has seen the name before. Older
/// releases count on.
pub(super) fn without_count(file: &str) -> Option<String> {
    let (stem, extensions) = split(file);
    let (stem, count) = stem.rsplit_once('-')?;
    (is_number(count, 1) && count.len() <= 2 && !count.starts_with('0') && !stem.is_empty())
        .then(|| format!("{stem}{extensions}"))
}

/// A name without the `-UUID` that follows `-7`.
pub(super) fn without_uuid(file: &str) -> Option<String> {
    let (stem, extensions) = split(file);
    let mut parts = stem.rsplitn(6, '-');
    let is_hex = |part: &str, length| {
        part.len() == length && part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let has_uuid = [12, 4, 4, 4, 8]
        .iter()
        .all(|&length| parts.next().is_some_and(|part| is_hex(part, length)));
    parts.next().filter(|_| has_uuid).map(|stem| format!("{stem}{extensions}"))
}

/// Canvas puts its addition before all the extensions, as in `sum-1.test.js`.
pub(super) fn split(file: &str) -> (&str, &str) {
    let last_part = file.rfind('-').unwrap_or(0);
    file.split_at(file[last_part..].find('.').map_or(file.len(), |dot| last_part + dot))
}
