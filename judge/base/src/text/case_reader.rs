use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Streams a case file without its byte-order mark and without CRs before an LF.
/// It transcodes only after a UTF-16 mark; every other byte passes unchanged.
pub struct CaseReader<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    /// CRs whose fate the next other byte decides.
    held_returns: usize,
    /// CRs that proved to be data, and come before `ready`.
    owed_returns: usize,
    ready: io::Cursor<Vec<u8>>,
}

impl CaseReader<()> {
    /// A text as a case file of it would be read.
    pub fn text(text: &str) -> String {
        io::read_to_string(CaseReader::new(text.as_bytes()))
            .expect("only whole characters are dropped")
    }
}

impl<R: Read> CaseReader<R> {
    pub fn new(source: R) -> Self {
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { source, held_returns: 0, owed_returns: 0, ready: io::Cursor::default() }
    }

    /// Queues what survives of `chunk`.
    fn filter(&mut self, chunk: &[u8]) {
        let body_length = chunk.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1);
        let body = &chunk[..body_length];
        if let Some(&first) = body.iter().find(|&&byte| byte != b'\r') {
            self.owed_returns = if first == b'\n' { 0 } else { self.held_returns };
            self.held_returns = 0;
        }
        self.held_returns += chunk.len() - body_length;
        self.ready.set_position(0);
        let kept = self.ready.get_mut();
        kept.clear();
        for line in body.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\n") {
                Some(mut text) => {
                    while let Some(shorter) = text.strip_suffix(b"\r") {
                        text = shorter;
                    }
                    kept.extend_from_slice(text);
                    kept.push(b'\n');
                }
                None => kept.extend_from_slice(line),
            }
        }
    }
}

impl<R: Read> Read for CaseReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            if self.owed_returns > 0 {
                let count = self.owed_returns.min(buffer.len());
                buffer[..count].fill(b'\r');
                self.owed_returns -= count;
                return Ok(count);
            }
            let queued = self.ready.read(buffer)?;
            if queued > 0 {
                return Ok(queued);
            }
            let count = self.source.read(buffer)?;
            if self.held_returns == 0 && memchr::memchr(b'\r', &buffer[..count]).is_none() {
                return Ok(count);
            }
            match count {
                0 => self.owed_returns = std::mem::take(&mut self.held_returns),
                _ => self.filter(&buffer[..count]),
            }
        }
        Ok(0)
    }
}
