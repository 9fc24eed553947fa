//! The log of a server or a worker, on standard error.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// If nobody reads the log, lines past these are dropped, and the site goes on.
const WAITING_LINES: usize = 8192;

#[derive(clap::Args)]
pub struct Logging {
    /// The form of the log [default: text on a terminal, and else json]
    #[arg(long, value_name = "FORMAT")]
    log_format: Option<Format>,
    /// Also log every request that only reads
    #[arg(long, short)]
    verbose: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Text,
    Json,
}

impl Logging {
    /// The log is written for as long as the guard lives.
    pub fn start(&self, json: bool) -> WorkerGuard {
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(io::stderr());
        // Other crates' lines are left out, as they may quote addresses with credentials.
        let level = if self.verbose { LevelFilter::DEBUG } else { LevelFilter::INFO };
        let log =
            tracing_subscriber::registry().with(Targets::new().with_target("gridjudge", level));
        let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
        match self.is_json(json) {
            true => log.with(lines.json().flatten_event(true)).init(),
            false => log.with(lines).init(),
        }
        guard
    }

    pub fn is_json(&self, json: bool) -> bool {
        self.log_format
            .map_or_else(|| json || !io::stderr().is_terminal(), |format| format == Format::Json)
    }
}
