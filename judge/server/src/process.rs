//! What a long-running process needs of its system.

use std::fs;
use std::future::Future;

use crate::{Failure, Result, secrets};

/// Runs a future to its end, and waits for none of the work that it leaves behind.
pub fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new().map_err(Failure::internal)?;
    let result = runtime.block_on(future);
    runtime.shutdown_background();
    result
}

/// Listens from now on, and ends at SIGTERM or Ctrl-C.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate()).map_err(Failure::internal)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Failure::internal)?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Ends at Ctrl-C.
#[cfg(not(unix))]
pub fn stop_signal() -> Result<impl Future<Output = ()> + Send> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Takes as many open files as the system allows, up to 65,536, and tells how many that is.
pub fn raise_file_limit() -> usize {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        const WANTED: u64 = 65_536;
        let limit = getrlimit(Resource::Nofile);
        let wanted = limit.maximum.unwrap_or(WANTED).min(WANTED);
        let raised = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
        raised.map_or(limit.current.unwrap_or(WANTED), |()| wanted) as usize
    }
    #[cfg(not(unix))]
    8192
}

/// The machine's name, and an ending that no other process has.
pub fn unique_name(stated: Option<&str>) -> String {
    let host = fs::read_to_string("/etc/hostname").or_else(|_| std::env::var("HOSTNAME"));
    let name = stated.or(host.as_deref().ok().map(str::trim)).unwrap_or("gridjudge");
    format!("{name}-{:06x}", secrets::random_number() & 0xff_ffff)
}
