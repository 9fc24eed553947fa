//! What a long-running process needs of its system.

use std::fs;
use std::time::Duration;

use super::secrets;
use crate::model::{Result, internal};

/// The shortest that Linux grants.
const SHORT_SLICE: Duration = Duration::from_micros(100);

/// Runs a future to its end, and waits for none of the work that it leaves behind.
pub fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    // Every later thread inherits this.
    set_time_slice(SHORT_SLICE);
    let runtime = tokio::runtime::Runtime::new().map_err(internal)?;
    let result = runtime.block_on(future);
    runtime.shutdown_background();
    result
}

/// Listens from now on, and ends at SIGTERM or Ctrl-C.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate()).map_err(internal)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(internal)?;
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

/// While this lives, the thread and the programs that it starts take the system's usual time slices.
pub struct DefaultTimeSlice(());

impl DefaultTimeSlice {
    pub fn take() -> Self {
        set_time_slice(Duration::ZERO);
        Self(())
    }
}

impl Drop for DefaultTimeSlice {
    fn drop(&mut self) {
        set_time_slice(SHORT_SLICE);
    }
}

/// Since Linux 6.12 a thread that asks for shorter slices gets a busy core sooner. Unlike a priority
/// it gains no larger share, and so it can starve no program. Zero stands for the usual length.
#[cfg(target_os = "linux")]
fn set_time_slice(length: Duration) {
    // SAFETY: `sched_attr` is plain integers, for which zero is valid. Both calls get a pointer to
    // it, and the first is told its size. If either fails, the slices stay as they are.
    unsafe {
        let mut settings: libc::sched_attr = std::mem::zeroed();
        let size = size_of_val(&settings) as u32;
        if libc::syscall(libc::SYS_sched_getattr, 0, &raw mut settings, size, 0) == 0 {
            settings.sched_runtime = length.as_nanos() as u64;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const settings, 0);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn set_time_slice(_: Duration) {}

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
