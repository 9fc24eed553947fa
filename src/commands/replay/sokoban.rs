use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use gridjudge_puzzles::sokoban::{
    self, Claim, Collection, Level, Metric, Puzzle, Recording, Replay, StoredSolution,
};
use gridjudge_puzzles::text::counted;
use gridjudge_reference::explain;
use serde_json::json;

use super::Finding;
use super::extras::{Extras, Presenter};
use super::source::Source;
use crate::arguments::{LevelChoice, named};
use crate::failure::{Failure, Status};
use crate::files::Input;
use crate::{solutions, terminal};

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
    #[command(flatten)]
    extras: Extras,
    /// The metric in which --explain looks for waste
    #[arg(long, default_value = "moves+pushes", value_parser = named(Metric::ALL, Metric::name))]
    metric: Metric,
}

/// A valid level with its number.
struct Chosen<'a> {
    number: usize,
    puzzle: &'a Puzzle,
    level: &'a Level,
}

enum Played<'a> {
    Counted(Replay),
    Recorded(Recording<'a>),
}

/// Replays, each with the level that it was played on.
type Replays<'a> = Vec<(&'a Chosen<'a>, Played<'a>)>;

impl Arguments {
    pub(super) fn run(self, json: bool) -> Result<Status, Failure> {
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
        let replayer = Replayer { chosen: &chosen, keeps_steps: self.extras.need_moves() };
        let has_stored = chosen.iter().any(|one| !one.puzzle.solutions.is_empty());
        let replays = match self.solution {
            Some(_) => replayer.given(solution)?,
            None if has_stored => {
                replayer.stored(file, |one| one.puzzle.solutions.iter().collect())?
            }
            None if file.path().is_none() || io::stdin().is_terminal() => Vec::new(),
            None => replayer.piped(solution)?,
        };
        if replays.is_empty() {
            let source = if self.solution.is_some() { solution } else { file };
            return Err(Failure::bad_input(format!(
                "{source}: holds no solution to replay; name a SOLUTION file that fits the level"
            )));
        }
        let mut presenter = Presenter::new(&self.extras, json);
        for (one, played) in replays {
            match played {
                Played::Counted(replay) => presenter.show(&finding(one, replay, self.claim), None),
                Played::Recorded(recording) => presenter.show_with_moves(
                    &finding(one, recording.replay.clone(), self.claim),
                    recording.playback(),
                    |effort| explain::sokoban(&recording, self.metric, effort),
                )?,
            }
        }
        presenter.finish()
    }
}

/// Finds the chosen levels' solutions in a file, and plays them.
struct Replayer<'a> {
    chosen: &'a [Chosen<'a>],
    keeps_steps: bool,
}

impl<'a> Replayer<'a> {
    /// An empty standard input that nobody asked for is no solution, not the empty one.
    fn piped(&self, input: Input<'_>) -> Result<Replays<'a>, Failure> {
        let is_empty =
            io::stdin().lock().fill_buf().map_err(|error| input.unreadable(&error))?.is_empty();
        if is_empty { Ok(Vec::new()) } else { self.given(input) }
    }

    fn given(&self, input: Input<'_>) -> Result<Replays<'a>, Failure> {
        let (chosen, source) = (self.chosen, Source::open(input)?);
        // One solution may be of any length, and is streamed. Anything else is read whole.
        if let ([one], false) = (chosen, self.keeps_steps || may_hold_boards(&source.start())) {
            let replay = source.scan(|text| sokoban::replay(one.level, text))?;
            return Ok(vec![(one, Played::Counted(replay))]);
        }
        let levels = Vec::from_iter(chosen.iter().map(|one| one.level));
        let solutions = solutions::for_levels(input, source.text()?, &levels)?;
        self.stored(input, |one| solutions[one.number - chosen[0].number].iter().collect())
    }

    fn stored<'s>(
        &self,
        source: Input<'_>,
        solutions_of: impl Fn(&'a Chosen<'a>) -> Vec<&'s StoredSolution>,
    ) -> Result<Replays<'a>, Failure> {
        let mut replays = Vec::new();
        let mut without = 0_usize;
        for one in self.chosen {
            let solutions = solutions_of(one);
            without += usize::from(solutions.is_empty());
            for solution in solutions {
                let played = match self.keeps_steps {
                    true => solution.record(one.level).map(Played::Recorded),
                    false => solution.replay(one.level).map(Played::Counted),
                };
                replays.push((one, played.map_err(|error| source.malformed(&error))?));
            }
        }
        if without > 0 && !replays.is_empty() {
            terminal::note(&format!("{source} has no solution for {}", counted(without, "level")));
        }
        Ok(replays)
    }
}

fn may_hold_boards(text: &str) -> bool {
    text.contains('#') || text.contains("111")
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
