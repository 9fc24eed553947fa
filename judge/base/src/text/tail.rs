//! The part of a program's standard error that is shown.

use super::shortened;

const SHOWN_LINES: usize = 12;

/// Each is shortened, and ends with a line end.
pub fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..]
        .iter()
        .map(|line| shortened(line, 300) + "\n")
        .collect()
}
