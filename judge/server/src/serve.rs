//! Starts a site, keeps it running, and stops it.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridjudge_grading::{Isolation, Judge};
use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::time::timeout;

use crate::model::{Result, internal, invalid};
use crate::queue::{QueueAddress, RemoteWorkers};
use crate::services::{Admission, Catalog, Local, Origin, Registration, Site};
use crate::store::{Database, Location};
use crate::system::process;
use crate::system::signals::Signals;
use crate::web::{self, Proxy};

const SHUTDOWN: Duration = Duration::from_secs(5);
/// Connections that wait to be accepted, as when a class submits at once.
const BACKLOG: u32 = 8192;

pub struct ServeOptions {
    pub origin: Origin,
    /// `HOST:PORT`.
    pub listen: String,
    /// The data folder, which is never part of a problem.
    pub data: PathBuf,
    pub database: Location,
    /// How many jobs it judges itself at once.
    pub workers: usize,
    /// Where other machines get jobs.
    pub queue: Option<QueueAddress>,
    /// Stored in place of the earlier setting.
    pub registration: Option<Registration>,
    /// The reverse proxies whose forwarded addresses are believed.
    pub trusted_proxies: Vec<Proxy>,
}

/// What a host should know once the site takes requests.
pub struct Ready {
    pub address: SocketAddr,
    pub problems: usize,
    pub has_admin: bool,
    /// The ids of those that it judges itself.
    pub languages: Vec<String>,
    /// Of the programs that it judges itself.
    pub isolation: Isolation,
    pub invitation_code: Option<String>,
}

/// Serves until SIGTERM or Ctrl-C.
pub async fn serve(
    judge: Judge,
    options: ServeOptions,
    announce: impl FnOnce(Ready),
) -> Result<()> {
    let open_files = process::raise_file_limit();
    let judge = Arc::new(judge);
    let local = Local::new(&judge, options.workers)?;
    let listener = bind(&options.listen).await?;
    let database = Database::open(&options.database.for_server()).await?;
    if let Location::Sqlite(file) = &options.database {
        let files = ["", "-wal", "-shm"].map(|ending| format!("{}{ending}", file.display()).into());
        let paths = files.into_iter().chain([options.data.clone()]);
        paths.flat_map(fs::canonicalize).for_each(|path| judge.hide(path));
    }
    if let Origin::Folder(folder) = &options.origin {
        judge.hide(folder.clone());
    }
    let signals = Arc::new(Signals::default());
    let remote = match &options.queue {
        Some(address) => Some(Arc::new(RemoteWorkers::connect(address, signals.clone()).await?)),
        None => None,
    };
    let catalog = Catalog::new(options.origin, options.data, judge.clone(), database.clone());
    let site = Arc::new(Site::new(database.clone(), judge, catalog, local, remote, signals));
    let _lock = site.take_over(&options.database).await?;
    site.catalog.refresh().await?;
    if let Some(registration) = options.registration {
        site.accounts.set_registration(Admission { registration, code: None }).await?;
    }
    let stop = process::stop_signal()?;
    site.start_background_work();
    announce(Ready {
        address: listener.local_addr().map_err(internal)?,
        problems: site.catalog.listing().sets.iter().map(|set| set.problems.len()).sum(),
        has_admin: database.has_admin().await?,
        languages: site.local.presence().languages.clone(),
        isolation: site.local.presence().isolation,
        invitation_code: site.accounts.admission().await?.code,
    });
    let router = web::router(site.clone(), options.trusted_proxies);
    // Judging needs files too, and must never run out of them.
    let connections = web::listen(listener, router, open_files / 2, stop).await;
    tracing::info!("stopping");
    // Whatever is left undone here, the next start finds it.
    let _ = timeout(SHUTDOWN, site.stop_judging()).await;
    site.signals.close();
    let _ = timeout(SHUTDOWN, connections.close()).await;
    let _ = timeout(SHUTDOWN, database.close()).await;
    Ok(())
}

async fn bind(text: &str) -> Result<TcpListener> {
    let refuse =
        |cause: &dyn std::fmt::Display| invalid(format!("cannot listen on {text}: {cause}"));
    let form = "give --listen a host and a port, such as 127.0.0.1:8080";
    let found = lookup_host(text).await.map_err(|cause| refuse(&format!("{cause}; {form}")))?;
    let address = found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| refuse(&form))?;
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().map_err(|cause| refuse(&format!("{cause}; --listen chooses another address")))
}
