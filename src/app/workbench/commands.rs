//! What each command does.

use std::path::PathBuf;

use egui::{Context, Theme};

use super::Workbench;
use crate::files::Files;
use crate::lab::{Site, term_variable, usual_comparison};
use crate::preset::{Compare, Mode, Term};
use crate::scene::image;
use crate::ui::command::Command;
use crate::ui::dialog::{Answer, Dialog};
use crate::ui::file_dialog::Ask;

const PRESENTATION_ZOOM: f32 = 1.25;

/// What a file dialog is open for.
pub(super) enum Browsing {
    Files,
    ImageToCompare,
}

impl Workbench {
    /// The commands that dropped and chosen files amount to.
    pub(super) fn opened_files(&mut self, context: &Context) -> Vec<Command> {
        let mut paths: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match self.panels.browser.answer() {
            Some((Browsing::Files, chosen)) => paths.extend(chosen),
            Some((Browsing::ImageToCompare, mut chosen)) => {
                let layout =
                    self.session.preset.view.compare.as_ref().map(|compare| compare.layout).unwrap_or_default();
                self.session.preset.view.compare = Some(Compare { layout, image: chosen.pop(), ..Compare::default() });
            }
            None => {}
        }
        Vec::from_iter(
            (!paths.is_empty())
                .then(|| Command::Switch(self.session.selection().with_dropped(&paths, &Files::default()))),
        )
    }

    pub(super) fn obey(&mut self, context: &Context, command: Command) {
        let (session, panels) = (&mut self.session, &mut self.panels);
        match command {
            Command::Switch(_) | Command::Quit => self.obey_guarded(command),
            Command::ChooseFiles => {
                panels.browser.ask(context, "Open", Ask::Files { extensions: &[] }, Browsing::Files)
            }
            Command::ChooseImageToCompare => {
                panels.browser.ask(
                    context,
                    "Compare with",
                    Ask::File { extensions: image::EXTENSIONS },
                    Browsing::ImageToCompare,
                );
            }
            Command::Save if panels.editor.has_unsaved() => _ = self.save_source(),
            Command::Save => self.save_preset(),
            Command::SaveAs => self.ask_where_to_save(),
            Command::EditCopy => _ = self.edit_copy(),
            Command::Export => self.ask_what_to_export(context),
            Command::Revert => session.revert(),
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::View(mode) => self.enter(mode),
            Command::ShowVariable(label) => {
                (session.preset.view.mode, session.preset.view.variable.name) = (Mode::Variable, Some(label))
            }
            Command::GoTo(location) => {
                panels.is_source_open = true;
                panels.editor.go_to(&location);
            }
            Command::NextStep => session.step().into_iter().for_each(|step| session.go_to(step + 1)),
            Command::PreviousStep => {
                session.step().and_then(|step| step.checked_sub(1)).into_iter().for_each(|step| session.go_to(step))
            }
            Command::PlayOrPause => session.clock.is_playing ^= true,
            Command::NextFrame => session.clock.step(),
            Command::Restart => {
                session.clock.restart();
                self.lab.restart();
            }
            Command::ResetCamera => session.reset_camera(),
            Command::ToggleSource => panels.is_source_open ^= true,
            Command::ToggleHelp => panels.is_help_open ^= true,
            Command::ToggleTheme => {
                context.set_theme(if context.theme() == Theme::Dark { Theme::Light } else { Theme::Dark })
            }
            Command::ToggleLanguage => self.language = if self.language == "zh" { "en" } else { "zh" },
            Command::Escape if !panels.is_presenting => (self.probed, panels.probe_table) = Default::default(),
            Command::TogglePresenting | Command::Escape => {
                panels.is_presenting ^= true;
                context.set_zoom_factor(if panels.is_presenting { PRESENTATION_ZOOM } else { 1.0 });
            }
        }
    }

    /// For the commands that would leave unsaved edits behind.
    pub(super) fn obey_guarded(&mut self, command: Command) {
        match command {
            _ if self.panels.editor.has_unsaved() => self.panels.dialog = Some(Dialog::UnsavedEdits(command)),
            Command::Switch(selection) => {
                self.session.set_drafts(Default::default());
                self.session.switch(selection);
                (self.write_error, self.message) = Default::default();
            }
            _ => self.has_quit = true,
        }
    }

    pub(super) fn take_answer(&mut self, context: &Context, answer: Answer) {
        self.panels.dialog = None;
        context.request_repaint();
        match answer {
            Answer::Cancel => {}
            Answer::Write(output) => self.write(output),
            Answer::SaveThen(command) if self.save_source() => self.obey_guarded(command),
            Answer::SaveThen(_) => self.panels.is_source_open = true,
            Answer::DiscardThen(command) => {
                self.panels.editor.discard_all();
                self.obey_guarded(command);
            }
        }
    }

    /// Gives the view something to show at once.
    fn enter(&mut self, mode: Mode) {
        let frame = self.session.frame();
        let view = &mut self.session.preset.view;
        if std::mem::replace(&mut view.mode, mode) == Mode::Variable && mode == Mode::Lobe {
            view.variable.name = None;
        }
        let Some(frame) = frame else { return };
        match mode {
            Mode::Compare => _ = view.compare.get_or_insert_with(|| usual_comparison(&frame)),
            Mode::Vectors | Mode::Lobe => {
                view.point = view.point.or_else(|| Site::of(&frame).map(|site| site.position))
            }
            Mode::Variable if view.variable.name.is_none() => {
                let variables = self.lab.variables(frame.inspected().program);
                let first = term_variable(&variables, view, Term::Diffuse).unwrap_or(0);
                view.variable.name = variables.get(first).map(|variable| variable.label.clone());
            }
            Mode::Shaded | Mode::Terms | Mode::Variable => {}
        }
    }
}
