//! The document: everything the user can set, loaded and saved.

mod changes;
mod document;
mod format;
mod paths;
mod programs;
mod value;
mod view;
mod workspace;

pub use document::*;
pub use format::{Origin, load, save};
pub use value::*;
pub use view::*;
pub use workspace::{Catalog, Copied, Entry, Kind, Selection, copy, is_preset, is_skipped};
