//! LURD with run-length counts, streamed: only the outermost open group is ever held.

use gridjudge_base::text::{ParseError, Scanner};

use crate::grid::Direction;
use crate::variant::Author;

/// The most steps that a solution may have, once expanded.
pub const MAX_STEPS: u64 = 100_000_000;
const MAX_NESTING: usize = 100;
/// The most letters and inner groups that one pair of parentheses may hold.
const MAX_GROUP_ITEMS: usize = 1 << 20;

/// What takes the steps.
pub(super) trait Player {
    fn lettered_step(&mut self, direction: Direction, capital: bool);

    /// Whether a step was illegal, so that later ones change nothing.
    fn has_failed(&self) -> bool;

    /// Takes a byte that opens or closes a jump, if it is one.
    fn take_bracket(&mut self, _byte: u8) -> bool {
        false
    }
}

enum Item {
    Letter {
        count: u32,
        letter: u8,
    },
    /// Repeats the `length` items that follow.
    Group {
        count: u32,
        length: usize,
    },
}

/// Plays the rest of the text. After an illegal step it only checks the syntax.
pub(super) fn play(
    text: &mut Scanner<'_>,
    author: Author,
    replay: &mut impl Player,
) -> Result<(), ParseError> {
    let mut total = 0;
    let mut items = Vec::new();
    while let Some(byte) = text.peek() {
        if let Some(direction) = Direction::from_letter(byte).filter(|_| total < MAX_STEPS) {
            total += 1;
            replay.lettered_step(direction, byte.is_ascii_uppercase());
            text.bump();
        } else if byte.is_ascii_whitespace() || replay.take_bracket(byte) {
            text.bump();
        } else if author != Author::Program && text.at_comment() {
            text.skip_line();
        } else {
            items.clear();
            total += read_item(text, &mut items, MAX_STEPS - total, 0)?;
            play_items(&items, replay);
        }
    }
    Ok(())
}

/// Reads a counted letter or group, and gives its expanded length, which is at most `room`.
fn read_item(
    text: &mut Scanner<'_>,
    items: &mut Vec<Item>,
    room: u64,
    depth: usize,
) -> Result<u64, ParseError> {
    let count = read_count(text)?;
    if u64::from(count) > room {
        return Err(too_long(text));
    }
    if items.len() == MAX_GROUP_ITEMS {
        return Err(text.error(format!("a group holds more than {MAX_GROUP_ITEMS} items")));
    }
    match text.peek() {
        Some(letter) if Direction::from_letter(letter).is_some() => {
            text.bump();
            items.push(Item::Letter { count, letter });
            Ok(count.into())
        }
        Some(b'(') if depth == MAX_NESTING => {
            Err(text.error(format!("groups nest more than {MAX_NESTING} deep")))
        }
        Some(b'(') => {
            text.bump();
            // Kept as items, pointless parentheses would multiply the cost of every step in them.
            if count == 1 {
                return read_group(text, items, room, depth + 1);
            }
            let start = items.len();
            items.push(Item::Group { count, length: 0 });
            let steps = read_group(text, items, room / u64::from(count), depth + 1)?;
            items[start] = Item::Group { count, length: items.len() - start - 1 };
            Ok(steps * u64::from(count))
        }
        _ => Err(text.unexpected("a step (l, u, r or d)")),
    }
}

fn read_group(
    text: &mut Scanner<'_>,
    items: &mut Vec<Item>,
    room: u64,
    depth: usize,
) -> Result<u64, ParseError> {
    let mut steps = 0;
    loop {
        text.skip_space();
        match text.peek() {
            None => return Err(text.error("a `(` is never closed")),
            Some(b')') if steps == 0 => return Err(text.error("an empty run-length group")),
            Some(b')') => {
                text.bump();
                return Ok(steps);
            }
            Some(_) => steps += read_item(text, items, room - steps, depth)?,
        }
    }
}

/// The count ahead, or 1. Lines wrap anywhere, even between its digits.
fn read_count(text: &mut Scanner<'_>) -> Result<u32, ParseError> {
    let mut count = None;
    while let Some(digit @ b'0'..=b'9') = text.peek() {
        let value = count.unwrap_or(0) * 10 + u32::from(digit - b'0');
        if u64::from(value) > MAX_STEPS {
            return Err(too_long(text));
        }
        count = Some(value);
        text.bump();
        text.skip_space();
    }
    match count {
        Some(0) => Err(text.error("a run-length count must be at least 1")),
        _ => Ok(count.unwrap_or(1)),
    }
}

pub(super) fn too_long(text: &mut Scanner<'_>) -> ParseError {
    text.error(format!(
        "the solution expands past the limit of {} million steps",
        MAX_STEPS / 1_000_000
    ))
}

fn play_items(mut items: &[Item], replay: &mut impl Player) {
    while let Some((item, rest)) = items.split_first() {
        let (count, body) = match *item {
            Item::Letter { count, .. } => (count, &rest[..0]),
            Item::Group { count, length } => (count, &rest[..length]),
        };
        for _ in 0..count {
            match *item {
                _ if replay.has_failed() => return,
                Item::Letter { letter, .. } => {
                    let direction = Direction::from_letter(letter).expect("checked when read");
                    replay.lettered_step(direction, letter.is_ascii_uppercase());
                }
                Item::Group { .. } => play_items(body, replay),
            }
        }
        items = &rest[body.len()..];
    }
}
