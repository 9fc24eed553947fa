//! Which of a file's solutions are meant for which level.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::counted;

use super::{Collection, Level, Recording, StoredSolution, replay, split_solutions};
use crate::rules::Solutions;

/// For each level, its solutions in `text`: those under a board like it, or else the next in turn.
pub fn solutions_for(
    levels: &[(usize, &Level)],
    file: &Path,
    text: String,
) -> Result<Vec<Vec<StoredSolution>>, Error> {
    if let Some(collection) = Collection::with_solutions(&text) {
        return Ok(levels
            .iter()
            .map(|(_, level)| collection.solutions_for(level).cloned().collect())
            .collect());
    }
    if levels.len() == 1 {
        return Ok(vec![vec![StoredSolution { line: 1, text }]]);
    }
    let solutions = split_solutions(&text, levels.len()).ok_or_else(|| {
        let count = levels.len();
        Error::in_file(
            file,
            format!(
                "expected one solution for each of the {count} levels; choose one with --level N"
            ),
        )
    })?;
    let if_given = |one: StoredSolution| if one.is_placeholder() { Vec::new() } else { vec![one] };
    Ok(solutions.into_iter().map(if_given).collect())
}

/// Replays the solutions of the named file, or else those stored with the levels, or else those on
/// standard input.
pub(super) fn replay_all<'a>(
    collection: &Collection,
    chosen: &[(usize, &'a Level)],
    from: &Solutions<'_>,
) -> Result<Vec<(usize, Recording<'a>)>, Error> {
    let none_in = |file: &Path| {
        Error::in_file(
            file,
            "holds no solution to replay; name a SOLUTION file that fits the level",
        )
    };
    let stored =
        Vec::from_iter(chosen.iter().map(|(index, _)| collection.levels[*index].solutions.clone()));
    let (file, solutions) =
        if !from.is_named && stored.iter().any(|solutions| !solutions.is_empty()) {
            (from.boards.to_owned(), stored)
        } else {
            let stream = (from.open)()?;
            let (file, start) = (stream.name.clone(), stream.start());
            // An empty standard input that nobody asked for is no solution, and not the empty one.
            if !from.is_named && start.is_empty() {
                return Err(none_in(from.boards));
            }
            // One solution may be of any length, and is streamed. Anything else is read whole.
            let may_hold_boards = start.contains('#') || start.contains("111");
            if let ([(index, level)], false) = (chosen, from.keeps_moves || may_hold_boards) {
                return Ok(vec![(
                    *index,
                    Recording::without_steps(level, stream.scan(|text| replay(level, text))?),
                )]);
            }
            let solutions = solutions_for(chosen, &file, stream.scan(|text| text.rest())?)?;
            (file, solutions)
        };
    let mut replays = Vec::new();
    for (&(index, level), solutions) in chosen.iter().zip(&solutions) {
        for solution in solutions {
            let played = match from.keeps_moves {
                true => solution.record(level),
                false => {
                    solution.replay(level).map(|replay| Recording::without_steps(level, replay))
                }
            };
            replays.push((index, played.map_err(|error| error.in_file(&file))?));
        }
    }
    match solutions.iter().filter(|solutions| solutions.is_empty()).count() {
        _ if replays.is_empty() => return Err(none_in(&file)),
        0 => {}
        without => (from.note)(format!(
            "{} has no solution for {}",
            file.display(),
            counted(without, "level")
        )),
    }
    Ok(replays)
}
