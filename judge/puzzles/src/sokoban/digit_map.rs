//! Cody's digit maps: bare rows, MATLAB matrices, or what a spreadsheet saves.

use gridjudge_base::text::{self, Line, ParseError, counted};

use super::level::{DIGIT_SYMBOLS, Level, Row};
use super::{StoredLevel, StoredSolution};

/// No level is narrower, so shorter runs of digits are titles.
const MIN_WIDTH: usize = 3;

#[derive(Default)]
struct Block<'a> {
    title: Option<&'a str>,
    /// With digits for symbols.
    rows: Vec<Row<'a>>,
    /// Only blank lines part it from the block above.
    after_blank: bool,
    solutions: Vec<StoredSolution>,
}

pub(super) fn parse(text: &str) -> Vec<StoredLevel> {
    let mut maps: Vec<Block<'_>> = Vec::new();
    for block in blocks(text) {
        match maps.last_mut() {
            Some(map) if block.after_blank && map.is_continued_by(&block) => {
                map.rows.extend(block.rows);
                map.solutions.extend(block.solutions);
            }
            _ => maps.push(block),
        }
    }
    // A lone row beside real maps is a title such as `2024 edition`.
    if maps.iter().any(|map| map.rows.len() > 1) {
        maps.retain(|map| map.rows.len() > 1);
    }
    let lines: Vec<Line<'_>> = text::lines(text).collect();
    maps.into_iter().map(|map| map.into_level(&lines)).collect()
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    let mut next = Some(Block::default());
    for line in text::lines(text) {
        let (rows, closes) = rows_of(line.text);
        let is_comment = line.text.trim_start().starts_with(['%', '#']);
        if !rows.is_empty() {
            blocks.extend(next.take());
            let block = blocks.last_mut().expect("the first row opens a block");
            block.rows.extend(rows.into_iter().map(|symbols| Row { line, symbols }));
        } else if line.text.trim_matches([',', ';', ' ', '\t']).is_empty() {
            next.get_or_insert(Block { after_blank: true, ..Block::default() });
        } else if next.is_some() || !is_comment {
            let block = next.get_or_insert_default();
            block.after_blank = false;
            let title = line.text.trim_matches(['%', '#', ';', ',', ' ', '\t']);
            if title.contains(char::is_alphanumeric) && !title.contains('=') {
                block.title = Some(title);
            }
        }
        if let (Some(block), Some(text)) = (blocks.last_mut(), stored_vector(line.text)) {
            block.solutions.push(StoredSolution::new(line.number, text.to_owned()));
        }
        if closes {
            next.get_or_insert_default().after_blank = false;
        }
    }
    blocks
}

/// The `Moves=[5]` that Cody's statement writes beside its map.
fn stored_vector(text: &str) -> Option<&str> {
    let start = text.to_ascii_lowercase().find("moves")?;
    let value = text[start + "moves".len()..].trim_start().strip_prefix('=')?.trim_start();
    Some(&value[..=value.find(']').filter(|_| value.starts_with('['))?])
}

/// The rows on one line, and whether a `]` closes the matrix after them.
fn rows_of(text: &str) -> (Vec<Vec<u8>>, bool) {
    let mut rest = text.trim_start();
    if let Some((name, value)) = rest.split_once('=')
        && name.starts_with(char::is_alphabetic)
        && !name.to_ascii_lowercase().contains("move")
    {
        rest = value;
    }
    rest = rest.trim_start().trim_start_matches('[');
    let mut rows = Vec::new();
    while let Some((row, after)) = leading_row(rest) {
        rows.push(row);
        rest = after.trim_start();
        match rest.strip_prefix(';') {
            Some(more) => rest = more,
            None => break,
        }
    }
    // Semicolons between single digits part columns, as some spreadsheets write them.
    if rows.iter().all(|row| row.len() == 1) {
        rows = vec![rows.concat()];
    }
    if rows[0].len() < MIN_WIDTH {
        rows.clear();
    }
    (rows, rest.trim_start().starts_with(']'))
}

/// One run of digits, or digits that all stand apart; then the rest of the text.
fn leading_row(text: &str) -> Option<(Vec<u8>, &str)> {
    let is_separator = |c: char| c.is_whitespace() || ",'\"".contains(c);
    let mut row = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    loop {
        let end = rest.find(|c: char| is_separator(c) || ";]%".contains(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end);
        let after = after.trim_start_matches(is_separator);
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        if row.is_empty() && digits >= MIN_WIDTH {
            let run = word.bytes().take(digits).map(|digit| digit - b'0').collect();
            return Some((run, if digits == word.len() { after } else { "" }));
        }
        match word.parse::<f64>() {
            Ok(value) if digits > 0 && value.fract() == 0.0 => row.push(value as u8),
            _ => return (!row.is_empty()).then_some((row, rest)),
        }
        rest = after;
    }
}

impl Block<'_> {
    /// Blank lines part two maps only where one has ended and another has content.
    fn is_continued_by(&self, below: &Self) -> bool {
        let is_wall = |row: &Row<'_>| row.symbols.iter().all(|&digit| digit == 1);
        let is_whole = self.rows.last().is_some_and(is_wall) && !self.rows.iter().all(is_wall);
        let same_width = self.rows[0].symbols.len() == below.rows[0].symbols.len();
        same_width && (!is_whole || below.rows.iter().all(is_wall))
    }

    fn into_level(mut self, lines: &[Line<'_>]) -> StoredLevel {
        // A title that starts with a number, straight above its map.
        if let [first, second, ..] = &self.rows[..]
            && first.symbols.len() != second.symbols.len()
            && first.symbols.iter().any(|&digit| digit != 1)
        {
            self.title = Some(self.rows.remove(0).line.text.trim());
        }
        StoredLevel {
            line: self.rows[0].line.number,
            last_line: self.rows[self.rows.len() - 1].line.number,
            touches_next: false,
            title: self.title.map(str::to_owned),
            level: check_ends(&self.rows, lines).and_then(|()| level(self.rows)),
            solutions: self.solutions,
        }
    }
}

/// Taken for a title or a note, a row of wall with one bad cell would change `nr` silently.
fn check_ends(rows: &[Row<'_>], lines: &[Line<'_>]) -> Result<(), ParseError> {
    let is_spoilt_row = |line: &&Line<'_>| {
        line.text.matches(['1', '１']).count() + 1 >= rows[0].symbols.len()
            && !line.text.trim_start().starts_with('%')
            && !line.text.contains('=')
            && rows_of(line.text).0.is_empty()
    };
    let above = lines[..rows[0].line.number - 1].last();
    let below = lines.get(rows[rows.len() - 1].line.number);
    match above.into_iter().chain(below).find(is_spoilt_row) {
        Some(line) => Err(line.error("this row of the map holds something that is not a digit")),
        None => Ok(()),
    }
}

fn level(mut rows: Vec<Row<'_>>) -> Result<Level, ParseError> {
    let width = rows[0].symbols.len();
    for Row { line, symbols } in &mut rows {
        if symbols.len() != width {
            let found = counted(symbols.len(), "digit");
            return Err(line.error(format!("this row has {found}, but the first has {width}")));
        }
        for digit in symbols {
            *digit = match DIGIT_SYMBOLS.get(usize::from(*digit)) {
                Some(&symbol) if symbol != b'?' => symbol,
                _ => return Err(line.error(format!("{digit} is not a square: use 0 to 5, and 7"))),
            };
        }
    }
    Level::new(&rows, true)
}
