//! egui panels: they read state and return edits.

pub mod command;
pub mod compositor;
pub mod dialog;
pub mod editor;
pub mod file_dialog;
pub mod help;
pub mod inspect;
pub mod lesson;
pub mod library;
pub mod problems;
pub mod settings;
pub mod stage;
pub mod status;
pub mod strip;
pub mod theme;
pub mod toolbar;
