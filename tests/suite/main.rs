//! The integration tests, in one binary so that they link once.

mod cases;
mod cli;
mod editor;
mod images;
mod inspect;
mod lighting;
mod models;
mod passes;
mod support;
mod views;
#[cfg(target_os = "linux")]
mod window;
mod workbench;
