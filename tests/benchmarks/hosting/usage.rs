//! What a process has used, from /proc.

use std::fs;

use crate::support::site::Process;

/// `VmRSS` is its size now, and `VmHWM` its peak.
pub fn mebibytes(process: &Process, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

/// With that of its children, living or reaped.
pub fn cpu_seconds(process: &Process) -> f64 {
    let own = u64::from(process.0.id());
    let ticks = |folder: fs::DirEntry| {
        let id: u64 = folder.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(folder.path().join("stat")).ok()?;
        let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_whitespace());
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields[number - 3].parse::<u64>().ok();
        (id == own || field(4)? == own).then(|| (14..=17).filter_map(field).sum::<u64>())
    };
    let total: u64 = fs::read_dir("/proc").unwrap().flatten().filter_map(ticks).sum();
    total as f64 / rustix::param::clock_ticks_per_second() as f64
}

/// How long the machine's average core has had nothing to do.
pub fn idle_seconds() -> f64 {
    let uptime = fs::read_to_string("/proc/uptime").unwrap();
    let of_all: f64 = uptime.split_whitespace().nth(1).unwrap().parse().unwrap();
    let stat = fs::read_to_string("/proc/stat").unwrap();
    of_all / stat.lines().skip(1).filter(|line| line.starts_with("cpu")).count() as f64
}
