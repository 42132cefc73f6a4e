//! The source pane. It owns the open files; their unsaved text reaches the compiler as [`Drafts`].

mod buffer;
mod external;
mod find;
mod highlight;
mod margin;
mod pointing;
mod scrub;
mod text_area;
mod toolbar;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use self::buffer::{Buffer, Problem};
use self::find::Find;
use self::text_area::{Jump, TextArea};
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{Drafts, absolute, builtin};
use crate::shader::inspect::{Probe, Variable};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);

#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// The tabs, in order. The first is shown at first.
    pub paths: &'a [PathBuf],
    pub diagnostics: &'a [Diagnostic],
    pub variables: &'a [Variable],
    pub probe: Option<&'a Probe>,
    /// Whether a plain click on a variable's name picks it. Otherwise that takes Ctrl or Cmd.
    pub click_picks: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// With the variable's label.
    VariableClicked(String),
    /// [`Editor::drafts`] has changed.
    DraftsChanged,
    /// A built-in file is never written. Make a copy, and call [`Editor::moved`].
    WantsCopy,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Unsaved {
    /// As [`Event::WantsCopy`]; [`Editor::moved`] then finishes the save.
    NeedsCopy,
    /// The pane shows this too, with the ways out.
    Failed(Diagnostic),
}

#[derive(Default)]
pub struct Editor {
    buffers: Vec<Buffer>,
    current: Option<PathBuf>,
    /// A file that [`Editor::go_to`] opened. It keeps its tab although the shader does not use it.
    guest: Option<PathBuf>,
    area: TextArea,
    find: Find,
    /// What came of the last button pressed.
    notice: Option<String>,
    /// As of the last [`Event::DraftsChanged`].
    announced: Drafts,
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, input: Input) -> Vec<Event> {
        self.follow(input.paths);
        if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.files_changed();
        }
        let mut events = Vec::new();
        if self.buffers.is_empty() {
            ui.weak("No shader files are in use.");
        } else {
            self.toolbar(ui, input, &mut events);
            self.banner(ui, &mut events);
            let current = self.current_index();
            let buffer = &mut self.buffers[current];
            if let Some(found) = self.find.show(ui, &buffer.text) {
                self.area.jump = Some(found);
            }
            events.extend(self.area.show(ui, buffer, input, &self.find).map(Event::VariableClicked));
        }
        // After the text area, so that what was typed in the same frame is saved too.
        if self.has_unsaved() && ui.input_mut(|input| input.consume_shortcut(&SAVE)) {
            self.save_from_pane(&mut events);
            ui.ctx().request_repaint();
        }
        let is_announced = |buffer: &Buffer| self.announced.get(&buffer.path).is_some_and(|text| **text == buffer.text);
        if self.edited().count() != self.announced.len() || !self.edited().all(is_announced) {
            self.announced = self.drafts();
            events.push(Event::DraftsChanged);
        }
        events
    }

    /// The unsaved text of every edited file.
    pub fn drafts(&self) -> Drafts {
        Arc::new(self.edited().map(|buffer| (buffer.path.clone(), buffer.text.as_str().into())).collect())
    }

    pub fn has_unsaved(&self) -> bool {
        self.edited().next().is_some()
    }

    /// Saves what can be saved, and turns to the first file that could not.
    pub fn save_all(&mut self) -> Result<(), Unsaved> {
        self.buffers
            .iter_mut()
            .filter(|buffer| buffer.is_edited() && !builtin::contains(&buffer.path))
            .for_each(Buffer::save);
        let Some((path, failure)) = self.edited().next().map(|left| (left.path.clone(), left.failure())) else {
            return Ok(());
        };
        self.current = Some(path);
        Err(failure.map_or(Unsaved::NeedsCopy, Unsaved::Failed))
    }

    pub fn discard_all(&mut self) {
        self.buffers.iter_mut().filter(|buffer| buffer.is_edited()).for_each(Buffer::revert);
    }

    /// Opens the file if need be, and selects the place.
    pub fn go_to(&mut self, location: &Location) {
        let path = absolute(&location.path);
        if !self.buffers.iter().any(|buffer| buffer.path == path) {
            self.buffers.push(Buffer::open(path.clone()));
            self.guest = Some(path.clone());
        }
        self.current = Some(path);
        self.area.jump = Some(Jump::to(location, &self.buffers[self.current_index()].text));
    }

    /// Reads the open files again. One with unsaved edits keeps them, and the pane asks what to do.
    pub fn files_changed(&mut self) {
        self.buffers.iter_mut().for_each(Buffer::refresh);
    }

    /// Goes on with copies of the files, given as originals and copies, and saves the edits to them.
    pub fn moved(&mut self, copies: &[(PathBuf, PathBuf)]) -> Result<(), Unsaved> {
        let copy_of =
            |path: &Path| copies.iter().find(|(original, _)| original == path).map(|(_, copy)| absolute(copy));
        self.current = self.current.take().map(|path| copy_of(&path).unwrap_or(path));
        for buffer in &mut self.buffers {
            if let Some(copy) = copy_of(&buffer.path) {
                buffer.move_to(copy);
            }
        }
        self.save_all()
    }

    fn edited(&self) -> impl Iterator<Item = &Buffer> {
        self.buffers.iter().filter(|buffer| buffer.is_edited())
    }

    fn current_index(&self) -> usize {
        self.buffers.iter().position(|buffer| Some(&buffer.path) == self.current.as_ref()).unwrap_or(0)
    }

    fn save_from_pane(&mut self, events: &mut Vec<Event>) {
        self.notice = None;
        if self.save_all() == Err(Unsaved::NeedsCopy) {
            events.push(Event::WantsCopy);
        }
    }

    /// Gives each of `paths` a tab. An edited file keeps its own even when the shader no longer uses it.
    fn follow(&mut self, paths: &[PathBuf]) {
        let mut old = std::mem::take(&mut self.buffers);
        for path in paths.iter().map(|path| absolute(path)) {
            if !self.buffers.iter().any(|buffer| buffer.path == path) {
                self.guest.take_if(|guest| *guest == path);
                let open = old.iter().position(|buffer| buffer.path == path).map(|index| old.remove(index));
                self.buffers.push(open.unwrap_or_else(|| Buffer::open(path)));
            }
        }
        self.guest.take_if(|guest| Some(&*guest) != self.current.as_ref());
        self.buffers
            .extend(old.into_iter().filter(|buffer| buffer.is_edited() || Some(&buffer.path) == self.guest.as_ref()));
    }
}

/// The diagnostics that point into one file.
fn diagnostics_in<'a>(all: &'a [Diagnostic], path: &'a Path) -> impl Iterator<Item = (&'a Diagnostic, &'a Location)> {
    all.iter()
        .filter_map(|diagnostic| Some((diagnostic, diagnostic.location()?)))
        .filter(move |(_, at)| absolute(&at.path) == path)
}
