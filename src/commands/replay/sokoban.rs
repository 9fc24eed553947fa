use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use gridjudge_puzzles::sokoban::{
    self, Claim, Collection, Level, Metric, Puzzle, Replay, StoredSolution,
};
use gridjudge_puzzles::text::counted;
use serde_json::json;

use super::Finding;
use super::source::Source;
use crate::arguments::LevelChoice;
use crate::failure::Failure;
use crate::files::Input;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The levels: XSB, .sok, SLC or digit maps [default: standard input]
    file: Option<PathBuf>,
    /// LURD or a vector, one for each level; or a .sok with boards and solutions [default: those
    /// stored in FILE, or else standard input]
    solution: Option<PathBuf>,
    #[command(flatten)]
    level: LevelChoice,
    /// Check these counts too
    #[arg(long, value_name = "MOVES/PUSHES")]
    claim: Option<Claim>,
}

/// A valid level with its number.
struct Chosen<'a> {
    number: usize,
    puzzle: &'a Puzzle,
    level: &'a Level,
}

/// Replays, each with the level that it was played on.
type Replays<'a> = Vec<(&'a Chosen<'a>, Replay)>;

impl Arguments {
    pub(super) fn replay(self) -> Result<Vec<Finding>, Failure> {
        let (file, solution) =
            (Input::new(self.file.as_deref()), Input::new(self.solution.as_deref()));
        if self.solution.is_some() {
            Input::distinct(&[file, solution])?;
        }
        let collection = file.parse(Collection::parse)?;
        let mut chosen = Vec::new();
        for (number, puzzle) in self.level.pick(&collection.puzzles, &file)? {
            let level = puzzle.level.as_ref().map_err(|error| file.malformed(error))?;
            chosen.push(Chosen { number, puzzle, level });
        }
        let has_stored = chosen.iter().any(|one| !one.puzzle.solutions.is_empty());
        let replays = match self.solution {
            Some(_) => replay_given(&chosen, solution)?,
            None if has_stored => {
                replay_stored(&chosen, file, |one| one.puzzle.solutions.iter().collect())?
            }
            None if file.path().is_none() || io::stdin().is_terminal() => Vec::new(),
            None => replay_piped(&chosen, solution)?,
        };
        if replays.is_empty() {
            let source = if self.solution.is_some() { solution } else { file };
            return Err(Failure::bad_input(format!(
                "{source}: holds no solution to replay; name a SOLUTION file that fits the level"
            )));
        }
        Ok(replays.into_iter().map(|(one, replay)| finding(one, replay, self.claim)).collect())
    }
}

/// An empty standard input that nobody asked for is no solution, not the empty one.
fn replay_piped<'a>(chosen: &'a [Chosen<'a>], input: Input<'_>) -> Result<Replays<'a>, Failure> {
    let is_empty =
        io::stdin().lock().fill_buf().map_err(|error| input.unreadable(&error))?.is_empty();
    if is_empty { Ok(Vec::new()) } else { replay_given(chosen, input) }
}

fn replay_given<'a>(chosen: &'a [Chosen<'a>], input: Input<'_>) -> Result<Replays<'a>, Failure> {
    let source = Source::open(input)?;
    // One solution may be of any length, and is streamed. Anything else is read whole.
    if let ([one], false) = (chosen, may_hold_boards(&source.start())) {
        return Ok(vec![(one, source.scan(|text| sokoban::replay(one.level, text))?)]);
    }
    let text = source.text()?;
    if let Some(collection) = Collection::with_solutions(&text) {
        return replay_stored(chosen, input, |one| collection.solutions_for(one.level).collect());
    }
    let solutions = match chosen {
        [_] => Some(vec![StoredSolution { line: 1, text }]),
        _ => sokoban::split_solutions(&text, chosen.len()),
    };
    let solutions = solutions.ok_or_else(|| {
        Failure::bad_input(format!(
            "{input}: expected one solution for each of the {} levels; choose one with --level N",
            chosen.len()
        ))
    })?;
    let is_given = |solution: &&StoredSolution| !solution.is_placeholder() || chosen.len() == 1;
    replay_stored(chosen, input, |one| {
        solutions.get(one.number - chosen[0].number).filter(is_given).into_iter().collect()
    })
}

fn may_hold_boards(text: &str) -> bool {
    text.contains('#') || text.contains("111")
}

fn replay_stored<'a, 's>(
    chosen: &'a [Chosen<'a>],
    source: Input<'_>,
    solutions_of: impl Fn(&'a Chosen<'a>) -> Vec<&'s StoredSolution>,
) -> Result<Replays<'a>, Failure> {
    let mut replays = Vec::new();
    let mut without = 0_usize;
    for one in chosen {
        let solutions = solutions_of(one);
        without += usize::from(solutions.is_empty());
        for solution in solutions {
            replays
                .push((one, solution.replay(one.level).map_err(|error| source.malformed(&error))?));
        }
    }
    if without > 0 && !replays.is_empty() {
        terminal::note(&format!("{source} has no solution for {}", counted(without, "level")));
    }
    Ok(replays)
}

fn finding(chosen: &Chosen<'_>, mut replay: Replay, claim: Option<Claim>) -> Finding {
    let (counts, score) = (replay.counts(), replay.game.cost(Metric::MovesAndPushes));
    // The solution's own claim and the flag's must both be true.
    replay.claim = [claim, replay.claim].into_iter().flatten().find(|claim| *claim != counts);
    let Chosen { number, puzzle, .. } = chosen;
    let title = puzzle.title.as_ref().filter(|title| **title != number.to_string());
    Finding {
        level: *number,
        heading: title
            .map_or_else(|| format!("level {number}"), |title| format!("level {number} ({title})")),
        illegal_step: replay.illegal.as_ref().map(|illegal| illegal.step),
        reached_goal: replay.game.is_solved(),
        flaw: replay.flaw(),
        summary: format!("{counts}; moves + pushes = {score}"),
        note: replay.miscased_step.map(|step| {
            format!(
                "capitals do not mark exactly the pushes, first at step {step}; the replay decides"
            )
        }),
        fields: json!({ "title": puzzle.title, "moves": counts.moves, "pushes": counts.pushes, "score": score }),
    }
}
