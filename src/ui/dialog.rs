//! Questions that need an answer before anything else: unsaved edits, where to save, what to export.

use std::path::PathBuf;

use egui::{ComboBox, Context, DragValue, Grid, Id, Modal, TextEdit, Ui};

use super::command::Command;
use super::file_dialog::{Ask, FileDialog};
use super::settings::label;
use crate::export::{Animation, Export, MOST_FRAMES};

/// Something to write.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Preset(PathBuf),
    Export(Export),
}

pub enum Dialog {
    /// The command that has to wait.
    UnsavedEdits(Command),
    /// With the sweeps on offer.
    Choose(Output, Vec<Animation>, FileDialog<()>),
    /// With the files in the way.
    Overwrite(Output, Vec<PathBuf>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Cancel,
    SaveThen(Command),
    DiscardThen(Command),
    /// Whatever it would overwrite, the user has agreed to.
    Write(Output),
}

impl Output {
    fn path(&mut self) -> &mut PathBuf {
        match self {
            Self::Preset(path) | Self::Export(Export { path, .. }) => path,
        }
    }

    fn existing(&self) -> Vec<PathBuf> {
        let paths = match self {
            Self::Preset(path) => vec![path.clone()],
            Self::Export(export) => export.paths(),
        };
        paths.into_iter().filter(|path| path.symlink_metadata().is_ok()).collect()
    }
}

impl Dialog {
    pub fn show(&mut self, context: &Context) -> Option<Answer> {
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(440.0);
            let offers = self.contents(ui);
            ui.add_space(8.0);
            let offers = offers.into_iter().chain([("Cancel", Answer::Cancel)]);
            ui.horizontal(|ui| offers.filter(|(text, _)| ui.button(*text).clicked()).last()).inner
        });
        match (modal.should_close(), modal.inner.map(|(_, answer)| answer), &*self) {
            (_, Some(Answer::Write(output)), Self::Choose(..)) if !output.existing().is_empty() => {
                *self = Self::Overwrite(output.clone(), output.existing());
                None
            }
            (is_dismissed, answer, _) => answer.or(is_dismissed.then_some(Answer::Cancel)),
        }
    }

    /// Returns the buttons, less Cancel.
    fn contents(&mut self, ui: &mut Ui) -> Vec<(&'static str, Answer)> {
        match self {
            Self::UnsavedEdits(then) => {
                ui.heading("Save your edits?");
                ui.label("The source pane has edits that are not saved.");
                vec![
                    ("Save edits", Answer::SaveThen(then.clone())),
                    ("Discard edits", Answer::DiscardThen(then.clone())),
                ]
            }
            Self::Overwrite(output, existing) => {
                ui.heading("Replace?");
                ui.label(match existing.len() {
                    1 => format!("{} exists already.", existing[0].display()),
                    count => format!("{} and {} more exist already.", existing[0].display(), count - 1),
                });
                vec![("Replace", Answer::Write(output.clone()))]
            }
            Self::Choose(output, sweeps, browser) => {
                let is_export = matches!(output, Output::Export(_));
                ui.heading(if is_export { "Export this view" } else { "Save the preset as" });
                Grid::new("options").show(ui, |ui| {
                    if let Output::Export(export) = output {
                        export_options(ui, export, sweeps);
                    }
                    file(ui, output.path(), browser);
                });
                vec![(if is_export { "Export" } else { "Save preset" }, Answer::Write(output.clone()))]
            }
        }
    }
}

fn file(ui: &mut Ui, path: &mut PathBuf, browser: &mut FileDialog<()>) {
    if let Some(((), mut paths)) = browser.answer() {
        *path = paths.remove(0);
    }
    let name = ui.label("File");
    ui.horizontal(|ui| {
        let mut text = path.display().to_string();
        if ui.add_sized([270.0, 22.0], TextEdit::singleline(&mut text)).labelled_by(name.id).changed() {
            *path = text.into();
        }
        if ui.button("Browse…").clicked() {
            browser.ask(ui.ctx(), "Save as", Ask::Save { suggested: path }, ());
        }
    });
    ui.end_row();
}

fn export_options(ui: &mut Ui, export: &mut Export, sweeps: &[Animation]) {
    ui.label("Size");
    ui.horizontal(|ui| {
        ui.add(DragValue::new(&mut export.size.x).range(16..=16384));
        ui.label("×");
        ui.add(DragValue::new(&mut export.size.y).range(16..=16384));
    });
    ui.end_row();

    ui.label("Motion");
    let was_still = export.animation.is_none();
    let offers =
        [None, Some(Animation::Turntable), Some(Animation::Clock)].into_iter().chain(sweeps.iter().cloned().map(Some));
    ComboBox::from_id_salt("motion").selected_text(motion_name(export.animation.as_ref())).show_ui(ui, |ui| {
        offers.for_each(|offer| {
            _ = ui.selectable_value(&mut export.animation, offer.clone(), motion_name(offer.as_ref()))
        });
    });
    ui.end_row();
    if was_still != export.animation.is_none() {
        export.path.set_extension(if was_still { "gif" } else { "png" });
    }
    if let Some(Animation::Sweep { from, to, .. }) = &mut export.animation {
        ui.label("From, to");
        ui.horizontal(|ui| [from, to].map(|value| ui.add(DragValue::new(value).speed(0.05))));
        ui.end_row();
    }
    if export.animation.is_some() {
        ui.label("Frames");
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut export.frames).range(2..=MOST_FRAMES));
            ui.weak("A .png name gives a numbered file for each.");
        });
        ui.end_row();
    }
}

fn motion_name(animation: Option<&Animation>) -> String {
    match animation {
        None => "Still".to_owned(),
        Some(Animation::Turntable) => "Turntable".to_owned(),
        Some(Animation::Clock) => "The clock".to_owned(),
        Some(Animation::Sweep { name, .. }) => format!("Sweep {}", label(name)),
    }
}
