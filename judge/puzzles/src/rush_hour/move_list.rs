//! Move lists: for each board a count, and then moves such as `B-1 A+3`.

use gridjudge_base::text::{ParseError, Scanner, counted};

use super::{Board, Move, Replay};
use crate::variant::{Announced, Author};

/// The most moves in one list.
const MAX_MOVES: usize = 1_000_000;
const MAX_DIGITS: usize = 4;

/// Writes moves on one line, without its end.
pub fn write_moves(moves: &[Move]) -> String {
    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
}

/// Writes one board's count and, on a second line, its moves.
pub fn write_list(moves: &[Move]) -> String {
    format!("{}\n{}", moves.len(), write_moves(moves)).trim_end().to_owned()
}

/// Replays one list for each board, and expects the text to end there. An illegal move ends the
/// replay of its own board only.
pub fn replay_lists<'a>(
    boards: &'a [Board],
    text: &mut Scanner<'_>,
    author: Author,
) -> Result<Vec<Replay<'a>>, ParseError> {
    Reader { text, author }.lists(boards)
}

/// Replays one board from a person's text, which holds either its list alone or all the lists.
pub(super) fn replay_chosen<'a>(
    boards: &'a [Board],
    index: usize,
    text: &mut Scanner<'_>,
) -> Result<Replay<'a>, ParseError> {
    if boards.len() == 1 {
        return Ok(replay_lists(boards, text, Author::Person)?.remove(0));
    }
    // Which of the two it is shows only at the end, so the text is read twice.
    let text = text.rest()?;
    let read = |boards| replay_lists(boards, &mut Scanner::new(text.as_bytes()), Author::Person);
    match (read(boards), read(&boards[index..=index])) {
        (Ok(mut all), _) => Ok(all.swap_remove(index)),
        (_, Ok(mut alone)) => Ok(alone.remove(0)),
        (Err(all), Err(alone)) => Err(if all.line > alone.line { all } else { alone }),
    }
}

struct Reader<'a, 'b> {
    text: &'a mut Scanner<'b>,
    author: Author,
}

impl Reader<'_, '_> {
    fn lists<'a>(&mut self, boards: &'a [Board]) -> Result<Vec<Replay<'a>>, ParseError> {
        let mut replays = Vec::new();
        for (board, number) in boards.iter().zip(1..) {
            self.skip_gap(true);
            let is_counted = Announced::parse(self.word()).is_some();
            let is_missing =
                self.text.peek().is_none() || (self.author == Author::Program && !is_counted);
            if boards.len() > 1 && is_missing {
                return Err(self
                    .text
                    .unexpected(&format!("the number of moves for board {number}")));
            }
            replays.push(self.list(board, boards.len() > 1)?);
        }
        self.skip_gap(true);
        match self.text.peek() {
            Some(_) => Err(self
                .text
                .error(format!("more lists than the {}", counted(boards.len(), "board")))),
            None => Ok(replays),
        }
    }

    /// A list ends at the next count. Among several, a person's may also be a line of its own.
    fn list<'a>(
        &mut self,
        board: &'a Board,
        is_one_of_several: bool,
    ) -> Result<Replay<'a>, ParseError> {
        let mut replay = Replay::of_moves(board, &[]);
        replay.announced = Announced::parse(self.word());
        if replay.announced.is_some() {
            self.skip_word();
        }
        let is_one_line = is_one_of_several
            && self.author != Author::Program
            && !matches!(replay.announced, Some(Announced::Count(1..)));
        for count in 0.. {
            self.skip_gap(!is_one_line);
            if self.word().is_empty() || Announced::parse(self.word()).is_some() {
                break;
            } else if replay.announced == Some(Announced::Unsolvable) {
                return Err(self.text.error("no move may follow -1"));
            } else if count == MAX_MOVES {
                return Err(self.text.error("a list may hold at most a million moves"));
            }
            let author = self.author;
            let next = parse_move(self.word(), author);
            replay.play(next.ok_or_else(|| self.text.unexpected("a move such as `B-1` or `A+3`"))?);
            self.skip_word();
        }
        Ok(replay)
    }

    fn word(&mut self) -> &[u8] {
        let has_commas = self.author != Author::Program;
        self.text.ahead_while(|byte| !(byte.is_ascii_whitespace() || has_commas && byte == b','))
    }

    fn skip_word(&mut self) {
        let length = self.word().len();
        self.text.advance(length);
    }

    /// People may also write commas and comments.
    fn skip_gap(&mut self, across_lines: bool) {
        let is_free = self.author != Author::Program;
        loop {
            self.text.skip_while(|byte| match byte {
                b'\n' => across_lines,
                b',' => is_free,
                _ => byte.is_ascii_whitespace(),
            });
            if !is_free || !self.text.at_comment() {
                return;
            }
            self.text.skip_line();
        }
    }
}

fn parse_move(word: &[u8], author: Author) -> Option<Move> {
    let (&name, rest) = word.split_first()?;
    let (car, rest) = match author {
        Author::Program => (name, str::from_utf8(rest).ok()?.to_owned()),
        _ => (name.to_ascii_uppercase(), str::from_utf8(rest).ok()?.replace('\u{2212}', "-")),
    };
    let is_move =
        car.is_ascii_uppercase() && rest.starts_with(['+', '-']) && rest.len() <= 1 + MAX_DIGITS;
    Some(Move { car, distance: rest.parse().ok().filter(|_| is_move)? })
}
