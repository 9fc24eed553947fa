//! Files of boards: each on one line or on six, with titles and comments between them.

use gridjudge_base::text::{self, Line, ParseError, counted, visible};

use super::board::{Board, EMPTY, Invalid, SIDE, WALL};
use crate::grid::Grid;

const SQUARES: usize = SIDE * SIDE;
const FORM: &str = "36 characters, on one line or on six";

/// The boards of one file. There is at least one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// In the order of the file.
    pub boards: Vec<Board>,
    /// For each board, the title above it.
    pub titles: Vec<Option<String>>,
}

/// A square's symbol, with where it stands in the file.
#[derive(Clone, Copy)]
struct Square<'a> {
    symbol: u8,
    line: Line<'a>,
    offset: usize,
}

impl Square<'_> {
    fn error(self, cause: String) -> ParseError {
        self.line.error_at(self.offset, cause)
    }
}

/// Reads every board of a file.
pub fn parse_boards(text: &str) -> Result<Collection, ParseError> {
    let (mut file, mut title, mut announced) = (Collection::default(), None, None);
    let mut pending: Vec<Square<'_>> = Vec::new();
    for line in text::lines(text).filter(|line| !is_blank_or_comment(line.text)) {
        if pending.is_empty() && is_title(line.text) {
            title = Some(line.text.trim_start().trim_end_matches(':').to_owned());
        } else if let Ok(count) = line.text.trim_start().parse::<usize>()
            && (file.boards.len(), pending.len(), announced.is_none()) == (0, 0, true)
        {
            announced = Some((line, count));
        } else {
            if is_title(line.text) || starts_after_gap(&pending, line) {
                return Err(too_few_rows(&pending));
            }
            let squares = squares_of(line)?;
            if pending.len() + squares.len() > SQUARES {
                return Err(too_few_rows(&pending));
            }
            pending.extend(squares);
        }
        if pending.len() == SQUARES {
            file.boards.push(board_of(&std::mem::take(&mut pending))?);
            file.titles.push(title.take());
        }
    }
    match announced {
        _ if !pending.is_empty() => Err(too_few_rows(&pending)),
        _ if file.boards.is_empty() => {
            Err(text::nothing_found(text, &format!("no board found; one is {FORM}")))
        }
        Some((line, count)) if count != file.boards.len() => {
            let (count, found) = (counted(count, "board"), file.boards.len());
            Err(line.error(format!("this line announces {count}, but the file has {found}")))
        }
        _ => Ok(file),
    }
}

/// Whether the text is meant as boards, even if they are faulty.
pub(super) fn has_board(text: &str) -> bool {
    let mut lines =
        text::lines(text).filter(|line| !is_blank_or_comment(line.text) && !is_title(line.text));
    let starts_with_board = lines
        .next()
        .and_then(|line| squares_of(line).ok())
        .is_some_and(|squares| squares.len() == SQUARES);
    starts_with_board || parse_boards(text).is_ok()
}

fn is_blank_or_comment(text: &str) -> bool {
    let text = text.trim_start();
    // A board that has `#` for its walls is a mistake, and must not vanish as a comment.
    let is_square = |character: char| character.is_ascii_uppercase() || "#.ox".contains(character);
    let is_board = || {
        text.contains(|c| c != '#')
            && text.chars().all(|c| is_square(c) || is_separator(c))
            && [SIDE, SQUARES].contains(&text.matches(is_square).count())
    };
    text.is_empty()
        || [";", "%", "//", "```"].iter().any(|mark| text.starts_with(mark))
        || (text.starts_with('#') && !is_board())
}

/// Starts with a word such as `Level`, which no slip of the hand makes of a board.
fn is_title(text: &str) -> bool {
    let word = text.split([' ', '\t', ':']).find(|word| !word.is_empty()).unwrap_or_default();
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && word.len() < SQUARES / 2
        && letters.clone().all(char::is_lowercase)
        && letters.filter(|letter| !"ox".contains(*letter)).count() >= 2
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",/|\"".contains(character)
}

/// Rows that have followed each other directly do not go on after a blank line.
fn starts_after_gap(pending: &[Square<'_>], line: Line<'_>) -> bool {
    let (Some(second), Some(last)) = (pending.get(SIDE), pending.last()) else { return false };
    second.line.number == pending[0].line.number + 1 && line.number > last.line.number + 1
}

fn too_few_rows(pending: &[Square<'_>]) -> ParseError {
    let rows = counted(pending.len() / SIDE, "row");
    pending[0].error(format!("the board that starts here has {rows}, but needs {SIDE}"))
}

/// The squares of one row, or of a whole board.
fn squares_of(line: Line<'_>) -> Result<Vec<Square<'_>>, ParseError> {
    // Michael Fogleman's database has the fewest moves before a board, and a size after it.
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let words = || line.text.split(is_separator).filter(|word| !word.is_empty());
    let is_record = words().any(|word| word.len() > 2 * SIDE);
    let [before, after] = [words().next(), words().next_back()]
        .map(|word| word.filter(|word| is_record && is_number(word)).map_or(0, str::len));
    let characters = || line.text.char_indices().filter(|(_, character)| !is_separator(*character));
    let count = characters().count().saturating_sub(before + after);
    let mut squares = Vec::new();
    for (offset, character) in characters().skip(before).take(count.min(SQUARES + 1)) {
        let symbol = match character {
            'o' | '.' => EMPTY,
            'x' => WALL,
            'A'..='Z' => character as u8,
            _ => {
                let shown = visible(character.to_string().as_bytes());
                let cause = format!(
                    "`{shown}` is not a square: use capital letters for cars, `o` or `.` for empty squares, and `x` for walls"
                );
                return Err(line.error_at(offset, cause));
            }
        };
        squares.push(Square { symbol, line, offset });
    }
    let (kind, due) = if count > SQUARES / 2 { ("board", SQUARES) } else { ("row", SIDE) };
    if count != due {
        let offset = squares.get(due).map_or(line.text.len(), |extra| extra.offset);
        let found = counted(count, "square");
        return Err(line.error_at(offset, format!("this {kind} has {found}, but needs {due}")));
    }
    Ok(squares)
}

fn board_of(squares: &[Square<'_>]) -> Result<Board, ParseError> {
    let at = |x: i32, y: i32| squares[y as usize * SIDE + x as usize];
    let grid = Grid::filled(SIDE, SIDE, ()).map(|point, ()| at(point.x, point.y).symbol);
    Board::new(grid).map_err(|Invalid { square, cause }| at(square.x, square.y).error(cause))
}
