//! What the user can ask for, by button or by key.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::diagnostic::Location;
use crate::preset::{Mode, Selection};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Switch(Selection),
    Quit,
    ChooseFiles,
    ChooseImageToCompare,
    Save,
    SaveAs,
    EditCopy,
    Revert,
    Export,
    Undo,
    Redo,
    View(Mode),
    ShowVariable(String),
    GoTo(Location),
    NextStep,
    PreviousStep,
    PlayOrPause,
    NextFrame,
    Restart,
    ResetCamera,
    ToggleSource,
    TogglePresenting,
    ToggleTheme,
    ToggleLanguage,
    ToggleHelp,
    /// Leaves the presentation, else closes the probe.
    Escape,
}

pub const MODES: [(Mode, &str); 6] = [
    (Mode::Shaded, "Shaded"),
    (Mode::Terms, "Terms"),
    (Mode::Compare, "Compare"),
    (Mode::Variable, "Variable"),
    (Mode::Vectors, "Vectors"),
    (Mode::Lobe, "Lobe"),
];

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// Those with Shift come before those without, which would match them too.
pub(super) const SHORTCUTS: &[(KeyboardShortcut, Command, &str)] = &[
    (key(Key::Num1), Command::View(Mode::Shaded), "Shaded"),
    (key(Key::Num2), Command::View(Mode::Terms), "Terms"),
    (key(Key::Num3), Command::View(Mode::Compare), "Compare"),
    (key(Key::Num4), Command::View(Mode::Variable), "Variable"),
    (key(Key::Num5), Command::View(Mode::Vectors), "Vectors"),
    (key(Key::Num6), Command::View(Mode::Lobe), "Lobe"),
    (key(Key::ArrowRight), Command::NextStep, "Next step"),
    (key(Key::PageDown), Command::NextStep, "Next step"),
    (key(Key::ArrowLeft), Command::PreviousStep, "Previous step"),
    (key(Key::PageUp), Command::PreviousStep, "Previous step"),
    (key(Key::Space), Command::PlayOrPause, "Play or pause"),
    (key(Key::Period), Command::NextFrame, "One frame on"),
    (key(Key::R), Command::Restart, "Restart the clock and feedback"),
    (key(Key::F), Command::ResetCamera, "Reset the camera"),
    (key(Key::E), Command::ToggleSource, "Source pane"),
    (key(Key::P), Command::TogglePresenting, "Presentation mode"),
    (key(Key::T), Command::ToggleTheme, "Light or dark theme"),
    (key(Key::L), Command::ToggleLanguage, "English or Chinese lessons"),
    (key(Key::Escape), Command::Escape, "Leave the presentation or the probe"),
    (key(Key::Questionmark), Command::ToggleHelp, "This list"),
    (command(Key::O), Command::ChooseFiles, "Open files"),
    (command(Key::S), Command::Save, "Save the source, else the preset"),
    (command(Key::E), Command::Export, "Export"),
    (KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z), Command::Redo, "Redo a setting"),
    (command(Key::Z), Command::Undo, "Undo a setting"),
];

/// The commands of the keys just pressed. With `plain_keys` off, only those that take Ctrl or Cmd.
pub fn pressed(context: &Context, plain_keys: bool) -> Vec<Command> {
    let is_typing = context.egui_wants_keyboard_input();
    let is_allowed = |shortcut: &KeyboardShortcut, command: &Command| match shortcut.modifiers.is_none() {
        true => !is_typing && (plain_keys || *command == Command::Escape),
        false => !is_typing || *command == Command::Save,
    };
    let allowed = SHORTCUTS.iter().filter(|(shortcut, command, _)| is_allowed(shortcut, command));
    let pressed = allowed.filter(|(shortcut, ..)| context.input_mut(|input| input.consume_shortcut(shortcut)));
    pressed.map(|(_, command, _)| command.clone()).collect()
}

/// A button that gives `command`.
pub fn button(ui: &mut egui::Ui, commands: &mut Vec<Command>, text: &str, tip: &str, command: Command) {
    if ui.button(text).on_hover_text(tip).clicked() {
        commands.push(command);
    }
}
