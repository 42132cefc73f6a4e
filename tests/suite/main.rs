//! The integration tests, in one binary so that they link once.

mod cases;
mod cli;
mod compiler;
mod editor;
mod images;
mod inspect;
mod lighting;
mod messages;
mod models;
mod passes;
mod support;
mod views;
#[cfg(target_os = "linux")]
mod window;
mod workbench;
