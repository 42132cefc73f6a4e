//! A hot-reloading shader playground. Each module imports only from those before it in docs/architecture.md.

pub mod diagnostic;
pub mod files;
pub mod preset;
pub mod scene;
pub mod shader;
pub mod ui;
