//! `listen`: takes problems from the Competitive Companion browser extension.

mod request;

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;

use gridjudge_base::text::{counted, legible};
use gridjudge_base::{Error, Fault};
use gridjudge_workshop::companion::Task;
use serde_json::json;

use self::request::Refusal;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge listen round              then press the extension's button on a problem or a contest
  gridjudge grade round/a-watermelon main.cpp --watch";

#[derive(clap::Args)]
pub struct Arguments {
    /// Each problem becomes a new folder in this one
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// A loopback address, with a port that the extension knows
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:10043", value_parser = loopback)]
    listen: SocketAddr,
}

fn loopback(text: &str) -> Result<SocketAddr, String> {
    let address = match text.strip_prefix("localhost:") {
        Some(port) => format!("127.0.0.1:{port}").parse::<SocketAddr>(),
        None => text.parse(),
    };
    let address = address.ok().filter(|address| address.ip().is_loopback());
    address.ok_or_else(|| {
        "expected a loopback address with a port, such as 127.0.0.1:10043".to_owned()
    })
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        let refuse = |cause| {
            Error::input(format!(
                "cannot listen on {}: {cause}; --listen names another port",
                self.listen
            ))
        };
        let listener = TcpListener::bind(self.listen).map_err(refuse)?;
        std::fs::create_dir_all(&self.folder).map_err(|cause| {
            Error::in_file(&self.folder, format!("cannot be a folder: {cause}"))
        })?;
        terminal::print(format_args!(
            "listening on http://{}",
            listener.local_addr().map_err(refuse)?
        ));
        std::thread::scope(|scope| {
            for stream in listener.incoming().flatten() {
                scope.spawn(|| self.serve(stream, json));
            }
        });
        Ok(Status::Yes)
    }

    fn serve(&self, mut stream: TcpStream, json: bool) {
        let as_refusal = |error: Error| {
            Refusal::new(if error.fault == Fault::Input { 400 } else { 500 }, error.to_string())
        };
        let taken =
            request::read(&mut stream).and_then(|body| self.take(&body, json).map_err(as_refusal));
        if let Err(refusal) = &taken {
            terminal::warning(&format!("a request was refused: {}", refusal.cause));
        }
        request::answer(stream, taken);
    }

    fn take(&self, body: &[u8], json: bool) -> Result<(), Error> {
        let task = Task::parse(body)?;
        let folder = task.write(&self.folder)?.display().to_string();
        if json {
            terminal::print_json(
                &json!({"problem": task.name, "folder": folder, "samples": task.samples()}),
            );
        } else {
            terminal::print(format_args!(
                "{}: {}, {}",
                legible(&folder),
                legible(&task.name),
                counted(task.samples(), "sample")
            ));
        }
        if task.is_interactive() {
            terminal::note(&format!(
                "{folder} is interactive, so its samples are in statement.md, and are no cases"
            ));
        }
        Ok(())
    }
}
