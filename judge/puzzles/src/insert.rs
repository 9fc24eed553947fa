//! Adds lines to a file as it was saved, and changes none of its bytes.

const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;
/// DOS ends a file with this.
const END_OF_FILE: u16 = 0x1a;

/// Puts each ASCII text below the line with its number, with that line's kind of end. The numbers
/// ascend, and count lines as the decoded file has them.
pub(crate) fn below_lines(saved: &[u8], additions: &[(usize, String)]) -> Vec<u8> {
    let file = Units::new(saved);
    let ends = file.line_ends();
    let (mut bytes, mut copied) = (Vec::with_capacity(saved.len()), 0);
    for (line, text) in additions {
        let line_end = match ends.get(line - 1).or(ends.last()) {
            Some(end) if file.get(end.start) == CR && file.get(end.end - 1) == LF => "\r\n",
            Some(end) if file.get(end.start) == CR => "\r",
            _ => "\n",
        };
        // The text goes before the line's own end, so a file that lacks its last one still does.
        let place = ends.get(line - 1).map_or_else(|| file.end(), |end| end.start) * file.width();
        bytes.extend(&saved[copied..place]);
        copied = place;
        for character in text.lines().flat_map(|line| line_end.bytes().chain(line.bytes())) {
            match file.order {
                None => bytes.push(character),
                Some(Order::Little) => bytes.extend([character, 0]),
                Some(Order::Big) => bytes.extend([0, character]),
            }
        }
    }
    bytes.extend(&saved[copied..]);
    bytes
}

#[derive(Clone, Copy)]
enum Order {
    Little,
    Big,
}

/// A file's code units. Every encoding that is read, but UTF-16, spells ASCII in single bytes and
/// uses no control byte within another character.
struct Units<'a> {
    bytes: &'a [u8],
    order: Option<Order>,
}

impl<'a> Units<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let order = match bytes {
            [0xff, 0xfe, ..] => Some(Order::Little),
            [0xfe, 0xff, ..] => Some(Order::Big),
            _ => None,
        };
        Self { bytes, order }
    }

    fn width(&self) -> usize {
        if self.order.is_some() { 2 } else { 1 }
    }

    fn get(&self, index: usize) -> u16 {
        let pair = || [self.bytes[2 * index], self.bytes[2 * index + 1]];
        match self.order {
            None => self.bytes[index].into(),
            Some(Order::Little) => u16::from_le_bytes(pair()),
            Some(Order::Big) => u16::from_be_bytes(pair()),
        }
    }

    /// Where the text stops.
    fn end(&self) -> usize {
        let last = (0..self.bytes.len() / self.width()).rfind(|&at| self.get(at) != END_OF_FILE);
        last.map_or(0, |last| last + 1)
    }

    /// Any CRs before an LF belong to it, and each other CR ends a line by itself.
    fn line_ends(&self) -> Vec<std::ops::Range<usize>> {
        let (mut ends, mut returns_from) = (Vec::new(), 0);
        let end = self.end();
        for at in 0..=end {
            match (at < end).then(|| self.get(at)) {
                Some(CR) => continue,
                Some(LF) => ends.push(returns_from..at + 1),
                _ => ends.extend((returns_from..at).map(|at| at..at + 1)),
            }
            returns_from = at + 1;
        }
        ends
    }
}
