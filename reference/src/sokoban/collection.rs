//! The solutions that players' files hold, and the better ones that go back into them.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::text::{self, TextFile};
use gridjudge_puzzles::flags::Flags;
use gridjudge_puzzles::sokoban::{
    Addition, Collection, Level, Sokoban, Solution, StoredSolution, solutions_for,
};

use super::aim::Aim;
use super::engine::aim_of;
use crate::engine::{Chosen, Gain, Written};

/// The best of a level's games in some file.
#[derive(Clone, Default)]
pub struct Best {
    pub solution: Option<Solution>,
    /// The same, or a saved game that was played to the end and is better.
    pub start: Option<Solution>,
}

/// Those stored with the chosen levels, by the level's index.
pub fn stored(chosen: &Chosen<'_, Sokoban>, aim: Aim) -> HashMap<usize, Best> {
    let of_level = |&(index, level): &(usize, &Level)| {
        let games = &chosen.collection.levels[index].solutions;
        let (best, faults) = best_of(games, (index, level), aim, &chosen.file.name);
        faults.into_iter().for_each(chosen.warn);
        (index, best)
    };
    chosen.boards.iter().map(of_level).collect()
}

/// Those that another file has for the chosen levels, by the level's index.
pub fn given(
    file: &TextFile,
    chosen: &Chosen<'_, Sokoban>,
    aim: Aim,
) -> Result<HashMap<usize, Best>, Error> {
    let games = solutions_for(chosen.boards, chosen.faulty, &file.name, file.text.clone())?;
    if games.iter().all(Vec::is_empty) {
        return Err(Error::in_file(&file.name, "holds no solution to improve"));
    }
    let is_alone = chosen.boards.len() + chosen.faulty == 1;
    let mut given = HashMap::new();
    for (&board, games) in chosen.boards.iter().zip(games) {
        let (best, mut faults) = best_of(&games, board, aim, &file.name);
        if is_alone && best.start.is_none() && !faults.is_empty() {
            return Err(faults.swap_remove(0));
        }
        faults.into_iter().for_each(chosen.warn);
        given.insert(board.0, best);
    }
    Ok(given)
}

/// Replays a level's games, and also tells what is wrong with those that claim to solve it.
fn best_of(
    games: &[StoredSolution],
    (index, level): (usize, &Level),
    aim: Aim,
    file: &Path,
) -> (Best, Vec<Error>) {
    let (mut best, mut faults) = (Best::default(), Vec::new());
    let keep_better = |kept: &mut Option<Solution>, found: &Solution| {
        if aim.beats(found, kept.as_ref()) {
            *kept = Some(found.clone());
        }
    };
    for game in games {
        let recording = game.record(level).map_err(|error| error.in_file(file));
        let solution = recording.and_then(|recording| {
            recording.solution().map_err(|flaw| Error::in_line(file, game.line, flaw.message))
        });
        match solution {
            Ok(solution) => {
                keep_better(&mut best.start, &solution);
                if !game.is_saved_game {
                    keep_better(&mut best.solution, &solution);
                }
            }
            Err(_) if game.is_saved_game => {}
            Err(fault) => {
                let cause = format!("no solution to level {}: {}", index + 1, fault.cause);
                faults.push(Error { cause, ..fault });
            }
        }
    }
    (best, faults)
}

/// The file may have been edited since it was solved, so each level is looked for afresh, and gets
/// its solution only if it has none as good.
pub fn write_back(
    solved: &TextFile,
    flags: &Flags,
    gains: &[Gain],
    saved: &[u8],
) -> Result<Written, Error> {
    let (aim, name) = (aim_of(flags), &solved.name);
    let text = text::decode_file(saved).map_err(|cause| Error::in_file(name, cause))?;
    let (then, now) = (solved.parse(Collection::parse)?, Collection::parse(&text));
    let now = now.map_err(|error| error.in_file(name))?;
    let mut kept = Vec::new();
    for gain in gains {
        let level = then.levels[gain.index].level.as_ref().expect("it was solved");
        let (index, level) = find(level, gain.index, &now).ok_or_else(|| {
            Error::in_file(
                name,
                format!("level {} was changed or removed meanwhile", gain.index + 1),
            )
        })?;
        let game = StoredSolution { line: 1, text: gain.solution.clone(), is_saved_game: false };
        let solution = game.record(level).ok().and_then(|recording| recording.solution().ok());
        let solution = solution.expect("it solves every level that plays alike");
        let (best, _) = best_of(&now.levels[index].solutions, (index, level), aim, name);
        if aim.beats(&solution, best.solution.as_ref()) {
            kept.push((index, solution, gain.is_optimal));
        }
    }
    kept.sort_by_key(|(index, ..)| *index);
    kept.dedup_by_key(|(index, ..)| *index);
    let additions = kept.iter().map(|(index, solution, is_optimal)| {
        let remark = match is_optimal {
            true => format!("gridjudge, optimal in {}", aim.name()),
            false => "gridjudge".to_owned(),
        };
        Addition { index: *index, solution, remark }
    });
    let bytes = now.write_back(saved, &Vec::from_iter(additions));
    Ok(Written { bytes, is_converted: now.needs_converting() })
}

/// The level that plays like this one and lies nearest to where it was.
fn find<'a>(level: &Level, was_at: usize, now: &'a Collection) -> Option<(usize, &'a Level)> {
    let distances = 0..now.levels.len().max(was_at + 1);
    let nearby = distances.flat_map(|by| [Some(was_at + by), was_at.checked_sub(by)]).flatten();
    let mut levels = nearby.filter_map(|at| Some((at, now.levels.get(at)?.level.as_ref().ok()?)));
    levels.find(|(_, other)| *other == level || other.plays_like(level))
}
