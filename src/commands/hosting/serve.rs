//! `serve`: a site for a set of problems.

use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_grading::Isolation;
use gridjudge_problem::find_problems;
use gridjudge_server::{
    Location, Origin, Proxy, Ready, Registration, ServeOptions, block_on, serve,
};

use super::logging::Logging;
use super::{Queue, Storage};
use crate::arguments::{self, Sandboxing};
use crate::problems::LOCAL_FOLDER;
use crate::status::Status;
use crate::{bundled, terminal};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge serve                                   the bundled problems, for this machine only
  gridjudge serve contest --listen 0.0.0.0:8080     your own, for the whole network
  gridjudge user add NAME --admin                   the first administrator
  gridjudge serve contest --queue nats://127.0.0.1:4222 --workers 0";

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of problems [default: ./problems, or else the bundled ones]
    #[arg(value_name = "PROBLEMS_DIR")]
    folder: Option<PathBuf>,
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    storage: Storage,
    /// How many programs this server judges at once; with 0 it judges none [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    workers: Option<u16>,
    /// Who may register, from now on [default: as before, and at first open]
    #[arg(long, value_name = "WHO")]
    registration: Option<Who>,
    /// Believe the X-Forwarded-For and X-Forwarded-Proto of this address or network
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    trusted_proxy: Vec<Proxy>,
    #[command(flatten)]
    queue: Queue,
    #[command(flatten)]
    sandboxing: Sandboxing,
    #[command(flatten)]
    logging: Logging,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Who {
    Open,
    Invite,
    Closed,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        terminal::outlive_reader();
        let (database, judge) = (self.storage.location()?, self.sandboxing.judge()?);
        let greeting = Greeting {
            is_json: self.logging.is_json(json),
            add_admin: add_admin_command(&self.storage),
            database: database.clone(),
            workers: self.workers.map_or_else(arguments::cores, usize::from),
        };
        let options = ServeOptions {
            origin: origin(self.folder)?,
            listen: self.listen,
            data: self.storage.data,
            database,
            workers: greeting.workers,
            queue: self.queue.address()?,
            registration: self.registration.map(|who| match who {
                Who::Open => Registration::Open,
                Who::Invite => Registration::Invite,
                Who::Closed => Registration::Closed,
            }),
            trusted_proxies: self.trusted_proxy,
        };
        let _log = self.logging.start(json);
        block_on(serve(judge, options, |ready| greeting.print(&ready)))?;
        Ok(Status::Yes)
    }
}

fn origin(folder: Option<PathBuf>) -> Result<Origin, Error> {
    match folder {
        Some(folder) if find_problems(&folder)?.is_empty() => {
            Err(Error::in_file(&folder, "there is no problem under this folder"))
        }
        Some(folder) => Ok(Origin::Folder(folder)),
        None if find_problems(Path::new(LOCAL_FOLDER)).unwrap_or_default().is_empty() => {
            Ok(Origin::Bundled(bundled::unpack_all))
        }
        None => Ok(Origin::Folder(LOCAL_FOLDER.into())),
    }
}

fn add_admin_command(storage: &Storage) -> String {
    let flag = match (&storage.database, storage.data.to_string_lossy()) {
        (Some(_), _) => " --database URL".to_owned(),
        (None, data) if data == "gridjudge-data" => String::new(),
        (None, data) if data.contains(' ') => format!(" --data '{data}'"),
        (None, data) => format!(" --data {data}"),
    };
    format!("gridjudge user add NAME --admin{flag}")
}

struct Greeting {
    is_json: bool,
    add_admin: String,
    database: Location,
    workers: usize,
}

impl Greeting {
    fn print(&self, ready: &Ready) {
        let judging = match self.workers {
            0 => "none is judged here".to_owned(),
            _ if ready.languages.is_empty() => {
                "no compiler is installed; see `gridjudge doctor`".to_owned()
            }
            workers => format!("{} for {}", counted(workers, "worker"), ready.languages.join(", ")),
        };
        let mut notes = vec![format!(
            "{}; {judging}; data in {}",
            counted(ready.problems, "problem"),
            self.database
        )];
        match ready.isolation {
    _ if self.workers == 0 => {}
    Isolation::Full => {}
    Isolation::Partial => notes.push("isolation is partial, since programs get no namespaces of their own; `gridjudge doctor` says why".to_owned()),
    Isolation::None => notes.push("there is no isolation: every program runs with this server's own rights".to_owned()),
}
        if !ready.has_admin {
            notes
                .push(format!("there is no administrator yet; make one with `{}`", self.add_admin));
        }
        if ready.address.ip().is_loopback() {
            let port = ready.address.port();
            notes.push(format!(
                "only this machine can connect; `--listen 0.0.0.0:{port}` lets others in"
            ));
        }
        match &ready.invitation_code {
            Some(_) if self.is_json => {
                notes.push("the invitation code is on the page /admin/users".to_owned())
            }
            Some(code) => notes.push(format!("the invitation code is {code}")),
            None => {}
        }
        for note in notes {
            if self.is_json { tracing::info!("{note}") } else { terminal::note(&note) }
        }
        terminal::print(format_args!("listening on http://{}", ready.address));
    }
}
