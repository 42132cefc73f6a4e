//! The find bar.

use std::ops::Range;

use egui::{Key, KeyboardShortcut, Modifiers, TextEdit, Ui};

use super::Jump;

const FIND: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wants_focus: bool,
    query: String,
    /// Byte ranges, in order.
    pub matches: Vec<Range<usize>>,
    pub current: usize,
}

impl Find {
    pub fn button(&mut self, ui: &mut Ui) {
        if ui.selectable_label(self.is_open, "Find").on_hover_text(ui.ctx().format_shortcut(&FIND)).clicked() {
            (self.is_open, self.wants_focus) = (!self.is_open, true);
        }
        if ui.input_mut(|input| input.consume_shortcut(&FIND)) {
            (self.is_open, self.wants_focus) = (true, true);
        }
    }

    /// Returns the match to go to, if that has changed.
    pub fn show(&mut self, ui: &mut Ui, text: &str) -> Option<Jump> {
        self.matches.clear();
        if !self.is_open {
            return None;
        }
        ui.horizontal(|ui| {
            let label = ui.label("Find text");
            let field = TextEdit::singleline(&mut self.query).return_key(None).desired_width(200.0);
            let field = ui.add(field).labelled_by(label.id);
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            let (text_folded, query) = (text.to_ascii_lowercase(), self.query.to_ascii_lowercase());
            if !query.is_empty() {
                self.matches.extend(text_folded.match_indices(&query).map(|(at, found)| at..at + found.len()));
            }
            let [enter, escape] = [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
            let (enter, shift) = (enter && field.has_focus(), ui.input(|input| input.modifiers.shift));
            let back = ui.button("Previous").clicked() || (enter && shift);
            let on = ui.button("Next").clicked() || (enter && !shift);
            let count = self.matches.len().max(1);
            let from = if field.changed() { 0 } else { self.current };
            self.current = (from + count + usize::from(on) - usize::from(back)) % count;
            if !query.is_empty() {
                ui.weak(format!("{} of {}", (self.current + 1).min(self.matches.len()), self.matches.len()));
            }
            self.is_open = !(escape && field.lost_focus());
            let found = self.matches.get(self.current).filter(|_| field.changed() || back || on || !self.is_open)?;
            Some(Jump { bytes: found.clone(), takes_focus: !self.is_open })
        })
        .inner
    }
}
