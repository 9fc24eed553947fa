//! The text under a board: notes, and blocks of moves with their titles.

use gridjudge_base::text::Line;

use super::{Level, StoredSolution};
use crate::grid::Direction;

/// No name that could pass for moves is longer.
const MAX_NAME: usize = 40;

/// What a title says of the moves under it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Solution,
    SavedGame,
}

/// The first word that tells decides: `Solution from a snapshot` is a solution.
fn purpose(title: &str) -> Option<Purpose> {
    let label = title.split(':').next().unwrap_or_default().to_ascii_lowercase();
    let mut words = label.split(|c: char| !c.is_ascii_alphabetic());
    // `Solution name: Dull` is a note about the moves above it.
    if title.contains(':') && words.any(|word| ["name", "comment", "author", "own"].contains(&word))
    {
        return None;
    }
    let letters = label.replace([' ', '-', '_'], "");
    let saved = ["savegame", "savedgame", "snapshot"].map(|word| (word, Purpose::SavedGame));
    let words = saved.into_iter().chain([("solution", Purpose::Solution)]);
    let found = words.filter_map(|(word, purpose)| Some((letters.find(word)?, purpose)));
    found.min_by_key(|(place, _)| *place).map(|(_, purpose)| purpose)
}

pub(super) fn key_and_value(text: &str) -> Option<(String, &str)> {
    let (key, value) = text.split_once(':').filter(|_| !text.starts_with(';'))?;
    let key = key.trim().to_ascii_lowercase();
    // `Level 3: The Cross` is a title, not a note.
    let is_key = !key.contains(' ')
        || key.starts_with("solution")
        || key.starts_with("date")
        || key == "own solution";
    is_key.then_some((key, value.trim()))
}

fn count_steps(text: &str) -> usize {
    text.bytes().filter(|&byte| Direction::from_letter(byte).is_some()).count()
}

pub(super) fn is_move_text(text: &str) -> bool {
    let is_known = |byte: u8| {
        Direction::from_letter(byte).is_some()
            || byte.is_ascii_digit()
            || b"()[]* \t".contains(&byte)
    };
    !text.is_empty() && text.bytes().all(is_known)
}

fn is_moves(text: &str) -> bool {
    is_move_text(text) && count_steps(text) > 0
}

/// A wrapped line with a slip in it stays, so that it is reported and not cut off.
fn may_continue(text: &str) -> bool {
    let steps = count_steps(text);
    is_move_text(text) || (steps >= 4 && steps * 5 >= text.len() * 4)
}

/// Moves with a slip in them, where moves are expected.
fn is_spoilt(text: &str) -> bool {
    let text = text.trim();
    let is_one_word = !text.contains([' ', ':']);
    (is_one_word && count_steps(text) * 2 > text.len())
        || (may_continue(text) && !is_move_text(text))
}

/// The lines between two boards.
#[derive(Clone, Copy)]
pub(super) struct Notes<'a> {
    pub lines: &'a [Line<'a>],
    /// The numbers of the lines, in order, that are names, though they could be read as moves.
    pub names: &'a [usize],
}

impl<'a> Notes<'a> {
    pub fn is_name(&self, index: usize) -> bool {
        self.names.binary_search(&self.lines[index].number).is_ok()
    }

    /// The blocks of moves, each with the index of its last line.
    pub fn games(&self) -> Vec<(StoredSolution, usize)> {
        let (mut found, mut index) = (Vec::new(), 0);
        let mut previous_end = None;
        while index < self.lines.len() {
            if let Some((first, purpose)) = self.start(index, previous_end) {
                let (line, mut text) = (self.lines[index].number, first.to_owned());
                while self.lines.get(index + 1).is_some_and(|next| may_continue(next.text))
                    && !self.is_name(index + 1)
                {
                    index += 1;
                    text.extend(["\n", self.lines[index].text]);
                }
                // A saved game marks its current position with `*`.
                let is_saved_game =
                    purpose.map_or(text.contains('*'), |it| it == Purpose::SavedGame);
                let text = text.replace('*', " ");
                found.push((StoredSolution { line, text, is_saved_game }, index));
                previous_end = Some(index);
            }
            index += 1;
        }
        found
    }

