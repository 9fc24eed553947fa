//! `worker`: judges for a server on another machine.

use gridjudge_base::Error;
use gridjudge_server::{WorkerOptions, block_on, work};

use super::Queue;
use super::logging::Logging;
use crate::arguments::{Jobs, Sandboxing};
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge worker --queue nats://10.0.0.5:4222
  GRIDJUDGE_QUEUE=tls://USER:PASSWORD@queue.example.org gridjudge worker --jobs 8";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    queue: Queue,
    #[command(flatten)]
    jobs: Jobs,
    /// Take only jobs in this language [default: all that are installed]
    #[arg(long, value_name = "L", value_delimiter = ',')]
    language: Vec<String>,
    /// What administrators see it as [default: this machine's name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    sandboxing: Sandboxing,
    #[command(flatten)]
    logging: Logging,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        let missing =
            || Error::input("a worker needs --queue nats://HOST:PORT, the same as its server's");
        let queue = self.queue.address()?.ok_or_else(missing)?;
        let options = WorkerOptions {
            queue,
            jobs: self.jobs.count(),
            name: self.name,
            languages: self.language,
        };
        let _log = self.logging.start(json);
        block_on(work(self.sandboxing.judge()?, options))?;
        Ok(Status::Yes)
    }
}
