//! egui panels: they read state and return edits.

pub mod file_dialog;
pub mod settings;
