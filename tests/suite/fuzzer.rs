//! Feeds mutated texts to a target. A run is short and seeded. With `RELIGHT_FUZZ_SECONDS`, each target runs for that
//! long from a fresh seed.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::Instant;

use fastrand::Rng;

use crate::support::PATIENCE;

const ROUNDS: usize = 300;
const ANYWHERE: &str =
    "\n|\r\n|\r|\\\n| |\t|é|\u{feff}|😀|\0|(|)|[|]|{|}|,|;|:|.|-|#|\"|/*|*/|//|0|1|-1|1e999|nan|4294967296|0x|1.|.5f";

/// Changes one of `seeds` in a few places, and gives the result to `target`, again and again.
pub fn fuzz(seeds: &[&str], words: &str, target: impl Fn(&str)) {
    let seconds: Option<u64> = std::env::var("RELIGHT_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let mut rng = seconds.map_or(Rng::with_seed(1), |_| Rng::new());
    let started = Instant::now();
    let words: Vec<&str> = words.split('|').chain(ANYWHERE.split('|')).collect();
    let is_due = |round: &usize| seconds.map_or(*round < ROUNDS, |seconds| started.elapsed().as_secs() < seconds);
    let inputs = watchdog();
    let run = |_| {
        let mut text = rng.choice(seeds).unwrap().to_string();
        for _ in 0..rng.usize(1..6) {
            mutate(&mut text, &words, &mut rng);
        }
        let _ = inputs.send(text.clone());
        assert!(catch_unwind(AssertUnwindSafe(|| target(&text))).is_ok(), "it panicked on {text:?}");
    };
    let count = (0..).take_while(is_due).map(run).count();
    println!("{}: {count} inputs", std::thread::current().name().unwrap_or_default());
}

/// Ends the process, and prints the last input that it was sent, if the next is long in coming.
fn watchdog() -> Sender<String> {
    let (inputs, sent) = channel();
    std::thread::spawn(move || {
        let last = std::iter::from_fn(|| sent.recv_timeout(PATIENCE / 3).ok()).last();
        if sent.try_recv() == Err(TryRecvError::Empty) {
            let _ = writeln!(std::io::stderr(), "it hung on {last:?}");
            std::process::exit(1);
        }
    });
    inputs
}

fn mutate(text: &mut String, words: &[&str], rng: &mut Rng) {
    let mut span = || {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let longest = [1, 4, 16, 200][rng.usize(..4)];
        start..text.ceil_char_boundary(start + rng.usize(..=longest))
    };
    let here = span();
    let there = span();
    let word = rng.choice(words).unwrap();
    match rng.u8(..12) {
        0..4 => text.insert_str(here.start, word),
        4 | 5 => text.replace_range(here, word),
        6 => text.replace_range(here, ""),
        7 => text.insert_str(text[..here.start].rfind('\n').map_or(0, |end| end + 1), &format!("{word}\n")),
        8 | 9 => text.insert_str(here.start, &text.clone()[there]),
        10 => text.insert_str(here.start, &word.repeat(rng.usize(..300))),
        _ => text.truncate(here.start),
    }
}
