//! The left panel: presets with thumbnails, lessons and shaders.

use std::path::{Path, PathBuf};

use egui::{Button, Image, RichText, ScrollArea, TextureId, Ui, Vec2, vec2};

use super::command::{Command, button};
use super::compositor::UPRIGHT;
use crate::files::{absolute, builtin};
use crate::preset::{Catalog, Entry, Selection};
use crate::project::Frame;

pub const THUMBNAIL: Vec2 = vec2(56.0, 42.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Presets,
    Lessons,
    Shaders,
}

pub struct Library<'a> {
    pub tab: &'a mut Tab,
    pub catalog: &'a Catalog,
    pub selection: &'a Selection,
    pub frame: Option<&'a Frame>,
    pub is_modified: bool,
    pub language: &'a str,
    /// Asked only for the presets in view.
    pub thumbnail: &'a mut dyn FnMut(&Path) -> Option<TextureId>,
}

impl Library<'_> {
    pub fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        self.file_buttons(ui, commands);
        ui.separator();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for (tab, name) in [(Tab::Presets, "Presets"), (Tab::Lessons, "Lessons"), (Tab::Shaders, "Shaders")] {
                ui.selectable_value(self.tab, tab, name);
            }
        });
        let tab = *self.tab;
        ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Presets => self.entries(ui, &self.catalog.presets, true, commands),
            Tab::Lessons => self.entries(ui, &self.catalog.lessons, false, commands),
            Tab::Shaders => self.shaders(ui, commands),
        });
    }

    fn file_buttons(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let is_built_in = self.frame.is_some_and(|frame| builtin::contains(&frame.preset.request(None).fragment));
        let (is_open, copy_tip) = (self.frame.is_some(), "Copy this preset and its shaders into a new folder");
        let rows = [
            vec![
                (true, "Open…", "Open shaders, models, images or a preset", Command::ChooseFiles),
                (is_open, "Save", "Save these settings as a preset", Command::Save),
                (is_open, "Save as…", "Save these settings in another file", Command::SaveAs),
            ],
            vec![
                (is_built_in, "Edit a copy", copy_tip, Command::EditCopy),
                (self.is_modified, "Revert", "Back to the preset's own settings", Command::Revert),
            ],
        ];
        for row in rows {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for (is_enabled, text, tip, command) in row {
                    ui.add_enabled_ui(is_enabled, |ui| button(ui, commands, text, tip, command));
                }
            });
        }
    }

    fn entries(&mut self, ui: &mut Ui, entries: &[Entry], has_thumbnails: bool, commands: &mut Vec<Command>) {
        let open = self.frame.and_then(|frame| frame.project.origin.path.as_deref()).map(absolute);
        let mut last_group = None;
        for entry in entries {
            let own = (!builtin::contains(&entry.path)).then_some("Your presets");
            let group = own.or(entry.group.as_ref().map(|group| group.get(self.language)));
            if let Some(group) = group.filter(|_| std::mem::replace(&mut last_group, group) != group) {
                ui.add_space(4.0);
                ui.label(RichText::new(group).small().weak());
            }
            let (title, is_open) = (entry.title.get(self.language), open == Some(absolute(&entry.path)));
            let slot = egui::IdSalt::new("thumbnail");
            let row = match has_thumbnails {
                true => Button::selectable(is_open, (egui::Atom::custom(slot, THUMBNAIL), title)),
                false => Button::selectable(is_open, title),
            };
            let row = row.wrap().min_size(vec2(ui.available_width(), 0.0)).atom_ui(ui);
            if let Some(rect) = row.rect(slot).filter(|rect| ui.is_rect_visible(*rect)) {
                match (self.thumbnail)(&entry.path) {
                    Some(id) => Image::new((id, THUMBNAIL)).uv(UPRIGHT).corner_radius(3).paint_at(ui, rect),
                    None => _ = ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color),
                }
            }
            if row.response.on_hover_text(format!("--preset {}", entry.name)).clicked() {
                commands.push(Command::Switch(Selection { paths: vec![entry.path.clone()], preset: None }));
            }
        }
    }

    fn shaders(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let open = self.frame.map(|frame| absolute(&frame.preset.request(None).fragment));
        let mut last_group = None;
        for entry in &self.catalog.shaders {
            let (program, fragment) = (&entry.files(), &entry.fragment);
            let group = if builtin::contains(fragment) { "Built in" } else { "Your shaders" };
            if last_group.replace(group) != Some(group) {
                ui.label(RichText::new(group).small().weak());
            }
            let row = Button::selectable(open == Some(absolute(fragment)), &entry.name).truncate();
            if ui.add(row.min_size(vec2(ui.available_width(), 0.0))).on_hover_text(listed(program)).clicked() {
                commands.push(Command::Switch(self.selection.with_dropped(program, &Default::default())));
            }
        }
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join("\n")
}
