//! A hot-reloading shader playground. Each module imports only from those before it in docs/architecture.md.

pub mod app;
pub mod cli;
pub mod diagnostic;
pub mod export;
pub mod files;
pub mod lab;
pub mod live;
pub mod preset;
pub mod project;
pub mod render;
pub mod scene;
pub mod shader;
pub mod ui;
