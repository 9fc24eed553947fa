//! Text collections (.xsb, .sok): boards, with titles, notes and solutions around them.

use std::ops::Range;

use gridjudge_base::text::{self, Line};

use super::xsb::{self, Kind};
use super::{StoredLevel, StoredSolution};
use crate::grid::Direction;

pub(super) fn parse(text: &str) -> Vec<StoredLevel> {
    let lines = without_remarks(text);
    let boards = find_boards(&lines);
    // The text before each board and after the last, split into its owners' shares.
    let starts = std::iter::once(0).chain(boards.iter().map(|board| board.end));
    let ends = boards.iter().map(|board| board.start).chain([lines.len()]);
    let gaps: Vec<_> = (starts.zip(ends).enumerate())
        .map(|(index, (start, end))| split_gap(&lines[start..end], index > 0, index < boards.len()))
        .collect();
    let stored = |(board, around): (&Range<usize>, &[Gap<'_>])| StoredLevel {
        line: lines[board.start].number,
        title: keyed_title(around[1].notes).or_else(|| heading_title(around[0].heading)),
        level: xsb::parse_level(&lines[board.clone()]),
        solutions: solutions(around[1].notes),
    };
    boards.iter().zip(gaps.windows(2)).map(stored).collect()
}

/// Drops `::` lines and `Comment:` blocks, which may hold anything, even boards.
fn without_remarks(text: &str) -> Vec<Line<'_>> {
    let mut kept: Vec<Line<'_>> = Vec::new();
    let mut comment_start = None;
    for line in text::lines(text).filter(|line| !line.text.starts_with("::")) {
        match line.text.trim_start().trim_end_matches(':').to_ascii_lowercase().as_str() {
            "comment" => comment_start = Some(kept.len()),
            "comment-end" | "comment_end" => {
                kept.truncate(comment_start.take().unwrap_or(kept.len()))
            }
            _ => {}
        }
        // One blank line says all that several do.
        if !line.text.is_empty() || kept.last().is_some_and(|last| !last.text.is_empty()) {
            kept.push(line);
        }
    }
    kept
}

fn find_boards(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let kinds: Vec<Kind> = lines.iter().map(|line| xsb::classify(line.text)).collect();
    let mut boards = Vec::new();
    let mut start = 0;
    for run in kinds.chunk_by(|a, b| (*a == Kind::Other) == (*b == Kind::Other)) {
        // Rules and titles such as `### Level 1 ###` may touch a board's ends.
        let holds_board = |index: &usize| match kinds[*index] {
            Kind::Row => true,
            Kind::Damaged => lines[*index].text.chars().filter(|c| c.is_alphanumeric()).count() < 3,
            Kind::Filler | Kind::Other => false,
        };
        let mut span = start..start + run.len();
        start = span.end;
        if let Some(first) = span.find(holds_board) {
            let board = first..span.rfind(holds_board).unwrap_or(first) + 1;
            if xsb::is_level(&lines[board.clone()]) {
                boards.push(board);
            }
        }
    }
    boards
}

/// The text between two boards.
struct Gap<'a> {
    /// Belongs to the board above.
    notes: &'a [Line<'a>],
    /// Introduces the board below.
    heading: &'a [Line<'a>],
}

fn split_gap<'a>(lines: &'a [Line<'a>], board_above: bool, board_below: bool) -> Gap<'a> {
    let end = lines.iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1);
    let start = lines[..end].iter().rposition(|line| line.text.is_empty()).map_or(0, |gap| gap + 1);
    let paragraph = &lines[start..end];
    let touches_above = board_above && start == 0;
    let touches_below = end == lines.len();
    let is_note =
        |line: &Line<'_>| key_and_value(line.text).is_some() || moves_of(line.text).is_some();
    let is_heading = board_below
        && match (touches_above, touches_below) {
            (false, true) => {
                !board_above || paragraph.len() == 1 || solutions(paragraph).is_empty()
            }
            (true, false) => false,
            _ => !paragraph.iter().any(is_note) && (!touches_above || paragraph.len() == 1),
        };
    match is_heading {
        true => Gap { notes: &lines[..start], heading: paragraph },
        false => Gap { notes: lines, heading: &[] },
    }
}

fn key_and_value(text: &str) -> Option<(String, &str)> {
    let (key, value) = text.split_once(':').filter(|_| !text.starts_with(';'))?;
    let key = key.trim().to_ascii_lowercase();
    // `Level 3: The Cross` is a title, not a note.
    let is_key = !key.contains(' ') || key.starts_with("solution") || key.starts_with("date");
    is_key.then_some((key, value.trim()))
}

fn keyed_title(lines: &[Line<'_>]) -> Option<String> {
    let mut notes = lines.iter().filter_map(|line| key_and_value(line.text));
    notes
        .find(|(key, value)| key == "title" && !value.is_empty())
        .map(|(_, title)| title.to_owned())
}

fn heading_title(heading: &[Line<'_>]) -> Option<String> {
    keyed_title(heading).or_else(|| {
        let words = heading.iter().map(|line| line.text.trim_start_matches([';', ' ', '\t']));
        let parts: Vec<&str> = words.filter(|part| part.contains(char::is_alphanumeric)).collect();
        // A number with a name under it is one title; a longer paragraph is prose.
        matches!(parts.len(), 1 | 2).then(|| parts.join(" "))
    })
}

fn is_move_text(text: &str) -> bool {
    let is_known = |byte: u8| {
        Direction::from_letter(byte).is_some() || byte.is_ascii_digit() || b"()* \t".contains(&byte)
    };
    !text.is_empty() && text.bytes().all(is_known)
}

/// The moves on a line of their own, or after `Solution:`.
fn moves_of(text: &str) -> Option<&str> {
    let keyed = key_and_value(text).filter(|(key, _)| key.starts_with("solution"));
    let moves = keyed.map_or(text, |(_, value)| value);
    (is_move_text(moves) && moves.contains(char::is_alphabetic)).then_some(moves)
}

fn solutions(notes: &[Line<'_>]) -> Vec<StoredSolution> {
    let mut found = Vec::new();
    let mut lines = notes.iter().peekable();
    while let Some(line) = lines.next() {
        let Some(first) = moves_of(line.text) else { continue };
        let mut text = first.to_owned();
        // A wrapped line with a slip in it stays, so that it is reported and not cut off.
        let continues = |next: &&Line<'_>| is_move_text(next.text) || is_mostly_moves(next.text);
        while let Some(next) = lines.next_if(continues) {
            text = text + "\n" + next.text;
        }
        // A saved game marks its current position with `*`.
        found.push(StoredSolution { line: line.number, text: text.replace('*', " ") });
    }
    found
}

fn is_mostly_moves(text: &str) -> bool {
    let moves = text.bytes().filter(|&byte| Direction::from_letter(byte).is_some()).count();
    moves >= 4 && moves * 5 >= text.len() * 4
}
