//! The thread that loads and compiles, whenever a file in use or the order changes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Wake;
use super::watch::Watcher;
use crate::diagnostic::Diagnostic;
use crate::files::{Drafts, Files, Inputs};
use crate::preset::{Catalog, Preset, Selection};
use crate::project::{Activity, Frame, Loader, Moment, Project, Tweaks};
use crate::render::Pipelines;
use crate::shader::Compiler;

/// A good build shows at once. An error waits this long, in case the file is only half written; so does the
/// list of presets, to stay out of the way of the picture.
const SETTLING: Duration = Duration::from_millis(150);

/// How long a driver may compile before it is asked whether the result is still wanted.
const DRIVER_PATIENCE: Duration = Duration::from_secs(2);

/// What the user has changed since the preset's file was read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edits {
    Options(Tweaks),
    /// `preset` grew out of step `step` of `base`.
    Made {
        base: Box<Preset>,
        step: Option<usize>,
        preset: Box<Preset>,
    },
}

impl Edits {
    /// The step that `opened` is at, and the edits laid over it.
    pub fn over(&self, opened: &Preset) -> Result<(Option<usize>, Preset), Diagnostic> {
        let is_lesson = !opened.steps.is_empty();
        match self {
            Self::Options(tweaks) => {
                let step = tweaks.step.or(is_lesson.then_some(0));
                Ok((step, Tweaks { step, ..tweaks.clone() }.applied(opened, |_| ())?))
            }
            Self::Made { base, step: old, preset } => {
                let step = is_lesson.then(|| old.unwrap_or(0).min(opened.steps.len() - 1));
                Ok((step, preset.rebased(&at(base, *old), &at(opened, step))))
            }
        }
    }
}

pub(super) fn at(preset: &Preset, step: Option<usize>) -> Preset {
    step.map_or_else(|| preset.clone(), |step| preset.at_step(step))
}

#[derive(Clone)]
pub(super) struct Order {
    pub selection: Selection,
    pub edits: Edits,
    pub drafts: Drafts,
    /// With the samples a pixel; `None` until the GPU has started.
    pub pipelines: Option<(Pipelines, u32)>,
}

pub(super) enum News {
    Built(Built),
    Catalog(Catalog),
    /// A watched folder stirred, whether or not it changed what is drawn.
    Stirred,
}

pub(super) struct Built {
    pub selection: Selection,
    pub result: Result<Arc<Project>, Vec<Diagnostic>>,
    /// The file that changed, and when that was noticed.
    pub cause: Option<(PathBuf, Instant)>,
}

enum Signal {
    Event,
    Rebuild,
    Stop,
}

pub(super) struct Rebuilder {
    order: Arc<Mutex<Order>>,
    signals: Sender<Signal>,
    pub news: Receiver<News>,
    pub activity: Arc<Activity>,
}

impl Rebuilder {
    pub fn start(order: Order, compiler: Arc<Compiler>, wake: Wake) -> Self {
        let ((signals, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let (order, loader, events) = (Arc::new(Mutex::new(order)), Loader::new(compiler), signals.clone());
        let this = Self { order: order.clone(), signals, news, activity: loader.activity() };
        thread::spawn(move || {
            let watcher = Watcher::new(move || _ = events.send(Signal::Event));
            let (inputs, listed, failure) = Default::default();
            Worker { order, loader, watcher, inbox, outbox, wake, inputs, listed, failure }.run();
        });
        this
    }

    /// The order that the next build will use.
    pub fn order(&self) -> MutexGuard<'_, Order> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn rebuild(&self) {
        _ = self.signals.send(Signal::Rebuild);
    }
}

impl Drop for Rebuilder {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
    }
}

struct Worker {
    order: Arc<Mutex<Order>>,
    loader: Loader,
    watcher: Watcher,
    inbox: Receiver<Signal>,
    outbox: Sender<News>,
    wake: Wake,
    /// What the last build read, and the last listing with its selection.
    inputs: Inputs,
    listed: Option<(Selection, Inputs)>,
    /// Held back until the files have settled.
    failure: Option<Built>,
}

