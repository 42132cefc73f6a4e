//! Progress on a terminal. Nothing is printed when standard error is not one, or when the work is quick.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 1000;

/// Runs `work`, showing what `status` says of it: a name and the fraction done.
pub fn showing<T>(status: impl Fn() -> Option<(String, f32)> + Send, work: impl FnOnce() -> T) -> T {
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut bar = None;
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let Some((name, fraction)) = status() else {
                    bar = None;
                    continue;
                };
                let bar = bar.get_or_insert_with(new_bar);
                bar.set_message(name);
                bar.set_position((fraction * STEPS as f32) as u64);
            }
        });
        let value = work();
        drop(working);
        value
    })
}

fn new_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
}
