//! The input format: an optional count, then a header and rows for each board.

use gridjudge_base::text::{self, Line, ParseError, counted, visible};

use super::board::{Board, EMPTY, MAX_SIDE, MAX_SQUARES, WALL};
use crate::grid::{Grid, Point};

const HEADER_FORM: &str = "field WIDTH by HEIGHT ; move TILE to X : Y";

/// Reads every board of a file. Titles and comments may stand between boards.
pub fn parse_boards(text: &str) -> Result<Vec<Board>, ParseError> {
    let mut lines = text::lines(text).filter(|line| !is_blank_or_comment(line.text)).peekable();
    let mut announced: Option<(Line<'_>, usize)> = None;
    let mut boards: Vec<Board> = Vec::new();
    let mut last_row = 0;
    while let Some(line) = lines.next() {
        if is_header(line.text) {
            if let Some((_, count)) = announced.filter(|(_, count)| *count == boards.len()) {
                let cause = format!("more boards than the {count} that the first line announces");
                return Err(line.error(cause));
            }
            let header = Header::parse(line)?;
            let rows: Vec<Line<'_>> = std::iter::from_fn(|| lines.next_if(|l| !is_header(l.text)))
                .take(header.height)
                .collect();
            boards.push(header.board(&rows)?);
            last_row = rows.last().map_or(0, |row| row.number);
        } else if let (None, Ok(count)) = (boards.last(), line.text.trim().parse()) {
            announced = Some((line, count));
        } else if let Some(board) = boards.last()
            && is_extra_row(line, board, last_row, lines.peek())
        {
            let height = board.squares().height();
            return Err(line.error(format!("more rows than the {height} that the header gives")));
        } else if has_row_shape(line.text) && line.text.trim_end_matches('.').contains('.') {
            return Err(line.error(format!("a row without a header: expected `{HEADER_FORM}`")));
        }
    }
    match announced {
        Some((line, count)) if count != boards.len() => Err(line.error(format!(
            "fewer boards than announced: expected {count}, found {}",
            boards.len()
        ))),
        _ if boards.is_empty() => {
            Err(text::nothing_found(text, &format!("no board found; one starts `{HEADER_FORM}`")))
        }
        _ => Ok(boards),
    }
}

pub fn write_boards(boards: &[Board]) -> String {
    boards.iter().fold(format!("{}\n", boards.len()), |text, board| text + &board.to_string())
}

/// Whether the text is meant as boards, even if they are faulty.
pub(super) fn has_header(text: &str) -> bool {
    text::lines(text).any(|line| Header::parse(line).is_ok())
}

fn is_blank_or_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.is_empty() || [";", "%", "//"].iter().any(|mark| text.starts_with(mark))
}

/// A misspelt header counts too: taken for a title, it would drop its board silently.
fn is_header(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    let starts_with_size = |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let marks = ["field", " by ", ";", "move", " to ", ":"];
    (text.strip_prefix("field").is_some_and(starts_with_size) && text.contains([' ', ';', '\t']))
        || marks.iter().filter(|mark| text.contains(**mark)).count() >= 5
}

fn is_symbol(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == EMPTY as char || character == WALL as char
}

/// One word of symbols, or symbols that all stand apart.
fn has_row_shape(text: &str) -> bool {
    let words = || text.split_whitespace();
    words().all(|word| word.chars().all(is_symbol))
        && (words().count() == 1 || words().all(|word| word.len() == 1))
}

/// Tells a row too many from the next board's title, which may be a single word too.
fn is_extra_row(line: Line<'_>, board: &Board, last_row: usize, next: Option<&Line<'_>>) -> bool {
    let symbols = || line.text.chars().filter(|character| !character.is_whitespace());
    let fits = symbols().count() == board.squares().width();
    let touches = line.number == last_row + 1;
    let may_be_title = next.is_some_and(|next| is_header(next.text));
    let has_gap = symbols().any(|symbol| !symbol.is_ascii_alphanumeric());
    has_row_shape(line.text)
        && if may_be_title { fits && (touches || has_gap) } else { fits || touches }
}

struct Header<'a> {
    line: Line<'a>,
    width: usize,
    height: usize,
    tile: u8,
    goal: Point,
}