impl Worker {
    fn run(mut self) {
        let (mut is_ordered, mut is_stirred, mut settles_at) = (true, false, None);
        loop {
            let order = self.order.lock().unwrap_or_else(PoisonError::into_inner).clone();
            let files = Files::new(order.drafts.clone());
            let noticed = Instant::now();
            let changed = files.first_changed(&self.inputs);
            if is_ordered || changed.is_some() {
                self.build(order, &files, changed.map(|path| (path, noticed)));
                self.watch();
                // Straight round again: a file may have changed before its folder was watched.
                (is_ordered, settles_at) = (false, Some(Instant::now() + SETTLING));
                continue;
            }
            let is_polling = settles_at.is_none() && !self.watcher.is_complete;
            if settles_at.take_if(|time| *time <= noticed).is_some() || is_polling {
                // A draft hides its file's changes, which the source pane must still hear of.
                self.settle(&order.selection, std::mem::take(&mut is_stirred) && !order.drafts.is_empty());
            }

            let patience = settles_at.map_or(self.watcher.patience(), |time| time.saturating_duration_since(noticed));
            let first = match self.inbox.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => return,
                signal => signal.ok(),
            };
            for signal in first.into_iter().chain(self.inbox.try_iter()) {
                match signal {
                    Signal::Event => (is_stirred, settles_at) = (true, settles_at.or(Some(Instant::now() + SETTLING))),
                    Signal::Rebuild => is_ordered = true,
                    Signal::Stop => return,
                }
            }
        }
    }

    fn build(&mut self, order: Order, files: &Files, cause: Option<(PathBuf, Instant)>) {
        let open = || self.loader.open(&order.selection, files, |opened| Ok(order.edits.over(opened)?.1));
        // A fault in a library must not end the watching.
        let opened = catch_unwind(AssertUnwindSafe(open)).unwrap_or_else(|_| {
            Err(Diagnostic::error("loading failed through a fault in shadelab; standard error has the details").into())
        });
        self.inputs = files.inputs();
        let result = match opened {
            Ok((project, preset)) => {
                let frame = Frame::new(&project, preset, Moment::at(0.0));
                let Some(prepared) = self.prepare(&order, frame) else { return };
                prepared.map(|()| project).map_err(Vec::from)
            }
            Err(errors) => Err(errors),
        };
        self.failure = Some(Built { selection: order.selection, result, cause });
        if let Some(built) = self.failure.take_if(|built| built.result.is_ok()) {
            self.tell(News::Built(built));
        }
    }

    /// Makes the frame's pipelines. A driver may take minutes over a shader, or for ever, so this gives up with `None`
    /// once there is something newer to build.
    fn prepare(&self, order: &Order, frame: Option<Frame>) -> Option<Result<(), Diagnostic>> {
        let Some(((pipelines, samples), frame)) = order.pipelines.clone().zip(frame) else { return Some(Ok(())) };
        let (done, outcome) = mpsc::channel();
        thread::spawn(move || done.send(pipelines.prepare(&frame, samples)));
        wait_unless(&outcome, || {
            let newest = self.order.lock().unwrap_or_else(PoisonError::into_inner).clone();
            newest.selection != order.selection || !Files::new(newest.drafts).unchanged(&self.inputs)
        })
    }

    fn settle(&mut self, selection: &Selection, is_stirred: bool) {
        if let Some(failure) = self.failure.take() {
            self.tell(News::Built(failure));
        }
        if is_stirred {
            self.tell(News::Stirred);
        }
        let files = Files::default();
        if !self.listed.as_ref().is_some_and(|(listed, inputs)| listed == selection && files.unchanged(inputs)) {
            self.tell(News::Catalog(Catalog::scan(selection, &files)));
            self.listed = Some((selection.clone(), files.inputs()));
        }
        self.watch();
    }

    fn watch(&mut self) {
        self.watcher.watch(self.inputs.paths().chain(self.listed.iter().flat_map(|(_, inputs)| inputs.paths())));
    }

    fn tell(&self, news: News) {
        _ = self.outbox.send(news);
        (self.wake)();
    }
}

fn wait_unless<T>(outcome: &Receiver<T>, is_outdated: impl Fn() -> bool) -> Option<T> {
    loop {
        match outcome.recv_timeout(DRIVER_PATIENCE) {
            Err(RecvTimeoutError::Timeout) if !is_outdated() => {}
            outcome => return outcome.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unfinished_and_outdated_result_is_given_up() {
        let (done, outcome) = mpsc::channel();
        assert_eq!(wait_unless(&outcome, || true), None);
        assert_eq!(wait_unless(&outcome, || done.send(7).is_err()), Some(7));
    }
}
