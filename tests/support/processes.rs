//! Looks at processes through /proc.

use std::fs;

pub fn all() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// `None` once it has ended, even if nobody has reaped it.
pub fn live_name(process: u32) -> Option<String> {
    status(process, "Name:")
        .filter(|_| status(process, "State:").is_some_and(|s| !s.starts_with('Z')))
}

pub fn parent(process: u32) -> Option<u32> {
    status(process, "PPid:")?.parse().ok()
}

pub fn descendants(ancestor: u32) -> Vec<u32> {
    let children = all().filter(|process| parent(*process) == Some(ancestor));
    children.flat_map(|child| descendants(child).into_iter().chain([child])).collect()
}

fn status(process: u32, key: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(text.lines().find_map(|line| line.strip_prefix(key))?.trim().to_owned())
}
