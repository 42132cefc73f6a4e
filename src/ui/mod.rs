//! egui panels: they read state and return edits.

pub mod editor;
pub mod file_dialog;
pub mod inspect;
pub mod settings;
