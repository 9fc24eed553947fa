//! Refuses a problem on which a right program could fail.

use std::io::{self, Read};

use gridjudge_base::{Content, Error};

use super::case::Case;
use super::checker::Checker;
use super::lock::JOURNAL;
use super::problem::Problem;

const CHUNK: u64 = 64 << 10;
/// What the sandbox lets a run keep in files.
const MAX_NAMED_OUTPUT_MIB: u64 = 64;

impl Problem {
    /// Refuses to go on while any of these cases cannot be judged.
    pub fn require_ready(&self, cases: &[&Case]) -> Result<(), Error> {
        self.require_settled()?;
        for case in cases {
            let missing = |path, kind| {
                let (name, regen) = (&case.name, self.regen_command());
                Error::in_file(path, format!("case {name} has no {kind} file; `{regen}` writes it"))
            };
            if !self.has_file(&case.input) {
                return Err(missing(&case.input, "input"));
            }
            self.require_plain_input(&self.file(&case.input))?;
            case.checker.validate_input(&self.file(&case.input))?;
            if !self.has_answer(case) {
                return Err(missing(&case.answer, "answer"));
            }
            self.require_plain_answer(case, &self.answer(case))?;
        }
        self.require_room(cases, self.limits.output_mib)
    }

    /// Refuses an output limit under which a right output would be `OLE`.
    pub fn require_room(&self, cases: &[&Case], output_mib: u64) -> Result<(), Error> {
        // To a problem's own checker, the answer may be a hint and no output.
        for case in cases.iter().filter(|case| !matches!(case.checker, Checker::Custom(_))) {
            let answer = self.answer(case);
            let size = answer.size()?;
            if size > MAX_NAMED_OUTPUT_MIB << 20 && self.submissions.named_files.output.is_some() {
                return Err(answer.error(format!("this answer is larger than the {MAX_NAMED_OUTPUT_MIB} MiB that a program may write to a file")));
            }
            if size > output_mib << 20 {
                let needed = size.div_ceil(1 << 20);
                return Err(answer.error(format!("this answer is larger than the output limit of {output_mib} MiB; raise the limit to {needed} MiB or more, or state none")));
            }
        }
        Ok(())
    }

    /// Refuses a folder in which `regen` has replaced only some of the files.
    pub fn require_settled(&self) -> Result<(), Error> {
        if self.root.join(JOURNAL).exists() {
            let regen = self.regen_command();
            return Err(Error::in_file(
                &self.root,
                format!("regen was interrupted here; `{regen}` finishes its work"),
            ));
        }
        Ok(())
    }

    /// Refuses an input that programs would misread.
    pub fn require_plain_input(&self, input: &Content) -> Result<(), Error> {
        self.require_plain(input, true)
    }

    /// Refuses an answer that no program which prints ordinary text could match.
    pub fn require_plain_answer(&self, case: &Case, answer: &Content) -> Result<(), Error> {
        match &case.checker {
            // Only its moves count, and they are replayed before any use.
            Checker::Puzzle(_) => Ok(()),
            Checker::Tokens(rules) => self.require_plain(answer, rules.space_change_sensitive),
            _ => self.require_plain(answer, true),
        }
    }

    fn require_plain(&self, content: &Content, minds_returns: bool) -> Result<(), Error> {
        if self.files.raw {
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
