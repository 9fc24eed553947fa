//! Text collections (.xsb, .sok): boards, with titles, notes and solutions around them.

use std::ops::Range;

use gridjudge_base::text::{self, Line};

use super::StoredLevel;
use super::notes::{self, Notes, Surroundings, key_and_value};
use super::xsb::{self, Kind};

pub(super) fn parse(text: &str) -> Vec<StoredLevel> {
    let lines = without_remarks(text);
    let boards = find_boards(&lines);
    let levels = Vec::from_iter(boards.iter().map(|board| xsb::parse_level(&lines[board.clone()])));
    // The text before each board and after the last, split into its owners' shares.
    let starts = std::iter::once(0).chain(boards.iter().map(|board| board.end));
    let ends = boards.iter().map(|board| board.start).chain([lines.len()]);
    let gaps = Vec::from_iter(starts.zip(ends).map(|(start, end)| &lines[start..end]));
    let split = |index: usize, names: &[usize]| {
        split_gap(Notes { lines: gaps[index], names }, index > 0, index < boards.len())
    };
    let has_headings =
        (0..boards.len()).any(|index| heading_title(&gaps[index][split(index, &[])..]).is_some());
    let shares = Vec::from_iter(gaps.iter().enumerate().map(|(index, gap)| {
        let level = levels[..index].last().and_then(|level| level.as_ref().ok());
        let around = Surroundings {
            level,
            has_board_above: index > 0,
            has_board_below: index < boards.len(),
            has_headings,
        };
        let names = notes::names(gap, &around);
        (gap.split_at(split(index, &names)), names)
    }));
    let stored = |(index, level): (usize, _)| {
        let board = &boards[index];
        let ((_, heading), _) = shares[index];
        let ((notes, _), names) = &shares[index + 1];
        let length = notes.iter().rposition(|line| !line.text.is_empty()).map_or(0, |at| at + 1);
        let (last, next) = (lines[board.end + length - 1], lines.get(board.end + length));
        let games = Notes { lines: notes, names }.games();
        StoredLevel {
            line: lines[board.start].number,
            last_line: last.number,
            touches_next: next.is_some_and(|next| !next.text.is_empty()),
            title: keyed_title(notes).or_else(|| heading_title(heading)),
            level,
            solutions: games.into_iter().map(|(game, _)| game).collect(),
        }
    };
    levels.into_iter().enumerate().map(stored).collect()
}

/// Drops `::` lines and blocks of comment, which may hold anything, even boards.
fn without_remarks(text: &str) -> Vec<Line<'_>> {
    let mut kept: Vec<Line<'_>> = Vec::new();
    let (mut comment_start, mut solution_comment_start) = (None, None);
    for line in text::lines(text).filter(|line| !line.text.starts_with("::")) {
        let words = line.text.trim_start().trim_end_matches(':').to_ascii_lowercase();
        match (words.as_str(), words.split(':').next()) {
            ("comment", _) => comment_start = Some(kept.len()),
            ("comment-end" | "comment_end", _) => {
                kept.truncate(comment_start.take().unwrap_or(kept.len()))
            }
            (_, Some("solution comment")) => solution_comment_start = Some(kept.len()),
            (_, Some("solution comment end")) => {
                kept.truncate(solution_comment_start.take().unwrap_or(kept.len()))
            }
            // JSoko ends the comment on a solution here at the latest.
            ("", _) => solution_comment_start = None,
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

/// How many of the lines between two boards belong to the one above. The rest introduce the other.
fn split_gap(gap: Notes<'_>, board_above: bool, board_below: bool) -> usize {
    let lines = gap.lines;
    let end = lines.iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1);
    if !board_below || end == 0 {
        return lines.len();
    }
    let start = lines[..end].iter().rposition(|line| line.text.is_empty()).map_or(0, |gap| gap + 1);
    let paragraph = &lines[start..end];
    let touches_above = board_above && start == 0;
    let touches_below = end == lines.len();
    let moves_end = gap.games().last().map(|(_, last)| last + 1).filter(|&after| after > start);
    let is_key = |line: &Line<'_>| key_and_value(line.text).is_some();
    let is_heading = match (touches_above, touches_below) {
        (false, true) => !board_above || moves_end.is_none(),
        (true, false) => false,
        _ => {
            moves_end.is_none()
                && !paragraph.iter().any(is_key)
                && (!touches_above || paragraph.len() == 1)
        }
    };
    // A file without blank lines has each title straight under the last level's notes.
    let last = &lines[end - 1];
    let is_bare_title = last.text.starts_with(';') || moves_end == Some(end - 1);
    let ends_in_title = (touches_below && is_bare_title && !is_key(last))
        || notes::title_place(lines, board_above).is_some_and(|place| gap.is_name(place));
    match (is_heading, ends_in_title) {
        (true, _) => start,
        (false, true) => end - 1,
        (false, false) => lines.len(),
    }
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
