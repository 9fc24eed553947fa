//! Independent jobs on several threads, with the results in the order of the jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Calls `work` on every item, and `deliver` on each result as soon as all earlier ones are in.
/// A break lets the jobs under way finish, and starts no more.
pub fn in_order<T: Sync, R: Send, B>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut deliver: impl FnMut(&T, R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if threads <= 1 || items.len() <= 1 {
        return items.iter().try_for_each(|item| deliver(item, work(item)));
    }
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; threads.min(items.len())] {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    if sender.send((index, work(item))).is_err() {
                        break;
                    }
                }
            });
        }
        let mut early = BTreeMap::new();
        let mut delivered = 0;
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&delivered) {
                deliver(&items[delivered], result)?;
                delivered += 1;
            }
        }
        ControlFlow::Continue(())
    })
}
