use std::path::PathBuf;

use gridjudge_puzzles::contest::Author;
use gridjudge_puzzles::klotski::{Metric, Reader, Replay, parse_boards};
use gridjudge_puzzles::text::counted;
use gridjudge_reference::explain;
use serde_json::json;

use super::Finding;
use super::extras::{Extras, Presenter};
use super::source::Source;
use crate::arguments::{LevelChoice, named};
use crate::failure::{Failure, Status};
use crate::files::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards
    file: PathBuf,
    /// A move list for each board; with --level, one for that board will do [default: standard input]
    solution: Option<PathBuf>,
    #[command(flatten)]
    level: LevelChoice,
    #[command(flatten)]
    extras: Extras,
    /// The metric in which --explain looks for waste
    #[arg(long, default_value = "moves", value_parser = named(Metric::ALL, Metric::name))]
    metric: Metric,
}

impl Arguments {
    pub(super) fn run(self, json: bool) -> Result<Status, Failure> {
        let (file, solution) = (Input::new(Some(&self.file)), Input::new(self.solution.as_deref()));
        Input::distinct(&[file, solution])?;
        let boards = file.parse(parse_boards)?;
        let chosen = self.level.pick(&boards, &file)?;
        let keeps_moves = self.extras.need_moves();
        let reader = if keeps_moves { Reader::recording } else { Reader::new }(Author::Person);
        let replays = Source::open(solution)?.scan(|text| match chosen[..] {
            [(number, _)] if boards.len() > 1 => {
                Ok(vec![reader.chosen(&boards, number - 1, text)?])
            }
            _ => reader.all(&boards, text),
        })?;
        let mut presenter = Presenter::new(&self.extras, json);
        for (&(number, _), replay) in chosen.iter().zip(&replays) {
            let finding = finding(number, replay);
            if keeps_moves {
                let explain = |effort| explain::klotski(replay, self.metric, effort);
                presenter.show_with_moves(&finding, replay.playback(), explain)?;
            } else {
                presenter.show(&finding, None);
            }
        }
        presenter.finish()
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
