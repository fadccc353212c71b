//! Gives back the memory that a driver has freed.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

/// The idle work that follows a change has mostly ended by then.
const QUIET: Duration = Duration::from_millis(2500);

/// Waits for the next job of a thread that has a GL context. It is `None` once no more can come. If none comes for a
/// while, `rest` is called to free what the thread can do without.
///
/// glibc keeps what has been freed, and after a driver's compiles that is a third of the process. It goes back in a quiet.
pub fn next_job<T>(jobs: &Receiver<T>, rest: impl FnOnce()) -> Option<T> {
    match jobs.recv_timeout(QUIET) {
        Err(RecvTimeoutError::Timeout) => {
            rest();
            // SAFETY: the call is safe from any thread, and touches no memory that is in use.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            unsafe {
                libc::malloc_trim(0);
            }
            jobs.recv().ok()
        }
        received => received.ok(),
    }
}
