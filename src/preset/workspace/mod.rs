//! The user's files and folders as presets: opening, listing and copying them.

mod catalog;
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
pub use selection::Selection;
