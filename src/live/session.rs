//! What the user is working on: the files' last good build, with the user's settings over it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::history::History;
use super::rebuild::{Built, Edits, News, Order, Rebuilder, at};
use super::{Clock, Wake};
use crate::diagnostic::Diagnostic;
use crate::files::Drafts;
use crate::preset::{Catalog, Preset, Selection};
use crate::project::{Activity, Frame, Needs, Project, Tweaks};
use crate::render::Pipelines;
use crate::shader::{Compiler, Scalar};

const GLIDE: Duration = Duration::from_millis(600);

/// What a call of [`Session::receive`] brought.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reload {
    /// Files may have changed on disk.
    pub is_stirred: bool,
    /// Another selection is now open.
    pub is_switch: bool,
    /// A new build, for this file's change, which was noticed then.
    pub cause: Option<(PathBuf, Instant)>,
}

/// One selection's build and settings.
struct Open {
    selection: Selection,
    project: Arc<Project>,
    /// The build before, until the new one has been drawn without fault.
    fallback: Option<Arc<Project>>,
    /// The preset as its file has it.
    base: Preset,
    step: Option<usize>,
    /// The last settings that the project could draw, for the time in which it loads what later ones need.
    drawable: Preset,
}

pub struct Session {
    /// The user's settings, to be edited freely. Call [`Self::commit`] afterwards.
    pub preset: Preset,
    pub clock: Clock,
    pub catalog: Catalog,
    /// Why the picture is not that of the files as they are now.
    pub errors: Vec<Diagnostic>,
    /// What was last asked for; not yet open if it is loading or broken.
    selection: Selection,
    open: Option<Open>,
    /// The settings left behind in other selections, so that going back finds them.
    parked: Vec<(Selection, Edits)>,
    glide: Option<(Preset, Instant)>,
    history: History,
    needs: Needs,
    rebuilder: Rebuilder,
}

