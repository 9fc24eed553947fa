use std::path::PathBuf;

use gridjudge_puzzles::contest::Author;
use gridjudge_puzzles::klotski::{Metric, Replay, parse_boards, replay_chosen, replay_lists};
use gridjudge_puzzles::text::counted;
use serde_json::json;

use super::Finding;
use super::source::Source;
use crate::arguments::LevelChoice;
use crate::failure::Failure;
use crate::files::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards
    file: PathBuf,
    /// A move list for each board; with --level, one for that board will do [default: standard input]
    solution: Option<PathBuf>,
    #[command(flatten)]
    level: LevelChoice,
}

impl Arguments {
    pub(super) fn replay(self) -> Result<Vec<Finding>, Failure> {
        let (file, solution) = (Input::new(Some(&self.file)), Input::new(self.solution.as_deref()));
        Input::distinct(&[file, solution])?;
        let boards = file.parse(parse_boards)?;
        let chosen = self.level.pick(&boards, &file)?;
        let replays = Source::open(solution)?.scan(|text| match chosen[..] {
            [(number, _)] if boards.len() > 1 => {
                Ok(vec![replay_chosen(&boards, number - 1, text)?])
            }
            _ => replay_lists(&boards, text, Author::Person),
        })?;
        Ok(chosen
            .iter()
            .zip(&replays)
            .map(|((number, _), replay)| finding(*number, replay))
            .collect())
    }
}

fn finding(number: usize, replay: &Replay<'_>) -> Finding {
    let [moves, slides, steps] =
        [Metric::Moves, Metric::Slides, Metric::Steps].map(|metric| replay.game.cost(metric));
    Finding {
        level: number,
        heading: format!("board {number}"),
        illegal_step: replay.illegal.as_ref().map(|illegal| illegal.step),
        reached_goal: replay.game.is_solved(),
        flaw: replay.flaw(),
        summary: format!(
            "{} ({}, {})",
            counted(moves, "move"),
            counted(slides, "slide"),
            counted(steps, "step")
        ),
        note: None,
        fields: json!({ "moves": moves, "slides": slides, "steps": steps }),
    }
}
