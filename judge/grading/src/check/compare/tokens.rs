//! The ICPC format's default output validator.

use std::io;

use gridjudge_base::Content;
use gridjudge_base::text::clipped;
use gridjudge_problem::{Number, TokenRules};

use super::stream::{Place, Stream, is_space};
use super::{Difference, squeeze};

/// Longer tokens are compared a piece at a time, and never as numbers.
const PIECE: usize = 64 << 10;
const SHOWN: usize = 40;
/// One side of the comparison, with the piece that it read last.
struct Side<'a> {
    stream: Stream<'a>,
    piece: Vec<u8>,
    piece_start: Place,
}

/// A fast test that settles most right outputs. A no from it settles nothing.
pub(super) fn surely_accepts(
    rules: &TokenRules,
    answer: &Content,
    output: &Content,
) -> io::Result<bool> {
    Ok(!rules.space_change_sensitive
        && squeeze::same_tokens(answer.open()?, output.open()?, !rules.case_sensitive)?)
}

pub(super) fn first_difference(
    rules: &TokenRules,
    streams: (Stream<'_>, Stream<'_>),
) -> io::Result<Option<Difference>> {
    let [mut answer, mut output] = [streams.0, streams.1].map(Side::new);
    for token in 1_u64.. {
        if !rules.space_change_sensitive {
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
            read_runs(&mut answer, &mut output, |byte| !is_space(byte), !rules.case_sensitive)?
        else {
            if answer.stream.peek()?.is_none() && output.stream.peek()?.is_none() {
                break;
            }
            continue;
        };
        let number = Number::parse(&answer.piece).filter(|_| is_whole && rules.tolerance.is_set());
        let remark = match (&number, number.as_ref().and_then(|_| Number::parse(&output.piece))) {
            (Some(expected), Some(found)) if rules.tolerance.allows(expected, &found) => {
                continue;
            }
            (Some(_), Some(_)) => ", which is outside the tolerance",
            (Some(_), None) if !output.piece.is_empty() => ", which is not a number",
            _ if answer.piece.eq_ignore_ascii_case(&output.piece) => {
                "; letter case counts, unless the checker has the flag `ignore_case`"
            }
            _ => "",
        };
        let [expected, found] = [&answer, &output].map(|side| side.quoted("the end of the output"));
        return Ok(Some(difference(
            &answer,
            &output,
            format!("token {token}: expected {expected}, found {found}{remark}"),
        )));
    }
    Ok(None)
}

/// Whether `accepts` holds for each pair of words that differ in more than letter case.
pub(in crate::check) fn differing_words(
    answer: &Content,
    output: &Content,
    mut accepts: impl FnMut(&[u8], &[u8]) -> bool,
) -> io::Result<bool> {
    let [mut answer, mut output] = [answer.open()?, output.open()?].map(Stream::new).map(Side::new);
    loop {
        answer.stream.skip_while(is_space)?;
        output.stream.skip_while(is_space)?;
        match read_runs(&mut answer, &mut output, |byte| !is_space(byte), true)? {
            Some(is_whole) if !(is_whole && accepts(&answer.piece, &output.piece)) => {
                return Ok(false);
            }
            None if answer.stream.peek()?.is_none() && output.stream.peek()?.is_none() => {
                return Ok(true);
            }
            _ => {}
        }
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

impl<'a> Side<'a> {
    fn new(stream: Stream<'a>) -> Self {
        Self { piece: Vec::new(), piece_start: stream.place(), stream }
    }

    fn quoted(&self, if_empty: &str) -> String {
        if self.piece.is_empty() {
            if_empty.to_owned()
        } else {
            format!("`{}`", clipped(&self.piece, SHOWN))
        }
    }
}
