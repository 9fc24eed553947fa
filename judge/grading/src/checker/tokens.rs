//! The ICPC format's default output validator.

use std::io;

use gridjudge_puzzles::text::clipped;

use super::stream::{Place, Stream, is_space};
use super::tolerance::{Number, Tolerance};
use super::{Difference, squeeze};
use crate::Content;
use crate::yaml::unknown;

/// Longer tokens are compared a piece at a time, and never as numbers.
const PIECE: usize = 64 << 10;
const SHOWN: usize = 40;
const FLAGS: [&str; 6] = [
    "case_sensitive",
    "ignore_case",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// The flags of the `tokens` checker.
#[derive(Clone, Debug, Default)]
pub struct TokenRules {
    case_sensitive: bool,
    space_change_sensitive: bool,
    tolerance: Tolerance,
}

/// The flags, each after a space.
impl std::fmt::Display for TokenRules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let switches =
            [("case", self.case_sensitive), ("space_change", self.space_change_sensitive)];
        for (name, _) in switches.iter().filter(|(_, is_on)| *is_on) {
            write!(f, " {name}_sensitive")?;
        }
        for (name, bound) in
            [("absolute", &self.tolerance.absolute), ("relative", &self.tolerance.relative)]
        {
            bound
                .iter()
                .try_for_each(|bound| write!(f, " float_{name}_tolerance {}", bound.text))?;
        }
        Ok(())
    }
}

/// One side of the comparison, with the piece that it read last.
struct Side<'a> {
    stream: Stream<'a>,
    piece: Vec<u8>,
    piece_start: Place,
}

impl TokenRules {
    /// Adds flags as the ICPC format writes them. A later tolerance replaces an earlier one.
    pub fn with_flags(mut self, flags: &[impl AsRef<str>]) -> Result<Self, String> {
        let mut words = flags.iter().map(AsRef::as_ref);
        while let Some(flag) = words.next() {
            let mut bound = || {
                let number = words.next().and_then(|word| Number::parse(word.as_bytes()));
                number
                    .filter(Number::is_bound)
                    .map(Some)
                    .ok_or_else(|| format!("`{flag}` needs a number from 0 after it"))
            };
            match flag {
                "case_sensitive" => self.case_sensitive = true,
                "ignore_case" => self.case_sensitive = false,
                "space_change_sensitive" => self.space_change_sensitive = true,
                "float_absolute_tolerance" => self.tolerance.absolute = bound()?,
                "float_relative_tolerance" => self.tolerance.relative = bound()?,
                "float_tolerance" => {
                    self.tolerance.absolute = bound()?;
                    self.tolerance.relative.clone_from(&self.tolerance.absolute);
                }
                _ => return Err(unknown("flag", flag, &FLAGS)),
            }
        }
        Ok(self)
    }

    pub(crate) fn case_sensitive() -> Self {
        Self { case_sensitive: true, ..Self::default() }
    }

    /// Whether it tells one kind of white space from another.
    pub(crate) fn minds_spaces(&self) -> bool {
        self.space_change_sensitive
    }

    pub(super) fn strictest(&self) -> Self {
        Self { space_change_sensitive: self.space_change_sensitive, ..Self::case_sensitive() }
    }

    /// A fast test that settles most right outputs. A no from it settles nothing.
    pub(super) fn surely_accepts(&self, answer: &Content, output: &Content) -> io::Result<bool> {
        Ok(!self.space_change_sensitive
            && squeeze::same_tokens(answer.open()?, output.open()?, !self.case_sensitive)?)
    }

    pub(super) fn first_difference(
        &self,
        streams: (Stream<'_>, Stream<'_>),
    ) -> io::Result<Option<Difference>> {
        let [mut answer, mut output] = [streams.0, streams.1].map(|stream| Side {
            piece: Vec::new(),
            piece_start: stream.place(),
            stream,
        });
        for token in 1_u64.. {
            if !self.space_change_sensitive {
                answer.stream.skip_while(is_space)?;
                output.stream.skip_while(is_space)?;
            } else if read_runs(&mut answer, &mut output, is_space, false)?.is_some() {
                let [expected, found] = [&answer, &output].map(|side| side.quoted("none"));
                return Ok(Some(difference(
                    &answer,
                    &output,
                    format!("expected the white space {expected}, found {found}"),
                )));
            }
            let Some(is_whole) =
                read_runs(&mut answer, &mut output, |byte| !is_space(byte), !self.case_sensitive)?
            else {
                if answer.stream.peek()?.is_none() && output.stream.peek()?.is_none() {
                    break;
                }
                continue;
            };
            let number =
                Number::parse(&answer.piece).filter(|_| is_whole && self.tolerance.is_set());
            let remark = match (&number, number.as_ref().and_then(|_| Number::parse(&output.piece)))
            {
                (Some(expected), Some(found)) if self.tolerance.allows(expected, &found) => {
                    continue;
                }
                (Some(_), Some(_)) => ", which is outside the tolerance",
                (Some(_), None) if !output.piece.is_empty() => ", which is not a number",
                _ if answer.piece.eq_ignore_ascii_case(&output.piece) => {
                    "; letter case counts, unless the checker has the flag `ignore_case`"
                }
                _ => "",
            };
            let [expected, found] =
                [&answer, &output].map(|side| side.quoted("the end of the output"));
            return Ok(Some(difference(
                &answer,
                &output,
                format!("token {token}: expected {expected}, found {found}{remark}"),
            )));
        }
        Ok(None)
    }
}

/// Reads a run of `wanted` bytes from both sides. If the runs differ, tells whether the pieces
/// that were read last are the whole runs.
fn read_runs<'a>(
    answer: &mut Side<'a>,
    output: &mut Side<'a>,
    wanted: impl Fn(u8) -> bool,
    fold_case: bool,
) -> io::Result<Option<bool>> {
    let mut is_first = true;
    loop {
        for Side { stream, piece, piece_start } in [&mut *answer, &mut *output] {
            piece.clear();
            *piece_start = stream.place();
            stream.read_while(&wanted, PIECE as u64, |bytes| piece.extend_from_slice(bytes))?;
        }
        let is_short = answer.piece.len() < PIECE && output.piece.len() < PIECE;
        if answer.piece != output.piece
            && !(fold_case && answer.piece.eq_ignore_ascii_case(&output.piece))
        {
            return Ok(Some(is_first && is_short));
        }
        if is_short {
            return Ok(None);
        }
        is_first = false;
    }
}

fn difference(answer: &Side<'_>, output: &Side<'_>, cause: String) -> Difference {
    let same =
        answer.piece.iter().zip(&output.piece).take_while(|(one, other)| one == other).count()
            as u64;
    let [in_answer, in_output] = [answer, output]
        .map(|side| Place { column: side.piece_start.column + same, ..side.piece_start });
    let message = match output.piece.is_empty() {
        true => cause,
        false => format!("line {}, {cause}", in_output.line),
    };
    Difference { message, in_answer, in_output }
}

impl Side<'_> {
    fn quoted(&self, if_empty: &str) -> String {
        if self.piece.is_empty() {
            if_empty.to_owned()
        } else {
            format!("`{}`", clipped(&self.piece, SHOWN))
        }
    }
}
