//! `cargo bench` runs every benchmark; `cargo bench -- NAME...` runs those groups.

mod commands;
mod compiler;
mod images;
mod inspect;
mod models;
mod passes;
mod presets;
mod window;

use std::hint::black_box;
use std::time::{Duration, Instant};

const GROUPS: &[(&str, fn())] = &[
    ("window", window::run),
    ("passes", passes::run),
    ("commands", commands::run),
    ("compiler", compiler::run),
    ("models", models::run),
    ("large-models", models::run_large),
    ("images", images::run),
    ("inspect", inspect::run),
    ("editor", inspect::run_editor),
    ("presets", presets::run),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        println!("{name}");
        run();
    }
}

/// Prints and returns the median time of `runs` calls.
fn measure<T>(name: &str, runs: usize, mut work: impl FnMut() -> T) -> Duration {
    report(name, (0..runs).map(|_| time(&mut work)).collect())
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

/// Prints and returns the median.
fn report(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort();
    let median = times[times.len() / 2];
    println!("  {name:<56}{:>10.2} ms", median.as_secs_f64() * 1000.0);
    median
}
