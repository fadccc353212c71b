//! Threads for work that recurses as deep as a shader nests.

use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{Builder, JoinHandle};

/// This is enough for our own analysis, and small enough for the C library to keep for the next thread.
const OF_ONE_CALL: usize = 32 << 20;
/// Drivers' compilers run on such a thread too.
const OF_A_WORKER: usize = 64 << 20;

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Starts a thread that has a deep stack.
pub fn spawn_worker(name: String, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    Builder::new().name(name).stack_size(OF_A_WORKER).spawn(|| {
        IS_WORKER.set(true);
        work();
    })
}

/// Runs `work` on a deep stack: a worker's own, or else that of a new thread. It is `None` if the work has panicked, or
/// if no thread could be started.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    if IS_WORKER.get() {
        return catch_unwind(AssertUnwindSafe(work)).ok();
    }
    std::thread::scope(|scope| {
        let spawned = Builder::new().stack_size(OF_ONE_CALL).spawn_scoped(scope, work);
        spawned.inspect_err(|error| log::warn!("cannot start a thread: {error}")).ok()?.join().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes 16 kB of the stack for each level.
    fn descend(levels: usize) -> usize {
        let frame = std::hint::black_box([1u8; 1 << 14]);
        if levels == 0 { 0 } else { descend(levels - 1) + usize::from(frame[levels]) }
    }

    #[test]
    fn deep_work_ends_and_a_panic_is_contained_on_a_worker_and_on_any_other_thread() {
        let check = || {
            assert_eq!(on_deep_stack(|| descend(500)), Some(500));
            assert_eq!(on_deep_stack(|| panic!("it has failed")), None::<()>);
        };
        check();
        spawn_worker("worker".into(), check).unwrap().join().unwrap();
    }
}
