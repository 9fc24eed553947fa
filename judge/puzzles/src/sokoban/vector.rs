//! Cody's vectors: offsets into a column-major matrix with `nr` rows.

use gridjudge_base::text::{ParseError, Scanner};

use super::Replay;
use super::lurd::{MAX_STEPS, too_long};
use crate::grid::Direction;
use crate::variant::{Author, Illegal};

/// The offsets that a step to the right and a step down have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strides {
    /// The opposite is a step to the left.
    pub right: usize,
    /// The opposite is a step up.
    pub down: usize,
}

impl Strides {
    pub(super) fn column_major(rows: usize) -> Self {
        Self { right: rows, down: 1 }
    }

    pub(super) fn offset(self, direction: Direction) -> i64 {
        let (right, down) = (self.right as i64, self.down as i64);
        [-right, -down, right, down][direction as usize]
    }
}

/// Plays the rest of the text. After an illegal step it only checks the syntax.
pub(super) fn play(
    text: &mut Scanner<'_>,
    strides: Strides,
    author: Author,
    replay: &mut Replay,
) -> Result<(), ParseError> {
    skip_assignment(text);
    let bracketed = text.peek() == Some(b'[');
    text.advance(bracketed.into());
    for count in 0.. {
        skip_separators(text, author);
        match text.peek() {
            None if bracketed => return Err(text.error("the `[` is never closed")),
            None => break,
            Some(b']') if bracketed => return finish(text, author),
            Some(_) if count == MAX_STEPS => return Err(too_long(text)),
            Some(_) => step(read_number(text)?, strides, replay),
        }
    }
    Ok(())
}

/// Skips a leading `Moves =`.
fn skip_assignment(text: &mut Scanner<'_>) {
    text.skip_space();
    let name =
        text.ahead_while(|byte| byte.is_ascii_alphanumeric() || b"_ \t".contains(&byte)).len();
    if text.peek().is_some_and(|byte| byte.is_ascii_alphabetic())
        && text.ahead().get(name) == Some(&b'=')
    {
        text.advance(name + 1);
        text.skip_space();
    }
}

/// Skips white space, commas, semicolons, and MATLAB's comments and continuation marks.
/// A person's file may also have a spreadsheet's quotes and a Markdown fence.
fn skip_separators(text: &mut Scanner<'_>, author: Author) {
    let is_saved = author != Author::Program;
    loop {
        text.skip_while(|byte| {
            byte.is_ascii_whitespace() || b",;".contains(&byte) || (is_saved && byte == b'"')
        });
        let ahead = text.ahead();
        let is_fence = is_saved && ahead.starts_with(b"```");
        if !is_fence && !matches!(ahead, [b'%', ..] | [b'.', b'.', b'.', ..]) {
            return;
        }
        text.skip_line();
    }
}

fn finish(text: &mut Scanner<'_>, author: Author) -> Result<(), ParseError> {
    text.bump();
    // A transposed vector holds the same steps.
    text.skip_while(|byte| byte == b'\'');
    skip_separators(text, author);
    match text.peek() {
        Some(_) => Err(text.unexpected("nothing after the vector")),
        None => Ok(()),
    }
}

fn read_number(text: &mut Scanner<'_>) -> Result<f64, ParseError> {
    let word = text.ahead_while(|byte| !byte.is_ascii_whitespace() && !b",;]%\"".contains(&byte));
    let word = word.strip_suffix(b"...").unwrap_or(word);
    let length = word.len();
    let number = str::from_utf8(word).ok().and_then(|word| match word.strip_prefix('\u{2212}') {
        Some(after_minus_sign) => after_minus_sign.parse().ok().map(|number: f64| -number),
        None => word.parse().ok(),
    });
    let number = number.filter(|number| number.is_finite());
    let number = number.ok_or_else(|| text.unexpected("a number of the vector"))?;
    text.advance(length);
    Ok(number)
}

fn step(number: f64, strides: Strides, replay: &mut Replay) {
    match Direction::ALL.into_iter().find(|&direction| strides.offset(direction) as f64 == number) {
        Some(direction) => _ = replay.step(direction),
        None if replay.illegal.is_some() => {}
        None => {
            let rows = strides.right;
            let number =
                if number.abs() < 1e9 { number.to_string() } else { format!("{number:e}") };
            let reason = format!(
                "{number} is not a step: with {rows} rows, left is -{rows}, up -1, right {rows} and down 1"
            );
            let collision = Some([replay.game.player(); 2]);
            replay.illegal = Some(Illegal { step: replay.game.moves() + 1, reason, collision });
        }
    }
}
