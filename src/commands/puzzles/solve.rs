//! `solve`: runs a reference solver on every board of a file.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gridjudge_base::text::MAX_TEXT_BYTES;
use gridjudge_base::{Error, numbers};
use gridjudge_puzzles::flags::Usage;
use gridjudge_reference::puzzle::{SolveEvent, SolveRequest, Solved};
use gridjudge_reference::{Budget, Limit, Outcome, Progress, Puzzle, Report};
use serde_json::json;

use super::faulty;
use super::gains::Table;
use super::pictures::{PictureFlags, Pictures};
use super::subcommand::{ForPuzzle, PuzzleCommand};
use super::write_back::{Source, Writer};
use crate::arguments::Jobs;
use crate::files::Input;
use crate::status::Status;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards or levels, in any notation [default: standard input]
    file: Option<PathBuf>,
    /// Only this board or level, counted from 1
    #[arg(long, value_name = "N")]
    level: Option<NonZeroUsize>,
    /// End the search of a board or level after this many seconds
    #[arg(long, value_name = "S", value_parser = numbers::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// End a search rather than use more than this many MiB in all [default: half the free memory]
    #[arg(long, value_name = "M", value_parser = numbers::mebibytes, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    picture: PictureFlags,
}

impl PuzzleCommand for Arguments {
    fn usage(puzzle: &Puzzle) -> Usage {
        puzzle.solve_usage
    }
}

impl ForPuzzle<Arguments> {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let Self { puzzle, arguments, .. } = &self;
        let (input, bar) = (Input::new(arguments.file.as_deref()), OnceLock::new());
        let (flags, bytes) = (&self.flags(&[input])?, &input.bytes(MAX_TEXT_BYTES)?);
        let file = &input.decode(bytes)?;
        if arguments.file.is_none() && file.text.trim().is_empty() && self.path("improve").is_some()
        {
            return Err(Error::input(
                "there are no levels: the file after --improve counts as solutions, so name the collection before that flag",
            ));
        }
        let writer = self.path("output").zip(puzzle.write_back).map(|(name, write_back)| {
            Writer::new(Source { input, bytes, file, flags, write_back }, name, json)
        });
        let (mut writer, mut table) = (writer.transpose()?, Table::new(puzzle));
        let request = SolveRequest {
            flags,
            file,
            level: arguments.level.map(NonZeroUsize::get),
            time: arguments.time_limit,
            memory: arguments.memory_limit.map_or_else(Budget::default_memory, |limit| limit << 20),
            cores: arguments.jobs.count(),
            stop: &on_interrupt(writer.is_some()),
            listener: &|event| show_progress(&bar, event),
        };
        let mut pictures = Pictures::new(&arguments.picture);
        let (mut words, mut gave_up, mut status) = (Vec::new(), Vec::new(), Status::Yes);
        let prints_answers = !json && writer.is_none();
        let ended = (puzzle.solve)(&request, &mut |solved| {
            let solved = match solved {
                Ok(solved) => solved,
                Err(faulty) => {
                    status = faulty::report(puzzle, &faulty, json.then(|| json!({ "cost": null })));
                    // The answers below it keep their places.
                    if prints_answers {
                        terminal::print_raw("?\n");
                    }
                    return table.add_faulty(&faulty);
                }
            };
            let Solved {
                number, shown, report: Report { outcome, lower_bound, positions }, ..
            } = &solved;
            if let (Some(writer), Some(change)) = (&mut writer, &shown.change) {
                change.gain.iter().for_each(|gain| writer.add(gain.clone()));
                table.add(&solved, change);
            }
            pictures.add(&format!("{} {number}", puzzle.noun), solved.replay, &[], false);
            match (json, prints_answers) {
                (true, _) => print_json(&solved),
                (_, true) if shown.text.ends_with('\n') => terminal::print_raw(&shown.text),
                (_, true) => words.push(shown.text.clone()),
                (_, false) => {}
            }
            shown
                .note
                .iter()
                .filter(|_| !json)
                .for_each(|note| terminal::note(&format!("level {number}: {note}")));
            // After Ctrl-C every remaining level ends in the same way, so one note is enough.
            if let Outcome::GaveUp(limit) = *outcome
                && (limit != Limit::Stop || !gave_up.contains(&limit))
            {
                gave_up.push(limit);
                terminal::note(&format!(
                    "level {number}: gave up at the {limit} after {positions} positions; no solution costs less than {lower_bound}"
                ));
            }
        });
        let has_started = bar.into_inner().is_some();
        if let Some(writer) = writer.filter(|_| has_started) {
            match (json, writer.takes_standard_output()) {
                (true, _) => {}
                (_, true) => terminal::note(&format!("before and after\n{}", table.text())),
                (_, false) => terminal::print(table.text()),
            }
            status = writer.finish().map_or_else(|error| terminal::fail(&error), |()| status);
        }
        ended?;
        if !words.is_empty() {
            terminal::print_raw(&(words.join(" ") + "\n"));
        }
        pictures.save().map(|()| status.max(Status::yes_if(gave_up.is_empty())))
    }
}

fn show_progress(bar: &OnceLock<terminal::Progress>, event: SolveEvent) {
    match (event, bar.get()) {
        (SolveEvent::Warning(error), _) => terminal::warning(&error.to_string()),
        (SolveEvent::Started(boards), _) => _ = bar.set(terminal::Progress::start(boards)),
        (SolveEvent::Searching(number, Progress { positions, lower_bound }, best), Some(bar)) => {
            let found = best.map_or(String::new(), |cost| format!(", best so far {cost}"));
            bar.say(&format!(
                "level {number}: {positions} positions, cost at least {lower_bound}{found}"
            ));
        }
        (_, bar) => bar.into_iter().for_each(terminal::Progress::advance),
    }
}

fn print_json(Solved { number, title, report, elapsed, shown, .. }: &Solved<'_>) {
    let mut object = json!({
    "level": number,
    "title": title,
    "status": report.outcome.status(),
    "metric": shown.metric,
    "cost": if report.outcome == Outcome::Unsolvable { json!(-1) } else { json!(shown.cost) },
    });
    let last = [
        ("lower_bound", json!(report.lower_bound)),
        ("solution", json!(shown.solution)),
        ("positions", json!(report.positions)),
        ("seconds", json!(elapsed.as_micros() as f64 / 1e6)),
    ];
    shown.fields.iter().cloned().chain(last).for_each(|(name, value)| object[name] = value);
    if let Some(change) = &shown.change {
        object["added"] = change.gain.is_some().into();
    }
    terminal::print_json(&object);
}

/// A flag that the first Ctrl-C sets. A later one ends the program as usual, but not an echo:
/// `timeout` sends its signal twice. A run with gains to save takes a request to end likewise.
fn on_interrupt(saves: bool) -> Arc<AtomicBool> {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        flag,
    };
    const ECHO: Duration = Duration::from_millis(300);
    let [stop, is_fatal]: [Arc<AtomicBool>; 2] = Default::default();
    for signal in [SIGINT].into_iter().chain(saves.then_some(SIGTERM)) {
        // Where this fails, the first signal ends the program.
        let _ = flag::register_conditional_default(signal, is_fatal.clone())
            .and_then(|_| flag::register(signal, stop.clone()));
    }
    let watched = stop.clone();
    std::thread::spawn(move || {
        loop {
            let was_stopped = watched.load(Ordering::Relaxed);
            std::thread::sleep(ECHO);
            is_fatal.store(was_stopped, Ordering::Relaxed);
        }
    });
    stop
}
