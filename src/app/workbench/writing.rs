//! Everything that the window writes: presets, source files, editable copies and exports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use egui::Context;
use glam::UVec2;

use super::{Workbench, file_name};
use crate::diagnostic::Diagnostic;
use crate::export::{Animation, Export};
use crate::files::{Files, absolute, builtin};
use crate::lab::Lab;
use crate::preset::{self, Preset, Selection};
use crate::render::Pipelines;
use crate::scene::Progress;
use crate::ui::dialog::{Dialog, Output};
use crate::ui::editor::Unsaved;

pub(super) struct Exporting {
    path: PathBuf,
    progress: Arc<Progress>,
    thread: JoinHandle<Result<(), Diagnostic>>,
}

impl Exporting {
    pub fn progress(&self) -> (String, f32) {
        (format!("Exporting {}", file_name(&self.path)), self.progress.fraction())
    }
}

impl Workbench {
    /// Into the preset's own file, unless that is built in, is a lesson, or is only a part of what is open.
    pub(super) fn save_preset(&mut self) {
        let own = self.session.project().and_then(|project| project.origin.path.clone());
        let Selection { paths, preset: name } = self.session.selection();
        let is_whole = paths.len() + usize::from(name.is_some()) <= 1 && self.session.step().is_none();
        match own.filter(|path| is_whole && !builtin::contains(path)) {
            Some(path) => self.write(Output::Preset(path)),
            None => self.ask_where_to_save(),
        }
    }

    pub(super) fn ask_where_to_save(&mut self) {
        let path = unused(&format!("my-{}", self.stem()), ".toml");
        self.panels.dialog = Some(Dialog::Choose(Output::Preset(path), Vec::new(), Default::default()));
    }

    pub(super) fn ask_what_to_export(&mut self, context: &Context) {
        let Some(frame) = self.session.frame().filter(|_| self.exporting.is_none()) else { return };
        let (path, language) = (unused(&self.stem(), ".png"), self.language.to_owned());
        let export = Export {
            path,
            size: UVec2::new(1280, 720),
            animation: None,
            frames: Export::DEFAULT_FRAMES,
            language,
            theme: context.theme(),
        };
        self.panels.dialog =
            Some(Dialog::Choose(Output::Export(export), Animation::sweeps(&frame), Default::default()));
    }

    pub(super) fn write(&mut self, output: Output) {
        self.write_error = match output {
            Output::Preset(path) => self.write_preset(path).err(),
            Output::Export(export) => {
                self.start_export(export);
                None
            }
        };
    }

    /// Returns whether nothing is left unsaved.
    pub(super) fn save_source(&mut self) -> bool {
        match self.panels.editor.save_all() {
            Err(Unsaved::NeedsCopy) => self.edit_copy(),
            saved => self.after_saving(saved),
        }
    }

    /// Copies the preset into a new folder and goes on there. Returns whether nothing is left unsaved.
    pub(super) fn edit_copy(&mut self) -> bool {
        let Some(project) = self.session.project().cloned() else { return false };
        let (folder, step) = (unused(&format!("my-{}", self.stem()), ""), self.session.step());
        let preset = if step.is_some() { &project.preset } else { &self.session.preset };
        match preset::copy(preset, &project.origin, &folder, &Files::default()) {
            Ok(copied) => {
                let saved = self.panels.editor.moved(&copied.files);
                let is_saved = self.after_saving(saved);
                self.session.continue_in(Selection { paths: vec![copied.preset], preset: None }, step);
                (self.message, self.panels.is_source_open) =
                    (format!("Copied to {}", absolute(&folder).display()), true);
                is_saved
            }
            Err(error) => self.after_saving(Err(Unsaved::Failed(error))),
        }
    }

    pub(super) fn finish_export(&mut self) {
        let Some(Exporting { path, thread, .. }) = self.exporting.take_if(|it| it.thread.is_finished()) else { return };
        match thread.join().unwrap_or_else(|_| Err(Diagnostic::error("the export failed").in_file(&path))) {
            Ok(()) => self.message = format!("Exported {}", absolute(&path).display()),
            Err(error) => self.write_error = Some(error),
        }
    }

    fn after_saving(&mut self, saved: Result<(), Unsaved>) -> bool {
        self.session.set_drafts(self.panels.editor.drafts());
        self.write_error = None;
        if let Err(Unsaved::Failed(error)) = &saved {
            (self.message, self.panels.is_source_open) = (error.to_string(), true);
        }
        saved.is_ok()
    }

    /// A lesson's step is saved as a plain preset.
    fn write_preset(&mut self, mut path: PathBuf) -> Result<(), Diagnostic> {
        if crate::files::extension(&path) != "toml" {
            return Err(Diagnostic::error("a preset's name must end in .toml").in_file(&path));
        }
        path = absolute(&path);
        let is_own = self.session.project().and_then(|project| project.origin.path.as_deref()).map(absolute)
            == Some(path.clone());
        let mut saved = Preset { steps: Vec::new(), ..self.session.preset.clone() };
        if !is_own {
            (saved.title, saved.group, saved.order) = (None, None, None);
        }
        preset::save(&saved, &path)?;
        self.thumbnails.forget(&path);
        self.message = format!("Saved {}", path.display());
        let selection = Selection { paths: vec![path], preset: None };
        self.session.continue_in(if is_own { self.session.selection().clone() } else { selection }, None);
        Ok(())
    }

    fn start_export(&mut self, export: Export) {
        let Some(frame) = self.session.frame() else { return };
        let (gpu, wake, progress) = (self.lab.renderer.gpu().clone(), self.wake.clone(), Arc::<Progress>::default());
        let (path, shown, samples) = (export.path.clone(), progress.clone(), self.launch.samples());
        let thread = thread::spawn(move || {
            let mut lab = Lab::new(Pipelines::new(gpu.sibling()?), samples);
            let exported = export.run(&mut lab, &frame, |fraction| progress.set(fraction));
            wake();
            exported
        });
        self.exporting = Some(Exporting { path, progress: shown, thread });
    }

    fn stem(&self) -> String {
        let own = self.session.project().and_then(|project| project.origin.path.clone());
        let path = own.unwrap_or_else(|| self.session.preset.request(None).fragment);
        path.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches("my-").to_owned()
    }
}

/// A name that nothing has yet, in the working folder; at home if that is the root, as for an app started by a click.
fn unused(stem: &str, extension: &str) -> PathBuf {
    let is_at_root = absolute(Path::new("")).parent().is_none();
    let folder = std::env::home_dir().filter(|_| is_at_root).unwrap_or_default();
    let name = |count| {
        folder.join(if count == 1 { format!("{stem}{extension}") } else { format!("{stem}-{count}{extension}") })
    };
    (1..u32::MAX).map(name).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
