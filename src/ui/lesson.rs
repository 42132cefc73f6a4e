//! A lesson's step, under the picture.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui};

use super::command::Command;
use crate::preset::Preset;

/// The same for every step, so that the picture does not jump.
pub const HEIGHT: f32 = 128.0;

pub fn show(ui: &mut Ui, lesson: &Preset, index: usize, language: &str, commands: &mut Vec<Command>) {
    let Some(step) = lesson.steps.get(index) else { return };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(index + 1 < lesson.steps.len(), Button::new("Next")).clicked() {
                commands.push(Command::NextStep);
            }
            ui.label(format!("{} / {}", index + 1, lesson.steps.len()));
            if ui.add_enabled(index > 0, Button::new("Back")).clicked() {
                commands.push(Command::PreviousStep);
            }
            let title = egui::Label::new(RichText::new(step.title.get(language)).size(23.0).strong()).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        });
    });
    ScrollArea::vertical().id_salt(index).auto_shrink(false).show(ui, |ui| {
        ui.label(RichText::new(step.text.get(language)).size(19.0));
    });
}