impl Session {
    /// Starts loading at once.
    pub fn new(selection: Selection, tweaks: Tweaks, seconds: f32, compiler: Arc<Compiler>, wake: Wake) -> Self {
        let order = Order {
            selection: selection.clone(),
            edits: Edits::Options(tweaks),
            drafts: Drafts::default(),
            pipelines: None,
        };
        let (preset, catalog, errors, open, parked, glide, history, needs) = Default::default();
        let rebuilder = Rebuilder::start(order, compiler, wake);
        Self {
            preset,
            clock: Clock::new(seconds),
            catalog,
            errors,
            selection,
            open,
            parked,
            glide,
            history,
            needs,
            rebuilder,
        }
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn project(&self) -> Option<&Arc<Project>> {
        self.open.as_ref().map(|open| &open.project)
    }

    pub fn activity(&self) -> &Activity {
        &self.rebuilder.activity
    }

    /// Whether what was asked for has neither opened nor failed yet.
    pub fn is_loading(&self) -> bool {
        self.errors.is_empty() && self.current().is_none()
    }

    /// The lesson's step, if it is one.
    pub fn step(&self) -> Option<usize> {
        self.open.as_ref()?.step
    }

    /// Whether the settings differ from the preset's file.
    pub fn is_modified(&self) -> bool {
        self.open.as_ref().is_some_and(|open| at(&open.base, open.step) != self.preset)
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    /// Has later builds make their pipelines too, off this thread.
    pub fn build_for(&self, pipelines: Pipelines, samples: u32) {
        self.rebuilder.order().pipelines = Some((pipelines, samples));
    }

    pub fn set_drafts(&self, drafts: Drafts) {
        self.rebuilder.order().drafts = drafts;
        self.rebuilder.rebuild();
    }

    /// Opens another selection, with the settings that it was left with. The picture stays until it is ready.
    pub fn switch(&mut self, selection: Selection) {
        if let Some(edits) = self.current().map(|open| self.edits(open)) {
            self.parked.retain(|(parked, _)| *parked != self.selection);
            self.parked.push((self.selection.clone(), edits));
        }
        let parked = self.parked.iter().find(|(parked, _)| *parked == selection).map(|(_, edits)| edits.clone());
        self.order(selection, parked.unwrap_or(Edits::Options(Tweaks::default())));
    }

    /// Opens a selection whose file was just written from the present settings.
    pub fn continue_in(&mut self, selection: Selection, step: Option<usize>) {
        if self.selection == selection {
            return self.rebuilder.rebuild();
        }
        self.order(selection, Edits::Options(Tweaks { step, ..Tweaks::default() }));
    }

    /// Glides to a step of the lesson, as its file has it.
    pub fn go_to(&mut self, step: usize) {
        let Some(open) = self.open.as_mut().filter(|open| step < open.base.steps.len()) else { return };
        open.step = Some(step);
        self.glide = Some((std::mem::replace(&mut self.preset, open.base.at_step(step)), Instant::now()));
        self.history = History::default();
    }

    /// Drops the user's settings for the file's.
    pub fn revert(&mut self) {
        if let Some(open) = &self.open {
            self.preset = at(&open.base, open.step);
        }
    }

    pub fn reset_camera(&mut self) {
        if let Some(open) = &self.open {
            self.preset.camera = at(&open.base, open.step).camera;
        }
    }

    pub fn undo(&mut self) {
        self.history.undo(&mut self.preset);
    }

    pub fn redo(&mut self) {
        self.history.redo(&mut self.preset);
    }

    /// Takes note of edits to [`Self::preset`], and loads what they need. A drag is one step to undo, at its end.
    pub fn commit(&mut self, is_dragging: bool) {
        let Some(edits) = self.current().map(|open| self.edits(open)) else { return };
        self.rebuilder.order().edits = edits;
        if !is_dragging {
            self.history.record(&self.preset);
        }
        let needs = Needs::of(&self.preset);
        if std::mem::replace(&mut self.needs, needs) != self.needs {
            self.rebuilder.rebuild();
        }
    }

    /// Swaps in whatever has been built since the last call.
    pub fn receive(&mut self) -> Reload {
        let mut reload = Reload::default();
        while let Ok(news) = self.rebuilder.news.try_recv() {
            match news {
                News::Catalog(catalog) => self.catalog = catalog,
                News::Stirred => reload.is_stirred = true,
                News::Built(Built { selection, .. }) if selection != self.selection => {}
                News::Built(Built { result, cause, .. }) => {
                    reload.is_stirred = true;
                    reload.is_switch |= result.is_ok() && self.current().is_none();
                    reload.cause = cause.filter(|_| result.is_ok());
                    self.errors = result.and_then(|project| Ok(self.accept(project)?)).err().unwrap_or_default();
                }
            }
        }
        reload
    }

    /// The scene to draw now.
    pub fn frame(&mut self) -> Option<Frame> {
        let open = self.open.as_mut()?;
        if open.project.assets.cover(&self.preset) {
            open.drawable.clone_from(&self.preset);
        }
        open.drawable.camera = self.preset.camera;
        let frame = |preset| Frame::new(&open.project, preset, self.clock.moment.clone());
        let target = frame(open.drawable.clone())?;
        self.glide.take_if(|(_, since)| since.elapsed() >= GLIDE);
        let Some((from, since)) = &self.glide else { return Some(target) };
        let linear = since.elapsed().div_duration_f32(GLIDE);
        let is_smooth = |name: &str| target.uniform(name).is_some_and(|uniform| uniform.shape.scalar == Scalar::Float);
        let (from, to) =
            (frame(from.clone()).map_or_else(|| from.clone(), |from| from.spelled_out()), target.spelled_out());
        frame(to.glided_from(&from, linear * linear * (3.0 - 2.0 * linear), &is_smooth))
    }

    /// The build has been drawn without fault.
    pub fn approve(&mut self) {
        self.open.iter_mut().for_each(|open| open.fallback = None);
    }

    /// Goes back to the build before, if this one has never been drawn without fault.
    pub fn fall_back(&mut self, error: &Diagnostic) -> bool {
        let Some((fallback, open)) = self.open.as_mut().and_then(|open| Some((open.fallback.take()?, open))) else {
            return false;
        };
        (open.project, self.errors) = (fallback, vec![error.clone()]);
        true
    }

    fn current(&self) -> Option<&Open> {
        self.open.as_ref().filter(|open| open.selection == self.selection)
    }

    fn edits(&self, open: &Open) -> Edits {
        Edits::Made { base: open.base.clone().into(), step: open.step, preset: self.preset.clone().into() }
    }

    fn order(&mut self, selection: Selection, edits: Edits) {
        let mut order = self.rebuilder.order();
        (order.selection, order.edits) = (selection.clone(), edits);
        self.rebuilder.rebuild();
        self.selection = selection;
        self.errors.clear();
    }

    fn accept(&mut self, project: Arc<Project>) -> Result<(), Diagnostic> {
        let edits = self.current().map_or_else(|| self.rebuilder.order().edits.clone(), |open| self.edits(open));
        let (step, preset) = edits.over(&project.preset)?;
        let before = self.open.take().filter(|open| open.selection == self.selection);
        // Undoing to before a file changed would undo the file's change too.
        if before.as_ref().is_none_or(|before| before.base != project.preset) {
            (self.history, self.glide, self.needs) = (History::default(), None, Needs::of(&preset));
        }
        let drawable = before.as_ref().map_or_else(|| preset.clone(), |before| before.drawable.clone());
        let fallback = before.map(|before| before.fallback.unwrap_or(before.project));
        self.open = Some(Open {
            selection: self.selection.clone(),
            base: project.preset.clone(),
            project,
            fallback,
            step,
            drawable,
        });
        self.preset = preset;
        Ok(())
    }
}
