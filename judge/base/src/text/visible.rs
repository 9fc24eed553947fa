use std::fmt::Write;

/// One line in which every byte can be seen: controls, invisible characters and broken UTF-8 are
/// escaped.
///
/// ```
/// use gridjudge_base::text::visible;
/// assert_eq!(visible(b"42\0\r\n\xff"), r"42\x00\r\n\xff");
/// assert_eq!(visible("\u{feff}é".as_bytes()), r"\u{feff}é");
/// ```
pub fn visible(bytes: &[u8]) -> String {
    escape(bytes, |_| false)
}

/// As [`visible`], but what belongs to the spelling of a name stays: joiners, marks of direction
/// and other scripts' spaces.
///
/// ```
/// use gridjudge_base::text::legible;
/// assert_eq!(legible("علی\u{200c}رضا 山田\u{3000}花子"), "علی\u{200c}رضا 山田\u{3000}花子");
/// assert_eq!(legible("a\u{202e}b\x1b\n"), r"a\u{202e}b\x1b\n");
/// ```
pub fn legible(text: &str) -> String {
    escape(text.as_bytes(), is_spelling)
}

/// As [`visible`], but line ends and tabs keep their meaning: for a compiler's messages.
pub fn printable(bytes: &[u8]) -> String {
    escape(bytes, |character| ['\n', '\t'].contains(&character))
}

/// As [`visible`], cut to about `limit` bytes.
pub fn clipped(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return visible(bytes);
    }
    let is_continuation = |at: &usize| bytes[*at] & 0xc0 == 0x80;
    let end = (limit.saturating_sub(3)..=limit).rev().find(|at| !is_continuation(at));
    visible(&bytes[..end.unwrap_or(limit)]) + "..."
}

/// A line of at most `limit` characters, and dots if it had more.
pub fn shortened(line: &str, limit: usize) -> String {
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}

/// Someone else's text for a spreadsheet: on one line, and never a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let text = legible(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A number with its noun: `1 move`, `2 pushes`.
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = match noun {
        _ if count == N::from(1) => "",
        _ if noun.ends_with(['x', 's']) || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

fn escape(bytes: &[u8], is_kept: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                _ if is_kept(character) => text.push(character),
                '\n' | '\r' | '\t' => text.extend(character.escape_default()),
                _ if character.is_ascii_control() => escape_byte(&mut text, character as u8),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for &byte in chunk.invalid() {
            escape_byte(&mut text, byte);
        }
    }
    text
}

fn escape_byte(text: &mut String, byte: u8) {
    write!(text, "\\x{byte:02x}").expect("a string accepts any text");
}

/// None of these ends a line or turns other text around.
fn is_spelling(character: char) -> bool {
    matches!(character, '\u{200c}'..='\u{200f}' | '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{2060}')
        || matches!(
            character,
            '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}'
        )
}

/// Controls, odd spaces, zero-width characters and those that reorder a line.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{feff}')
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}