impl<'a> Header<'a> {
    fn parse(line: Line<'a>) -> Result<Self, ParseError> {
        let mut cursor = Cursor { line, rest: line.text };
        cursor.keyword("field")?;
        let width = cursor.number("the width")? as usize;
        cursor.keyword("by")?;
        let height = cursor.number("the height")? as usize;
        cursor.keyword(";")?;
        cursor.keyword("move")?;
        let tile = cursor.tile()?;
        cursor.keyword("to")?;
        let x = cursor.number("the goal's X")?.into();
        cursor.keyword(":")?;
        let y = cursor.number("the goal's Y")?.into();
        if !cursor.rest.trim().is_empty() {
            return Err(cursor.expected("the end of the header"));
        }
        if width == 0 || height == 0 {
            return Err(line.error("a field needs a width and a height of at least 1"));
        }
        if width.max(height) > MAX_SIDE || width * height > MAX_SQUARES {
            return Err(line.error(format!(
                "the field is too large: the limit is {MAX_SIDE} a side and {MAX_SQUARES} squares"
            )));
        }
        Ok(Self { line, width, height, tile, goal: Point { x, y } })
    }

    fn board(&self, lines: &[Line<'_>]) -> Result<Board, ParseError> {
        let rows = lines.iter().map(|line| self.row(line)).collect::<Result<Vec<_>, _>>()?;
        if rows.len() < self.height {
            let (expected, found) = (counted(self.height, "row"), rows.len());
            return Err(self.line.error(format!("the header gives {expected}, found {found}")));
        }
        Board::new(Grid::from_rows(&rows, EMPTY), self.tile, self.goal).map_err(|invalid| {
            let Some(Point { x, y }) = invalid.square else {
                return self.line.error(invalid.cause);
            };
            let line = lines[y as usize];
            let offset = symbols(line.text).nth(x as usize).map_or(0, |(offset, _)| offset);
            line.error_at(offset, invalid.cause)
        })
    }

    fn row(&self, line: &Line<'_>) -> Result<Vec<u8>, ParseError> {
        if let Some((offset, stranger)) = symbols(line.text).find(|(_, c)| !is_symbol(*c)) {
            let shown = visible(stranger.to_string().as_bytes());
            let cause = format!("`{shown}` is not a square: use letters, digits, `.` and `#`");
            return Err(line.error_at(offset, cause));
        }
        let row: Vec<u8> = symbols(line.text).map(|(_, symbol)| symbol as u8).collect();
        if row.len() != self.width {
            let (found, width) = (counted(row.len(), "square"), self.width);
            return Err(
                line.error(format!("this row has {found}, but the header's width is {width}"))
            );
        }
        Ok(row)
    }
}

fn symbols(row: &str) -> impl Iterator<Item = (usize, char)> {
    row.char_indices().filter(|(_, character)| !character.is_whitespace())
}

struct Cursor<'a> {
    line: Line<'a>,
    rest: &'a str,
}

impl Cursor<'_> {
    fn keyword(&mut self, keyword: &str) -> Result<(), ParseError> {
        match self.rest.trim_start().split_at_checked(keyword.len()) {
            Some((word, rest)) if word.eq_ignore_ascii_case(keyword) => self.rest = rest,
            _ => return Err(self.expected(&format!("`{keyword}`"))),
        }
        Ok(())
    }

    /// Saturates, so that a huge size or goal is refused for being huge.
    fn number(&mut self, what: &str) -> Result<u16, ParseError> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|character: char| character.is_ascii_digit());
        if rest.len() == start.len() {
            return Err(self.expected(&format!("{what} (a number from 0)")));
        }
        self.rest = rest;
        Ok(start[..start.len() - rest.len()].parse().unwrap_or(u16::MAX))
    }

    fn tile(&mut self) -> Result<u8, ParseError> {
        let start = self.rest.trim_start();
        let name = start.bytes().next().filter(u8::is_ascii_alphanumeric);
        let name = name.ok_or_else(|| self.expected("the goal tile's letter"))?;
        self.rest = &start[1..];
        Ok(name)
    }

    fn expected(&self, what: &str) -> ParseError {
        let offset = self.line.text.len() - self.rest.trim_start().len();
        self.line.error_at(offset, format!("expected {what}; a header reads `{HEADER_FORM}`"))
    }
}
