//! Which of a file's solutions are meant for which level.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::counted;

use super::{Collection, Level, Recording, StoredSolution, replay, reverse, split_solutions};
use crate::rules::{Replays, Solutions};

/// For each level, its games in `text`: those under a board like it, or else the next in turn.
/// `faulty` more levels were chosen and cannot be played, and each has its turn too.
pub fn solutions_for(
    levels: &[(usize, &Level)],
    faulty: usize,
    file: &Path,
    text: String,
) -> Result<Vec<Vec<StoredSolution>>, Error> {
    if let Some(collection) = Collection::with_solutions(&text) {
        return Ok(levels
            .iter()
            .map(|(_, level)| collection.solutions_for(level).cloned().collect())
            .collect());
    }
    let count = levels.len() + faulty;
    if count == 1 {
        return Ok(vec![vec![StoredSolution::new(1, text)]]);
    }
    let solutions = split_solutions(&text, count).ok_or_else(|| {
        Error::in_file(
            file,
            format!(
                "expected one solution for each of the {count} levels; choose one with --level N"
            ),
        )
    })?;
    let if_given =
        |one: &StoredSolution| Vec::from_iter((!one.is_placeholder()).then(|| one.clone()));
    Ok(levels.iter().map(|(index, _)| if_given(&solutions[*index])).collect())
}

/// Replays the solutions of the named file, or else those stored with the levels, or else those on
/// standard input.
pub(super) fn replay_all<'a>(
    collection: &Collection,
    chosen: &[(usize, &'a Level)],
    from: &Solutions<'_>,
) -> Result<Replays<Recording<'a>>, Error> {
    let none_in = |file: &Path, games: &[Vec<StoredSolution>]| {
        let but = if games.iter().all(Vec::is_empty) { "" } else { ", only saved games" };
        Error::in_file(
            file,
            format!("holds no solution to replay{but}; name a SOLUTION file that fits the level"),
        )
    };
    let stored =
        Vec::from_iter(chosen.iter().map(|(index, _)| collection.levels[*index].solutions.clone()));
    let (file, games) = if !from.is_named && stored.iter().flatten().any(|game| !game.is_saved_game)
    {
        (from.boards.to_owned(), stored)
    } else {
        let stream = (from.open)()?;
        let (file, start) = (stream.name.clone(), stream.start());
        // An empty standard input that nobody asked for is no solution, and not the empty one.
        if !from.is_named && start.is_empty() {
            return Err(none_in(from.boards, &stored));
        }
        // One solution may be of any length, and is streamed. Anything else is read whole.
        let may_hold_boards = start.contains('#') || start.contains("111");
        let may_be_reversed =
            || start.match_indices('[').any(|(at, _)| reverse::opens(&start.as_bytes()[at..]));
        if let ([(index, level)], 0) = (chosen, from.faulty)
            && !(from.keeps_moves || may_hold_boards || may_be_reversed())
        {
            let replay = stream.scan(|text| replay(level, text))?;
            return Ok(vec![(*index, Ok(Recording::without_steps(level, replay)))]);
        }
        let games = solutions_for(chosen, from.faulty, &file, stream.scan(|text| text.rest())?)?;
        (file, games)
    };
    let (mut replays, mut without) = (Vec::new(), 0_usize);
    for (&(index, level), games) in chosen.iter().zip(&games) {
        without += usize::from(games.iter().all(|game| game.is_saved_game));
        for solution in games.iter().filter(|game| !game.is_saved_game) {
            let played =
                if from.keeps_moves { solution.record(level) } else { solution.replay(level) };
            replays.push((index, played.map_err(|error| error.in_file(&file))));
        }
    }
    if replays.is_empty() {
        return Err(none_in(&file, &games));
    }
    let (name, saved) =
        (file.display(), games.iter().flatten().filter(|game| game.is_saved_game).count());
    if without > 0 {
        (from.note)(format!("{name} has no solution for {}", counted(without, "level")));
    }
    if saved > 0 {
        (from.note)(format!("{name} also holds {}, not replayed", counted(saved, "saved game")));
    }
    Ok(replays)
}
