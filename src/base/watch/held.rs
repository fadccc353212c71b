//! Files that another program holds.
//!
//! On Windows a file cannot be read or replaced while an editor, an indexer or a virus scanner has it open without
//! sharing it. They let go within moments.

use std::io;
use std::path::Path;
use std::time::Duration;

/// The milliseconds between tries. They add up to a third of a second, since the window may be waiting.
const PAUSES: [u64; 6] = [5, 10, 20, 40, 80, 160];

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

/// Whether another program keeps the file from being opened.
pub(super) fn is_held(path: &Path) -> bool {
    let refusal = || std::fs::File::open(path).err()?.raw_os_error();
    cfg!(windows) && matches!(refusal(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Runs `attempt`, and runs it again a few times if it may have failed only because its file is held.
pub fn retry_while_held<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    if cfg!(windows) { retry(attempt, std::thread::sleep) } else { attempt() }
}

fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>, mut sleep: impl FnMut(Duration)) -> io::Result<T> {
    // Replacing a file that is open is refused as if it were read-only.
    let may_pass =
        |error: &io::Error| matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION));
    for pause in PAUSES {
        match attempt() {
            Err(error) if may_pass(&error) => {
                log::debug!("a file may be held, so it is tried again in {pause} ms: {error}");
                sleep(Duration::from_millis(pause));
            }
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it succeeds, and how many milliseconds it waits, if the first tries fail with these codes.
    fn after(codes: &[i32]) -> (bool, u128) {
        let mut codes = codes.iter();
        let mut waited = Duration::ZERO;
        let attempt = || codes.next().map_or(Ok(()), |code| Err(io::Error::from_raw_os_error(*code)));
        let outcome = retry(attempt, |pause| waited += pause);
        (outcome.is_ok(), waited.as_millis())
    }

    #[test]
    fn a_held_file_is_tried_again_for_a_while_and_a_missing_one_is_not() {
        assert_eq!(after(&[SHARING_VIOLATION, ACCESS_DENIED]), (true, 15));
        assert_eq!(after(&[SHARING_VIOLATION; 20]), (false, 315));
        assert_eq!(after(&[2]), (false, 0));
    }
}
