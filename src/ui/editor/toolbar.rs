//! The row of tabs and buttons, and the banner that asks when a save cannot go ahead.

use egui::{Align, Button, Frame, Layout, RichText, ScrollArea, Ui};

use super::{Editor, Event, Input, Problem, SAVE, diagnostics_in, external};
use crate::files::builtin;

const HINTS: &str =
    "Typing previews at once.\nCtrl or Cmd + click a variable to show it.\nCtrl or Cmd + drag a number to change it.";

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, input: Input, events: &mut Vec<Event>) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.buttons(ui, input, events);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| self.tabs(ui, input));
                });
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, input: Input) {
        let current = self.current_index();
        for (index, buffer) in self.buffers.iter().enumerate() {
            let mut title = RichText::new(buffer.name() + if buffer.is_edited() { " •" } else { "" });
            let has_error = diagnostics_in(input.diagnostics, &buffer.path).any(|(found, _)| found.is_error());
            if index != current && (has_error || buffer.problem.is_some()) {
                title = title.color(ui.visuals().error_fg_color);
            }
            if ui.selectable_label(index == current, title).on_hover_text(buffer.path.to_string_lossy()).clicked() {
                (self.current, self.notice) = (Some(buffer.path.clone()), None);
            }
        }
    }

    /// From the right.
    fn buttons(&mut self, ui: &mut Ui, input: Input, events: &mut Vec<Event>) {
        let path = self.buffers[self.current_index()].path.clone();
        ui.weak("?").on_hover_text(HINTS);
        if builtin::contains(&path) {
            if ui.button("Edit a copy").on_hover_text("Built-in files are never changed").clicked() {
                events.push(Event::WantsCopy);
            }
        } else if ui.button("Open in editor").clicked() {
            self.notice = external::open(&path).err();
        }
        let save = ui.add_enabled(self.has_unsaved(), Button::new("Save"));
        if save.on_hover_text(ui.ctx().format_shortcut(&SAVE)).clicked() {
            self.save_from_pane(events);
        }
        self.find.button(ui);

        let errors: Vec<_> =
            input.diagnostics.iter().filter(|found| found.is_error()).filter_map(|found| found.location()).collect();
        if let Some(first) = errors.first() {
            let text = if errors.len() == 1 { "1 error".to_owned() } else { format!("{} errors", errors.len()) };
            if ui
                .button(RichText::new(text).color(ui.visuals().error_fg_color))
                .on_hover_text("Go to the first")
                .clicked()
            {
                self.go_to(first);
            }
        }
    }

    pub(super) fn banner(&mut self, ui: &mut Ui, events: &mut Vec<Event>) {
        let current = self.current_index();
        let buffer = &mut self.buffers[current];
        let Some(message) = buffer.failure().map(|failure| failure.message).or(self.notice.clone()) else { return };
        let colour = ui.visuals().warn_fg_color;
        Frame::new().fill(colour.gamma_multiply(0.15)).inner_margin(4).corner_radius(3).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_wrapped(|ui| {
                ui.strong(format!("{}: {message}", buffer.name()));
                match buffer.problem {
                    Some(Problem::Conflict) => {
                        if ui.button("Keep both").on_hover_text("Write your text to a new file").clicked() {
                            let kept = buffer.keep_both().map(|path| format!("your text is in {}", path.display()));
                            self.notice = Some(kept.unwrap_or_else(|error| error.to_string()));
                        }
                        if ui.button("Keep mine").on_hover_text("Overwrite the file").clicked() {
                            if builtin::contains(&buffer.path) {
                                events.push(Event::WantsCopy)
                            } else {
                                buffer.overwrite()
                            }
                        }
                        if ui.button("Take the file's").on_hover_text("Undo brings your text back").clicked() {
                            buffer.revert();
                        }
                        self.notice.iter().for_each(|notice| _ = ui.label(notice));
                    }
                    Some(Problem::Unencodable(_)) if ui.button("Save as UTF-8").clicked() => buffer.save_as_utf8(),
                    None if ui.button("Dismiss").clicked() => self.notice = None,
                    _ => {}
                }
            });
        });
    }
}
