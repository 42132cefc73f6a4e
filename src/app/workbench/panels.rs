//! Which panel goes where, and what each is given.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, CollapsingHeader, Margin, Panel, RichText, ScrollArea, Ui};

use super::Workbench;
use crate::preset::{Mode, Preset};
use crate::project::Frame;
use crate::shader::inspect::Variable;
use crate::ui::command::{Command, button};
use crate::ui::inspect::{ProbeEvent, bad_numbers_legend, variable_picker};
use crate::ui::library::Library;
use crate::ui::status::Status;
use crate::ui::{editor, lesson, problems, settings, strip, toolbar};

/// With no fill: the window is cleared to the panels' colour, which a software driver does far faster.
fn bare(panel: Panel) -> Panel {
    panel.resizable(false).frame(egui::Frame::new().inner_margin(Margin::symmetric(8, 5)))
}

impl Workbench {
    pub(super) fn panels(&mut self, ui: &mut Ui, frame: Option<&Frame>, commands: &mut Vec<Command>) {
        let (is_presenting, step) = (self.panels.is_presenting, self.session.step());
        let variables = self.variables_in_use(frame);
        if !is_presenting {
            bare(Panel::bottom("status")).exact_size(34.0).show(ui, |ui| self.status(ui, frame, commands));
        }
        if !is_presenting && ui.available_width() >= 960.0 {
            bare(Panel::left("library")).exact_size(224.0).show(ui, |ui| self.library(ui, frame, commands));
        }
        if let Some((index, _)) = step.zip(frame).filter(|_| is_presenting) {
            self.lesson(ui, index, commands);
        }
        if ui.available_width() >= 560.0 {
            bare(Panel::right("settings")).exact_size(if is_presenting { 268.0 } else { 296.0 }).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side(ui, frame, &variables, commands));
            });
        }
        if !is_presenting {
            bare(Panel::top("toolbar")).show(ui, |ui| self.toolbar(ui, frame, &variables, commands));
        }
        if self.panels.is_source_open {
            let room = ui.available_height();
            let pane = bare(Panel::bottom("source"))
                .resizable(true)
                .default_size(room * 0.45)
                .size_range(120.0..=room.max(240.0) - 120.0);
            pane.show(ui, |ui| self.source(ui, frame, &variables, commands));
        }
        if let Some((index, _)) = step.zip(frame).filter(|_| !is_presenting) {
            self.lesson(ui, index, commands);
        }
        let diagnostics = self.diagnostics();
        if diagnostics.iter().any(|diagnostic| diagnostic.is_error() || !is_presenting) {
            bare(Panel::bottom("problems")).show(ui, |ui| problems::show(ui, &diagnostics, commands));
        }
        if frame.is_some_and(|frame| !frame.preset.passes.is_empty()) && !is_presenting {
            bare(Panel::bottom("strip")).exact_size(strip::TILE_HEIGHT + 20.0).show(ui, |ui| {
                strip::show(ui, &self.findings.tiles, &mut self.session.preset.view, &mut self.compositor);
            });
        }
        CentralPanel::no_frame().show(ui, |ui| self.stage(ui, frame));
    }

    /// Listed only when something shows them, so that a shader that is not inspected pays nothing.
    fn variables_in_use(&mut self, frame: Option<&Frame>) -> Arc<[Variable]> {
        let view = &self.session.preset.view;
        let is_wanted = view.mode != Mode::Shaded || !view.mute.is_empty() || self.panels.is_source_open;
        frame.filter(|_| is_wanted).map(|frame| self.lab.variables(frame.inspected().program)).unwrap_or_default()
    }

    fn status(&mut self, ui: &mut Ui, frame: Option<&Frame>, commands: &mut Vec<Command>) {
        let message = match (self.session.errors.is_empty(), frame) {
            (false, Some(_)) => "Showing the last good picture",
            (false, None) => "Waiting for the error to be mended",
            (true, _) => &self.message,
        };
        let (progress, is_animated) = (self.progress(), frame.is_some_and(Frame::is_animated));
        let (clock, frame_cost) = (&mut self.session.clock, self.findings.cost);
        Status { message, progress, clock, is_animated, frame_cost, language: self.language }.show(ui, commands);
    }

    fn library(&mut self, ui: &mut Ui, frame: Option<&Frame>, commands: &mut Vec<Command>) {
        let mut library = Library {
            tab: &mut self.tab,
            catalog: &self.session.catalog,
            selection: self.session.selection(),
            frame,
            is_modified: self.session.is_modified(),
            language: self.language,
            thumbnail: &mut |path| self.thumbnails.get(path).map(|picture| self.compositor.id(&picture)),
        };
        library.show(ui, commands);
    }

    fn toolbar(&mut self, ui: &mut Ui, frame: Option<&Frame>, variables: &[Variable], commands: &mut Vec<Command>) {
        let preset = &mut self.session.preset;
        toolbar::views(ui, &preset.view, self.panels.is_source_open, commands);
        if let Some(frame) = frame.filter(|_| toolbar::Options::exist(&preset.view)) {
            toolbar::Options { frame, preset, catalog: &self.session.catalog, variables, language: self.language }
                .show(ui, commands);
        }
    }

    fn lesson(&self, ui: &mut Ui, index: usize, commands: &mut Vec<Command>) {
        bare(Panel::bottom("lesson")).exact_size(lesson::HEIGHT).show(ui, |ui| {
            lesson::show(ui, &self.session.preset, index, self.language, commands);
        });
    }

    fn side(&mut self, ui: &mut Ui, frame: Option<&Frame>, variables: &[Variable], commands: &mut Vec<Command>) {
        if let Some(frame) = frame {
            self.settings(ui, frame, variables);
            self.probe(ui, commands);
        }
        if self.panels.is_presenting {
            ui.add_space(12.0);
            button(ui, commands, "Leave presentation", "Esc", Command::TogglePresenting);
        }
    }

    fn settings(&mut self, ui: &mut Ui, frame: &Frame, variables: &[Variable]) {
        let (step, is_presenting) = (self.session.step(), self.panels.is_presenting);
        let painters = RefCell::new((&mut self.lab, &mut self.compositor));
        let thumbnail = |pass: Option<usize>, name: &str| {
            let (lab, compositor) = &mut *painters.borrow_mut();
            let picture = lab.sampled(frame, pass.map_or(frame.picture(), |index| frame.step(index)), name)?;
            Some(compositor.id(&picture))
        };
        let (inputs, preset) = (settings::Inputs::new(frame, &thumbnail), &mut self.session.preset);
        if preset.view.mode == Mode::Variable && !is_presenting {
            variable_picker(ui, &mut preset.view.variable, variables, self.findings.range);
            ui.separator();
        }
        let mut everything = |ui: &mut Ui, preset: &mut Preset| {
            self.panels.settings.show(ui, preset, &inputs);
            ui.checkbox(&mut preset.view.bad_numbers, "Mark bad numbers")
                .on_hover_text("NaN, infinite, negative or over 1");
        };
        match step.and_then(|index| preset.steps.get(index)).map(|step| step.controls.clone()) {
            Some(names) => {
                if !names.is_empty() {
                    ui.label(RichText::new("Try").heading().strong());
                    settings::step_controls(ui, preset, &inputs, &names);
                    ui.add_space(8.0);
                }
                if !is_presenting {
                    CollapsingHeader::new("All settings").show_unindented(ui, |ui| everything(ui, preset));
                }
            }
            None => everything(ui, preset),
        }
        if preset.view.bad_numbers {
            bad_numbers_legend(ui);
        }
    }

    fn probe(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let Some(pixel) = self.probed else { return };
        ui.separator();
        ui.horizontal(|ui| {
            ui.strong("Probe");
            if ui.small_button("Close probe").clicked() {
                (self.probed, self.panels.probe_table) = Default::default();
            }
        });
        let probes: Vec<_> = self.findings.probes.iter().map(Option::as_ref).collect();
        commands.extend(self.panels.probe_table.show(ui, pixel.into(), &probes).map(|event| match event {
            ProbeEvent::Show(label) => Command::ShowVariable(label),
            ProbeEvent::GoTo(location) => Command::GoTo(location),
        }));
    }

    fn source(&mut self, ui: &mut Ui, frame: Option<&Frame>, variables: &[Variable], commands: &mut Vec<Command>) {
        let (diagnostics, paths) = (self.diagnostics(), self.source_paths(frame));
        let probe = self.findings.probes.last().and_then(Option::as_ref);
        let click_picks = self.session.preset.view.mode == Mode::Variable;
        for event in self
            .panels
            .editor
            .show(ui, editor::Input { paths: &paths, diagnostics: &diagnostics, variables, probe, click_picks })
        {
            match event {
                editor::Event::VariableClicked(label) => commands.push(Command::ShowVariable(label)),
                editor::Event::DraftsChanged => self.session.set_drafts(self.panels.editor.drafts()),
                editor::Event::WantsCopy => commands.push(Command::EditCopy),
            }
        }
    }

    /// The inspected fragment shader first, then the other files in use and those with errors.
    fn source_paths(&self, frame: Option<&Frame>) -> Vec<PathBuf> {
        let first = frame.map(|frame| frame.preset.request(frame.inspected().pass).fragment);
        let programs = frame.into_iter().flat_map(Frame::steps).map(|step| step.program);
        let in_use = programs.flat_map(|program| &program.sources).map(|source| source.path.clone());
        let broken = self.session.errors.iter().filter_map(|error| error.location()).map(|at| at.path.clone());
        let is_text =
            |path: &PathBuf| !crate::scene::model::EXTENSIONS.contains(&crate::files::extension(path).as_str());
        first.into_iter().chain(in_use).chain(broken.filter(is_text)).collect()
    }
}
