//! Solutions: recognising their notation, replaying them, and writing them.

use gridjudge_base::text::{ParseError, Scanner};

use super::vector::{self, Strides};
use super::{Claim, Level, Metric, Replay, lurd};
use crate::grid::Direction;
use crate::variant::{Author, Flaw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Letters, with capitals for pushes.
    Lurd,
    /// Offsets into the digit map.
    Cody,
}

/// Replays a solution as a person saved it: in either notation, with or without title and claim.
pub fn replay(level: &Level, text: &mut Scanner<'_>) -> Result<Replay, ParseError> {
    let notation = find_start(text);
    replay_as(level, text, notation, Author::Person, Replay::new(level))
}

/// Reads up to the first step of a person's solution, and tells its notation.
pub(super) fn find_start(text: &mut Scanner<'_>) -> Notation {
    skip_titles(text);
    recognise(text.ahead())
}

pub(super) fn replay_as(
    level: &Level,
    text: &mut Scanner<'_>,
    notation: Notation,
    author: Author,
    mut replay: Replay,
) -> Result<Replay, ParseError> {
    match notation {
        Notation::Cody => {
            vector::play(text, Strides::column_major(level.cody_rows()), author, &mut replay)?
        }
        Notation::Lurd => {
            if let Some((claim, length)) = leading_claim(text.ahead()) {
                replay.claim = Some(claim);
                text.advance(length);
            }
            lurd::play(text, author, &mut replay)?;
        }
    }
    Ok(replay)
}

/// Two numbers that both end in white space, so that neither is a run-length count.
pub(super) fn leading_claim(text: &[u8]) -> Option<(Claim, usize)> {
    let span = |from: usize, wanted: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| wanted(byte)).count()
    };
    let first = span(0, u8::is_ascii_digit);
    let end =
        span(span(first, |byte| byte.is_ascii_whitespace() || *byte == b'/'), u8::is_ascii_digit);
    let claim = str::from_utf8(&text[..end]).ok()?.parse().ok()?;
    text.get(end).is_none_or(u8::is_ascii_whitespace).then_some((claim, end))
}

fn recognise(start: &[u8]) -> Notation {
    let is_empty_solution =
        |(claim, end): (Claim, usize)| claim.moves == 0 && start[end..].trim_ascii().is_empty();
    let before_comment = start.split(|&byte| byte == b'%').next().unwrap_or_default();
    let is_numeric = |byte: &u8| !byte.is_ascii_alphabetic() || b"eE".contains(byte);
    // A remark after LURD may hold a bracket or an equals sign too.
    let before_remark = before_comment.split(|byte| b";#/".contains(byte)).next();
    let is_vector = before_remark.unwrap_or_default().iter().any(|byte| b"[=".contains(byte))
        || (before_comment.iter().all(|byte| is_numeric(byte) && *byte != b'(')
            && !start.is_empty()
            && !leading_claim(start).is_some_and(is_empty_solution));
    if is_vector { Notation::Cody } else { Notation::Lurd }
}

/// Skips comments and lines of prose above the moves, and a `Solution:` before them.
fn skip_titles(text: &mut Scanner<'_>) {
    loop {
        text.skip_comments();
        let ahead = text.ahead();
        let line = ahead.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if !is_title(line) {
            return;
        }
        let after_colon = line.iter().position(|&byte| byte == b':').map(|colon| colon + 1);
        let is_last_line = ahead[line.len()..].trim_ascii().is_empty();
        let holds_moves = |rest: &[u8]| {
            !is_title(rest) && rest.iter().any(|byte| byte.is_ascii_alphabetic() || *byte == b'[')
        };
        match after_colon {
            Some(start)
                if line[..start].to_ascii_lowercase().starts_with(b"solution")
                    && holds_moves(&line[start..]) =>
            {
                text.advance(start)
            }
            // Prose with nothing under it is a malformed solution, not an empty one.
            _ if is_last_line => return,
            _ => text.skip_line(),
        }
    }
}

/// A line in which a third of the letters, and at least two, are not steps.
pub(super) fn is_title(line: &[u8]) -> bool {
    let line = line.split(|&byte| byte == b'%').next().unwrap_or_default();
    let letters = || line.iter().filter(|byte| byte.is_ascii_alphabetic());
    let foreign = letters().filter(|&&byte| Direction::from_letter(byte).is_none()).count();
    // Taken for a title, a first cell of `NaN` would drop a step silently.
    let is_number = |word: &[u8]| {
        word.iter().all(|byte| b"0123456789+-.,;eE[]".contains(byte))
            || str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
    };
    let is_vector = line.contains(&b'=') || line.split(u8::is_ascii_whitespace).all(is_number);
    !is_vector && foreign >= 2 && foreign * 3 >= letters().count()
}

/// Steps that have been replayed to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Each with whether it pushes.
    steps: Vec<(Direction, bool)>,
    counts: Claim,
    cody_rows: usize,
}

impl Solution {
    /// Replays `steps`, and keeps them if they solve the level.
    pub fn checked(level: &Level, steps: &[Direction]) -> Result<Self, Flaw> {
        let mut replay = Replay::new(level);
        let steps = steps.iter().map_while(|&step| Some((step, replay.step(step)?))).collect();
        match replay.flaw() {
            Some(flaw) => Err(flaw),
            None => Ok(Self { steps, counts: replay.counts(), cody_rows: level.cody_rows() }),
        }
    }

    pub fn counts(&self) -> Claim {
        self.counts
    }

    pub fn steps(&self) -> impl Iterator<Item = Direction> {
        self.steps.iter().map(|&(direction, _)| direction)
    }

    pub fn cost(&self, metric: Metric) -> u64 {
        metric.cost(self.counts.moves, self.counts.pushes)
    }

    /// The steps on one line, never run-length encoded.
    pub fn write(&self, notation: Notation) -> String {
        let steps = self.steps.iter();
        match notation {
            Notation::Lurd => steps
                .map(
                    |&(step, pushes)| {
                        if pushes { step.letter() } else { step.letter().to_ascii_lowercase() }
                    },
                )
                .collect(),
            Notation::Cody => {
                let offsets = steps.map(|&(step, _)| {
                    Strides::column_major(self.cody_rows).offset(step).to_string()
                });
                format!("[{}]", offsets.collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The whole answer to the contest problem that uses this notation.
    pub fn answer(&self, notation: Notation) -> String {
        let Claim { moves, pushes } = self.counts;
        match notation {
            Notation::Lurd => format!("{moves} {pushes}\n{}\n", self.write(notation)),
            Notation::Cody => self.write(notation) + "\n",
        }
    }
}
