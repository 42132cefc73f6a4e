//! egui panels: they read state and return edits.
