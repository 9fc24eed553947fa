//! The addresses that hold names.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

/// For one part of a path, or a value in a query.
pub fn escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn problem(name: &str) -> String {
    format!("/problems/{}", escaped(name))
}

pub fn contest(id: &str) -> String {
    format!("/contests/{}", escaped(id))
}

pub fn file(problem_name: &str, name: &str) -> String {
    format!("{}/files/{}", problem(problem_name), utf8_percent_encode(name, RESERVED_IN_PATH))
}

pub fn board(problem_name: &str, case: &str) -> String {
    format!("{}/play/{}", problem(problem_name), utf8_percent_encode(case, RESERVED_IN_PATH))
}

pub fn login(next: &str) -> String {
    format!("/login?next={}", escaped(next))
}
