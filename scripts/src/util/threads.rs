//! Runs jobs on scoped threads, and propagates their panics to the caller.
//!
//! The jobs block on child processes and file locks, so they would starve a shared thread pool. A pool
//! could also move a job off the calling thread, which holds the cancellation flag.

use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread::{self, ScopedJoinHandle};

/// Waits for `thread` and returns its result, or resumes its panic on the current thread.
pub fn join_thread<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs `first` on the current thread and `second` on a new one, and returns both results.
pub fn run_concurrently<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let second_thread = scope.spawn(second);
        (first(), join_thread(second_thread))
    })
}

/// Applies `process_item` to `items` on up to `thread_count` threads, and passes each result to
/// `consume_result` on the current thread, in the order of `items`.
///
/// The first error in that order is returned, after each worker has finished its current item.
pub fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    thread_count: usize,
    process_item: impl Fn(&T) -> Result<R> + Sync,
    mut consume_result: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    let next_unclaimed = AtomicUsize::new(0);
    let run_worker = |sender: mpsc::Sender<(usize, Result<R>)>| loop {
        let index = next_unclaimed.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else { break };
        // Sending fails once an error has dropped the receiver.
        if sender.send((index, process_item(item))).is_err() {
            break;
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, thread_count.min(items.len())) {
            scope.spawn(|| run_worker(sender));
        }
        let mut pending_results = BTreeMap::new();
        let mut next_index = 0;
        for (index, result) in receiver {
            pending_results.insert(index, result);
            while let Some(result) = pending_results.remove(&next_index) {
                consume_result(&items[next_index], result?)?;
                next_index += 1;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_job_runs_on_calling_thread() {
        let get_thread_id = || thread::current().id();
        let (first, second) = run_concurrently(get_thread_id, get_thread_id);
        assert_eq!(first, get_thread_id());
        assert_ne!(second, first);
    }

    #[test]
    fn results_are_consumed_in_order_until_first_error() {
        let process_item = |&item: &u32| {
            anyhow::ensure!(item < 50, "item {item}");
            Ok(item)
        };
        let mut results = Vec::new();
        let outcome = map_in_order(&Vec::from_iter(0..100), 4, process_item, |_, result| {
            results.push(result);
            Ok(())
        });
        assert_eq!(outcome.unwrap_err().to_string(), "item 50");
        assert_eq!(results, Vec::from_iter(0..50));
    }
}