    /// The moves on a line of their own or after `Solution:`, and what they are said to be.
    fn start(
        &self,
        index: usize,
        previous_end: Option<usize>,
    ) -> Option<(&'a str, Option<Purpose>)> {
        let text = self.lines[index].text;
        if let Some((_, value)) = text.split_once(':') {
            let purpose = purpose(text).filter(|_| !text.starts_with(';'))?;
            return (is_moves(value) || is_spoilt(value)).then_some((value.trim(), Some(purpose)));
        }
        if self.is_name(index) || !(is_moves(text) || is_spoilt(text)) {
            return None;
        }
        let above = self.above(index).filter(|above| Some(*above) != previous_end);
        let purpose = above.and_then(|above| purpose(self.lines[above].text));
        let is_expected =
            || (purpose.is_some() && above == Some(index - 1)) || text.len() > MAX_NAME;
        (is_moves(text) || is_expected()).then_some((text, purpose))
    }

    /// The index of the nearest text above a line.
    fn above(&self, index: usize) -> Option<usize> {
        self.lines[..index].iter().rposition(|line| !line.text.is_empty())
    }
}

/// What surrounds the lines between two boards.
pub(super) struct Surroundings<'a> {
    /// The level above, if there is one and it can be played.
    pub level: Option<&'a Level>,
    pub has_board_above: bool,
    pub has_board_below: bool,
    /// Whether other boards of the file have their titles above them.
    pub has_headings: bool,
}

/// Finds names such as `Dull`, which the format cannot tell from moves.
pub(super) fn names(lines: &[Line<'_>], around: &Surroundings<'_>) -> Vec<usize> {
    let title = title_place(lines, around.has_board_above).filter(|_| around.has_board_below);
    let names = (0..lines.len()).filter(|&at| is_name(lines, at, Some(at) == title, around));
    names.map(|index| lines[index].number).collect()
}

/// Where the title of a board under these lines would stand: on their last text, unless that lies
/// nearer to the board above.
pub(super) fn title_place(lines: &[Line<'_>], has_board_above: bool) -> Option<usize> {
    let last = lines.iter().rposition(|line| !line.text.is_empty())?;
    let is_parted_above = lines[..last].iter().any(|line| line.text.is_empty());
    (!has_board_above || is_parted_above || last + 1 == lines.len()).then_some(last)
}

fn is_name(lines: &[Line<'_>], index: usize, is_last: bool, around: &Surroundings<'_>) -> bool {
    let text = lines[index].text;
    let above = lines[..index].last().map_or("", |line| line.text);
    let below = lines.get(index + 1).map(|line| line.text);
    if !may_continue(text)
        || !is_spelt_as_a_name(text)
        || purpose(above).is_some_and(|_| !above.split_once(':').is_some_and(|it| is_moves(it.1)))
        || below.is_some_and(is_plainly_moves)
    {
        return false;
    }
    let has_word = has_word(text);
    // Moves never end in a count.
    let is_numbered = is_last && text.ends_with(|c: char| c.is_ascii_digit());
    let touches_board = is_last && below.is_none();
    if is_plainly_moves(above.rsplit(':').next().unwrap_or_default()) {
        return touches_board && (has_word || is_numbered);
    }
    let game = StoredSolution { line: 1, text: text.to_owned(), is_saved_game: false };
    let solves = |level| game.replay(level).is_ok_and(|it| it.replay.flaw().is_none());
    if !has_word && !is_last {
        return false;
    }
    if around.level.is_some_and(solves) {
        return has_word && is_last && around.has_headings;
    }
    let over_a_blank = lines[..index].iter().rfind(|line| !line.text.is_empty());
    let is_announced = over_a_blank.is_some_and(|line| purpose(line.text).is_some());
    let stands_alone = above.starts_with(';') || (above.is_empty() && !is_announced);
    has_word || is_numbered || (stands_alone && (around.has_headings || touches_board))
}

fn is_plainly_moves(text: &str) -> bool {
    is_moves(text) && !(has_word(text) && is_spelt_as_a_name(text))
}

/// A word has a capital, two or more small letters, and the one vowel that is a step.
fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| {
        word.len() >= 3
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && !word[1..].contains(|c: char| c.is_ascii_uppercase())
            && word.contains(['u', 'U'])
    })
}

/// Real moves are long, or have capitals after small letters, or counted groups, or marks.
fn is_spelt_as_a_name(text: &str) -> bool {
    let packed = text.replace([' ', '\t'], "");
    let has_pair = |text: &str, first: fn(&u8) -> bool, second: fn(&u8) -> bool| {
        text.as_bytes().windows(2).any(|pair| first(&pair[0]) && second(&pair[1]))
    };
    text.len() <= MAX_NAME
        && !has_pair(text, u8::is_ascii_lowercase, u8::is_ascii_uppercase)
        && !has_pair(&packed, u8::is_ascii_digit, |next| *next == b'(')
        && !has_pair(&packed, |first| *first == b']', |_| true)
        && !text.contains('*')
}
