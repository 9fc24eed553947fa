//! Bytes in a case's file that make a right program fail, and that cannot be mended without a guess.

use std::io::{self, Read};

use super::{Case, Problem};
use crate::checker::Checker;
use crate::{Content, Error};

const CHUNK: u64 = 64 << 10;

impl Problem {
    /// Refuses an input that programs would misread.
    pub fn require_plain_input(&self, input: &Content) -> Result<(), Error> {
        self.require_plain(input, true)
    }

    /// Refuses an answer that no program which prints ordinary text could match.
    pub fn require_plain_answer(&self, case: &Case, answer: &Content) -> Result<(), Error> {
        match &case.checker {
            // Only its moves count, and they are replayed before any use.
            Checker::Puzzle(_) => Ok(()),
            Checker::Tokens(rules) => self.require_plain(answer, rules.minds_spaces()),
            _ => self.require_plain(answer, true),
        }
    }

    fn require_plain(&self, content: &Content, minds_returns: bool) -> Result<(), Error> {
        if self.raw {
            return Ok(());
        }
        let flaw = content.open().and_then(|reader| first_flaw(reader, minds_returns));
        flaw.map_err(|cause| content.error(cause))?.map_or(Ok(()), |(line, flaw)| {
            Err(content.error(format!(
                "line {line}: {flaw}. Save the file as UTF-8 with ordinary line ends, or put `raw: true` in gridjudge.yaml if these very bytes are meant"
            )))
        })
    }
}

fn first_flaw(
    mut reader: impl Read,
    minds_returns: bool,
) -> io::Result<Option<(usize, &'static str)>> {
    let (mut bytes, mut line) = (Vec::new(), 1);
    loop {
        let is_last = (reader.by_ref().take(CHUNK).read_to_end(&mut bytes)? as u64) < CHUNK;
        // A character may go on in the next chunk.
        let (valid, is_broken) = match str::from_utf8(&bytes) {
            Ok(_) => (bytes.len(), false),
            Err(error) => (error.valid_up_to(), is_last || error.error_len().is_some()),
        };
        let control =
            memchr::memchr3(0, 0x1a, if minds_returns { b'\r' } else { 0 }, &bytes[..valid]);
        line += memchr::memchr_iter(b'\n', &bytes[..control.unwrap_or(valid)]).count();
        let flaw = match control.map(|at| bytes[at]) {
            Some(0) => "a NUL byte, as in UTF-16 without a byte-order mark",
            Some(b'\r') => {
                "a carriage return (CR) without a line feed, which most programs do not take for a line end"
            }
            Some(_) => "a DOS end-of-file mark (Ctrl-Z)",
            None if is_broken => "text in another encoding than UTF-8, such as Windows-1252",
            None if is_last => return Ok(None),
            None => {
                bytes.drain(..valid);
                continue;
            }
        };
        return Ok(Some((line, flaw)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_lie_across_two_chunks() {
        let mut bytes = format!("\n{}", "é".repeat(CHUNK as usize)).into_bytes();
        assert_eq!(first_flaw(&bytes[..], true).unwrap(), None);
        bytes.extend(b"\n\xc3");
        assert_eq!(first_flaw(&bytes[..], true).unwrap().unwrap().0, 3);
    }
}
