//! The rows of an XSB board, plain or run-length encoded.

use gridjudge_base::text::{Line, ParseError, visible};

use super::level::{Level, MAX_SIDE, Row, too_large};

const MAX_NESTING: usize = 32;

/// What one line could be, before its neighbours are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Row,
    /// Floor, perhaps with goals: a row only between other rows.
    Filler,
    /// Walls at both ends, and something foreign between them.
    Damaged,
    Other,
}

pub(super) fn classify(text: &str) -> Kind {
    let text = text.trim_start();
    let core = text.trim_matches(['-', '_', ' ', '|']);
    let all_known = text.bytes().all(|byte| symbol(byte).is_some() || is_encoding(byte));
    // `#12` is a title: no row ends in a count.
    if all_known && !text.is_empty() && !text.ends_with(|c: char| c.is_ascii_digit()) {
        if text.contains(['#', '@', '$', '*']) {
            return Kind::Row;
        }
        if !text.contains(|c: char| c.is_ascii_alphabetic()) && !text.starts_with(['(', '+']) {
            let is_numbering =
                core.starts_with(|c: char| c.is_ascii_digit()) && core.ends_with('.');
            return if is_numbering { Kind::Other } else { Kind::Filler };
        }
    }
    if core.len() > 2 && core.starts_with('#') && core.ends_with('#') {
        return Kind::Damaged;
    }
    Kind::Other
}

/// Whether a block of rows is meant as a level, and is not a rule, banner or ornament.
pub(super) fn is_level(lines: &[Line<'_>]) -> bool {
    let has = |symbols: &[char]| lines.iter().any(|line| line.text.contains(symbols));
    let is_clean = |line: &Line<'_>| classify(line.text) != Kind::Damaged;
    let has_room = |line: &Line<'_>| {
        is_clean(line)
            && line
                .text
                .trim_matches([' ', '\t', '-', '_', '|'])
                .contains([' ', '-', '_', '.', '*'])
    };
    let has_player_letter = |line: &Line<'_>| is_clean(line) && line.text.contains(['p', 'P']);
    has(&['@', '$'])
        || (has(&['#']) && lines.iter().any(has_player_letter))
        || (has(&['#'])
            && lines.len() >= 3
            && lines.iter().all(is_clean)
            && lines.iter().any(has_room))
}

pub(super) fn parse_level(lines: &[Line<'_>]) -> Result<Level, ParseError> {
    // Tabs that indent every row alike shift nothing. Any other tab has an unknown width.
    let tabs = |line: &Line<'_>| line.text.bytes().take_while(|&byte| byte == b'\t').count();
    let indent = lines.iter().map(tabs).min().unwrap_or(0);
    let mut rows = Vec::new();
    for &line in lines {
        let mut offset = indent;
        for encoded in line.text[indent..].trim_end_matches('|').split('|') {
            if rows.len() == MAX_SIDE {
                return Err(too_large(line));
            }
            rows.push(Row { line, symbols: expand(line, offset, encoded)? });
            offset += encoded.len() + 1;
        }
    }
    Level::new(&rows, false)
}

fn symbol(byte: u8) -> Option<u8> {
    match byte {
        b' ' | b'-' | b'_' => Some(b' '),
        b'#' | b'@' | b'+' | b'$' | b'*' | b'.' => Some(byte),
        b'p' => Some(b'@'),
        b'P' => Some(b'+'),
        b'b' => Some(b'$'),
        b'B' => Some(b'*'),
        _ => None,
    }
}

fn is_encoding(byte: u8) -> bool {
    byte.is_ascii_digit() || b"()|".contains(&byte)
}

/// Decodes one row, which starts `start` bytes into its line.
fn expand(line: Line<'_>, start: usize, encoded: &str) -> Result<Vec<u8>, ParseError> {
    let mut row = Vec::new();
    let mut open_groups: Vec<(usize, usize)> = Vec::new();
    let mut count: Option<usize> = None;
    for (offset, character) in encoded.char_indices() {
        let fail = |cause: &str| Err(line.error_at(start + offset, cause));
        let (from, times) = match (character, u8::try_from(character).ok().and_then(symbol)) {
            ('0'..='9', _) => {
                let digit = character as usize - '0' as usize;
                count = Some((count.unwrap_or(0) * 10 + digit).min(MAX_SIDE + 1));
                continue;
            }
            _ if count == Some(0) => return fail("a run-length count must be at least 1"),
            ('(', _) if open_groups.len() == MAX_NESTING => return fail("groups nest too deeply"),
            ('(', _) => {
                open_groups.push((row.len(), count.take().unwrap_or(1)));
                continue;
            }
            (')', _) => match open_groups.pop() {
                None => return fail("this `)` closes no group"),
                Some(_) if count.is_some() => return fail("a count has nothing to repeat"),
                Some((from, _)) if from == row.len() => return fail("an empty run-length group"),
                Some(group) => group,
            },
            (_, Some(symbol)) => {
                row.push(symbol);
                (row.len() - 1, count.take().unwrap_or(1))
            }
            ('\t', _) => return fail("a tab in a board has no known width: use spaces or `-`"),
            _ => {
                let shown = visible(character.to_string().as_bytes());
                return fail(&format!("`{shown}` is not a square: use `#@+$*.` and spaces"));
            }
        };
        let end = row.len();
        if from + (end - from) * times > MAX_SIDE {
            return Err(too_large(line));
        }
        for _ in 1..times {
            row.extend_from_within(from..end);
        }
    }
    match (count, open_groups.is_empty()) {
        (Some(_), _) => Err(line.error("a count at the end of a row has nothing to repeat")),
        (_, false) => Err(line.error("a `(` is never closed")),
        _ => Ok(row),
    }
}
