//! A buffered reader that knows its line and column.

use std::io::{self, BufRead, BufReader, Read};

/// The six bytes at which the ICPC format splits tokens.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// From 1.
    pub line: u64,
    /// In bytes, from 0.
    pub column: u64,
}

pub(super) struct Stream<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    place: Place,
}

impl<'a> Stream<'a> {
    pub fn new(reader: Box<dyn Read + 'a>) -> Self {
        Self {
            reader: BufReader::with_capacity(64 << 10, reader),
            place: Place { line: 1, column: 0 },
        }
    }

    pub fn place(&self) -> Place {
        self.place
    }

    /// Some of the unread bytes; none at the end.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Reads `count` of the bytes that [`Stream::ahead`] gave.
    pub fn consume(&mut self, count: usize) {
        let read = &self.reader.buffer()[..count];
        match read.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => {
                self.place.line += read.iter().filter(|&&byte| byte == b'\n').count() as u64;
                self.place.column = (count - last - 1) as u64;
            }
            None => self.place.column += count as u64,
        }
        self.reader.consume(count);
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<()> {
        self.read_while(wanted, u64::MAX, |_| ())
    }

    /// Reads up to `limit` bytes as long as they satisfy `wanted`, and hands them to `take`.
    pub fn read_while(
        &mut self,
        wanted: impl Fn(u8) -> bool,
        mut limit: u64,
        mut take: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let ahead = self.ahead()?;
            let ahead = &ahead[..limit.min(ahead.len() as u64) as usize];
            let end = ahead.iter().position(|&byte| !wanted(byte));
            let count = end.unwrap_or(ahead.len());
            take(&ahead[..count]);
            self.consume(count);
            limit -= count as u64;
            if end.is_some() || count == 0 {
                return Ok(());
            }
        }
    }
}
