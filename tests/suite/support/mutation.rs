//! Fuzzing by small changes to good inputs. The library's unit tests use it too.

use std::{io::Write, sync::mpsc, time::Duration};

use proptest::{prelude::*, sample::Index, test_runner::TestRunner};

use super::seeded;

const PIECES: [&str; 40] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "\\",
    "'",
    "//",
    "/*",
    "*/",
    "\n",
    "\r",
    "\0",
    "é",
    "🔥",
    "\u{feff}",
    "#",
    "r#\"",
    ".",
    "/",
    "=",
    "-",
    "0",
    "-1",
    "1e38",
    "1e-38",
    "4294967296",
    "0x",
    "NaN",
    "None",
    "Some(",
    "Param(\"a\")",
    "Keys([])",
    "Sine()",
    "//!",
    "children",
];
const NUMBERS: [&str; 9] = [
    "0", "1", "-1", "0.000001", "1e-30", "1000", "1000000", "-1000000", "1e30",
];

/// Cuts, repeats and inserts, and swaps numbers for awkward ones.
pub fn mutated(seeds: Vec<String>) -> impl Strategy<Value = String> {
    (
        prop::sample::select(seeds),
        prop::collection::vec((any::<Index>(), 0..12_usize, any::<Index>(), 0..6), 1..4),
    )
        .prop_map(|(mut text, changes)| {
            for (place, length, choice, how) in changes {
                let start = text.floor_char_boundary(place.index(text.len() + 1));
                let end = text.floor_char_boundary(start + length);
                match how {
                    0 => text.replace_range(start..end, ""),
                    1 => text.insert_str(start, &text[start..end].to_owned().repeat(3)),
                    2 => text.replace_range(start..end, PIECES[choice.index(PIECES.len())]),
                    _ => {
                        let first = text[start..]
                            .find(|c: char| c.is_ascii_digit())
                            .map_or(text.len(), |offset| start + offset);
                        let last = text[first..]
                            .find(|c: char| !c.is_ascii_digit() && c != '.')
                            .map_or(text.len(), |offset| first + offset);
                        text.replace_range(first..last, NUMBERS[choice.index(NUMBERS.len())]);
                    }
                }
            }
            text
        })
}

pub fn fuzz<S: Strategy>(share: u32, inputs: S, target: impl Fn(S::Value)) {
    let cases = std::env::var("FXRUN_FUZZ").map_or(600, |cases| cases.parse().unwrap()) / share;
    let (begun, watched) = mpsc::channel::<String>();
    // A hang cannot be unwound, so the whole run ends with its input.
    std::thread::spawn(move || {
        let mut input = String::new();
        loop {
            match watched.recv_timeout(Duration::from_secs(120)) {
                Ok(next) => input = next,
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                Err(mpsc::RecvTimeoutError::Timeout) => std::process::exit(
                    writeln!(std::io::stderr(), "this hangs: {input}").map_or(1, |()| 1),
                ),
            }
        }
    });
    TestRunner::new(seeded(cases))
        .run(&inputs, |input| {
            Ok(begun.send(format!("{input:?}"))?).map(|()| target(input))
        })
        .unwrap();
}
