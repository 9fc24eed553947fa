//! `replay`: plays solutions by the plain rules, and counts.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use gridjudge_base::Error;
use gridjudge_base::text::Stream;
use gridjudge_puzzles::flags::Usage;
use gridjudge_puzzles::picture::{Mark, Span};
use gridjudge_puzzles::rules::{Finding, Solutions};
use gridjudge_reference::Puzzle;
use gridjudge_reference::explain::Explanation;
use gridjudge_reference::puzzle::{ReplayRequest, Replayed};
use serde_json::{Value, json};

use super::pictures::{MAX_ANIMATED_MOVES, PictureFlags, Pictures};
use super::subcommand::{ForPuzzle, PuzzleCommand};
use super::{animate, faulty};
use crate::files::Input;
use crate::status::Status;
use crate::terminal::{self, BAD, GOOD, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards or levels, in any notation [default: standard input]
    file: Option<PathBuf>,
    /// The moves for each board in turn [default: standard input]
    solution: Option<PathBuf>,
    /// Only this board or level, counted from 1
    #[arg(long, value_name = "N")]
    level: Option<NonZeroUsize>,
    /// Search for the first wasted move, a best move in its place, and what else went wrong
    #[arg(long)]
    explain: bool,
    /// The metric in which --explain looks for waste
    #[arg(long)]
    metric: Option<String>,
    #[command(flatten)]
    picture: PictureFlags,
    /// Play the solution in the terminal
    #[arg(long, conflicts_with = "json")]
    animate: bool,
}

impl PuzzleCommand for Arguments {
    fn usage(puzzle: &Puzzle) -> Usage {
        puzzle.replay_usage
    }

    fn for_puzzle(command: clap::Command, puzzle: &Puzzle) -> clap::Command {
        command.mut_arg("metric", |flag| {
            flag.value_parser(puzzle.metrics.to_vec()).default_value(puzzle.metrics[0])
        })
    }
}

impl ForPuzzle<Arguments> {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let Self { puzzle, arguments, .. } = &self;
        let files @ [boards, moves] =
            [&arguments.file, &arguments.solution].map(|path| Input::new(path.as_deref()));
        if arguments.solution.is_some() {
            Input::distinct(&files)?;
        }
        let (file, mut pictures) = (&boards.text_file()?, Pictures::new(&arguments.picture));
        let metric =
            puzzle.metrics.iter().position(|name| Some(*name) == arguments.metric.as_deref());
        let request = ReplayRequest {
            file,
            level: arguments.level.map(NonZeroUsize::get),
            solutions: Solutions {
                boards: &file.name,
                is_named: arguments.solution.is_some(),
                faulty: 0,
                open: &|| {
                    Input::distinct(&files).and_then(|()| Stream::open(moves.name(), moves.open()?))
                },
                flags: &self.flags(&files)?,
                keeps_moves: arguments.explain || arguments.animate || pictures.is_wanted(),
                note: &|note| terminal::note(&note),
            },
            explain: metric.filter(|_| arguments.explain),
        };
        let mut status = Status::Yes;
        (puzzle.replay)(&request, &mut |replayed| {
            let replayed = match replayed {
                Ok(replayed) => replayed,
                Err(faulty) => {
                    let fields = json.then(|| json!({ "valid": false }));
                    status = status.max(faulty::report(puzzle, &faulty, fields));
                    return;
                }
            };
            let Replayed { number, title, replay, explanation } = &replayed;
            let shown_title = title
                .filter(|title| *title != number.to_string())
                .map(|title| format!(" ({title})"));
            let heading = format!("{} {number}{}", puzzle.noun, shown_title.unwrap_or_default());
            let remarks = explanation.as_ref().map_or(&[][..], |explanation| &explanation.remarks);
            if arguments.animate {
                animate::play(&replay.film(
                    &heading,
                    remarks,
                    Span::Whole { max_moves: MAX_ANIMATED_MOVES },
                ));
            }
            let finding = replay.finding();
            if json {
                print_json(&replayed, &finding)
            } else {
                print(&heading, &replayed, &finding)
            }
            pictures.add(&heading, *replay, remarks, finding.flaw.is_some());
            status = status.max(Status::yes_if(finding.flaw.is_none()));
        })?;
        pictures.save().map(|()| status)
    }
}

fn message(finding: &Finding) -> String {
    finding
        .flaw
        .as_ref()
        .map_or_else(|| format!("solved in {}", finding.summary), |flaw| flaw.message.clone())
}

fn print(heading: &str, Replayed { replay, explanation, .. }: &Replayed<'_>, finding: &Finding) {
    let style = if finding.flaw.is_some() { BAD } else { GOOD };
    terminal::print(format_args!(
        "{} {}",
        paint(style, format!("{}:", terminal::plain(heading))),
        terminal::plain(&message(finding))
    ));
    if let Some(flaw) = finding.flaw.as_ref().filter(|flaw| !flaw.picture.is_empty()) {
        terminal::print(terminal::indented(&flaw.picture, 4));
    }
    finding.note.iter().for_each(|note| terminal::note(&format!("{heading}: {note}")));
    let Some(Explanation { sentences, remarks, .. }) = explanation else { return };
    sentences.iter().for_each(|sentence| terminal::print(format_args!("  {sentence}")));
    if let Some(remark) =
        remarks.iter().find(|remark| matches!(remark.marks[..], [Mark::Stuck(_), ..]))
    {
        terminal::print(format_args!("  After step {}, with ! on what is stuck:", remark.after));
        for (_, symbols) in replay.film(heading, remarks, Span::After(remark.after)).in_symbols() {
            terminal::print(animate::board(&remark.marks, &symbols, 4));
        }
    }
}

fn print_json(Replayed { number, title, explanation, .. }: &Replayed<'_>, finding: &Finding) {
    let status = match (finding.illegal_step, finding.reached_goal) {
        (Some(_), _) => "illegal",
        (None, true) => "solved",
        (None, false) => "unsolved",
    };
    let mut object = json!({
    "level": number,
    "status": status,
    "valid": finding.flaw.is_none(),
    "step": finding.illegal_step,
    "message": message(finding),
    "note": finding.note,
    "board": finding.flaw.as_ref().map(|flaw| &flaw.picture).filter(|board| !board.is_empty()),
    "title": title,
    });
    finding.counts.iter().for_each(|&(name, count)| object[name] = count.into());
    let explained = explanation.as_ref().map(explanation_fields).unwrap_or_default();
    explained
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(name, value)| object[name] = value.clone());
    terminal::print_json(&object);
}

fn explanation_fields(explanation: &Explanation) -> Value {
    let stuck_boxes = explanation.stuck_boxes.iter();
    let stuck_boxes = stuck_boxes.map(|at| json!({ "row": at.y + 1, "column": at.x + 1 }));
    json!({
        "optimum": explanation.optimum,
        "first_wasted_move": explanation.first_wasted_move,
        "best_move": explanation.best_move,
        "first_fatal_move": explanation.first_fatal_move,
        "stuck_boxes": Value::from_iter(stuck_boxes),
        "explanation": explanation.sentences.join("\n"),
    })
}
