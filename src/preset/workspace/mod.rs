//! The user's files and folders as presets: opening, listing and copying them.

mod catalog;
mod channels;
mod copy;
mod folder;
mod kind;
mod selection;
mod shadertoy;
mod stages;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Entry};
pub use copy::{Copied, copy};
pub use folder::{is_preset, is_skipped};
pub use kind::Kind;
pub use selection::Selection;

fn stem(path: &std::path::Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
