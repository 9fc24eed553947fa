//! The commands for a site, and the flags that they share.

mod logging;
pub mod serve;
pub mod transfer;
pub mod user;
pub mod worker;

use std::path::PathBuf;

use gridjudge_base::Error;
use gridjudge_server::{Location, QueueAddress, QueueFiles};

/// Where a site keeps its record.
#[derive(clap::Args)]
pub struct Storage {
    /// The site's data folder, which holds its SQLite database
    #[arg(
        long,
        value_name = "DIR",
        env = "GRIDJUDGE_DATA",
        default_value = "gridjudge-data",
        hide_env_values = true,
        global = true
    )]
    data: PathBuf,
    /// Use this database instead: postgres://USER:PASSWORD@HOST/NAME or sqlite:FILE
    #[arg(
        long,
        value_name = "URL",
        env = "GRIDJUDGE_DATABASE",
        hide_env_values = true,
        global = true
    )]
    database: Option<String>,
}

impl Storage {
    fn location(&self) -> Result<Location, Error> {
        Ok(self
            .database
            .as_deref()
            .map_or_else(|| Ok(Location::in_folder(&self.data)), Location::parse)?)
    }
}

/// How to reach NATS. The URL is parsed late, since clap's errors would quote its password.
#[derive(clap::Args)]
pub struct Queue {
    /// NATS with JetStream: nats://USER:PASSWORD@HOST:PORT or tls://...; several with commas between
    #[arg(long, value_name = "URL", env = "GRIDJUDGE_QUEUE", hide_env_values = true)]
    queue: Option<String>,
    /// A NATS .creds file
    #[arg(long, value_name = "FILE", env = "GRIDJUDGE_QUEUE_CREDS", hide_env_values = true)]
    queue_creds: Option<PathBuf>,
    /// The certificate of the authority that signed the NATS server's, as PEM
    #[arg(long, value_name = "FILE", env = "GRIDJUDGE_QUEUE_CA", hide_env_values = true)]
    queue_ca: Option<PathBuf>,
    /// A client certificate for NATS, as PEM
    #[arg(
        long,
        value_name = "FILE",
        env = "GRIDJUDGE_QUEUE_CERT",
        hide_env_values = true,
        requires = "queue_key"
    )]
    queue_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(
        long,
        value_name = "FILE",
        env = "GRIDJUDGE_QUEUE_KEY",
        hide_env_values = true,
        requires = "queue_cert"
    )]
    queue_key: Option<PathBuf>,
}

impl Queue {
    fn address(self) -> Result<Option<QueueAddress>, Error> {
        let identity = self.queue_cert.zip(self.queue_key);
        let files =
            QueueFiles { credentials: self.queue_creds, authority: self.queue_ca, identity };
        Ok(self.queue.map(|url| QueueAddress::parse(&url, files)).transpose()?)
    }
}
