//! Above the picture: the views, and the options of the one in use.

use egui::{Align, ComboBox, DragValue, Layout, RichText, ScrollArea, Ui};

use super::command::{Command, MODES, button};
use super::settings::label;
use super::theme::Palette;
use crate::lab::{Difference, against_choice, choice_links, term_name, term_variable};
use crate::preset::{self, Catalog, Compare, Mode, Preset, Shader, Term, Value, View};
use crate::project::Frame;
use crate::shader::inspect::Variable;

pub fn views(ui: &mut Ui, view: &View, is_source_open: bool, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (mode, name) in MODES {
            if ui.selectable_label(view.mode == mode, name).clicked() {
                commands.push(Command::View(mode));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, commands, "?", "Shortcuts", Command::ToggleHelp);
            button(ui, commands, "Present", "Large type and no clutter", Command::TogglePresenting);
            button(ui, commands, "Export…", "This view as an image or an animation", Command::Export);
            if ui.add(egui::Button::new("Source").selected(is_source_open)).clicked() {
                commands.push(Command::ToggleSource);
            }
        });
    });
}

pub struct Options<'a> {
    pub frame: &'a Frame,
    pub preset: &'a mut Preset,
    pub catalog: &'a Catalog,
    /// Empty in the views that need none.
    pub variables: &'a [Variable],
    pub language: &'a str,
}

impl Options<'_> {
    /// Whether the view has any.
    pub fn exist(view: &View) -> bool {
        matches!(view.mode, Mode::Terms | Mode::Compare | Mode::Lobe) || !view.mute.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.horizontal_wrapped(|ui| match self.preset.view.mode {
            Mode::Compare => {
                self.against(ui, commands);
                self.layout(ui);
            }
            Mode::Lobe => {
                self.against(ui, commands);
                self.plotted(ui);
            }
            _ => Term::ALL.into_iter().for_each(|term| self.term(ui, term)),
        });
    }

    fn term(&mut self, ui: &mut Ui, term: Term) {
        let view = &mut self.preset.view;
        let (name, found) = (term_name(term), term_variable(self.variables, view, term));
        ui.spacing_mut().item_spacing.x = 3.0;
        let title = RichText::new(name).color(Palette::of(ui.visuals()).term(term));
        ComboBox::from_id_salt(name).selected_text(title).width(0.0).show_ui(ui, |ui| {
            for (index, variable) in self.variables.iter().enumerate().filter(|(_, it)| it.shape.columns == 1) {
                if ui.selectable_label(found == Some(index), &variable.label).clicked() {
                    view.terms.insert(term, variable.label.clone());
                }
            }
        });
        let others: Vec<_> = Term::ALL.into_iter().filter(|other| *other != term).collect();
        let is_muted = view.mute.contains(&term);
        let is_solo = !is_muted && others.iter().all(|other| view.mute.contains(other));
        if toggle(ui, is_solo, "Solo", name) {
            view.mute = if is_solo { Vec::new() } else { others };
        }
        if toggle(ui, is_muted, "Mute", name) {
            view.mute = Term::ALL.into_iter().filter(|it| view.mute.contains(it) != (*it == term)).collect();
        }
        ui.add_space(14.0);
    }

    fn against(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let layout = self.preset.view.compare.as_ref().map(|compare| compare.layout).unwrap_or_default();
        let mut chosen = None;
        ui.menu_button("Against…", |ui| chosen = self.other_sides(ui, commands));
        if let Some(other) = chosen {
            self.preset.view.compare = other.map(|other| Compare { layout, ..other });
        }
        let Some(compare) = &mut self.preset.view.compare else { return };
        for (name, factor) in choice_links(self.frame, compare) {
            let mut is_linked = compare.link.contains_key(&name);
            if ui
                .checkbox(&mut is_linked, format!("Link {}, {:.0} to 1", label(&name), factor.max(factor.recip())))
                .changed()
            {
                compare.link.shift_remove(&name);
                compare.link.extend(is_linked.then_some((name, factor)));
            }
        }
    }

    /// The other side that was clicked, which may be none.
    fn other_sides(&self, ui: &mut Ui, commands: &mut Vec<Command>) -> Option<Option<Compare>> {
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, text: &str, other: Option<Compare>| {
            if ui.button(text).clicked() {
                chosen = Some(other);
            }
        };
        for uniform in self.frame.picture().program.interface.uniforms.iter().filter(|uniform| uniform.used) {
            for (index, choice) in uniform.hints.choices.iter().enumerate() {
                offer(ui, &format!("{}: {choice}", label(&uniform.name)), Some(against_choice(uniform, index)));
            }
        }
        let mut uniforms = self.frame.spelled_out().uniforms;
        uniforms.retain(|_, value| !matches!(value, Value::Texture(_)));
        offer(ui, "These settings, frozen", Some(Compare { uniforms, ..Compare::default() }));
        ui.menu_button("A preset", |ui| {
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for entry in &self.catalog.presets {
                    offer(
                        ui,
                        entry.title.get(self.language),
                        Some(Compare { preset: Some(entry.path.clone()), ..Compare::default() }),
                    );
                }
            })
        });
        ui.menu_button("A shader", |ui| {
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for entry in &self.catalog.shaders {
                    let shader = Shader {
                        vertex: entry.vertex.clone(),
                        fragment: Some(entry.fragment.clone()),
                        ..Shader::default()
                    };
                    offer(ui, &entry.name, Some(Compare { shader: Some(shader), ..Compare::default() }));
                }
            })
        });
        match self.preset.view.mode {
            Mode::Lobe => offer(ui, "Nothing", None),
            _ => button(ui, commands, "An image…", "A model answer, at its own size", Command::ChooseImageToCompare),
        }
        chosen
    }

    fn layout(&mut self, ui: &mut Ui) {
        let Some(compare) = &mut self.preset.view.compare else { return };
        ui.separator();
        ui.selectable_value(&mut compare.layout, preset::Layout::SideBySide, "Side by side");
        ui.selectable_value(&mut compare.layout, preset::Layout::Wipe, "Wipe");
        ui.selectable_value(&mut compare.layout, preset::Layout::Difference, "Difference");
        let mut gain = compare.gain.unwrap_or(Difference::DEFAULT_GAIN);
        if compare.layout == preset::Layout::Difference
            && ui.add(DragValue::new(&mut gain).range(1..=255).prefix("× ").speed(0.2)).changed()
        {
            compare.gain = Some(gain.round());
        }
    }

    fn plotted(&mut self, ui: &mut Ui) {
        let name = &mut self.preset.view.variable.name;
        ComboBox::from_id_salt("plotted")
            .selected_text(format!("Plot: {}", name.as_deref().unwrap_or("specular")))
            .show_ui(ui, |ui| {
                for variable in self.variables.iter().filter(|variable| variable.shape.columns == 1) {
                    ui.selectable_value(name, Some(variable.label.clone()), &variable.label);
                }
            });
        ui.weak("Drag in the plot to move the light.");
    }
}

/// Returns whether it was clicked.
fn toggle(ui: &mut Ui, is_on: bool, text: &str, subject: &str) -> bool {
    let response = ui.add(egui::Button::new(text).selected(is_on));
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_on, format!("{text} {subject}")));
    response.clicked()
}
